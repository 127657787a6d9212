"""What a library holds just now: the GM's own entries, laid over the starter set. It touches no file."""

from itertools import count
from typing import Self

from msgspec.structs import replace

from tracker.library.starters import starters
from tracker.model.errors import Refusal
from tracker.model.library.entries import Entry, Reference, entry_key
from tracker.model.library.episodes import Episode
from tracker.model.library.journal import Stored
from tracker.rules.contract.rules import Rules


class Contents:
    """It is a `Catalogue`. The starters are read only when the GM's own entries do not give the answer."""

    def __init__(self, game: Rules) -> None:
        self.game = game
        self._hold(Stored())

    def _hold(self, stored: Stored) -> None:
        self._stored = stored
        self._own_by_key = {entry.key: entry for entry in stored.entries.values()}
        self._by_key: dict[str, Entry] | None = None

    def refresh(self) -> Self:
        return self

    @property
    def by_key(self) -> dict[str, Entry]:
        if self._by_key is None:
            standing = filter(None, map(self.by_id, starters(self.game)))
            self._by_key = {entry.key: entry for entry in standing} | self._own_by_key
        return self._by_key

    def get(self, kind: str, name: str) -> Entry | None:
        key = entry_key(kind, name)
        return self._own_by_key.get(key) or self.by_key.get(key)

    def by_id(self, id: str) -> Entry | None:
        if id in self._stored.withdrawn:
            return None
        return self._stored.entries.get(id) or starters(self.game).get(id)

    def find(self, reference: Reference, kind: str = "character") -> Entry | None:
        return self.by_id(reference.id) or self.get(kind, reference.name)

    def entries(self, *kinds: str) -> list[Entry]:
        return [entry for entry in self.by_key.values() if not kinds or entry.kind in kinds]

    def is_own(self, entry: Entry) -> bool:
        return entry.key in self._own_by_key

    def identified(self, entry: Entry) -> Entry:
        id = entry.id
        if not id:
            namesake = self.get(entry.kind, entry.name)
            id = namesake.id if namesake else self.new_id(entry.kind, entry.name)
        characters = tuple(self._current(reference, "character") for reference in entry.characters)
        parties = tuple(self._current(reference, "party") for reference in entry.parties)
        return replace(entry, id=id, characters=characters, parties=parties)

    def _current(self, reference: Reference, kind: str) -> Reference:
        entry = self.find(reference, kind)
        return entry.reference if entry else reference

    def new_id(self, kind: str, name: str) -> str:
        key = entry_key(kind, name)
        if self._is_unused(key):
            return key
        return next(id for number in count(2) if self._is_unused(id := f"{key}:{number}"))

    def _is_unused(self, id: str) -> bool:
        return id not in self._stored.withdrawn and self.by_id(id) is None

    def episode(self, id: str) -> Episode | None:
        return self._stored.episodes.get(id)

    def episodes(self) -> list[Episode]:
        return list(self._stored.episodes.values())

    def _set(self, id: str, entry: Entry | None) -> None:
        """Make the id stand for this entry, or for nothing."""
        stored, old, starter = self._stored, self.by_id(id), starters(self.game).get(id)
        if entry and (namesake := self.get(entry.kind, entry.name)) and namesake.id != id:
            raise Refusal(
                f"The library already has {namesake.name}; choose another name, or rename that one."
            )
        if old and (entry is None or entry.key != old.key):
            self._own_by_key.pop(old.key, None)
            self.by_key.pop(old.key, None)
        stored.withdrawn.discard(id)
        if entry is None:
            stored.entries.pop(id, None)
            stored.withdrawn.add(id)
            return
        self.by_key[entry.key] = entry
        if entry == starter:
            stored.entries.pop(id, None)
            self._own_by_key.pop(entry.key, None)
        else:
            stored.entries[id] = self._own_by_key[entry.key] = entry
