"""How the simulator spends Dreamstuff."""

from math import ceil

from msgspec.structs import replace

from tracker.games.two_selves.attack import Attack
from tracker.games.two_selves.rolls import BOOST
from tracker.model.combatant import Combatant
from tracker.model.sheet import Sheet
from tracker.rules.combat.blow import Blow
from tracker.rules.contract.tactics import SecondThought, Tactics

MOST_ON_A_BLOW = 2


class TwoSelvesTactics(Tactics):
    def combat_sheet(self, who: Sheet) -> Sheet:
        stats = who.stats | {"dreamstuff": min(MOST_ON_A_BLOW, who.stats["dreamstuff"])}
        return replace(super().combat_sheet(who), stats=stats)

    def second_thought(
        self, attacker: Combatant, target: Combatant, blow: Blow, degree: int
    ) -> SecondThought | None:
        """Whoever has lost the roll spends just enough to turn it."""
        if not isinstance(blow, Attack) or blow.is_futile:
            return None
        by_target = degree > 0
        points = ceil((degree if by_target else 1 - degree) / BOOST)
        can_boost = blow.target_can_boost if by_target else blow.attacker_can_boost
        if not can_boost or points > (target if by_target else attacker).stats["dreamstuff"]:
            return None
        change = -BOOST * points if by_target else BOOST * points
        return SecondThought(by_target, "dreamstuff", points, degree + change, counted=points)
