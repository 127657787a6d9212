"""What a game tells the simulator: the moves that someone has, and what they spend after seeing the dice."""

from typing import NamedTuple

from msgspec.structs import replace

from tracker.model.combatant import Combatant
from tracker.model.sheet import THING, Sheet
from tracker.rules.bosses import uses
from tracker.rules.combat.blow import Blow
from tracker.rules.commands.command import Variant
from tracker.rules.contract.combat import Combat
from tracker.rules.contract.moves import Move, Use, WeaponAttack
from tracker.rules.fight import Fight
from tracker.rules.sheets import things


class SecondThought(NamedTuple):
    """Something spent on a blow once the dice are seen."""

    by_target: bool
    stat: str
    amount: int
    degree: int | None
    """What the degree becomes. With None, the blow is rolled again."""
    counted: int = 0
    """How much of it the report counts as spent."""


class Tactics:
    """As it stands, everyone has their weapons and their things. A game may use it unchanged.

    The simulator asks once for each different sheet, with no name and no wounds, and remembers the answer.
    """

    def __init__(self, combat: Combat) -> None:
        self.combat = combat

    def moves(self, fight: Fight, who: Combatant) -> list[Move]:
        """Whatever they might do with a turn. Of two that are as good, the earlier is chosen."""
        variants = sorted(self.combat.attack_variants(fight, who), key=lambda variant: variant.name)
        attacks = [self.attack(variant) for variant in variants]
        return [*attacks, *(Use(fight, item) for item in things.usable(fight.game, who.sheet))]

    def attack(self, variant: Variant) -> Move:
        """The move for one way of attacking."""
        return WeaponAttack(self.combat, variant)

    def combat_sheet(self, who: Sheet) -> Sheet:
        """The sheet without what changes neither blows nor second thoughts. The less is left, the quicker."""
        items = tuple(item for item in uses.after_a_rest(who).items if item.kind != THING)
        tags = tuple(tag for tag in who.tags if tag.bonus or tag.offset or tag.stats or tag.defenceless)
        traits = {key: value for key, value in who.traits.items() if key != "used"}
        return replace(who, items=items, tags=tags, traits=traits)

    def second_thought(
        self, attacker: Combatant, target: Combatant, blow: Blow, degree: int
    ) -> SecondThought | None:
        """What either of them spends on a blow that has gone this way. Both are given by `combat_sheet`."""
        return None
