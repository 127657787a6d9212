"""All that one blow can come to, so that a single draw stands for its several rolls."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from tracker.analysis import odds
from tracker.analysis.outcomes import NOTHING, explore
from tracker.analysis.simulation.distribution import Distribution
from tracker.analysis.simulation.shared_sheets import OTHER, OWN, Change, CombatSheet, SheetCache
from tracker.model.combatant import Combatant
from tracker.model.errors import MAX_NUMBER
from tracker.model.sheet import Item, Tag
from tracker.rules.ask import Ask, Lenient, Offer
from tracker.rules.combat.attack import Struck
from tracker.rules.combat.blow import ADJUST, NO_DEFENCE, Blow
from tracker.rules.contract.tactics import SecondThought
from tracker.rules.fight import Fight


class Aftermath(NamedTuple):
    """What comes of a blow besides its damage."""

    thought: SecondThought | None = None
    tag: Tag | None = None
    has_landed: bool = False
    """Set only where someone needs to know."""
    to_attacker: int = 0
    to_gear: Change | None = None


Outcome = tuple[int, Aftermath | None]
"""The damage, and anything else."""


class Strike(NamedTuple):
    track: int
    outcomes: Distribution[Outcome]
    mean: float
    """Counting no more than the whole track."""
    tag_chance: float


class _Eager(Lenient):
    """Takes up whatever the rules offer."""

    def offer(self, offer: Offer, amount: int = 0) -> int:
        return 0 if offer.verb == ADJUST.verb else 1


def _defence(policy: str, blow: Blow, opening: int) -> str:
    possible = (*blow.weighable(), *blow.unlisted)
    if policy == "never" and NO_DEFENCE in possible:
        return NO_DEFENCE
    if policy == "best" and blow.defence in possible:
        return blow.defence
    return odds.best_defence(blow, opening, NOTHING, active=policy == "always")


@lru_cache(maxsize=1024)
def _courses(policy: str, blow: Blow) -> dict[tuple[str, int], float]:
    """The chance of each defence and landing."""
    chances: dict[tuple[str, int], float] = defaultdict(float)
    openings = explore(blow.open)
    for opening, weight in openings.weights.items():
        if opening is None:
            chances[NO_DEFENCE, 0] += weight / openings.total
            continue
        defence = _defence(policy, blow, opening)
        weights, total = odds.landings(blow, opening, defence, NOTHING)
        for landing, share in weights.items():
            chances[defence, landing] += weight * share / (openings.total * total)
    return chances


def _with_items(items: list[Item]) -> Change:
    def change(fight: Fight, _: Ask, who: Combatant) -> None:
        for item in items:
            fight.set_item(who, item)

    return change


class _Weighing:
    def __init__(
        self, cache: SheetCache, policy: str, attacker: CombatSheet, target: CombatSheet, blow: Blow
    ) -> None:
        self.cache, self.blow, self.attacker, self.target = cache, blow, attacker.who, target.who
        self.courses = _courses(policy, blow)
        self.most = cache.table_for(self.target).track(self.target, blow.track).max

    def rethought(self) -> Iterator[tuple[str, int, SecondThought | None, float]]:
        """Each defence and landing with its chance, once whatever is to be spent on it has been."""
        for (defence, landing), chance in self.courses.items():
            thought = self.cache.game.tactics.second_thought(self.attacker, self.target, self.blow, landing)
            if thought is None:
                yield defence, landing, None, chance
            elif thought.landing is not None:
                yield defence, thought.landing, thought, chance
            else:
                for (defence_again, landing_again), again in self.courses.items():
                    yield defence_again, landing_again, thought, chance * again

    def aftermath(self, defence: str, landing: int) -> tuple[int, int, Change | None]:
        """More damage to the target, damage to the attacker, and any change to the target's gear."""
        if not self.blow.has_aftermath:
            return 0, 0, None
        table = self.cache.table_for(self.attacker, self.target)
        struck = Struck(self.attacker, table.combatants[OTHER], self.blow, defence, landing)
        self.cache.game.combat.aftermath(table, _Eager(), struck)
        target = table.combatants[OTHER]
        changed = [item for item in target.items if item not in self.target.items]
        more = MAX_NUMBER if target.down else target.taken
        return more, table.combatants[OWN].taken, _with_items(changed) if changed else None


def strike_of(
    cache: SheetCache, policy: str, attacker: CombatSheet, target: CombatSheet, blow: Blow, feeds: bool
) -> Strike:
    """With `feeds`, the attacker is healed if it lands."""
    weighing = _Weighing(cache, policy, attacker, target, blow)
    chances: dict[Outcome, float] = defaultdict(float)
    for defence, landing, thought, chance in weighing.rethought():
        more, to_attacker, to_gear = weighing.aftermath(defence, landing)
        has_landed = landing > 0
        tag = blow.tag if has_landed else None
        aftermath = Aftermath(thought, tag, has_landed and feeds, to_attacker, to_gear)
        (weights, total), _ = odds.wounds(blow, landing, NOTHING)
        for damage, weight in weights.items():
            chances[damage + more, aftermath if any(aftermath) else None] += chance * (weight / total)
    mean = sum([min(damage, weighing.most) * chance for (damage, _), chance in chances.items()])
    tag_chance = sum([chance for (_, after), chance in chances.items() if after and after.tag])
    return Strike(cache.tracks.index(blow.track), Distribution(chances), mean, tag_chance)
