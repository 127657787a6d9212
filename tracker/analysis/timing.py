"""How long something takes to build: the exact chance that it is finished by each turn."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache

from tracker.analysis.odds import blow_odds
from tracker.analysis.outcomes import explore
from tracker.model.errors import Refusal
from tracker.rules.combat.blow import Blow
from tracker.rules.combat.building import Buildup

MOST_TURNS = 200


@lru_cache(maxsize=256)
def finished_by(buildup: Buildup) -> tuple[Fraction, ...]:
    """By this turn, by the next, and so on, until the chance stops rising."""
    roll, turns = buildup.each_turn, buildup.turns()
    if roll is None or turns is None:
        return (Fraction(0),)
    if turns[1] > MOST_TURNS:
        raise Refusal(f"That could take {turns[1]:,} turns, and odds go up to {MOST_TURNS}.")
    rolled = explore(lambda ask: ask.roll(roll))
    chances: list[Fraction] = []
    unfinished, total = {0: 1}, 1
    while unfinished:
        brings, ways = rolled if chances or buildup.now is None else ({buildup.now: 1}, 1)
        after: Counter[int] = Counter()
        for paid, weight in unfinished.items():
            for more, share in brings.items():
                if paid + more < buildup.needed:
                    after[paid + more] += weight * share
        unfinished, total = after, total * ways
        chances.append(1 - Fraction(sum(after.values()), total))
    return tuple(chances)


def by_next_turn(buildup: Buildup) -> Fraction:
    return finished_by(buildup)[:2][-1]


def mean_turns(buildup: Buildup) -> Fraction:
    """Counting this one. It is only meant for what can be finished."""
    return 1 + sum((1 - chance for chance in finished_by(buildup)), Fraction(0))


def damage_a_turn(blow: Blow, buildup: Buildup | None = None) -> Fraction:
    """The average damage for each turn spent on it."""
    return blow_odds(blow).mean / (mean_turns(buildup) if buildup else blow.turns)
