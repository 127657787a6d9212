"""Dice arithmetic as a tree, and what it can come to. `notation.py` reads one from text."""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from math import ceil, log

from msgspec import Struct
from msgspec.structs import replace

from tracker.model.errors import MAX_DICE, MAX_NUMBER, MAX_SIDES, Refusal

COMPARISONS: dict[str, Callable[[int, int], int]] = {
    ">=": operator.ge,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">": operator.gt,
    "<": operator.lt,
}
TESTS = COMPARISONS | {"and": lambda a, b: bool(a and b), "or": lambda a, b: bool(a or b)}
"""Each comes to 1 if it holds, and otherwise to 0."""
ARITHMETIC: dict[str, Callable[[int, int], int]] = TESTS | {
    "+": operator.add,
    "-": operator.sub,
    "*": lambda a, b: within_limits(a * b),
    "/": operator.floordiv,
    "min": min,
    "max": max,
}
LARGEST = 1_000 * MAX_NUMBER
RAREST_EXPLOSION = 1e-8
"""A die stops exploding once it has done something this unlikely, so that it has odds."""
MOST_KEPT_AMONG = 12
TOO_MANY_DICE = f"A roll can have 1 to {MAX_DICE} dice of 1 to {MAX_SIDES:,} sides."


def within_limits(number: int) -> int:
    return max(-LARGEST, min(LARGEST, number))


class Group(Struct, frozen=True, cache_hash=True):
    """Some alike dice, of which `keep` count."""

    count: int
    sides: int
    keep: int
    highest: bool = True
    explodes: bool = False
    is_plain: bool = False
    """It was written with nothing after its sides."""
    is_fate: bool = False
    counts: str = ""
    """With a comparison, each face that compares so with `mark` is worth 1, and any other 0."""
    mark: int = 0

    @property
    def most_throws(self) -> int:
        """Of one die."""
        return ceil(log(RAREST_EXPLOSION, 1 / self.sides)) if self.explodes else 1

    def shows(self) -> range:
        """What one die can show, with all its throws added up."""
        return range(-1, 2) if self.is_fate else range(1, self.sides * self.most_throws + 1)

    def worth(self, shown: int) -> int:
        """Of one die."""
        if not self.counts:
            return shown
        explosions, last = divmod(shown - 1, self.sides)
        succeeds = COMPARISONS[self.counts]
        return explosions * succeeds(self.sides, self.mark) + succeeds(last + 1, self.mark)

    def kept(self, dice: Sequence[int]) -> int:
        return sum(sorted(map(self.worth, dice), reverse=self.highest)[: self.keep])

    def span(self) -> tuple[int, int]:
        worths = list(map(self.worth, self.shows())) if self.counts else (self.shows()[0], self.shows()[-1])
        return self.keep * min(worths), self.keep * max(worths)


class Operation(Struct, frozen=True, cache_hash=True):
    symbol: str
    left: "Expression"
    right: "Expression"


class Pool(Struct, frozen=True, cache_hash=True):
    """Dice whose count, sides or mark are not yet known. Once they are, it is a `Group`."""

    count: "Expression"
    sides: "Expression"
    mark: "Expression" = 0
    counts: str = ""
    explodes: bool = False
    is_fate: bool = False
    keeping: str = ""
    """kh, kl, dh or dl."""
    number: int = 0
    """How many that keeps or drops."""


class Either(Struct, frozen=True, cache_hash=True):
    """`if(test, then, otherwise)`."""

    test: "Expression"
    then: "Expression"
    otherwise: "Expression"


Expression = Group | Operation | Pool | Either | int | str
"""A string is a name."""
Values = Mapping[str, Expression]


def children(node: Expression) -> tuple[Expression, ...]:
    if isinstance(node, Operation):
        return node.left, node.right
    if isinstance(node, Pool):
        return node.count, node.sides, node.mark
    return (node.test, node.then, node.otherwise) if isinstance(node, Either) else ()


def with_children(node: Expression, new: Sequence[Expression]) -> Expression:
    if isinstance(node, Operation):
        return Operation(node.symbol, *new)
    if isinstance(node, Pool):
        return replace(node, count=new[0], sides=new[1], mark=new[2])
    return Either(*new) if isinstance(node, Either) else node


def nodes_of(node: Expression) -> Iterator[Expression]:
    """It and all that is in it, from the left."""
    to_come = [node]
    while to_come:
        yield (node := to_come.pop())
        to_come += reversed(children(node))


@lru_cache(maxsize=4096)
def names_in(node: Expression) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each for each in nodes_of(node) if isinstance(each, str)))


