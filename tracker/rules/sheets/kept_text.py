"""What a creature can do that no rule here plays. The GM reads it on their turn, and players never do."""

import re
from collections.abc import Iterable

from tracker.model.fields import Field
from tracker.model.sheet import Sheet

_BETWEEN = "|"
_NAMED = re.compile(r"([^:]{1,160}): (.*)")


def _field(key: str, label: str, example: str) -> Field:
    hint = f"{example} {_BETWEEN} the next"
    return Field(f"text.{key}", label, str.strip, section="Kept as text", hint=hint, is_rare=True)


ACTIONS = _field("actions", "Other actions", "Roar: all flee")
TRAITS = _field("traits", "Traits", "Slippery: never grappled")
DETAILS = _field("details", "Details", "Speed: 30 ft.")
FIELDS = (ACTIONS, TRAITS, DETAILS)
UNPLAYED = (ACTIONS, TRAITS)
"""Those that could change how a fight goes."""
IN_PART = "(in part)"
SHAKEN_OFF = "(a later save ends it)"
"""These follow the name of an action of which a weapon plays the rest."""


def written(passages: Iterable[tuple[str, str]]) -> str:
    """Each is a name and its text."""
    each = (f"{name.replace(':', '')}: {text}" if text else name for name, text in passages)
    return f" {_BETWEEN} ".join(passage.replace(_BETWEEN, "¦") for passage in each)


def passages(sheet: Sheet, *described: Field) -> list[tuple[str, str]]:
    """One with no colon is all name."""
    texts = (each.strip() for field in described for each in sheet.traits.get(field.key, "").split(_BETWEEN))
    return [(named[1], named[2]) if (named := _NAMED.match(text)) else (text, "") for text in texts if text]


def without_text(traits: dict[str, str]) -> dict[str, str]:
    return {key: value for key, value in traits.items() if not key.startswith("text.")}
