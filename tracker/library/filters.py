"""Finding foes by name, type and challenge, as in `undead cr 1/2-3`."""

import re
from fractions import Fraction
from functools import lru_cache
from math import inf
from typing import NamedTuple

from tracker.model.errors import Refusal
from tracker.model.sheet import Sheet
from tracker.model.text import brief, loose

CHALLENGE, TYPE = "cr", "type"
_RATING = r"[0-9]{1,3}/[1-9][0-9]?|[0-9]{0,3}\.[0-9]{1,3}|[0-9]{1,3}"
_CHALLENGE = re.compile(
    rf"\b(?:cr|challenge)[ :=]*(?P<sign><=|>=|<|>)? *(?P<first>{_RATING})"
    rf"(?: *(?:-|–|\.\.|to) *(?P<last>{_RATING})|(?P<up>\+)|[-/.]*)(?![\w/.])"
)
_TYPE = re.compile(r"\btype[:=] *([^\s,]*)")
_A_LITTLE = 1e-6


@lru_cache(maxsize=256)
def _rating(text: str) -> float | None:
    return float(Fraction(text)) if re.fullmatch(_RATING, text) else None


def _span(found: re.Match[str]) -> tuple[float, float]:
    first = float(Fraction(found["first"]))
    last = inf if found["up"] else float(Fraction(found["last"] or found["first"]))
    by_sign = {
        "<": (0, first - _A_LITTLE),
        "<=": (0, first),
        ">": (first + _A_LITTLE, inf),
        ">=": (first, inf),
    }
    return by_sign.get(found["sign"], (min(first, last), max(first, last)))


class Filter(NamedTuple):
    words: tuple[str, ...]
    """Each must be in the name or the type."""
    types: tuple[str, ...]
    spans: tuple[tuple[float, float], ...]

    def takes(self, name: str, sheet: Sheet | None) -> bool:
        traits = sheet.traits if sheet else {}
        kind = loose(traits.get(TYPE, ""))
        if self.spans:
            rating = _rating(traits.get(CHALLENGE, ""))
            if rating is None or not all(low <= rating <= high for low, high in self.spans):
                return False
        if self.types and not any(each in kind for each in self.types):
            return False
        text = f"{loose(name)} {kind}"
        return all(word in text or word.removesuffix("s") == kind != "" for word in self.words)


def parse_filter(text: str) -> Filter:
    """Anything half typed still gives a filter."""
    text = loose(text)
    spans, types = tuple(map(_span, _CHALLENGE.finditer(text))), tuple(_TYPE.findall(text))
    words = _TYPE.sub(" ", _CHALLENGE.sub(" ", text)).replace(",", " ").split()
    return Filter(tuple(words), types, spans)


def nothing_matches(text: str) -> Refusal:
    return Refusal(
        f"Nothing matches {brief(text)}; give part of a name, a type, or a challenge such as cr 1-3."
    )


def standing(sheet: Sheet) -> str:
    """`CR 3 undead`, as far as the sheet says."""
    rating = sheet.traits.get(CHALLENGE)
    return f"{f'CR {rating}' if rating else ''} {sheet.traits.get(TYPE, '')}".strip()
