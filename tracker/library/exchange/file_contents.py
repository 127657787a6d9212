"""What was read from a file, before the library has a say."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from tracker.model.library.entries import Entry


class KeptAsText(NamedTuple):
    creature: str
    action: str
    text: str
    is_part: bool
    """The rest of it can be played."""


class FileContents(NamedTuple):
    entries: list[Entry]
    notes: list[str]
    unread: Sequence[str] = ()
    """Each creature that could not be read, with its place and the cause. The GM may take the rest."""
    kept: Sequence[KeptAsText] = ()


def kept_by_creature(kept: Sequence[KeptAsText]) -> list[str]:
    """A line for each, such as `Drake: Roar, Bite (in part)`."""
    return [
        f"{creature}: " + ", ".join(each.action + (" (in part)" if each.is_part else "") for each in actions)
        for creature, actions in groupby(kept, lambda each: each.creature)
    ]
