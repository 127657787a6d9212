"""An amount as a GM types it: `12`, `1,000`, `250/4`, `3d6`, `x3` or `two`."""

import re

from tracker.model.dice import A_DIE, parse_dice
from tracker.model.errors import Refusal
from tracker.model.expressions import span_of
from tracker.model.fields import parse_number
from tracker.model.text import brief

_SUM = re.compile(
    rf"(?i)[-+−(]*(\.?[0-9]|{A_DIE})([-+−*/×÷(),.0-9]|{A_DIE}|(?<=[0-9])([kd][hl]|!|cs[<>]=?))*"
)
_TIMES = re.compile(r"[xX×]([0-9]+)|([0-9]+)[xX×]")
_DICE = re.compile(f"(?i){A_DIE}")
_IN_WORDS = (
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
)


def is_amount(word: str) -> bool:
    """It may be one that is refused, such as `2.5`. With a capital, `Two` is a name."""
    return word in _IN_WORDS or bool(_SUM.fullmatch(word) or _TIMES.fullmatch(word))


def in_figures(word: str) -> str:
    if times := _TIMES.fullmatch(word):
        return times[1] or times[2]
    return str(_IN_WORDS.index(word) + 1) if word in _IN_WORDS else word


def has_dice(word: str) -> bool:
    return is_amount(word) and bool(_DICE.search(word))


def parse_amount(text: str, what: str, low: int, high: int) -> int:
    """Of one that has no dice. A division rounds down."""
    text = in_figures(text)
    if is_amount(text) and not has_dice(text) and re.search(r"[0-9)][-+−*/×÷]", text):
        try:
            parsed = parse_dice(text)
        except Refusal:
            raise Refusal(f"{what} must be a whole number, not {brief(text)}.") from None
        text = str(span_of(parsed.expression)[0] if parsed.expression else parsed.constant)
    return parse_number(text, what, low, high)
