"""Drawing one outcome at random, by its exact weight."""

from bisect import bisect
from collections.abc import Mapping
from functools import lru_cache
from itertools import accumulate
from typing import Generic, TypeVar

from tracker.analysis.odds import mean_of
from tracker.analysis.outcomes import explore
from tracker.rules.rolls import Roll

T = TypeVar("T")


class Distribution(Generic[T]):
    def __init__(self, weights: Mapping[T, float]) -> None:
        self.outcomes = list(weights)
        total = sum(weights.values())
        self.bounds = [so_far / total for so_far in accumulate(weights.values())][:-1]

    def draw(self, share: float) -> T:
        """`share` is from 0 up to 1."""
        return self.outcomes[bisect(self.bounds, share)]


@lru_cache(maxsize=256)
def totals_of(roll: Roll, least: int = 0) -> Distribution[int]:
    """Healing and damage are never less than nothing."""
    return Distribution(explore(lambda ask: max(least, ask.roll(roll))).weights)


@lru_cache(maxsize=256)
def mean_amount(roll: Roll | None) -> float:
    return float(mean_of(lambda ask: max(0, ask.roll(roll)))) if roll else 0
