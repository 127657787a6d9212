"""Importing a file into the library."""

import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from tracker.library.exchange import decoding
from tracker.library.exchange.file_contents import FileContents
from tracker.library.exchange.file_kinds import WORKBOOK
from tracker.library.exchange.folders import notes_in
from tracker.library.exchange.formats import BESTIARIES, format_of
from tracker.library.exchange.spreadsheets.columns import Column
from tracker.library.exchange.spreadsheets.delimited import read_delimited
from tracker.library.exchange.spreadsheets.grid import Grid
from tracker.library.exchange.spreadsheets.layout import FileLayout, check_chosen, find_tables, read_tables
from tracker.library.exchange.toml_export import as_document
from tracker.library.service import Library
from tracker.model.errors import MAX_BESTIARY_BYTES, Refusal, located
from tracker.model.library.entries import Entry, Reference, entry_key, renamed, who_is_in
from tracker.model.library.journal import IMPORT
from tracker.model.text import clean, listing, plural
from tracker.rules.contract.rules import Rules
from tracker.rules.tag_stats import fitted
from tracker.storage.disk import reason
from tracker.timeline.wording import told


def _read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BESTIARY_BYTES + 1)
    except OSError as error:
        raise Refusal(f"It cannot be read: {reason(error)}.") from None


class ImportFile:
    """It can be read again in another encoding or with other columns."""

    def __init__(self, game: Rules, source: Path | bytes) -> None:
        """`source` is a file, a folder of notes, or what was pasted."""
        self.game, self.data, self.format = game, b"", BESTIARIES
        self.name = clean(source.absolute().name) if isinstance(source, Path) else "pasted text"
        self.folder_notes: dict[str, str] = {}
        with located(self.name):
            if isinstance(source, bytes):
                self._hold(source, "")
            elif os.path.isdir(source):
                self.folder_notes = notes_in(source)
            else:
                self._hold(_read_bytes(source), source.suffix)
        self.is_workbook = self.format.kind == WORKBOOK

    def _hold(self, data: bytes, ending: str) -> None:
        if not data.strip():
            raise Refusal("It is empty.")
        self.data, self.format = data, format_of(data, ending)
        if len(data) > self.format.most_bytes:
            raise Refusal(f"It is over the limit of {self.format.most_bytes // 1_000_000} MB for one import.")

    @property
    def has_an_encoding(self) -> bool:
        return not (self.is_workbook or self.folder_notes)

    @cached_property
    def _workbook(self) -> tuple[dict[str, Grid], list[str]]:
        from tracker.library.exchange.spreadsheets.workbook import read_workbook

        return read_workbook(self.data)

    def layout(self, encoding: str, chosen: Mapping[str, Column], has_header: bool | None) -> FileLayout:
        """The arguments are what the GM has said of the file. What they have not said is worked out."""
        text = ""
        grids: dict[str, Grid] = {}
        notes: list[str] = []
        with located(self.name):
            if self.is_workbook:
                grids, notes = self._workbook
            elif self.has_an_encoding:
                decode = decoding.decode_prose if self.format == BESTIARIES else decoding.decode
                text, encoding = decode(self.data, encoding)
                if self.format.read is None:
                    grid, notes = read_delimited(self.game, text, chosen, has_header)
                    grids = {"": grid}
            layout = FileLayout(encoding, text, find_tables(self.game, grids, chosen, has_header), notes)
            check_chosen(chosen, layout)
        return layout

    def read(self, layout: FileLayout, library: Mapping[str, Entry]) -> FileContents:
        """All of the file's entries and the notes on them, or a refusal."""
        with located(self.name):
            if self.folder_notes:
                from tracker.library.exchange.bestiaries import reading

                return reading.read_notes(self.game, self.folder_notes)
            if self.format.read:
                return self.format.read(self.game, layout.text, library)
            return FileContents(*read_tables(self.game, layout, library))


class Import(NamedTuple):
    """What a file would do to the library."""

    entries: list[Entry]
    notes: list[str]
    file: str = ""

    def clashes(self, library: Library) -> list[Entry]:
        """Those that would overwrite something that the GM has made or changed."""
        return [
            entry for entry in self.entries if _is_own(library, entry) and not is_unchanged(library, entry)
        ]


def namesake(library: Library, entry: Entry) -> Entry | None:
    """What it would replace. A character is still the same person after a change of name."""
    present = library.get(entry.kind, entry.name)
    if present or entry.kind != "character":
        return present
    return next((each for each in library.timeline.bearers(entry.key) if each.kind == entry.kind), None)


