"""Which tables a file has, and what each of their columns is taken for."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from tracker.library.exchange import decoding
from tracker.library.exchange.spreadsheets.columns import (
    UNUSED,
    Column,
    Header,
    by_letter,
    find_header,
    meaning,
)
from tracker.library.exchange.spreadsheets.grid import Grid
from tracker.library.exchange.spreadsheets.rows import read_rows, shown_columns
from tracker.model.errors import Refusal, located
from tracker.model.library.entries import Entry
from tracker.model.text import brief, clean, listing, loose, unknown
from tracker.rules.contract.rules import Rules

Tables = dict[str, tuple[Grid, Header]]
"""By each sheet's title, which is empty if there is only one."""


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


class FileLayout(NamedTuple):
    """The file cut into cells, with its columns worked out. One that is no spreadsheet has only its text."""

    encoding: str
    text: str
    tables: Tables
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
        for title, (grid, header) in self.tables.items():
            labels = header.labels()
            columns = {} if header.name_at is None and len(self.tables) > 1 else header.columns
            found += [
                Heading(title, index, labels[index], columns.get(index, UNUSED), examples)
                for index, examples in shown_columns(grid, header).items()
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


def check_chosen(chosen: Mapping[str, Column], layout: FileLayout) -> None:
    known = {
        loose(prefix + label)
        for sheet, (_, header) in layout.tables.items()
        for index, title in enumerate(header.titles)
        for label in (title, by_letter(index))
        for prefix in ("", f"{sheet}: ")
    }
    if strange := [key for key in chosen if key not in known]:
        raise unknown("column", strange[0], [each.label for each in layout.headings()])


def find_tables(
    game: Rules, grids: Mapping[str, Grid], chosen: Mapping[str, Column], has_header: bool | None
) -> Tables:
    filled = {title: grid for title, grid in grids.items() if any(map(any, grid.rows))}
    tables = {}
    for title, grid in filled.items():
        header = find_header(game, grid.rows, _for_sheet(chosen, title), has_header)
        tables[title if len(filled) > 1 else ""] = grid, header
    return tables


def read_tables(
    game: Rules, layout: FileLayout, library: Mapping[str, Entry]
) -> tuple[list[Entry], list[str]]:
    nameless = [title for title, (_, header) in layout.tables.items() if header.name_at is None]
    if len(nameless) == len(layout.tables):
        stats = listing((field.label for field in game.fields[:2]), "and")
        fault = f"One column must be called Name, with stats such as {stats} beside it."
        if layout.lacks_header:
            fault = "It has no header row, so nothing says which column holds the names."
        raise NoNames(" ".join([*layout.notes, fault]))
    entries, notes = [], [*layout.notes]
    if nameless:
        notes.append(f"Sheets with no Name column: {listing(nameless, 'and')}.")
    for title, (grid, header) in layout.tables.items():
        if title not in nameless:
            with located(f"Sheet {title}" if title else ""):
                found, remarks = read_rows(game, grid, header, library)
            entries += found
            notes += [f"Sheet {title}: {remark}" if title else remark for remark in remarks]
    return entries, notes
