"""One game's library. Every change to it is an event in its timeline, and is made here."""

import os
import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Self

from msgspec.structs import replace

from tracker.library.contents import Contents
from tracker.library.starters import starters
from tracker.library.versions import LibraryChooser
from tracker.model.errors import Refusal
from tracker.model.library.entries import Entry
from tracker.model.library.events import Event, Part
from tracker.model.library.journal import Ending, Write
from tracker.rules.commands.catalogue import everyone_in
from tracker.rules.contract.rules import Rules
from tracker.rules.sheets.validation import check_entries
from tracker.storage.data_folder import DataFolder
from tracker.storage.library_file import LibraryFile
from tracker.storage.versions import Version
from tracker.timeline.events import beginning, catch_up, is_reordered, part_for
from tracker.timeline.timeline import Timeline
from tracker.timeline.wording import told


class Writing:
    """What one change has done so far."""

    def __init__(self, write: Write) -> None:
        self.write = write
        self.earlier: dict[str, Event | None] = {}
        """Each event that it has put in, as it was until then."""
        self.was: dict[str, Entry | None] = {}
        """The same for each entry that it has touched."""


class Library(Contents):
    def __init__(self, folder: DataFolder, game: Rules) -> None:
        super().__init__(game)
        self.folder, self.file = folder, LibraryFile(folder, game)
        self.version = 0
        """Goes up whenever the entries may have changed."""
        self._has_gap = False
        """Some of the journal cannot be read, so the timeline starts from the entries as they are."""
        self._is_undecided = self._is_a_version = self._is_in_use = self._is_behind = False
        self._writing: Writing | None = None
        self._reading = threading.RLock()
        self._timeline: Timeline | None = None
        self._last_read: Write | None = None
        self._found: list[Event] = []
        """Those that account for entries which the journal does not. They are saved with the next change."""
        self._clock = 0

    # Reading

    def read_ahead(self, with_timeline: bool = False) -> None:
        """Any thread may call it, since it reads no news into a library that has ever been refreshed."""
        if with_timeline or not self._is_in_use:
            with self._reading, suppress(Refusal, OSError):
                if not self._is_in_use:
                    self._read_news(to_write=False)
                    self.entries()
                if with_timeline:
                    _ = self.timeline

    def refresh(self) -> Self:
        if self._writing is None and not self._is_a_version:
            with self._reading:
                self._read_news(to_write=False)
        return self

    def _read_news(self, to_write: bool) -> None:
        file, self._is_in_use = self.file, True
        has_changed = file.changed()
        if has_changed or to_write or self._is_undecided:
            question = LibraryChooser(self).question(to_write or bool(file.database.content))
            self._is_undecided = question is not None
            if question:
                raise question
        is_there = file.path.exists() if has_changed else bool(file.database.content)
        if (has_changed and is_there) or (not is_there and file.has_backups()):
            self.reload()

    def reload(self) -> None:
        self._hold(self.file.load())
        self.version, self._is_behind = self.version + 1, True

    def as_in(self, version: Version) -> "Library":
        """Another version of this library, only to be read."""
        other = Library(self.folder, self.game)
        other._is_a_version = True
        other._hold(other.file.read_other(version))
        return other

    def journal(self) -> Iterator[tuple[int, Write]]:
        """Newest first, each with its number."""
        self.file.upgrade(self._stored, starters(self.game))
        return self._stored.journal.newest_first(self.file.history.unseal)

    @property
    def timeline(self) -> Timeline:
        """It is read only when it is needed, and after that, only what other windows have added."""
        with self._reading:
            if self._timeline is None or self._is_behind:
                self._timeline, self._is_behind = self._read_timeline(), False
            return self._timeline

    def _read_timeline(self) -> Timeline:
        timeline, writes = Timeline(self.game, starters(self.game)), []
        for _, write in self.journal():
            if self._timeline and not self._found and write == self._last_read:
                timeline = self._timeline
                break
            writes.append(write)
        else:
            self._has_gap = len(writes) < self._stored.journal.depth
        self._last_read = writes[0] if writes else self._last_read
        try:
            timeline.put(event for write in reversed(writes) for event in (*write.groundwork, *write.events))
        except (Refusal, LookupError, ValueError):  # Only a journal that was edited by hand gets here.
            timeline, self._has_gap = Timeline(self.game, starters(self.game)), True
        ids = (*timeline.now, *self._stored.entries, *sorted(self._stored.withdrawn))
        self._found = catch_up(timeline, {id: self.by_id(id) for id in ids}, starters(self.game))
        self._clock = max((max(event.position, event.written) for event in timeline.events), default=0)
        return timeline

    def lacks_history(self) -> bool:
        _ = self.timeline
        return self._has_gap

    def without(self, fight_id: str) -> Mapping[str, Entry | None]:
        with self._reading:
            timeline = self.timeline
            events = timeline.of_fight(fight_id)
            touched = timeline.put([replace(event, parts={}) for event in events])
            entries = {id: timeline.now.get(id) for id in touched}
            timeline.put(events)
            return entries

    def was_made_in(self, id: str, fight_id: str) -> bool:
        making = self.timeline.making(id)
        return making is not None and fight_id in (making.id, making.belongs_to)

    def newcomers_id(self, name: str) -> str:
        return self.new_id("character", name, self.folder.mark)

    # Writing

    @contextmanager
    def changing(self, what: str, fight: str = "", is_told: bool = True) -> Iterator[Writing]:
        """Whatever is done inside is saved as one write in the journal, or not at all."""
        with self.file.locked(), self._reading:
            self._read_news(to_write=True)
            _ = self.timeline
            before, writing = self._stored.copy(), Writing(Write(what, when=int(time.time()), fight=fight))
            self._writing = writing
            try:
                yield writing
                if writing.earlier or writing.write.told:
                    self._save(writing, is_told)
            except BaseException:
                if writing.earlier:
                    self._hold(before)
                    self._timeline = None
                raise
            finally:
                self._writing = None

    def _save(self, writing: Writing, is_told: bool) -> None:
        now = {id: self.by_id(id) for id in writing.was}
        check_entries(self.game, filter(None, now.values()))
        words = {id: told(self.game, was, now[id]) for id, was in writing.was.items() if was or now[id]}
        self._last_read = writing.write = replace(
            writing.write,
            events=tuple(filter(None, map(self.timeline.get, writing.earlier))),
            earlier=tuple(filter(None, writing.earlier.values())),
            groundwork=tuple(self._found),
            told=writing.write.told | words if is_told else {},
        )
        self._stored.journal = self._stored.journal.push(writing.write)
        self.file.write(self._stored)
        self._found, self.version = [], self.version + 1

    def rewrite(self, events: Iterable[Event], is_borrowed: bool = False) -> None:
        """Put each in the timeline, in place of any other version of it. One with no position goes last."""
        writing, timeline, news = self._writing, self.timeline, []
        assert writing, "The library is changed only inside `changing`."
        for event in events:
            old = timeline.get(event.id)
            if old and not is_borrowed:
                event = replace(event, written=old.written)
            if old and old == replace(event, position=event.position or old.position):
                continue
            if is_borrowed:
                writing.write = replace(writing.write, is_borrowed=True)
            else:
                self._clock = max(self._clock + 1, time.time_ns() // 1000)
                event = replace(event, position=event.position or self._clock, written=self._clock)
            self._clock = max(self._clock, event.position, event.written)
            writing.earlier.setdefault(event.id, old)
            news.append(event)
            self._note_ending(event)
            for id in event.parts | (old.parts if old else {}):
                if event.parts.get(id, Part()) != (old.parts.get(id, Part()) if old else Part()):
                    writing.was.setdefault(id, self.by_id(id))
        untouched = (
            {id for event in news for id in event.parts if id not in timeline.now} if not is_borrowed else ()
        )
        firsts = [beginning(starters(self.game)[id]) for id in sorted(untouched) if id in starters(self.game)]
        self._found += firsts
        for id in sorted(timeline.put([*firsts, *news]), key=lambda id: id not in writing.was):
            entry = timeline.now.get(id) or starters(self.game).get(id)
            if self.by_id(id) != (None if entry is None or entry.is_deleted else entry):
                writing.was.setdefault(id, self.by_id(id))
            self._set(id, entry)

    def _note_ending(self, event: Event) -> None:
        if event.outcome and event.parts:
            self._stored.endings[event.id] = Ending(event.id, event.position, event.when, event.outcome)
        else:
            self._stored.endings.pop(event.id, None)

    def happen(self, parts: dict[str, Part], firsts: Mapping[str, Entry] = {}) -> None:
        """Something new, at the end of the timeline."""
        self.rewrite([Event(os.urandom(8).hex(), parts, dict(firsts), when=int(time.time()))])

    def put(self, entry: Entry) -> Entry:
        """Store the entry. Without an id, it replaces its namesake."""
        entry = self.identified(entry, os.urandom(6).hex())
        id = entry.id
        self.refuse_namesake(entry.kind, entry.name, id)
        old = self.timeline.now.get(id) or self.by_id(id)
        if old is None:
            self.happen({id: Part()}, {id: entry})
            return self.by_id(id) or entry
        if is_reordered(old, entry):
            part = Part(whole=entry, is_deleted=False)
        else:
            part = part_for(self.game, old, entry)
        if old != entry and part != Part():
            summoners = self.summoners_of(old) if old.name != entry.name else []
            if entry.kind == "party":
                self.tie_encounters_to(id)
            self.happen({id: part})
            for summoner in summoners:
                self.put(summoner)
        return self.by_id(id) or entry

    def tie_encounters_to(self, id: str) -> None:
        """An encounter that lists just a party's characters is for that party, so it gains any newcomer."""
        party = self.by_id(id)
        everyone = set(everyone_in(self, party)) if party else None
        for encounter in self.entries("encounter"):
            if party and not encounter.parties and everyone and set(everyone_in(self, encounter)) == everyone:
                self.put(replace(encounter, characters=(), parties=(party.reference,)))

    def delete(self, entry: Entry) -> None:
        self.happen({entry.id: Part(is_deleted=True)})