@lru_cache(maxsize=4096)
def groups_of(node: Expression) -> tuple[Group, ...]:
    return tuple(each for each in nodes_of(node) if isinstance(each, Group))


def terms_of(node: Expression) -> list[tuple[int, Expression]]:
    """What is added up, from the left, each with its sign."""
    terms, to_come = [], [(1, node)]
    while to_come:
        sign, node = to_come.pop()
        if isinstance(node, Operation) and node.symbol in ("+", "-"):
            to_come += [(-sign if node.symbol == "-" else sign, node.right), (sign, node.left)]
        else:
            terms.append((sign, node))
    return terms


def sum_of(terms: Sequence[tuple[int, Expression]]) -> Expression:
    total: Expression = 0
    for sign, term in terms:
        total = term if total == 0 and sign > 0 else Operation("+" if sign > 0 else "-", total, term)
    return total


def group_of(pool: Pool, count: int, sides: int, mark: int) -> Group | int:
    """No dice, or dice with no sides, come to nothing."""
    keep = {"": count, "k": min(count, pool.number), "d": count - pool.number}[pool.keeping[:1]]
    if keep < 1 or sides < 1:
        return 0
    if count > MAX_DICE or sides > MAX_SIDES:
        raise Refusal(TOO_MANY_DICE)
    if pool.keeping and count > MOST_KEPT_AMONG:
        raise Refusal(f"Dice can be kept from among {MOST_KEPT_AMONG} at most.")
    is_plain = not (pool.keeping or pool.explodes or pool.counts or pool.is_fate)
    explodes, highest = pool.explodes and sides > 1, pool.keeping in ("", "kh", "dl")
    return Group(count, sides, keep, highest, explodes, is_plain, pool.is_fate, pool.counts, mark)


def bound(node: Expression, values: Values, deciding: Values | None = None) -> Expression:
    """With values for its names, and all worked out that can be. `deciding` settles pools and ifs instead."""
    if isinstance(node, str):
        return values.get(node, node)
    if isinstance(node, Operation):
        left, right = bound(node.left, values, deciding), bound(node.right, values, deciding)
        if isinstance(left, int) and isinstance(right, int):
            return int(ARITHMETIC[node.symbol](left, right))
        return Operation(node.symbol, left, right)
    if isinstance(node, int | Group):
        return node
    if isinstance(node, Either):
        test = bound(node.test, deciding or values)
        if isinstance(test, int):
            return bound(node.then if test else node.otherwise, values, deciding)
        return Either(test, bound(node.then, values, deciding), bound(node.otherwise, values, deciding))
    count, sides, mark = (bound(each, deciding or values) for each in children(node))
    if isinstance(count, int) and isinstance(sides, int) and isinstance(mark, int):
        return group_of(node, count, sides, mark)
    return with_children(node, (count, sides, mark))


def number_of(node: Expression, values: Values) -> int:
    """Of one that has no dice, and no names but these."""
    number = bound(node, values)
    assert isinstance(number, int), number
    return number


def value_of(node: Expression, groups: Iterator[int]) -> int:
    """From what each group came to, left to right."""
    if isinstance(node, Operation):
        return int(ARITHMETIC[node.symbol](value_of(node.left, groups), value_of(node.right, groups)))
    return next(groups) if isinstance(node, Group) else number_of(node, {})


def thrown(node: Expression, random: Callable[[], float]) -> tuple[tuple[int, ...], list[int]]:
    """What each group comes to, and every face that came up."""
    faces: list[int] = []

    def throw(group: Group) -> int:
        first, lowest = len(faces), group.shows()[0]
        for _ in range(group.most_throws):
            faces.append(lowest + int(random() * group.sides))
            if faces[-1] != group.sides:
                break
        return sum(faces[first:])

    totals = [group.kept([throw(group) for _ in range(group.count)]) for group in groups_of(node)]
    return tuple(totals), faces


Span = tuple[int, int]
ANYTHING = -LARGEST, LARGEST


def span_of(node: Expression, of_name: Callable[[str], Span] = lambda _: ANYTHING) -> Span:
    """The least and the most that it can come to. No divisor's span may hold 0."""
    if isinstance(node, Group):
        return node.span()
    if isinstance(node, int):
        return node, node
    if isinstance(node, str):
        return of_name(node)
    if isinstance(node, Pool):
        return ANYTHING
    if isinstance(node, Either):
        ends = [*span_of(node.then, of_name), *span_of(node.otherwise, of_name)]
    elif node.symbol in TESTS:
        ends = [0, 1]
    else:
        left, right = span_of(node.left, of_name), span_of(node.right, of_name)
        ends = [ARITHMETIC[node.symbol](a, b) for a in left for b in right]
    return min(ends), max(ends)
