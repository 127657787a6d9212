"""The one kind of error that users are meant to see, and the limits that raise it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

MAX_COMBATANTS = 500
MAX_DICE = 100
MAX_SIDES = 1_000
MAX_NUMBER = 1_000_000
MAX_LINE = 10_000
MAX_NAME = 80
MAX_ITEMS = 200
MAX_TAGS_IN_A_FIGHT = 5_000
MAX_ITEMS_IN_A_FIGHT = 10_000
MAX_IMPORT_BYTES = 10_000_000
MAX_IMPORT_ROWS = 10_000
MAX_BESTIARY_BYTES = 30_000_000
MAX_FOLDER_FILES = 50_000
MAX_NESTING = 32
MAX_SAVE_BYTES = 50_000_000


class Refusal(Exception):
    """A plain sentence that says what is wrong and what would work. Nothing has changed."""


class Limit(Refusal):
    """A refusal that the GM can override with `force`."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"{reason}; add force to do it anyway.")
        self.reason = reason


class Stale(Refusal):
    """A request that was made of a fight which has since moved on."""


class Resolution(NamedTuple):
    label: str
    detail: str
    take: Callable[[], str]
    """Does it, and says what was done."""


class Undecided(Refusal):
    """Something has happened to a file, and only the GM can say how to go on."""

    def __init__(self, question: str, resolutions: Sequence[Resolution], command: str = "") -> None:
        super().__init__(f"{question} `{command}` lets you choose." if command else question)
        self.question, self.resolutions = question, resolutions


@contextmanager
def located(place: str) -> Iterator[None]:
    """Say where in a file a refusal arose."""
    try:
        yield
    except Refusal as refusal:
        if place:
            refusal.args = (f"{place}: {refusal}",)
        raise
