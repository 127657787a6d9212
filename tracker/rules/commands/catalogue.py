"""What a command may ask of the library."""

from typing import Protocol

from tracker.model.entries import Entry, EntryChange, Reference


class Catalogue(Protocol):
    def refresh(self) -> object:
        """Catch up with what other windows have written."""

    def get(self, kind: str, name: str) -> Entry | None: ...

    def by_id(self, id: str) -> Entry | None: ...

    def character(self, reference: Reference) -> Entry | None: ...

    def entries(self, *kinds: str) -> list[Entry]: ...

    def is_own(self, entry: Entry) -> bool:
        """Whether the GM made or changed it."""

    def identified(self, entry: Entry) -> Entry:
        """The entry as it would be stored: with its namesake's id or a new one, unless it has its own."""


class Draft:
    """The library as one action sees it. It is read when first asked, and changes are held back."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._is_fresh = False
        self.changes: dict[str, EntryChange] = {}

    @property
    def catalogue(self) -> Catalogue:
        if not self._is_fresh:
            self._catalogue.refresh()
            self._is_fresh = True
        return self._catalogue

    def put(self, entry: Entry) -> Entry:
        before = self.catalogue.by_id(entry.id)
        if before != entry:
            self.changes[entry.id] = EntryChange(before, entry)
        return entry


def character_names(catalogue: Catalogue, entry: Entry) -> list[str]:
    """What a party's or an encounter's characters are called now."""
    return [(catalogue.character(reference) or reference).name for reference in entry.characters]
