"""Importing a file into the library."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from tracker.library.exchange.import_file import ImportFile
from tracker.library.exchange.toml_export import as_document
from tracker.library.service import Library
from tracker.model.errors import Refusal, located
from tracker.model.library.entries import Entry, Reference, entry_key, renamed, who_is_in
from tracker.model.library.journal import IMPORT
from tracker.model.text import listing, plural
from tracker.rules.tag_stats import fitted
from tracker.timeline.wording import told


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
    words = told(
        library.game, library.identified(present), library.identified(replace(entry, id=present.id))
    ).words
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


def prepare(
    library: Library, file: ImportFile, entries: list[Entry], notes: list[str], names: Mapping[str, str]
) -> Import:
    """What was read, as it would be stored. `names` gives new names by the old keys."""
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
    return Import(list(unique.values()), notes + remarks, file.name)


def store(library: Library, found: Import, on_clash: str = "") -> str:
    """Store all of an import. `on_clash` is `replace`, `keep`, or empty to refuse."""
    with library.changing(f"{IMPORT} {found.file}".strip()):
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
        return f"{done}."
    fate = "kept" if on_clash == "keep" else "replaced"
    return f"{done}, and {fate} {len(clashes)} of yours."