def _is_own(library: Library, entry: Entry) -> bool:
    """A starter party or encounter counts as the GM's once someone in it has another name."""
    present = namesake(library, entry)
    if present is None or library.is_own(present):
        return present is not None
    return who_is_in(library.identified(present)) != who_is_in(present)


def is_unchanged(library: Library, entry: Entry) -> bool:
    """Whether the library has just this already, as far as a file can say."""
    present = namesake(library, entry)
    if present is None:
        return False
    both = library.identified(present), library.identified(entry)
    return both[0] == both[1] or as_document(library.game, both[:1]) == as_document(library.game, both[1:])


def _what_it_changes(library: Library, entry: Entry) -> str:
    present = namesake(library, entry)
    assert present
    before, after = library.identified(present), library.identified(replace(entry, id=present.id))
    words = told(library.game, before, after).words
    return f"{present.name} ({listing(words, 'and', 3)})" if words else present.name


def _unique(entries: Iterable[Entry]) -> dict[str, Entry]:
    unique: dict[str, Entry] = {}
    for entry in entries:
        if unique.setdefault(entry.key, entry) != entry:
            raise Refusal(f"{entry.name} is in it twice, with different values; rename or remove one.")
    return unique


def _with_names(entry: Entry, names: Mapping[str, str]) -> Entry:
    """Parties and encounters follow those in them who are renamed."""

    def followed(kind: str, references: tuple[Reference, ...]) -> tuple[Reference, ...]:
        return tuple(Reference(names.get(entry_key(kind, each.name), each.name)) for each in references)

    entry = renamed(entry, names.get(entry.key, entry.name))
    return replace(
        entry, characters=followed("character", entry.characters), parties=followed("party", entry.parties)
    )


def _with_present_state(library: Library, entry: Entry) -> Entry:
    """The file says nothing of wounds or tags, so whoever it replaces keeps theirs."""
    present = namesake(library, entry)
    if not (entry.sheet and present and present.sheet):
        return entry
    was = present.sheet
    if not (was.tags or any(track.lost for track in was.tracks.values())):
        return entry
    tracks = {
        key: replace(track, lost=was.tracks.get(key, track).lost) for key, track in entry.sheet.tracks.items()
    }
    sheet = replace(entry.sheet, tracks=tracks, tags=was.tags)
    return replace(entry, sheet=fitted(library.game.usual, sheet, was))


def prepare(library: Library, file: ImportFile, contents: FileContents, names: Mapping[str, str]) -> Import:
    """What was read, as it would be stored. `names` gives new names by the old keys."""
    entries = contents.entries
    with located(file.name):
        unique = _unique([_with_names(entry, names) for entry in entries] if names else entries)
        if not unique:
            raise Refusal("It has no entries.")
    if not file.format.holds_wounds:
        unique = {key: _with_present_state(library, entry) for key, entry in unique.items()}
    named = dict.fromkeys(each.name for entry in unique.values() for each in entry.characters)
    lists = {
        "Named in a party or encounter, but not in the library": [
            name
            for name in named
            if entry_key("character", name) not in unique and not library.get("character", name)
        ],
        "In place of starter entries": [
            entry.name
            for key, entry in unique.items()
            if key in library.by_key and not library.is_own(entry) and not is_unchanged(library, entry)
        ],
    }
    remarks = [f"{what}: {listing(found, 'and')}." for what, found in lists.items() if found]
    return Import(list(unique.values()), contents.notes + remarks, file.name)


def store(library: Library, found: Import, on_clash: str = "") -> str:
    """Store all of an import. `on_clash` is `replace`, `keep`, or empty to refuse."""
    with library.changing(f"{IMPORT} {found.file}".strip()) as writing:
        clashes = {entry.key: entry for entry in found.clashes(library)}
        if clashes and not on_clash:
            names = listing((_what_it_changes(library, entry) for entry in clashes.values()), "and", 6)
            raise Refusal(
                f"Your library has different entries for {names}; nothing was imported. "
                "Add --replace to overwrite them, or --keep to import only the rest."
            )
        for entry in found.entries:
            if (on_clash == "replace" or entry.key not in clashes) and not is_unchanged(library, entry):
                present = namesake(library, entry)
                library.put(replace(entry, id=present.id) if present else entry)
    count = len(found.entries)
    if on_clash == "keep":
        count -= len(clashes)
    done = f"Imported {plural(count, 'entry', 'entries')}"
    if not clashes:
        return (
            f"{done}." if writing.was else f"{done}. The library had just the same, so nothing has changed."
        )
    fate = "kept" if on_clash == "keep" else "replaced"
    return f"{done}, and {fate} {len(clashes)} of yours."
