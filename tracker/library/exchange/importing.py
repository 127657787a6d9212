"""Importing a file into the library."""

import csv
import io
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from tracker.library.exchange import spreadsheet_rows, toml_import
from tracker.library.exchange.spreadsheet_columns import HEADER_WITHIN, Rows, find_header
from tracker.library.exchange.toml_import import located
from tracker.library.service import Library
from tracker.model.errors import MAX_IMPORT_BYTES, MAX_IMPORT_ROWS, Refusal
from tracker.model.library.entries import Entry, entry_key
from tracker.model.text import clean, listing
from tracker.rules.contract.rules import Rules
from tracker.storage.disk import reason

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
SPREADSHEET_ROWS = 1_048_576
SEPARATORS = ",;\t|"
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251", "cp932"]
NO_HEADER = "No row names the columns; one must be called Name, with stats such as {} beside it."


class Import(NamedTuple):
    """What a file would do to the library."""

    entries: list[Entry]
    notes: list[str]
    file: str = ""

    def clashes(self, library: Library) -> list[Entry]:
        """Those that differ from an entry of the same name that the GM made."""
        return [entry for entry in self.entries if library.is_own(entry) and not is_unchanged(library, entry)]


def is_unchanged(library: Library, entry: Entry) -> bool:
    """Whether the library has just this already."""
    present = library.get(entry.kind, entry.name)
    return present is not None and library.identified(present) == library.identified(entry)


def _decode(data: bytes, encoding: str) -> tuple[str, list[str]]:
    from charset_normalizer import from_bytes

    # Valid UTF-8 is no accident. A few accents fit several code pages, and then the commonest is meant.
    match = min(
        from_bytes(data, cp_isolation=[encoding] if encoding else ENCODINGS, threshold=100),
        key=lambda m: (
            "utf_8" not in m.could_be_from_charset,
            m.chaos,
            "cp1252" not in m.could_be_from_charset,
        ),
        default=None,
    )
    if match is None:
        raise Refusal(f"It is not {encoding or 'readable'} text; save it as CSV (UTF-8), xlsx, ods or TOML.")
    if encoding or match.encoding.startswith("utf"):
        return str(match), []
    return str(match), [f"Read as {match.encoding}; if accents look wrong, save it as UTF-8."]


def _csv_rows(game: Rules, text: str) -> Rows:
    def parsed(separator: str, most: int) -> Rows:
        """Up to `most` rows that hold something. The empty ones stay, so that rows keep their numbers."""
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        rows: Rows = []
        empty: list[str] = []
        try:
            for row in reader:
                if any(row):
                    rows.append(row)
                    most -= 1
                else:
                    rows.append(empty)
                if len(rows) > SPREADSHEET_ROWS:
                    raise Refusal("It has more lines than a spreadsheet can hold.")
                if not most:
                    break
        except csv.Error as error:
            raise Refusal(f"Line {reader.line_num} cannot be read: {error}.") from None
        return rows

    separator = max(SEPARATORS, key=lambda each: find_header(game, parsed(each, HEADER_WITHIN))[0])
    return parsed(separator, HEADER_WITHIN + MAX_IMPORT_ROWS + 1)


def _read_entries(game: Rules, path: Path, data: bytes, known: Mapping[str, Entry], encoding: str) -> Import:
    notes: list[str] = []
    if path.suffix.lower() in WORKBOOKS:
        from tracker.library.exchange.workbook import read_workbook

        pages = read_workbook(data)
    else:
        text, notes = _decode(data, encoding)
        if path.suffix.lower() == ".toml":
            return Import(toml_import.read_toml(game, text, known), notes)
        pages = {"": _csv_rows(game, text)}
    usable = {title: rows for title, rows in pages.items() if find_header(game, rows)[0]}
    if not usable:
        raise Refusal(NO_HEADER.format(listing((field.label for field in game.fields[:2]), "and")))
    if ignored := [title for title, rows in pages.items() if title not in usable and rows]:
        notes.append(f"Sheets with no Name column: {listing(ignored, 'and')}.")
    entries = []
    for title, rows in usable.items():
        with located(f"Sheet {title}" if len(pages) > 1 else ""):
            found, remarks = spreadsheet_rows.read_rows(game, rows, known)
        entries += found
        notes += remarks
    return Import(entries, notes)


def read_file(library: Library, path: Path, encoding: str = "") -> Import:
    """Read all of the file, or refuse. Nothing is stored yet."""
    with located(path.name):
        try:
            with path.open("rb") as file:
                data = file.read(MAX_IMPORT_BYTES + 1)
        except OSError as error:
            raise Refusal(f"It cannot be read: {reason(error)}.") from None
        if len(data) > MAX_IMPORT_BYTES:
            raise Refusal(f"It is over the limit of {MAX_IMPORT_BYTES // 1_000_000} MB for one import.")
        entries, notes, _ = _read_entries(library.game, path, data, library.refresh().by_key, encoding)
        unique: dict[str, Entry] = {}
        for entry in entries:
            if unique.setdefault(entry.key, entry) != entry:
                raise Refusal(f"{entry.name} is in it twice, with different values; rename or remove one.")
        if not unique:
            raise Refusal("It has no entries.")
        named = dict.fromkeys(each.name for entry in entries for each in entry.characters)
        if absent := [
            name
            for name in named
            if entry_key("character", name) not in unique and not library.get("character", name)
        ]:
            notes.append(f"Named in a party or encounter, but not in the library: {listing(absent, 'and')}.")
    return Import(list(unique.values()), notes, clean(path.name))


def store(library: Library, found: Import, on_clash: str = "") -> str:
    """Store all of an import. `on_clash` is `replace`, `keep`, or empty to refuse."""
    with library.changing(f"import {found.file}".strip()):
        clashes = {entry.key: entry for entry in found.clashes(library)}
        if clashes and not on_clash:
            names = listing((entry.name for entry in clashes.values()), "and", 6)
            raise Refusal(
                f"Your library has different entries for {names}; nothing was imported. "
                "Add --replace to overwrite them, or --keep to import only the rest."
            )
        for entry in found.entries:
            if (on_clash == "replace" or entry.key not in clashes) and not is_unchanged(library, entry):
                library.put(entry)
    count = len(found.entries)
    if on_clash == "keep":
        count -= len(clashes)
    done = f"Imported {count:,} {'entry' if count == 1 else 'entries'}"
    if not clashes:
        return f"{done}."
    fate = "kept" if on_clash == "keep" else "replaced"
    return f"{done}, and {fate} {len(clashes)} of yours."
