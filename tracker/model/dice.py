"""Dice expressions, such as 2d6+3."""

import re
from functools import lru_cache

from msgspec import Struct

from tracker.model.errors import MAX_DICE, MAX_NUMBER, MAX_SIDES, Refusal
from tracker.model.shapes import NotAShape, Shape, groups_of, parse_shape
from tracker.model.text import brief, listing, without_commas

_PART = re.compile(r"([+-])(?:([0-9]{0,9})d([0-9]{1,9})|([0-9]{1,9})|([a-z]+))(?=[+-]|$)")
_SIGNS = str.maketrans("−×÷", "-*/")


class Dice(Struct, frozen=True):
    """A parsed expression. Each die is its number of sides, negative if it is subtracted."""

    dice: tuple[int, ...] = ()
    constant: int = 0
    stats: tuple[tuple[int, str], ...] = ()
    shape: Shape | None = None
    """If it is more than a sum, all of it. Then `dice` only lists what is thrown."""


@lru_cache(maxsize=1024)
def parse_dice(text: str, stats: tuple[str, ...] = ()) -> Dice:
    """Read `2d6+3`. It may name any of `stats`."""
    source = re.sub(r"\s*([-+*/()])\s*", r"\1", without_commas(text).strip().lower().translate(_SIGNS))
    source = source.replace("d%", "d100").replace("+-", "-").replace("-+", "-")
    source = source if source.startswith(("+", "-")) else "+" + source
    dice: list[int] = []
    named: list[tuple[int, str]] = []
    constant = position = 0
    while position < len(source):
        part = _PART.match(source, position)
        if not part or (part[5] and part[5] not in stats):
            return _shaped(text, source, stats)
        position = part.end()
        sign = -1 if part[1] == "-" else 1
        if part[3]:
            count, sides = int(part[2] or 1), int(part[3])
            if not count or len(dice) + count > MAX_DICE or not 1 <= sides <= MAX_SIDES:
                raise Refusal(f"A roll can have 1 to {MAX_DICE} dice of 1 to {MAX_SIDES:,} sides.")
            dice += [sign * sides] * count
        elif part[4]:
            constant += sign * int(part[4])
        else:
            named.append((sign, part[5]))
    if abs(constant) > MAX_NUMBER:
        raise Refusal(f"{brief(text)} is too large; numbers go up to {MAX_NUMBER:,}.")
    return Dice(tuple(sorted(dice, key=dice.index)), constant, tuple(named))


def _shaped(text: str, source: str, stats: tuple[str, ...]) -> Dice:
    try:
        shape = parse_shape(source, stats)
    except NotAShape:
        also = f", and it may add {listing(stat.upper() for stat in stats)}" if stats else ""
        raise Refusal(f"{brief(text)} is not a number or dice; write it like 7 or 2d6+3{also}.") from None
    return Dice(tuple(group.sides for group in groups_of(shape) for _ in range(group.count)), shape=shape)


def tidy_dice(text: str, stats: tuple[str, ...] = ()) -> str:
    """As it is stored and shown: `2d6+STR`."""
    text = "".join(without_commas(text).lower().split())
    return re.sub("[a-z]{3,}", lambda word: word[0].upper() if word[0] in stats else word[0], text)


def added_dice(text: str, more: str, stats: tuple[str, ...] = ()) -> str:
    """`1d6+2` and `+1d6` make `2d6+2`."""
    joined = text + more if text else more.removeprefix("+")
    parsed = parse_dice(joined, stats)
    if parsed.shape:
        return joined
    parts = [
        f"{'-' if sides < 0 else '+'}{parsed.dice.count(sides)}d{abs(sides)}"
        for sides in dict.fromkeys(parsed.dice)
    ]
    parts += [f"{'-' if sign < 0 else '+'}{key.upper()}" for sign, key in parsed.stats]
    if parsed.constant or not parts:
        parts.append(f"{parsed.constant:+}")
    return "".join(parts).removeprefix("+")
