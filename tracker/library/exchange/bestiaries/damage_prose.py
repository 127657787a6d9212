"""Damage as a stat block words it: `7 (1d8 + 3) slashing damage plus 3 (1d6) fire damage`."""

import re
from functools import lru_cache
from typing import NamedTuple

from tracker.model.damage import WEAPON_KINDS, Part

KINDS = (
    *WEAPON_KINDS,
    *("acid", "cold", "fire", "force", "lightning", "necrotic", "poison", "psychic", "radiant", "thunder"),
)
DICE = r"\d{1,3} ?[dD]\d{1,3}(?: ?[+-] ?\d{1,4}(?:[dD]\d{1,3})?){0,4}(?!\d)"

_KIND = "|".join(KINDS)
_AMOUNT = (
    rf"(?:(?P<mean>\d{{1,4}}) ?\( ?(?P<dice>{DICE}) ?\)"
    rf"|\(?(?P<bare>{DICE})\)?|(?P<flat>\d{{1,4}})(?: \((?P=flat)\))?)"
)
_LOT = re.compile(
    rf"(?i){_AMOUNT} ?(?:points of )?(?P<magical>magical )?"
    rf"(?:(?P<kind>{_KIND})(?P<choice>(?:,? (?:or )?(?:{_KIND}))*)(?: damage)?|damage(?! of))\b"
)
_MORE = re.compile(r"(?i),? ?(?:plus|and|\+|,) (?:an? (?:additional|extra) )?(?=\(?\d)")
_INSTEAD = re.compile(r"(?i)(?: (?:in melee|with one hand))?,? \(?or \d[^.]*?(?=,? plus \d)")
_LATER = re.compile(r"(?i),? (?:at the (?:start|end|beginning)|each|every|per|for (?:each|every))\b")
_ONLY_IF = re.compile(
    r"(?i),? \(?(?:if|when|while|unless|against|to (?:an?|each|any|all|creatures)|on a crit)"
)


class Dealt(NamedTuple):
    parts: tuple[Part, ...]
    end: int
    """Where in the text it stops."""
    is_whole: bool
    """Otherwise it passed over a choice or an alternative."""
    is_magical: bool


def tidy(dice: str) -> str:
    return dice.replace(" ", "").lower().removesuffix("+0")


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
    while lot := _LOT.match(text, at):
        if _LATER.match(text, lot.end()) or _ONLY_IF.match(text, lot.end()):
            break
        if not (part := _part(lot)):
            return None
        parts.append(part)
        end, is_magical = lot.end(), is_magical or bool(lot["magical"])
        instead = _INSTEAD.match(text, end)
        # In `A plus B, or C plus D`, D belongs to the alternative.
        if (
            instead
            and not parts[1:]
            and re.search(r"(?i)hands?\b|,$|\)$|range|melee", instead[0] + text[instead.end()].strip())
        ):
            end = instead.end()
        is_whole = is_whole and not lot["choice"] and end == lot.end()
        if not (more := _MORE.match(text, end)):
            break
        at = more.end()
    else:
        if parts and re.match(rf"\d+ ?\(|{DICE}", text[at:]):
            return None  # There is more, in words that are not understood.
    return Dealt(tuple(parts), end, is_whole, is_magical) if parts else None
