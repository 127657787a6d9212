"""The dice language, such as `2d6+3` or `2*(4d6kh3+STR)`.

    sum     = product, then any more after + or -
    product = factor, then any more after * or /
    factor  = a number, a stat, a group of dice, a sum in brackets, or a factor after + or -

Each line of that is a method of `_Reader`.
"""

import re
from collections import deque
from functools import lru_cache

from msgspec import Struct

from tracker.model.errors import MAX_DICE, MAX_NUMBER, MAX_SIDES, Refusal
from tracker.model.expressions import Expression, Group, Operation, groups_of, span_of, with_stats
from tracker.model.text import brief, listing, without_commas

MOST_KEPT_AMONG = 12
MOST_FACES = 1_200
MOST_LETTERS = 100
"""These three keep exact odds quick, for dice that are more than a sum."""

A_DIE = "d[0-9%]"
"""The pattern by which a word is seen to hold dice, before it is read."""
_GROUP = re.compile(r"([0-9]{0,9})d([0-9]{1,9})(?:(kh|kl|dh|dl|k)([0-9]{0,9})|(!))?")
_TOKEN = re.compile(rf"{_GROUP.pattern}|[0-9]{{1,9}}|[a-z]+|.", re.DOTALL)
_SIGNS = str.maketrans("−×÷", "-*/")
_TOO_MANY = f"A roll can have 1 to {MAX_DICE} dice of 1 to {MAX_SIDES:,} sides."


class Dice(Struct, frozen=True):
    """What was read. Each die is its number of sides, negative if it is subtracted."""

    dice: tuple[int, ...] = ()
    constant: int = 0
    stats: tuple[tuple[int, str], ...] = ()
    expression: Expression | None = None
    """If it is more than a sum, all of it. Then `dice` only lists what is thrown."""


class _NotDice(Exception):
    pass


def _group(written: re.Match[str]) -> Group:
    count, sides, rule, number = int(written[1] or 1), int(written[2]), written[3], int(written[4] or 1)
    explodes = bool(written[5])
    if not (1 <= count <= MAX_DICE and 1 <= sides <= MAX_SIDES):
        raise Refusal(_TOO_MANY)
    if explodes and sides == 1:
        raise _NotDice
    if not rule:
        return Group(count, sides, count, explodes=explodes, is_plain=not explodes)
    keep = count - number if rule.startswith("d") else number
    if not 1 <= keep <= count <= MOST_KEPT_AMONG:
        raise Refusal(
            f"{written[0]} must keep at least one of its dice, and can have up to {MOST_KEPT_AMONG}."
        )
    return Group(count, sides, keep, highest=rule in ("k", "kh", "dl"))


class _Reader:
    def __init__(self, source: str, stats: tuple[str, ...]) -> None:
        self.tokens = deque(token[0] for token in _TOKEN.finditer(source))
        self.stats = stats

    def take(self, *wanted: str) -> str:
        """The next token, if it is one of those."""
        return self.tokens.popleft() if self.tokens and self.tokens[0] in wanted else ""

    def whole(self) -> Expression:
        expression = self.sum()
        if self.tokens:
            raise _NotDice
        return expression

    def sum(self) -> Expression:
        left = self.product()
        while symbol := self.take("+", "-"):
            left = Operation(symbol, left, self.product())
        return left

    def product(self) -> Expression:
        left = self.factor()
        while symbol := self.take("*", "/"):
            right = self.factor()
            if symbol == "/" and not (isinstance(right, int) and right):
                raise Refusal("Dice can only be divided by a number, and not by 0.")
            if symbol == "*" and not (isinstance(left, int) or isinstance(right, int)):
                raise Refusal("Dice can only be multiplied by a number.")
            left = Operation(symbol, left, right)
        return left

    def factor(self) -> Expression:
        token = self.tokens.popleft() if self.tokens else ""
        if token == "+":
            return self.factor()
        if token == "-":
            return Operation("-", 0, self.factor())
        if token == "(":
            inside = self.sum()
            if self.take(")"):
                return inside
        if written := _GROUP.fullmatch(token):
            return _group(written)
        if token.isascii() and token.isdigit():
            return int(token)
        if token in self.stats:
            return token
        raise _NotDice


def _terms(expression: Expression) -> list[tuple[int, Expression]]:
    """What is added up, from the left, each with its sign."""
    terms = []
    while isinstance(expression, Operation) and expression.symbol in "+-":
        terms.append((-1 if expression.symbol == "-" else 1, expression.right))
        expression = expression.left
    return [(1, expression), *reversed(terms)]


def _as_a_sum(expression: Expression) -> Dice | None:
    """Only if it is one. Its parts can then be shown one by one, and its odds are quicker."""
    dice: list[int] = []
    constant, stats = 0, []
    for sign, term in _terms(expression):
        if isinstance(term, int):
            constant += sign * term
        elif isinstance(term, str):
            stats.append((sign, term))
        elif isinstance(term, Group) and term.is_plain:
            dice += [sign * term.sides] * term.count
        else:
            return None
        if len(dice) > MAX_DICE:
            raise Refusal(_TOO_MANY)
    return Dice(tuple(sorted(dice, key=dice.index)), constant, tuple(stats))


def _as_a_whole(expression: Expression, stats: tuple[str, ...]) -> Dice:
    groups = groups_of(expression)
    dice = tuple(group.sides for group in groups for _ in range(group.count))
    if len(dice) > MAX_DICE or sum(dice) > MOST_FACES:
        raise Refusal(f"Such a roll can have up to {MAX_DICE} dice, with {MOST_FACES:,} sides between them.")
    span = span_of(with_stats(expression, dict.fromkeys(stats, 1)))
    if max(map(abs, span)) > MAX_NUMBER and not any(group.explodes for group in groups):
        raise Refusal(f"That roll is too large; numbers go up to {MAX_NUMBER:,}.")
    return Dice(dice, expression=expression)


@lru_cache(maxsize=1024)
def parse_dice(text: str, stats: tuple[str, ...] = ()) -> Dice:
    """Read `2d6+3`. It may name any of `stats`."""
    source = re.sub(r"\s*([-+*/()])\s*", r"\1", without_commas(text).strip().lower().translate(_SIGNS))
    source = source.replace("d%", "d100").replace("+-", "-").replace("-+", "-")
    try:
        expression = _Reader(source, stats).whole()
        parsed = None if "(" in source else _as_a_sum(expression)
        if parsed is None and len(source) > MOST_LETTERS:
            raise _NotDice
    except (_NotDice, RecursionError):
        also = f", and it may add {listing(stat.upper() for stat in stats)}" if stats else ""
        raise Refusal(f"{brief(text)} is not a number or dice; write it like 7 or 2d6+3{also}.") from None
    if parsed and abs(parsed.constant) > MAX_NUMBER:
        raise Refusal(f"{brief(text)} is too large; numbers go up to {MAX_NUMBER:,}.")
    return parsed or _as_a_whole(expression, stats)


def tidy_dice(text: str, stats: tuple[str, ...] = ()) -> str:
    """As it is stored and shown: `2d6+STR`."""
    text = "".join(without_commas(text).lower().split())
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
