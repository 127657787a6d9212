"""What a command may ask of the library."""

from __future__ import annotations

from typing import Protocol

from tracker.model.entries import Entry


class Catalogue(Protocol):
    def get(self, kind: str, name: str) -> Entry | None: ...

    def cards(self, *kinds: str) -> list[Entry]: ...

    def is_own(self, card: Entry) -> bool:
        """Whether the GM made or changed it."""

    def put(self, card: Entry) -> None:
        """Store the card once the action is complete."""
