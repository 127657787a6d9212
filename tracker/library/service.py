"""One game's library. Every change to it is made here, and goes into its journal."""

import copy
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Self

from msgspec.structs import replace

from tracker.library import journal, versions
from tracker.library.contents import Contents
from tracker.model.errors import Refusal
from tracker.model.library.entries import Entry, EntryChange
from tracker.model.library.episodes import Episode, Share
from tracker.model.library.journal import Change
from tracker.model.text import choose, unknown
from tracker.rules.commands.catalogue import everyone_in
from tracker.rules.contract.rules import Rules
from tracker.rules.sheets.validation import check_entries
from tracker.storage.data_folder import DataFolder
from tracker.storage.library_file import LibraryFile
from tracker.storage.versions import Version


class Library(Contents):
    def __init__(self, folder: DataFolder, game: Rules) -> None:
        super().__init__(game)
        self.file = LibraryFile(folder, game)
        self._is_undecided = self._is_a_version = False
        self._changes: dict[str, EntryChange] | None = None
        """What `changing` has gathered so far. None outside it."""
        self._reading, self._is_in_use = threading.Lock(), False

    def read_ahead(self) -> None:
        """Any thread may call it, since it leaves alone a library that has ever been refreshed."""
        with self._reading, suppress(Refusal, OSError):
            if not self._is_in_use:
                self._read_news(to_write=False)
                self.entries()

    def refresh(self) -> Self:
        if self._changes is None and not self._is_a_version:
            self._catch_up(to_write=False)
        return self

    def _catch_up(self, to_write: bool) -> None:
        with self._reading:
            self._read_news(to_write)

    def _read_news(self, to_write: bool) -> None:
        file, self._is_in_use = self.file, True
        has_changed = file.changed()
        if has_changed or to_write or self._is_undecided:
            question = versions.undecided(self, to_write or bool(file.database.content))
            self._is_undecided = question is not None
            if question:
                raise question
        is_there = file.path.exists() if has_changed else bool(file.database.content)
        if (has_changed and is_there) or (not is_there and file.has_backups()):
            self.reload()

    def reload(self) -> None:
        self._hold(self.file.load())

    def as_in(self, version: Version) -> "Library":
        """Another version of this library, only to be read."""
        other = copy.copy(self)
        other._is_a_version = True
        other._hold(self.file.read_other(version))
        return other

    @contextmanager
    def changing(self, what: str, fight: str = "") -> Iterator[None]:
        """Whatever is put or deleted inside is saved as one change in the journal, or not at all."""
        with self._writing():
            yield
            self._record(Change(what, (), fight=fight))

    def put(self, entry: Entry) -> Entry:
        """Store the entry. Without an id, it replaces its namesake."""
        if not entry.id:
            entry = self.identified(entry)
        if entry.kind == "party" and (old := self.by_id(entry.id)):
            self._tie_encounters_to(old)
        self._change(entry.id, entry)
        return entry

    def _tie_encounters_to(self, party: Entry) -> None:
        """An encounter that lists just a party's characters is for that party, so it gains any newcomer."""
        everyone = set(everyone_in(self, party))
        for encounter in self.entries("encounter"):
            if not encounter.parties and everyone and set(everyone_in(self, encounter)) == everyone:
                self._change(encounter.id, replace(encounter, characters=(), parties=(party.reference,)))

    def put_episode(self, episode: Episode) -> None:
        self._stored.episodes[episode.id] = episode

    def put_share(self, episode_id: str, id: str, share: Share | None) -> None:
        """Set a fight's part in a character. It is undone with any change just made to them."""
        assert self._changes is not None
        episode = self.episode(episode_id) or Episode(episode_id, "")
        shares = {other: each for other, each in episode.shares.items() if other != id}
        if share is not None:
            shares = episode.shares | {id: share}
        self.put_episode(replace(episode, shares=shares))
        if (change := self._changes.get(id)) and not change.episode:
            self._changes[id] = replace(change, episode=episode_id, shares=(episode.shares.get(id), share))

    @property
    def changes_made(self) -> int:
        return self._stored.journal.depth

    def delete(self, entry: Entry) -> None:
        self._change(entry.id, None)

    def removed_so_far(self) -> list[str]:
        """The names of the entries that this change has deleted."""
        return [part.before.name for part in (self._changes or {}).values() if part.before and not part.after]

    def undo(self, name: str = "") -> Change:
        """Take back the last change; with a name, that entry's part of the last change to it."""
        with self._writing():
            step = journal.to_undo(self._journal(), self._about(name))
            if step is None:
                raise Refusal(f"There is nothing to undo {f'for {name}' if name else 'in this library'}.")
            self._replay(step.entries)
            return self._record(Change(step.what, (), undoes=step.number))

    def take_back(self, number: int) -> Change:
        """Undo an earlier change, if what it changed is still, or again, as it left it."""
        with self._writing():
            change = next((change for each, change in self._journal() if each == number), None)
            if change is None or any(self.by_id(part.entry.id) != part.after for part in change.entries):
                raise Refusal("The library has changed since; its own screen can undo both.")
            self._replay([part.reversed() for part in reversed(change.entries)])
            return self._record(Change(change.what, (), undoes=number))

    def redo(self, name: str = "") -> Change:
        with self._writing():
            step = journal.to_redo(self._journal(), self._about(name))
            if step is None:
                raise Refusal(f"There is nothing to redo {f'for {name}' if name else 'in this library'}.")
            self._replay(step.entries)
            return self._record(Change(step.what, (), redoes=step.number))

    def restore(self, name: str = "") -> Entry:
        """Bring back the entry of that name that was deleted last, or with no name, any."""
        with self.changing("restore"):
            passed_over = []
            for part in journal.deletions(self._journal()):
                entry = part.entry
                if self.by_id(entry.id):
                    continue
                if not name or entry.name.casefold() == name.casefold():
                    if self.get(entry.kind, entry.name):
                        raise Refusal(f"The library has a new {entry.name}; rename that one first.")
                    self._replay([*self._lost_with(entry), part])
                    return entry
                passed_over.append(entry.name)
            if name:
                raise unknown("deleted entry", name, list(dict.fromkeys(passed_over)))
            raise Refusal("Nothing has been deleted from this library.")

    def _lost_with(self, entry: Entry) -> list[EntryChange]:
        """The party and the characters that the entry names, if they are gone too."""
        wanted, found = [*entry.parties, *entry.characters], []
        while wanted:
            id = wanted.pop().id
            if id in self._stored.withdrawn:
                lost = next(
                    (each for each in journal.deletions(self._journal()) if each.entry.id == id), None
                )
                if lost and lost not in found and not self.get(lost.entry.kind, lost.entry.name):
                    found.append(lost)
                    wanted += lost.entry.characters
        return found

    def history(self, name: str = "") -> Iterator[tuple[int, Change]]:
        """Newest first, each with its number; with a name, only that entry's part of each."""
        is_wanted = self.refresh()._about(name)
        for number, change in self._journal():
            if parts := tuple(filter(is_wanted, change.entries)):
                yield number, replace(change, entries=parts)

    def _journal(self) -> Iterator[tuple[int, Change]]:
        return self._stored.journal.newest_first(self.file.history.unseal)

    def _about(self, name: str) -> journal.Wanted:
        """Whether a change is to an entry of that name: one that has it now, or else one that once did."""
        if not name:
            return lambda _: True
        known = self.entries()
        if not any(entry.name.casefold() == name.casefold() for entry in known):
            parts = (part for _, change in self._journal() for part in change.entries)
            known += [entry for part in parts for entry in (part.before, part.after) if entry]
        meant = choose(name, list(dict.fromkeys(entry.name for entry in known)), "entry").casefold()
        ids = {entry.id for entry in known if entry.name.casefold() == meant}
        return lambda part: part.entry.id in ids

    def _replay(self, parts: list[EntryChange]) -> None:
        check_entries(self.game, [part.after for part in parts if part.after])
        for part in parts:
            self._change(part.entry.id, part.after)
            if part.episode:
                self.put_share(part.episode, part.entry.id, part.shares[1])

    def _change(self, id: str, entry: Entry | None) -> None:
        assert self._changes is not None, "The library is changed only inside `changing`."
        before = self._changes[id].before if id in self._changes else self.by_id(id)
        self._set(id, entry)
        self._changes[id] = EntryChange(before, entry)

    def _record(self, change: Change) -> Change:
        parts = (self._changes or {}).values()
        if not (change.undoes or change.redoes):
            parts = {part.entry.id: part for part in parts if part.before != part.after}.values()
        change = replace(change, entries=tuple(parts), when=int(time.time()))
        if change.entries:
            self._stored.journal = self._stored.journal.push(change)
        return change

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with self.file.locked():
            self._catch_up(to_write=True)
            before = self._stored.copy()
            self._changes = {}
            try:
                yield
                if self._stored.journal is not before.journal or self._stored.episodes != before.episodes:
                    self.file.write(self._stored)
            except BaseException:
                self._hold(before)
                raise
            finally:
                self._changes = None
