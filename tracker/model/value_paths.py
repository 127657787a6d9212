"""Naming one value on a sheet or a party, so that changes to them can be kept and combined."""

from typing import Literal, NamedTuple

PartName = Literal[
    "own", "member", "lost", "maximum", "stat", "trait", "phrase", "rule", "condition", "item", "tag", "note"
]


class ValuePath(NamedTuple):
    """Where one value is."""

    part: PartName
    key: str
    """The field, the track, the kind of item, the member's id, the rule or the condition, if any."""
    name: str = ""
    """The item's key, the tag's name in lower case, or the phrase or note itself."""
    field: str = ""
    """One value of that item."""

    @property
    def subject(self) -> "ValuePath":
        """What a GM would call one thing, such as an item with all its figures."""
        return ValuePath(self.part, self.key, self.name)


class Amount(NamedTuple):
    """A change by difference."""

    path: ValuePath
    by: int
