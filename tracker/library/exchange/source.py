"""A file to import, which can be read again in another encoding or with other columns."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from tracker.library.exchange import decoding
from tracker.library.exchange.delimited import read_delimited
from tracker.library.exchange.file_kinds import TABLE, TOML, WORKBOOK, ZIP, kind_of, require_kind
from tracker.library.exchange.page import Page
from tracker.library.exchange.spreadsheet_columns import (
    UNUSED,
    Column,
    Header,
    by_letter,
    find_header,
    meaning,
)
from tracker.library.exchange.spreadsheet_rows import read_rows, shown_columns
from tracker.library.exchange.toml_import import read_toml
from tracker.library.exchange.typed_toml import as_strict_toml
from tracker.model.errors import MAX_IMPORT_BYTES, Refusal, located
from tracker.model.library.entries import Entry
from tracker.model.text import brief, clean, listing, loose, unknown
from tracker.rules.contract.rules import Rules
from tracker.storage.disk import reason


class NoNames(Refusal):
    """Saying which column holds the names would mend it."""


class Heading(NamedTuple):
    """A column, and what it was taken for."""

    sheet: str
    """Empty if the file has only one."""
    position: int
    label: str
    column: Column
    examples: list[str]

    @property
    def place(self) -> str:
        return f"{self.sheet}: {self.label}" if self.sheet else self.label

    @property
    def key(self) -> str:
        """What a choice for this column is kept under."""
        return loose(self.place)


class Layout(NamedTuple):
    """The file cut into cells, with its columns worked out. TOML has only its text."""

    encoding: str
    text: str
    tables: dict[str, tuple[Page, Header]]
    notes: list[str]

    @property
    def lacks_header(self) -> bool:
        return bool(self.tables) and all(header.is_missing for _, header in self.tables.values())

    @property
    def how_it_was_read(self) -> str:
        """Empty for a workbook, which has no encoding to choose."""
        return self.encoding and decoding.how_it_was_read(self.text, self.encoding)

    def headings(self) -> list[Heading]:
        found = []
        for title, (page, header) in self.tables.items():
            labels = header.labels()
            columns = {} if header.name_at is None and len(self.tables) > 1 else header.columns
            found += [
                Heading(title, index, labels[index], columns.get(index, UNUSED), examples)
                for index, examples in shown_columns(page, header).items()
            ]
        return found


def parse_columns(game: Rules, choices: Iterable[str]) -> dict[str, Column]:
    """From `Vigour=str` and the like."""
    chosen = {}
    for choice in map(clean, choices):
        title, _, word = choice.rpartition("=")
        if not title.strip():
            raise Refusal(f"Give a column's title and what it holds, as in Who=name, not {brief(choice)}.")
        chosen[loose(title.strip())] = meaning(game, word.strip())
    return chosen


def _for_sheet(chosen: Mapping[str, Column], title: str) -> dict[str, Column]:
    """A choice is for every sheet, unless it begins with the title of one."""
    prefix = loose(f"{title}: ")
    return {**chosen, **{key.removeprefix(prefix): chosen[key] for key in chosen if key.startswith(prefix)}}


def _check_chosen(chosen: Mapping[str, Column], layout: Layout) -> None:
    known = {
        loose(prefix + label)
        for sheet, (_, header) in layout.tables.items()
        for index, title in enumerate(header.titles)
        for label in (title, by_letter(index))
        for prefix in ("", f"{sheet}: ")
    }
    if strange := [key for key in chosen if key not in known]:
        raise unknown("column", strange[0], [each.label for each in layout.headings()])


class Source:
    def __init__(self, game: Rules, path: Path) -> None:
        self.game, self.name = game, clean(path.name)
        with located(self.name):
            try:
                with path.open("rb") as file:
                    self.data = file.read(MAX_IMPORT_BYTES + 1)
            except OSError as error:
                raise Refusal(f"It cannot be read: {reason(error)}.") from None
            if not self.data.strip():
                raise Refusal("It is empty.")
            kind = kind_of(self.data, path.suffix)
            advice = "import takes CSV, TSV, xlsx, xls, ods and TOML, so save its table as one of those"
            if kind == ZIP:
                advice = "unzip it, and import what is inside"
            require_kind(kind, (TABLE, WORKBOOK, TOML), "a file to import", advice)
            self.is_workbook, self.is_toml = kind == WORKBOOK, kind == TOML
            if len(self.data) > MAX_IMPORT_BYTES:
                raise Refusal(f"It is over the limit of {MAX_IMPORT_BYTES // 1_000_000} MB for one import.")

    @cached_property
    def _workbook(self) -> tuple[dict[str, Page], list[str]]:
        from tracker.library.exchange.workbook import read_workbook

        return read_workbook(self.data)

    def layout(self, encoding: str, chosen: Mapping[str, Column], has_header: bool | None) -> Layout:
        """The arguments are what the GM has said of the file. What they have not said is worked out."""
        text = ""
        pages: dict[str, Page] = {}
        notes: list[str] = []
        with located(self.name):
            if self.is_workbook:
                pages, notes = self._workbook
            else:
                text, encoding = decoding.decode(self.data, encoding)
                if not self.is_toml:
                    page, notes = read_delimited(self.game, text, chosen, has_header)
                    pages = {"": page}
            pages = {title: page for title, page in pages.items() if any(map(any, page.rows))}
            tables = {}
            for title, page in pages.items():
                header = find_header(self.game, page.rows, _for_sheet(chosen, title), has_header)
                tables[title if len(pages) > 1 else ""] = page, header
            layout = Layout(encoding, text, tables, notes)
            _check_chosen(chosen, layout)
        return layout

    def read(self, layout: Layout, library: Mapping[str, Entry]) -> tuple[list[Entry], list[str]]:
        """All of the file's entries and the notes on them, or a refusal."""
        with located(self.name):
            if self.is_toml:
                return read_toml(self.game, as_strict_toml(layout.text), library), layout.notes
            nameless = [title for title, (_, header) in layout.tables.items() if header.name_at is None]
            if len(nameless) == len(layout.tables):
                stats = listing((field.label for field in self.game.fields[:2]), "and")
                fault = f"One column must be called Name, with stats such as {stats} beside it."
                if layout.lacks_header:
                    fault = "It has no header row, so nothing says which column holds the names."
                raise NoNames(" ".join([*layout.notes, fault]))
            entries, notes = [], [*layout.notes]
            if nameless:
                notes.append(f"Sheets with no Name column: {listing(nameless, 'and')}.")
            for title, (page, header) in layout.tables.items():
                if title not in nameless:
                    with located(f"Sheet {title}" if title else ""):
                        found, remarks = read_rows(self.game, page, header, library)
                    entries += found
                    notes += [f"Sheet {title}: {remark}" if title else remark for remark in remarks]
        return entries, notes
