"""Dice as a GM types them, such as `2d6+3` or `2*(4d6kh3+STR)`: the part of the notation that is a roll."""

import re
from functools import lru_cache

from msgspec import Struct

from tracker.model import notation
from tracker.model.errors import MAX_DICE, MAX_NUMBER, Refusal
from tracker.model.expressions import (
    TESTS,
    TOO_MANY_DICE,
    Either,
    Expression,
    Group,
    Operation,
    Pool,
    bound,
    groups_of,
    nodes_of,
    span_of,
    sum_of,
    terms_of,
)
from tracker.model.notation import Unreadable
from tracker.model.text import brief, listing, without_commas

MOST_FACES = 1_200
MOST_LETTERS = 100
"""These keep exact odds quick, for dice that are more than a sum."""

A_DIE = r"d(?:[0-9%]|f\b)"
"""The pattern by which a word is seen to hold dice, before it is read."""


class Dice(Struct, frozen=True):
    """What was read. Each die is its number of sides, negative if it is subtracted."""

    dice: tuple[int, ...] = ()
    constant: int = 0
    stats: tuple[tuple[int, str], ...] = ()
    expression: Expression | None = None
    """If it is more than a sum, all of it. Then `dice` only lists what is thrown."""

    def as_a_tree(self) -> Expression:
        if self.expression is not None:
            return self.expression
        terms: list[tuple[int, Expression]] = []
        for sides in dict.fromkeys(self.dice):
            count = self.dice.count(sides)
            terms.append((1 if sides > 0 else -1, Group(count, abs(sides), count, is_plain=True)))
        return sum_of([*terms, *self.stats, *([(1, self.constant)] if self.constant else [])])


def _check_is_a_roll(expression: Expression, stats: tuple[str, ...]) -> None:
    for node in nodes_of(expression):
        if isinstance(node, Pool | Either) or (isinstance(node, str) and node not in stats):
            raise Unreadable
        if not isinstance(node, Operation):
            continue
        if node.symbol in TESTS:
            raise Unreadable
        if node.symbol == "/" and not (isinstance(node.right, int) and node.right):
            raise Refusal("Dice can only be divided by a number, and not by 0.")
        if node.symbol == "*" and not (isinstance(node.left, int) or isinstance(node.right, int)):
            raise Refusal("Dice can only be multiplied by a number.")


def _as_a_sum(expression: Expression) -> Dice | None:
    """Only if it is one. Its parts can then be shown one by one, and its odds are quicker."""
    dice: list[int] = []
    constant, stats = 0, []
    for sign, term in terms_of(expression):
        if isinstance(term, int):
            constant += sign * term
        elif isinstance(term, str):
            stats.append((sign, term))
        elif isinstance(term, Group) and term.is_plain:
            dice += [sign * term.sides] * term.count
        else:
            return None
        if len(dice) > MAX_DICE:
            raise Refusal(TOO_MANY_DICE)
    return Dice(tuple(sorted(dice, key=dice.index)), constant, tuple(stats))


def _as_a_whole(expression: Expression, stats: tuple[str, ...]) -> Dice:
    groups = groups_of(expression)
    dice = tuple(group.sides for group in groups for _ in range(group.count))
    if len(dice) > MAX_DICE or sum(dice) > MOST_FACES:
        raise Refusal(f"Such a roll can have up to {MAX_DICE} dice, with {MOST_FACES:,} sides between them.")
    span = span_of(bound(expression, dict.fromkeys(stats, 1)))
    if max(map(abs, span)) > MAX_NUMBER:
        raise Refusal(f"That roll is too large; numbers go up to {MAX_NUMBER:,}.")
    return Dice(dice, expression=expression)


def _without_thousands(text: str) -> str:
    """In `max(1,100)` the comma is no such mark."""
    return text if re.search("(?i)min|max", text) else without_commas(text)


@lru_cache(maxsize=1024)
def parse_dice(text: str, stats: tuple[str, ...] = ()) -> Dice:
    """Read `2d6+3`. It may name any of `stats`."""
    source = _without_thousands(text)
    try:
        expression = notation.read(source)
        _check_is_a_roll(expression, stats)
        parsed = None if "(" in source else _as_a_sum(expression)
        if parsed is None and len(source.replace(" ", "")) > MOST_LETTERS:
            raise Unreadable
    except Unreadable:
        also = f", and it may add {listing(stat.upper() for stat in stats)}" if stats else ""
        raise Refusal(f"{brief(text)} is not a number or dice; write it like 7 or 2d6+3{also}.") from None
    if parsed and abs(parsed.constant) > MAX_NUMBER:
        raise Refusal(f"{brief(text)} is too large; numbers go up to {MAX_NUMBER:,}.")
    return parsed or _as_a_whole(expression, stats)


def tidy_dice(text: str, stats: tuple[str, ...] = ()) -> str:
    """As it is stored and shown: `2d6+STR`."""
    text = "".join(_without_thousands(text).lower().split())
    return re.sub("[a-z]{3,}", lambda word: word[0].upper() if word[0] in stats else word[0], text)


def added_dice(text: str, more: str, stats: tuple[str, ...] = ()) -> str:
    """`1d6+2` and `+1d6` make `2d6+2`."""
    joined = text + more if text else more.removeprefix("+")
    parsed = parse_dice(joined, stats)
    if parsed.expression:
        return joined
    parts = [
        f"{'-' if sides < 0 else '+'}{parsed.dice.count(sides)}d{abs(sides)}"
        for sides in dict.fromkeys(parsed.dice)
    ]
    parts += [f"{'-' if sign < 0 else '+'}{key.upper()}" for sign, key in parsed.stats]
    if parsed.constant or not parts:
        parts.append(f"{parsed.constant:+}")
    return "".join(parts).removeprefix("+")
