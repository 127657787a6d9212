"""The library as an action sees it, and the wounds that a finished fight leaves in it."""

from tracker.library.service import Library
from tracker.model.entries import Entry, EntryChange


class LibraryDraft:
    """Reads the library when first asked, and holds changes back until the action is complete."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._fresh = False
        self.changes: dict[str, EntryChange] = {}

    @property
    def library(self) -> Library:
        if not self._fresh:
            self._library.refresh()
            self._fresh = True
        return self._library

    def get(self, kind: str, name: str) -> Entry | None:
        return self.library.get(kind, name)

    def cards(self, *kinds: str) -> list[Entry]:
        return self.library.cards(*kinds)

    def is_own(self, card: Entry) -> bool:
        return self.library.is_own(card)

    def put(self, card: Entry) -> None:
        before = self.get(card.kind, card.name)
        if before != card:
            self.changes[card.key] = EntryChange(card, before)
