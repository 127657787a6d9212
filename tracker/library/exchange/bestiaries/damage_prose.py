"""Damage as a stat block words it: `7 (1d8 + 3) slashing damage plus 3 (1d6) fire damage`."""

import re
from functools import lru_cache
from typing import NamedTuple

from tracker.model.damage import WEAPON_KINDS, Part

KINDS = (
    *WEAPON_KINDS,
    *("acid", "cold", "fire", "force", "lightning", "necrotic", "poison", "psychic", "radiant", "thunder"),
)
DICE = r"\d{1,3} ?[dD]\d{1,3}(?: ?(?:[+-]|plus(?= \d+d\d+\))) ?\d{1,4}(?:[dD]\d{1,3})?){0,4}(?!\d)"

_KIND = "|".join(KINDS)
_AMOUNT = (
    rf"(?:(?P<mean>\d{{1,4}}) ?\( ?(?P<dice>{DICE}) ?\)"
    rf"|\(?(?P<bare>{DICE})\)?|(?P<flat>\d{{1,4}})(?: \((?P=flat)\))?)"
)
_OF_A_KIND = rf"(?P<kind>{_KIND})(?P<choice>(?:(?:, or|,| or) (?:{_KIND}))*)(?: damage)?\b"
_OF_NO_KIND = r"damage\b(?P<elsewhere> of [^.,]{0,60}?\btype\b)?|(?<=\))(?=\.|$| plus \(?\d)"
_LOT = re.compile(rf"(?i){_AMOUNT} ??(?:points of )?(?P<magical>magical )?(?:{_OF_A_KIND}|{_OF_NO_KIND})")
_MORE = re.compile(
    r"(?i)(?P<aside>(?: or \w+ damage)? \([^()\d]{1,80}\)(?: damage)?)?"
    r"(?:,? ?(?:plus|and|\+)|,(?![^.]*\bor \(?\d)) (?:an? (?:additional|extra) |hit: )?(?=\(?\d)"
)
"""A comma alone adds nothing if the list ends in `or`, which makes it one of alternatives."""
_BY_GRIP = r"(?:hands?|handed|melee|ranged?|thrown)\b"
_INSTEAD = re.compile(
    rf"(?i)[^.\d]{{0,60}}?\bor \(?\d(?:(?!plus)[^.]){{0,80}}{_BY_GRIP}[^.\d]{{0,40}}?(?=,? plus \(?\d)"
)
"""Another grip, after which there is more damage that goes with either."""
_LATER = re.compile(
    r"(?i),? (?:at the (?:start|end|beginning)|each|every|per|for (?:each|every)|the (?:next|first) time)\b"
)
_ONLY_IF = re.compile(
    rf"(?i),? \(?(?:if|when|while|unless|against|to (?:an?|each|any|all|creatures)|on a crit)"
    rf"(?![^.\d]{{0,40}}{_BY_GRIP}[^.\d]{{0,40}}\bor \d)"
)
_NOT_NOW = re.compile(rf"(?i){_AMOUNT} ongoing\b")


class Dealt(NamedTuple):
    parts: tuple[Part, ...]
    end: int
    """Where in the text it stops."""
    is_whole: bool
    """Otherwise it passed over a choice or an alternative."""
    is_magical: bool


def tidy(dice: str) -> str:
    return dice.replace(" ", "").lower().replace("plus", "+").removesuffix("+0")


@lru_cache(maxsize=4096)
def mean_of(dice: str) -> float:
    terms = re.findall(r"([+-]?\d+)(?:d(\d+))?", tidy(dice))
    return sum(int(count) * ((int(sides) + 1) / 2 if sides else 1) for count, sides in terms)


def _part(lot: re.Match[str]) -> Part | None:
    """None if the dice and their printed average disagree, since either could be the misprint."""
    dice = tidy(lot["dice"] or lot["bare"] or lot["flat"])
    if lot["mean"] and abs(max(mean_of(dice), 0.5) - int(lot["mean"])) >= 1:
        return None
    return Part(dice, (lot["kind"] or "").lower())


def damage_at(text: str, at: int) -> Dealt | None:
    """The damage that is always dealt. Of two alternatives it is the first."""
    parts: list[Part] = []
    end, is_whole, is_magical = at, True, False
    while not _NOT_NOW.match(text, at):
        lot = _LOT.match(text, at)
        if not lot or not (part := _part(lot)):
            return None
        if _LATER.match(text, lot.end()) or _ONLY_IF.match(text, lot.end()):
            break
        parts.append(part)
        end = (_INSTEAD.match(text, lot.end()) or lot).end()
        is_whole = is_whole and end == lot.end() and not (lot["choice"] or lot["elsewhere"])
        is_magical = is_magical or bool(lot["magical"])
        if not (more := _MORE.match(text, end)):
            break
        at, is_whole = more.end(), is_whole and not more["aside"]
    return Dealt(tuple(parts), end, is_whole, is_magical) if parts else None
