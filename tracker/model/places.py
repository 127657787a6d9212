"""Naming one value on a sheet, so that changes to sheets can be kept and combined."""

from typing import Literal, NamedTuple


class Place(NamedTuple):
    """Where on a sheet one value is."""

    part: Literal["own", "lost", "maximum", "stat", "trait", "phrase", "item", "tag"]
    key: str
    """The field, the track, or the kind of item. A tag has none."""
    name: str = ""
    """The item's or tag's name in lower case, or the phrase."""
    field: str = ""
    """One value of that item."""

    @property
    def subject(self) -> "Place":
        """What a GM would call one thing, such as an item with all its figures."""
        return Place(self.part, self.key, self.name)


class Amount(NamedTuple):
    """A change by difference."""

    place: Place
    by: int
