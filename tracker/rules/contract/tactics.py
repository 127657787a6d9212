"""What a game tells the simulator: the moves that someone has, and what they spend after seeing the dice.

The rules of play do the paying and make the blows.
"""

from collections.abc import Hashable, Sequence
from typing import Literal, NamedTuple

from msgspec.structs import replace

from tracker.model.combatant import Combatant
from tracker.model.sheet import THING, Item, Sheet, Tag
from tracker.rules import tags
from tracker.rules.ask import Ask
from tracker.rules.bosses import uses
from tracker.rules.combat.blow import Blow
from tracker.rules.combat.building import Buildup
from tracker.rules.combat.kinds import damage_of, is_magical, resistances
from tracker.rules.combat.saving import NO_CHOICE
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Variant
from tracker.rules.contract.combat import Combat
from tracker.rules.fight import Fight
from tracker.rules.rolls import Roll, roll_of
from tracker.rules.sheets import things
from tracker.rules.sheets.kept_text import without_text

Purpose = Literal["harm", "heal", "hinder", "help", "summon", ""]


class Move:
    """It is made for one sheet, and whom it is for is chosen as it takes effect."""

    purpose: Purpose = "harm"
    is_begun = False
    """It was started on an earlier turn, and must be finished first."""
    buildup: Buildup | None = None
    """How long it takes, if that is not a blow's own number of turns."""
    healing: Roll | None = None
    """For whoever it heals; or if it harms, for whoever makes it."""
    track = ""
    """The one that it heals."""
    tag: Tag | None = None
    """For whoever it heals or helps."""
    summons = ""
    targets = 1
    """How many enemies it strikes at once."""
    times = 1.0
    """How often it takes effect in a turn, on average, if that can be more than once."""
    repeat_cost = 0
    """What each time after the first adds to `Combatant.spent`."""
    cost_between_turns = 0
    """Of an attack that is made only after someone else's turn: the points that it takes."""

    def __init__(self, key: Hashable) -> None:
        self.key = key
        """Two moves with one key strike alike blows."""

    def pay(self, fight: Fight, ask: Ask, who: Combatant) -> int:
        """Change their sheet as a turn of it does, and count its effects. A limit rules the move out."""
        raise NotImplementedError

    def blows(self, fight: Fight, who: Combatant, target: Combatant) -> Sequence[Blow]:
        raise NotImplementedError


def purpose_of(fight: Fight, item: Item) -> Purpose:
    if "damage" in item.traits:
        return "harm"
    if "heal" in item.traits:
        return "heal"
    if "summons" in item.traits:
        return "summon"
    if "tag" not in item.traits:
        return ""
    return "hinder" if tags.is_harmful(fight, item) else "help"


class WeaponAttack(Move):
    def __init__(self, combat: Combat, variant: Variant) -> None:
        super().__init__(variant)
        self.combat, self.variant = combat, variant

    def blows(self, fight: Fight, who: Combatant, target: Combatant) -> Sequence[Blow]:
        return self.combat.would_strike(fight, who, self.variant, target)

    def pay(self, fight: Fight, ask: Ask, who: Combatant) -> bool:
        # What an attack costs does not depend on its target, so they stand in for one.
        for blow in self.combat.blows(self.variant.apply(Args(fight)), ask, who, who):
            self.combat.pay_for(fight, ask, fight.latest(who), blow)
        return True


class SureBlow(Blow, frozen=True, kw_only=True):
    """What a thing does to an enemy: nothing avoids it, and nothing is taken off."""

    def roll_attack(self, ask: Ask) -> int:
        return 0

    def contest(self, ask: Ask, attack_total: int, defence: str) -> int:
        return 1

    def wound(self, ask: Ask, degree: int, power: int, soak: int) -> int:
        return power


class Use(Move):
    """Of a thing, or whatever else the game lets them `use`."""

    def __init__(self, fight: Fight, item: Item) -> None:
        super().__init__((item.name, *item.traits.items(), tags.tag_from(item), is_magical(item)))
        self.item, self.purpose, self.tag = item, purpose_of(fight, item), tags.tag_from(item)
        self.track = things.track_of(fight.game, item)
        if self.purpose == "heal":
            self.healing = roll_of("healing", item.traits["heal"])

    def pay(self, fight: Fight, ask: Ask, who: Combatant) -> bool:
        if pay := fight.game.kinds[self.item.kind].pay:
            pay(fight, ask, who, self.item)
        return True

    def blows(self, fight: Fight, who: Combatant, target: Combatant) -> Sequence[Blow]:
        dice = "" if fight.game.is_immune(target, self.track) else self.item.traits.get("damage", "")
        dealt = damage_of(dice) if dice else None
        blow = SureBlow(
            weapon=self.item.name, track=self.track, defences=NO_CHOICE, dealt=dealt, tag=self.tag
        )
        taken = resistances(target.sheet, dealt.kinds, is_magical(self.item)) if dealt else ()
        return [replace(blow, resistances=taken)]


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

    keeps_one_thing_going = False
    """Starting to sustain something ends whatever they sustained before."""

    def __init__(self, combat: Combat) -> None:
        self.combat = combat

    def moves(self, fight: Fight, who: Combatant) -> list[Move]:
        """Whatever they might do with a turn. Of two that are as good, the earlier is chosen."""
        variants = sorted(self.combat.attack_variants(fight, who), key=lambda variant: variant.name)
        attacks = [self.attack(variant) for variant in variants]
        return [*attacks, *(Use(fight, item) for item in things.usable(fight.game, who.sheet))]

    def obstacle(self, who: Sheet) -> str:
        """Why this sheet cannot be simulated as it is meant, if it cannot."""
        return ""

    def attack(self, variant: Variant) -> Move:
        """The move for one way of attacking."""
        return WeaponAttack(self.combat, variant)

    def combat_sheet(self, who: Sheet) -> Sheet:
        """The sheet without what changes neither blows nor second thoughts. The less is left, the quicker."""
        items = tuple(item for item in uses.after_a_rest(who).items if item.kind != THING)
        in_force = tuple(tag for tag in who.tags if tags.changes_blows(tag))
        traits = {key: value for key, value in without_text(who.traits).items() if key != "used"}
        return replace(who, items=items, tags=in_force, traits=traits)

    def wound_penalties(self, who: Sheet) -> tuple[Hashable, ...]:
        """All that their wounds do to any roll. Wounds that give the same are simulated as one sheet."""
        return ()

    def second_thought(
        self, attacker: Combatant, target: Combatant, blow: Blow, degree: int
    ) -> SecondThought | None:
        """What either of them spends on a blow that has gone this way. Both are given by `combat_sheet`."""
        return None
