"""Drawing one outcome at random, by its exact weight."""

from bisect import bisect
from collections.abc import Mapping
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Generic, TypeVar

from tracker.analysis.outcomes import explore
from tracker.rules.rolls import Roll, roll_of

T = TypeVar("T")


class Distribution(Generic[T]):
    __slots__ = ("bounds", "outcomes")

    def __init__(self, weights: Mapping[T, float]) -> None:
        self.outcomes = list(weights)
        total = sum(weights.values())
        self.bounds = [so_far / total for so_far in accumulate(weights.values())][:-1]

    def draw(self, share: float) -> T:
        """`share` is from 0 up to 1."""
        return self.outcomes[bisect(self.bounds, share)]

    def mean(self: "Distribution[int]") -> float:
        spans = pairwise([0.0, *self.bounds, 1.0])
        return sum(
            [outcome * (high - low) for outcome, (low, high) in zip(self.outcomes, spans, strict=True)]
        )


@lru_cache(maxsize=256)
def totals_of(roll: Roll) -> Distribution[int]:
    return Distribution(explore(lambda ask: ask.roll(roll)).weights)


@lru_cache(maxsize=256)
def amounts_of(roll: Roll) -> Distribution[int]:
    """Of healing or damage, which is never less than nothing."""
    return Distribution(explore(lambda ask: max(0, ask.roll(roll))).weights)


@lru_cache(maxsize=256)
def dice_of(name: str, dice: str) -> Distribution[int]:
    """A tag's damage or healing."""
    return amounts_of(roll_of(name, dice))
