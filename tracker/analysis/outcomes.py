"""Every way that a rule can go, each with its exact weight."""

from bisect import bisect
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import accumulate
from math import lcm
from operator import sub
from time import perf_counter
from typing import Generic, NamedTuple, TypeVar

from tracker.analysis.deadline import TooSlow, check_the_time, clock
from tracker.analysis.ways import ways_of
from tracker.rules.ask import Ask, Choice, Offer
from tracker.rules.rolls import Bands, Roll

T = TypeVar("T")
Known = frozenset[tuple[str, int | str]]
"""Answers already given, by step: a roll's total, a choice, or how much of an offer was taken."""
NOTHING: Known = frozenset()


class Spread(NamedTuple, Generic[T]):
    """Each outcome's chance is its weight divided by `total`."""

    weights: dict[T, int]
    total: int


@lru_cache(maxsize=64)
def _sums(dice: tuple[int, ...]) -> list[int]:
    """The number of ways to roll each sum, from the least."""
    ways = [1]
    for sides in map(abs, dice):
        check_the_time()
        running = list(accumulate(ways + [0] * (sides - 1)))
        ways = list(map(sub, running, [0] * sides + running))
    return ways


def _better_of_two(worst_first: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """A value is kept if neither roll is better than it, unless both are worse."""
    worse = 0
    for shown, weight in worst_first:
        yield shown, (worse + weight) ** 2 - worse**2
        worse += weight


@lru_cache(maxsize=512)
def _totals(
    roll: Roll, low: int | None, high: int | None, bands: Bands = None
) -> tuple[list[tuple[int, int]], int]:
    """Each total that the rule tells apart, with its weight; and the sum of the weights."""
    ways: Iterable[tuple[int, int]]
    if roll.expression:
        ways = sorted(ways_of(roll.expression).items())
    else:
        ways = enumerate(_sums(roll.dice), roll.span()[0])
    if roll.edge:
        ways = _better_of_two(list(ways)[:: roll.keeps])
    merged: dict[int, int] = {}
    firsts: dict[int, int] = {}
    for shown, weight in ways:
        total = shown + roll.bonus
        if low is not None and total < low:
            total = low
        elif high is not None and total > high:
            total = high
        elif bands is not None:
            total = firsts.setdefault(bisect(bands, total), total)
        merged[total] = merged.get(total, 0) + weight
    return list(merged.items()), sum(merged.values())


class _Explorer(Ask):
    """Runs a rule once for each path through its rolls, turning the last roll first like an odometer."""

    def __init__(self, known: Known) -> None:
        self.known = dict(known)
        self.branches: list[tuple[list[tuple[int, int]], int]] = []
        self.path: list[int] = []
        self.depth = 0
        self.weight = self.total = 1

    def roll(
        self, roll: Roll, alike_up_to: int | None = None, alike_from: int | None = None, bands: Bands = None
    ) -> int:
        if roll.edge and self.known and any(each.step in self.known for each in roll.both()):
            return self.roll_twice(roll, alike_up_to, alike_from)
        if roll.step in self.known:
            return int(self.known[roll.step])
        depth = self.depth
        if depth == len(self.path):
            self.branches.append(_totals(roll, alike_up_to, alike_from, bands))
            self.path.append(0)
        outcomes, total = self.branches[depth]
        value, weight = outcomes[self.path[depth]]
        self.depth = depth + 1
        self.weight *= weight
        self.total *= total
        return value

    def roll_in_bands(self, roll: Roll, bands: Bands) -> int:
        return self.roll(roll, None, None, bands)

    def choose(self, choice: Choice) -> str:
        return str(self.known[choice.step]) if choice.step in self.known else super().choose(choice)

    def offer(self, offer: Offer, amount: int = 0) -> int:
        return int(self.known.get(offer.step, 0)) if self.known else 0


def explore(rule: Callable[[Ask], T], known: Known = NOTHING) -> Spread[T]:
    ask = _Explorer(known)
    path, branches, deadline = ask.path, ask.branches, clock.deadline
    by_total: dict[int, dict[T, int]] = {}
    while perf_counter() < deadline:
        ask.depth, ask.weight, ask.total = 0, 1, 1
        outcome = rule(ask)
        weights = by_total.get(ask.total) or by_total.setdefault(ask.total, {})
        weights[outcome] = weights.get(outcome, 0) + ask.weight
        while path and path[-1] + 1 == len(branches[-1][0]):
            path.pop()
            branches.pop()
        if not path:
            return mix([(1, Spread(weights, total)) for total, weights in by_total.items()], 1)
        path[-1] += 1
    raise TooSlow


def mix(parts: Iterable[tuple[int, Spread[T]]], total: int) -> Spread[T]:
    """The spread of first drawing a part, by its weight out of `total`, and then an outcome from it."""
    parts = list(parts)
    if len(parts) == 1 and parts[0][0] == total:
        return parts[0][1]
    common = lcm(*[spread.total for _, spread in parts])
    mixed: dict[T, int] = {}
    for share, spread in parts:
        check_the_time()
        scale = share * (common // spread.total)
        for outcome, weight in spread.weights.items():
            mixed[outcome] = mixed.get(outcome, 0) + weight * scale
    return Spread(mixed, common * total)
