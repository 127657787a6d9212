"""Dice that are more than a sum: kept, dropped, multiplied, divided or exploding."""

import ast
import operator
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from math import comb

from msgspec import Struct

from tracker.model.errors import MAX_DICE, MAX_NUMBER, MAX_SIDES, Refusal

MOST_KEPT_AMONG = 12
MOST_FACES = 1_200
MOST_LETTERS = 100
"""These three keep exact odds quick."""
_GROUP = re.compile(r"(?<![a-z])([0-9]*)d([0-9]+)(?:(kh|kl|dh|dl|k)([0-9]*)|(!))?")
_SYMBOLS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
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

    def kept(self, faces: Sequence[int]) -> int:
        return sum(sorted(faces, reverse=self.highest)[: self.keep])

    def span(self) -> tuple[int, int]:
        return self.keep, MAX_NUMBER if self.explodes else self.keep * self.sides


class Operation(Struct, frozen=True):
    symbol: str
    left: "Shape"
    right: "Shape"


Shape = Group | Operation | int | str
"""A string is the name of a stat."""


class NotAShape(Exception):
    pass


def _group(match: re.Match[str]) -> Group:
    count, sides, way, number = int(match[1] or 1), int(match[2]), match[3], int(match[4] or 1)
    if not count or not (2 if match[5] else 1) <= sides <= MAX_SIDES:
        raise NotAShape
    if not way:
        return Group(count, sides, count, explodes=bool(match[5]))
    keep = count - number if way.startswith("d") else number
    if not 1 <= keep <= count <= MOST_KEPT_AMONG:
        raise Refusal(f"{match[0]} must keep at least one of its dice, and can have up to {MOST_KEPT_AMONG}.")
    return Group(count, sides, keep, highest=way in ("k", "kh", "dl"))


def _from_tree(node: ast.expr, names: Mapping[str, Shape]) -> Shape:
    match node:
        case ast.Constant(value=int(number)) if number <= MAX_NUMBER:
            return number
        case ast.Name(id=name) if name in names:
            return names[name]
        case ast.UnaryOp(op=ast.UAdd()):
            return _from_tree(node.operand, names)
        case ast.UnaryOp(op=ast.USub()):
            return Operation("-", 0, _from_tree(node.operand, names))
        case ast.BinOp() if type(node.op) in _SYMBOLS:
            symbol, left, right = (
                _SYMBOLS[type(node.op)],
                _from_tree(node.left, names),
                _from_tree(node.right, names),
            )
            if symbol == "/" and not (isinstance(right, int) and right):
                raise Refusal("Dice can only be divided by a number, and not by 0.")
            if symbol == "*" and not (isinstance(left, int) or isinstance(right, int)):
                raise Refusal("Dice can only be multiplied by a number.")
            return Operation(symbol, left, right)
    raise NotAShape


def parse_shape(source: str, stats: Sequence[str]) -> Shape:
    """`source` is in lower case, with no spaces. Python reads the arithmetic, and nothing is ever run."""
    if len(source) > MOST_LETTERS or not re.fullmatch(r"[a-z0-9+*/()!-]+", source):
        raise NotAShape
    names: dict[str, Shape] = {stat: stat for stat in stats}

    def name_it(match: re.Match[str]) -> str:
        names[f"_{match.start()}"] = _group(match)
        return f" _{match.start()} "

    arithmetic = _GROUP.sub(name_it, source).strip()
    if re.search("[0-9][a-z]", arithmetic):
        raise NotAShape
    try:
        shape = _from_tree(ast.parse(arithmetic, mode="eval").body, names)
    except SyntaxError:
        raise NotAShape from None
    groups = groups_of(shape)
    if sum(group.count for group in groups) > MAX_DICE or sum(g.count * g.sides for g in groups) > MOST_FACES:
        raise Refusal(f"Such a roll can have up to {MAX_DICE} dice, with {MOST_FACES:,} sides between them.")
    is_bounded = not any(group.explodes for group in groups)
    if is_bounded and max(map(abs, span_of(with_stats(shape, dict.fromkeys(stats, 1))))) > MAX_NUMBER:
        raise Refusal(f"That roll is too large; numbers go up to {MAX_NUMBER:,}.")
    return shape


def with_stats(shape: Shape, stats: Mapping[str, int]) -> Shape:
    if isinstance(shape, Operation):
        return Operation(shape.symbol, with_stats(shape.left, stats), with_stats(shape.right, stats))
    return stats[shape] if isinstance(shape, str) else shape


def groups_of(shape: Shape) -> list[Group]:
    if isinstance(shape, Operation):
        return [*groups_of(shape.left), *groups_of(shape.right)]
    return [shape] if isinstance(shape, Group) else []


def value_of(shape: Shape, groups: Iterator[int]) -> int:
    """From what each group came to, left to right."""
    if isinstance(shape, Operation):
        return _ARITHMETIC[shape.symbol](value_of(shape.left, groups), value_of(shape.right, groups))
    return next(groups) if isinstance(shape, Group) else int(shape)


def thrown(shape: Shape, random: Callable[[], float]) -> tuple[tuple[int, ...], list[int]]:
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

    return tuple(map(throw, groups_of(shape))), faces


def span_of(shape: Shape) -> tuple[int, int]:
    if isinstance(shape, Operation):
        ends = [_ARITHMETIC[shape.symbol](a, b) for a in span_of(shape.left) for b in span_of(shape.right)]
        return min(ends), max(ends)
    return shape.span() if isinstance(shape, Group) else (int(shape), int(shape))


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
def ways_of(shape: Shape) -> Counter[int]:
    """The number of ways to roll each value."""
    if isinstance(shape, Operation):
        ways: Counter[int] = Counter()
        combine, right = _ARITHMETIC[shape.symbol], ways_of(shape.right).items()
        for one, weight in ways_of(shape.left).items():
            for other, times in right:
                ways[combine(one, other)] += weight * times
        return ways
    if isinstance(shape, Group) and shape.explodes:
        raise Refusal("Exploding dice have no exact odds.")
    return _ways_of_group(shape) if isinstance(shape, Group) else Counter({int(shape): 1})
