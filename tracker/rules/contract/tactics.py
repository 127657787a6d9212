"""How the simulator plays a game's turn."""

from collections.abc import Sequence
from typing import Protocol

from tracker.model.combatant import Combatant, Item
from tracker.rules.ask import Ask
from tracker.rules.combat.blow import Blow
from tracker.rules.commands.args import Args
from tracker.rules.contract.combat import Combat
from tracker.rules.fight import Fight


class Plan(Protocol):
    """What tactics may ask of the simulator."""

    def friends(self, who: Combatant) -> list[Combatant]:
        """Everyone on their side, standing or not."""

    def enemy(self, who: Combatant) -> Combatant:
        """The enemy with the least left on the first track."""

    def attack(self, who: Combatant) -> tuple[Combatant, Sequence[Blow], float] | None:
        """Whom to attack, with which blows, and the mean damage. None if nobody can be hurt."""

    def weigh(self, who: Combatant, target: Combatant, item: Item) -> tuple[Blow, float]:
        """The blow that `Tactics.item_blow` gives, and its mean damage. Both are remembered."""


class Tactics:
    """As it stands, everyone makes their best attack each turn. A game may use it unchanged."""

    def __init__(self, combat: Combat) -> None:
        self.combat = combat

    def take_turn(self, fight: Fight, ask: Ask, who: Combatant, plan: Plan) -> None:
        """Do whatever they do with a turn."""
        if choice := plan.attack(who):
            target, blows, _ = choice
            for blow in blows:
                self.combat.strike(fight, ask, who, [(target, blow)])

    def posture(self, who: Combatant) -> tuple[str, ...]:
        """Whatever changes their blows in play, besides tags. The simulator reuses a blow until it does."""
        return ()

    def item_blow(self, args: Args, ask: Ask, attacker: Combatant, target: Combatant, item: Item) -> Blow:
        """The blow of something that is no weapon. Only tactics that call `Plan.weigh` need it."""
        raise NotImplementedError
