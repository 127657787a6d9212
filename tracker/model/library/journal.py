"""What a library's file holds: the journal of all that was done to its timeline, and the present entries."""

from typing import Any

from msgspec import Struct, field

from tracker.model.library.entries import Entry
from tracker.model.library.events import Event
from tracker.model.record import Count, Moment, Record
from tracker.model.stack import Stack

DELETED, IMPORT = "deleted", "import"


class Told(Record, frozen=True):
    """What became of one entry, in words."""

    name: str
    kind: str
    words: tuple[str, ...] = ()


class Write(Record, frozen=True):
    """Whatever was done to the timeline in one go. Undoing or redoing one is a write too."""

    what: str
    events: tuple[Event, ...] = ()
    earlier: tuple[Event, ...] = ()
    """The versions that those replace."""
    groundwork: tuple[Event, ...] = ()
    """First sheets and the like, which were found to be missing. No undo takes them out."""
    told: dict[str, Told] = {}
    """By the entry's id."""
    when: Moment = 0
    fight: str = ""
    """The name of the fight that it came through."""
    undoes: Count = 0
    """The number in the journal of the write that this takes back."""
    redoes: Count = 0
    is_borrowed: bool = False
    """Its events are another laptop's, so undoing it here must not undo them there."""


class Ending(Record, frozen=True):
    """Of a fight, for the lists that show many."""

    id: str
    position: int = field(name="place")
    when: Moment
    outcome: str


class Stored(Struct):
    """All that a library's file holds. The rest follows from the journal, and is kept to open quickly."""

    entries: dict[str, Entry] = {}
    """The GM's own, by id."""
    withdrawn: set[str] = set()
    """The ids of deleted entries. That hides a starter, and keeps the id from going to a namesake."""
    journal: Stack[Write] = Stack()
    endings: dict[str, Ending] = {}
    earlier: dict[str, Any] = {}
    """The journal in an older form, until the migration has read it."""

    def copy(self) -> "Stored":
        return Stored(
            self.entries.copy(), self.withdrawn.copy(), self.journal, self.endings.copy(), self.earlier
        )
