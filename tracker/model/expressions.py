"""Dice arithmetic as a tree, and what it can come to. `dice.py` reads one from text."""

import operator
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from math import comb

from msgspec import Struct

from tracker.model.errors import MAX_NUMBER, Refusal

_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}


class Group(Struct, frozen=True):
    """Some alike dice, of which `keep` count."""

    count: int
    sides: int
    keep: int
    highest: bool = True
    explodes: bool = False
    is_plain: bool = False
    """It was written with nothing after its sides."""

    def kept(self, faces: Sequence[int]) -> int:
        return sum(sorted(faces, reverse=self.highest)[: self.keep])

    def span(self) -> tuple[int, int]:
        return self.keep, MAX_NUMBER if self.explodes else self.keep * self.sides


class Operation(Struct, frozen=True):
    symbol: str
    left: "Expression"
    right: "Expression"


Expression = Group | Operation | int | str
"""A string is the name of a stat."""


def with_stats(node: Expression, stats: Mapping[str, int]) -> Expression:
    if isinstance(node, Operation):
        return Operation(node.symbol, with_stats(node.left, stats), with_stats(node.right, stats))
    return stats[node] if isinstance(node, str) else node


def groups_of(node: Expression) -> list[Group]:
    if isinstance(node, Operation):
        return [*groups_of(node.left), *groups_of(node.right)]
    return [node] if isinstance(node, Group) else []


def value_of(node: Expression, groups: Iterator[int]) -> int:
    """From what each group came to, left to right."""
    if isinstance(node, Operation):
        return _ARITHMETIC[node.symbol](value_of(node.left, groups), value_of(node.right, groups))
    return next(groups) if isinstance(node, Group) else int(node)


def thrown(node: Expression, random: Callable[[], float]) -> tuple[tuple[int, ...], list[int]]:
    """What each group comes to, and every face that came up."""
    faces: list[int] = []

    def throw(group: Group) -> int:
        dice = []
        for _ in range(group.count):
            first = len(faces)
            faces.append(1 + int(random() * group.sides))
            while group.explodes and faces[-1] == group.sides:
                faces.append(1 + int(random() * group.sides))
            dice.append(sum(faces[first:]))
        return group.kept(dice)

    return tuple(map(throw, groups_of(node))), faces


def span_of(node: Expression) -> tuple[int, int]:
    if isinstance(node, Operation):
        ends = [_ARITHMETIC[node.symbol](a, b) for a in span_of(node.left) for b in span_of(node.right)]
        return min(ends), max(ends)
    return node.span() if isinstance(node, Group) else (int(node), int(node))


def _ways_of_group(group: Group) -> Counter[int]:
    """Face by face from the most wanted, counting how many of the dice show each."""
    faces = range(group.sides, 0, -1) if group.highest else range(1, group.sides + 1)
    ways: Counter[int] = Counter()
    states = Counter({(0, 0): 1})
    for seen, face in enumerate(faces, 1):
        later: Counter[tuple[int, int]] = Counter()
        for (placed, total), weight in states.items():
            left = group.count - placed
            for more in range(left + 1):
                if placed + more < group.keep:
                    later[placed + more, total + more * face] += weight * comb(left, more)
                else:
                    rest = comb(left, more) * (group.sides - seen) ** (left - more)
                    ways[total + (group.keep - placed) * face] += weight * rest
        states = later
    return +ways


@lru_cache(maxsize=64)
def ways_of(node: Expression) -> Counter[int]:
    """The number of ways to roll each value."""
    if isinstance(node, Operation):
        ways: Counter[int] = Counter()
        combine, right = _ARITHMETIC[node.symbol], ways_of(node.right).items()
        for one, weight in ways_of(node.left).items():
            for other, times in right:
                ways[combine(one, other)] += weight * times
        return ways
    if isinstance(node, Group) and node.explodes:
        raise Refusal("Exploding dice have no exact odds.")
    return _ways_of_group(node) if isinstance(node, Group) else Counter({int(node): 1})
