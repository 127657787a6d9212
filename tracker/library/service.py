"""One game's library: the GM's own cards in TinyDB, laid over the starter set."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import msgspec
from msgspec import Struct

from tracker import games
from tracker.model.entries import Entry, entry_key
from tracker.model.errors import Refusal
from tracker.model.text import unknown
from tracker.rules.contract.game import Game
from tracker.rules.validation import check_entries
from tracker.storage.data_folder import DataFolder
from tracker.storage.database import Tables
from tracker.storage.safe_file import SafeFile

KEPT_DELETED = 200


class _File(Struct):
    cards: dict[int, Entry] = {}
    deleted: dict[int, Entry] = {}
    withdrawn: dict[int, dict[str, str]] = {}
    """The keys of starter cards that the GM deleted."""


@cache
def starters(game: Game) -> dict[str, Entry]:
    from tracker.library.exchange.toml_import import read_toml

    text = games.data_file(game, "starter.toml").read_text(encoding="utf-8")
    return {card.key: card for card in read_toml(game, text, {})}


class Library:
    def __init__(self, home: DataFolder, game: Game) -> None:
        self.game = game
        advice = f"`dreamtrack library recover --game {game.key}` restores a backup."
        self.file = SafeFile(home.folder / "library" / f"{game.key}.json", self._parse, advice)
        self._own: dict[str, Entry] = {}
        self._deleted: list[Entry] = []
        self._withdrawn: set[str] = set()
        self._all: dict[str, Entry] | None = None

    def _parse(self, tables: Tables) -> _File:
        if "cards" not in tables or tables["about"]["1"].get("game") != self.game.key:
            raise Refusal(f"it is not a {self.game.title} library")
        file = msgspec.convert(tables, _File, str_keys=True)
        check_entries(self.game, [*file.cards.values(), *file.deleted.values()])
        return file

    def refresh(self) -> "Library":
        """Catch up with what other windows have written."""
        if self.file.changed():
            file = self.file.load()
            self._own = {card.key: card for card in file.cards.values()}
            self._deleted = list(file.deleted.values())
            self._withdrawn = {entry.get("key", "") for entry in file.withdrawn.values()}
            self._all = None
        return self

    @property
    def by_key(self) -> dict[str, Entry]:
        if self._all is None:
            kept = {key: card for key, card in starters(self.game).items() if key not in self._withdrawn}
            self._all = kept | self._own
        return self._all

    def get(self, kind: str, name: str) -> Entry | None:
        key = entry_key(kind, name)
        return self._own.get(key) or self.by_key.get(key)

    def cards(self, *kinds: str) -> list[Entry]:
        return [card for card in self.by_key.values() if not kinds or card.kind in kinds]

    def is_own(self, card: Entry) -> bool:
        return card.key in self._own

    @contextmanager
    def editing(self) -> Iterator[None]:
        """Changes made inside are saved together, or not at all."""
        with self.file.locked():
            self.refresh()
            before = self._own.copy(), self._deleted.copy(), self._withdrawn.copy()
            try:
                yield
                if before != (self._own, self._deleted, self._withdrawn):
                    self._save()
            except BaseException:
                self._own, self._deleted, self._withdrawn = before
                self._all = None
                raise

    def _save(self) -> None:
        def table(documents: Iterable[Any]) -> dict[Any, Any]:
            return dict(enumerate(documents, 1))

        withdrawn = table({"key": key} for key in sorted(self._withdrawn))
        tables = {"cards": table(self._own.values()), "deleted": table(self._deleted[-KEPT_DELETED:])}
        self.file.save({"game": self.game.key}, {**tables, "withdrawn": withdrawn})

    def put(self, card: Entry) -> None:
        self._withdrawn.discard(card.key)
        if starters(self.game).get(card.key) == card:
            self._own.pop(card.key, None)
        else:
            self._own[card.key] = card
        if self._all is not None:
            self._all[card.key] = card

    def forget(self, card: Entry) -> None:
        self._own.pop(card.key, None)
        if card.key in starters(self.game):
            self._withdrawn.add(card.key)
        self._all = None

    def delete(self, card: Entry) -> None:
        self.forget(card)
        self._deleted.append(card)

    def restore(self, name: str = "") -> Entry:
        """Bring back the card of that name that was deleted last, or with no name, any."""
        found = [card for card in self._deleted if not name or card.name.casefold() == name.casefold()]
        if not found:
            if name:
                raise unknown("deleted entry", name, [card.name for card in self._deleted])
            raise Refusal("Nothing has been deleted from this library.")
        card = found[-1]
        if card.key in self._own:
            raise Refusal(f"The library has a new {card.name}; rename that one first.")
        self._deleted.remove(card)
        self.put(card)
        return card
