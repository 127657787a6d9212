"""What a library's file holds: its entries, and the journal of every change made to them."""

from msgspec import Struct

from tracker.model.library.entries import Entry, EntryChange
from tracker.model.library.episodes import Episode
from tracker.model.record import Count, Moment, Record
from tracker.model.stack import Stack


class Change(Record, frozen=True):
    """Whatever was done to the library in one go. Undoing or redoing one is a change too."""

    what: str
    entries: tuple[EntryChange, ...]
    when: Moment = 0
    fight: str = ""
    """The name of the fight that it came through."""
    undoes: Count = 0
    """The number in the journal of the change that this takes back."""
    redoes: Count = 0


class Stored(Struct):
    """All that a library's file holds."""

    entries: dict[str, Entry] = {}
    """The GM's own, by id."""
    withdrawn: set[str] = set()
    """The ids of deleted entries. That hides a starter, and keeps the id from going to a namesake."""
    journal: Stack[Change] = Stack()
    episodes: dict[str, Episode] = {}
    """By the fight's id."""

    def copy(self) -> "Stored":
        return Stored(self.entries.copy(), self.withdrawn.copy(), self.journal, self.episodes.copy())
