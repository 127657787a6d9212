"""Drawing one outcome at random, by its exact weight."""

from bisect import bisect
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Generic, TypeVar

from tracker.analysis.outcomes import explore
from tracker.rules.rolls import Roll

T = TypeVar("T")


class Urn(Generic[T]):
    __slots__ = ("bounds", "outcomes")

    def __init__(self, weights: Mapping[T, float]) -> None:
        self.outcomes = list(weights)
        total = sum(weights.values())
        self.bounds = [so_far / total for so_far in accumulate(weights.values())][:-1]

    def draw(self, share: float) -> T:
        """`share` is from 0 up to 1."""
        return self.outcomes[bisect(self.bounds, share)]

    def chances(self) -> Iterator[tuple[T, float]]:
        spans = pairwise([0.0, *self.bounds, 1.0])
        return zip(self.outcomes, (high - low for low, high in spans), strict=True)

    def mean(self: "Urn[int]") -> float:
        return sum([outcome * chance for outcome, chance in self.chances()])


@lru_cache(maxsize=256)
def totals_of(roll: Roll) -> Urn[int]:
    return Urn(explore(lambda ask: ask.roll(roll)).weights)
