"""The figures at the head of a stat block, each with whatever else was written beside it."""

import re
from fractions import Fraction

from tracker.library.exchange.bestiaries.damage_prose import DICE, mean_of, tidy
from tracker.model.dice import parse_dice
from tracker.model.errors import Refusal
from tracker.model.text import brief

_SIZES = "tiny|small|medium|large|huge|gargantuan"
SIZE = re.compile(rf"(?i:(?:{_SIZES})(?: or (?:{_SIZES}|smaller|larger))?)\b ")
_XP = (
    *(200, 450, 700, 1100, 1800, 2300, 2900, 3900, 5000, 5900, 7200, 8400, 10_000, 11_500, 13_000),
    *(15_000, 18_000, 20_000, 22_000, 25_000, 33_000, 41_000, 50_000, 62_000, 75_000, 90_000, 105_000),
    *(120_000, 135_000, 155_000),
)
XP_BY_CHALLENGE = {"0": 10, "1/8": 25, "1/4": 50, "1/2": 100} | {str(n): xp for n, xp in enumerate(_XP, 1)}
_FRACTIONS = str.maketrans({"⅛": "1/8", "¼": "1/4", "½": "1/2", "⁄": "/"})


def leading_number(text: str, what: str) -> tuple[int, str]:
    """`15 (hide)` as 15 and the rest. A sum, such as `11 + the spell's level`, has no one number."""
    if not text:
        raise Refusal(f"It has no {what}.")
    found = re.match(r"(\d{1,3}(?:,\d{3})|\d{1,6})(?![\d/]|[.,]\d|d\d| ?(?:[+×*-]|plus\b|times\b|x\b))", text)
    if not found:
        raise Refusal(f"Its {what}, {brief(text)}, is not a number.")
    return int(found[1].replace(",", "")), text[found.end() :].strip(" ,.")


def modifier(score: int) -> int:
    return (score - 10) // 2


def initiative(text: str) -> int | None:
    """The bonus in `+7 (17)`. None if it says anything more."""
    found = re.fullmatch(r"([+-]? ?\d{1,2})(?: ?\(\d{1,2}\))?", text)
    return int(found[1].replace(" ", "")) if found else None


def _can_be_rolled(dice: str) -> bool:
    try:
        return bool(parse_dice(dice).dice)
    except Refusal:
        return False


def hit_points(text: str, hit_dice: str, constitution: int) -> tuple[int, str, str]:
    """The printed number, the dice whose average it is, and anything else that was said."""
    if re.fullmatch(DICE, text or hit_dice):
        text, hit_dice = str(int(mean_of(text or hit_dice))), text or hit_dice
    points, rest = leading_number(text, "hit points")
    written = (rest or hit_dice).removeprefix("(").removesuffix(")").strip()
    if re.fullmatch(DICE, written):
        dice = tidy(written)
        # Some files leave out what Constitution adds. The average shows whether this one did.
        added = int(dice.partition("d")[0]) * modifier(constitution)
        for each in (dice, f"{dice}{added:+}"):
            if abs(mean_of(each) - points) < 1 and _can_be_rolled(each):
                return points, each, ""
    return points, "", "" if written == str(points) else written


def challenge(text: str) -> tuple[str, int | None, str]:
    """The rating as `1/4` or `3`, the XP if it is printed too, and the whole text if it says more."""
    text = text.translate(_FRACTIONS)
    found = re.match(r"(\d{1,2}/[1-9]|\d{0,2}\.\d{1,3}|\d{1,2})(?![\d/])", text)
    if not found:
        return "", None, text.strip("-— ")
    rest = text[found.end() :]
    xp = re.search(r"(?i)(\d[\d,]{0,8}) ?XP|XP (\d[\d,]{0,8})", rest)
    says_more = (rest.replace(xp[0], "") if xp else rest).strip(" ()")
    return str(Fraction(found[1])), xp and int((xp[1] or xp[2]).replace(",", "")), says_more and text


def creature_type(kind: str) -> str:
    """`undead`, from `Medium Undead (wight), neutral evil`."""
    size = SIZE.match(kind)
    return re.split("[,(]", kind[size.end() if size else 0 :])[0].strip().lower()
