"""What a library's file holds: its entries, and the journal of every change made to them."""

from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from tracker.model.entries import Entry, EntryChange
from tracker.model.record import Count, Record
from tracker.model.stack import Stack


class Change(Record, frozen=True):
    """Whatever was done to the library in one go. Undoing or redoing one is a change too."""

    what: str
    entries: tuple[EntryChange, ...]
    when: Annotated[int, Meta(ge=0, le=2**33)] = 0
    """In seconds since 1970, or 0 if it is not known."""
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
    """The ids of the starter entries that the GM deleted."""
    journal: Stack[Change] = Stack()

    def copy(self) -> "Stored":
        return Stored(self.entries.copy(), self.withdrawn.copy(), self.journal)


class Place(NamedTuple):
    """Where on a sheet one value is."""

    part: Literal["own", "lost", "maximum", "stat", "trait", "phrase", "item", "tag"]
    key: str
    """The field, the track, or the kind of item."""
    name: str = ""
    """The item's or tag's name in lower case, or the phrase."""
    field: str = ""
    """One value of that item or tag."""

    @property
    def subject(self) -> "Place":
        """What a GM would call one thing, such as an item with all its figures."""
        return Place(self.part, self.key, self.name)
