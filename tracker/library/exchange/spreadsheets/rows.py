"""Library entries from the rows of a spreadsheet. A row is a combatant, or in a price list, an item."""

import re
import unicodedata
from collections.abc import Mapping
from itertools import islice

from tracker.library.exchange.spreadsheets.columns import (
    MONEY_WORDS,
    Column,
    Header,
    is_surely_titles,
    simplified,
)
from tracker.library.exchange.spreadsheets.grid import (
    ERROR,
    UNCALCULATED,
    Grid,
    cell_text,
    count_filled,
    letters,
)
from tracker.library.exchange.spreadsheets.sheet import SheetReader
from tracker.model.errors import MAX_IMPORT_ROWS, MAX_NAME, Refusal, located
from tracker.model.fields import parse_flag
from tracker.model.library.entries import Entry, creature_entry
from tracker.model.text import brief, clean, listing
from tracker.rules.contract.rules import Rules

_NOTHING = ("-", "--", "–", "—", "none")
_UNKNOWN = ("n/a", "n.a.", "?", "??", "???", "tbd", "null", "nan")
_BLANKS = frozenset(_NOTHING + _UNKNOWN)
_TOTALS = ("total", "totals", "subtotal", "grandtotal")
_REMARK = re.compile(
    r"(?i)[-=*#/~_`].*|.*:|(source|notes?):.*|(\S+ ){3,}\S+\."
    r"|(the )?(party|pcs|npcs|players|characters|heroes|allies|foes|enemies|monsters|villains|bosses|minions)"
)
"""A heading or a footnote, where it is alone in its row."""
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}( [0-9:.]+)?|[0-9]{1,2}:[0-9]{2}:[0-9]{2}")
_FULL_WIDTH = re.compile("[！-～]+")
_DECIMAL = re.compile(r"[+-]?[0-9]{1,12}([.,][0-9]{4,}|([.,][0-9]+)?[eE][+-]?[0-9]{1,2})")
_UNITS = {
    "price": re.compile(rf"(?i)^[$£€¥]\s*|\s*({'|'.join(MONEY_WORDS)}|[$£€¥])\.?$"),
    "xp": re.compile(r"(?i)\s*xp$"),
}
"""Smaller coins are left on, and so refused, since their worth is not known."""


def _is_note(column: Column) -> bool:
    return column.field is not None and column.field.key == "note"


def _value(text: str, column: Column) -> str:
    """What a cell holds, unless the spreadsheet has spoilt it."""
    if text == UNCALCULATED:
        raise Refusal(
            "is a formula with no value; open the file in a spreadsheet program, and save it again."
        )
    if ERROR.fullmatch(text):
        raise Refusal(f"holds the error {brief(text)}; mend it, or empty it.")
    if _DATE.fullmatch(text) and not _is_note(column):
        raise Refusal(f"has become the date or time {brief(text)}; format it as text, and type it again.")
    if column.is_opposite:
        return "no" if parse_flag(text, "its value") else "yes"
    if not column.field or column.field.key in ("name", "note"):
        return text
    if _FULL_WIDTH.fullmatch(text):
        text = unicodedata.normalize("NFKC", text)
    if unit := _UNITS.get(column.field.key):
        text = unit.sub("", text)
    if _DECIMAL.fullmatch(text) and (number := round(float(text.replace(",", ".")), 9)).is_integer():
        return str(int(number))
    return text


class _Table:
    """The rows under one header, and what was not used as it stood."""

    def __init__(self, grid: Grid, header: Header, name_at: int) -> None:
        self.grid, self.header, self.name_at = grid, header, name_at
        self.labels = header.labels()
        self.body = [
            (index, row)
            for index, row in enumerate(grid.rows[header.row + 1 :], header.row + 1)
            if any(map(str.strip, row))
        ]
        self.has_figures = any(count_filled(row) > 1 for _, row in self.body)
        self.skipped: list[str] = []
        self.bare: list[str] = []
        self.blanks: list[str] = []

    def check(self) -> None:
        columns = self.header.columns
        held = {
            i: (column.field, column.kind)
            for i, column in columns.items()
            if column.field and not column.is_a_list
        }
        single = list(held.values())
        if twice := next((each for each in single if single.count(each) > 1), None):
            both = listing((brief(self.labels[i]) for i in held if held[i] == twice), "and")
            raise Refusal(
                f"Row {self.header.row + 1}: the columns {both} mean the same thing; remove or rename one."
            )
        if len(self.body) > MAX_IMPORT_ROWS:
            raise Refusal(f"It has more than {MAX_IMPORT_ROWS:,} rows, which is the limit for one import.")

    def _is_header(self, row: list[str]) -> bool:
        titles = self.header.titles
        return not self.header.is_missing and all(
            i < len(row) and row[i].strip().lower() == titles[i].lower() for i in self.header.columns
        )

    def _is_heading(self, place: int, row: list[str]) -> bool:
        """Whether a row with one cell is a heading or a remark, and not someone with default figures."""
        index, raw = self.body[place]
        text = next(filter(None, row))
        if any(self.name_at in span and row[span[0]] for span in self.grid.spans.get(index, ())):
            return True
        if not row[self.name_at]:
            return len(raw) < len(self.header.titles) or bool(_REMARK.fullmatch(text))
        is_above_header = any(self._is_header(below) for _, below in self.body[place + 1 : place + 2])
        return is_above_header or len(text) > MAX_NAME or bool(_REMARK.fullmatch(text))

    def cells(self, place: int) -> list[tuple[str, Column, str]]:
        """Each cell that holds a value, with its column. A row that is not a combatant has none."""
        (index, raw), titles, columns = self.body[place], self.header.titles, self.header.columns
        row = [cell_text(cell) for cell in raw] + [""] * (len(titles) - len(raw))
        if any(row[len(titles) :]):
            raise Refusal(
                "It has more cells than the header; put quotes round a value that holds the separator."
            )
        name, is_alone = row[self.name_at], self.has_figures and count_filled(row) == 1
        for span in self.grid.spans.get(index, ()):
            if self.name_at not in span:
                # An item or a name is not doubled by being drawn wide.
                shared = [i for i in span if i in columns and columns[i].field]
                row = [row[span[0]] if i in shared else text for i, text in enumerate(row)]
        filled = [i for i in columns if row[i]]
        if (
            all(_is_note(columns[i]) for i in filled)
            or (is_alone and not ERROR.fullmatch(name) and self._is_heading(place, row))
            or self._is_header(row)
            or simplified(name) in _TOTALS
        ):
            self.skipped.append(f"{index + 1} ({brief(next(filter(None, row), ''), 24)})")
            return []
        if not name or name.lower() == "n/a":
            raise Refusal(f"column {brief(self.labels[self.name_at])} is empty; give the combatant a name.")
        if is_alone:
            self.bare.append(f"{index + 1} ({brief(name, 24)})")
        return [cell for i in columns if (cell := self._cell(index, i, row[i]))]

    def _cell(self, index: int, at: int, text: str) -> tuple[str, Column, str] | None:
        column = self.header.columns[at]
        if column.is_opposite and text.lower() in ("", *_NOTHING):
            # A GM ticks those of whom it is true, and leaves the rest empty.
            text = "no"
        if not text:
            return None
        if at != self.name_at and text.lower() in _BLANKS:
            # A dash under Weapon says that there is none, which is how it is read.
            if (column.field and not column.is_a_list) or text.lower() in _UNKNOWN:
                self.blanks.append(f"{letters(at)}{index + 1} ({brief(text)})")
            return None
        try:
            return self.labels[at], column, _value(text, column)
        except Refusal as fault:
            raise Refusal(f"cell {letters(at)}{index + 1}, under {brief(self.labels[at])}, {fault}") from None


def shown_columns(grid: Grid, header: Header) -> dict[int, list[str]]:
    """Each column that has a title or a value, with its first few values."""
    found = {}
    for at, title in enumerate(header.titles):
        values = (
            row[at] for row in islice(grid.rows, header.row + 1, None) if at < len(row) and row[at].strip()
        )
        if (first := [clean(value[:MAX_NAME]).strip() for value in islice(values, 3)]) or title:
            found[at] = first
    return found


def read_rows(
    game: Rules, grid: Grid, header: Header, library: Mapping[str, Entry]
) -> tuple[list[Entry], list[str]]:
    """The entries, and notes on whatever was not used as it stood."""
    assert header.name_at is not None
    table = _Table(grid, header, header.name_at)
    table.check()
    is_sided = any(column.field and column.field.key == "side" for column in header.columns.values())
    are_players = header.names_players and not is_sided
    reader, entries = SheetReader(game, library, "pc" if are_players else "foe"), []
    for place, (index, _) in enumerate(table.body):
        with located(f"Row {index + 1}"):
            if cells := table.cells(place):
                entries.append(
                    reader.read_gear(cells) if header.lists_gear else creature_entry(reader.read_sheet(cells))
                )
    above = [(i, row) for i, row in enumerate(grid.rows[: max(0, header.row)]) if count_filled(row) > 1]
    unused = [table.labels[i] for i in shown_columns(grid, header) if i not in header.columns]
    if header.lists_gear:
        unused += [table.labels[i] for i, column in header.columns.items() if _is_note(column)]
    lists = {
        "Unused columns": unused,
        "Cells with no value, so left at the default": table.blanks,
        "Rows skipped as not combatants": [
            *(f"{i + 1} ({brief(clean(next(filter(None, row))), 24)})" for i, row in above),
            *table.skipped,
        ],
        "Rows with only a name, so given default figures": table.bare,
        "Not in the library, so given plain figures": list(reader.guessed),
    }
    notes = [f"{what}: {listing(found, 'and', 30)}." for what, found in lists.items() if found]
    if not header.is_missing and not is_surely_titles(game, header.titles):
        notes.append(
            f"Row {header.row + 1} ({brief(header.titles[header.name_at], 24)}) was taken for the header. "
            "If there is none, press h in the preview, or add --no-header in the shell."
        )
    if header.lists_gear:
        return entries, ["It has prices and no stats, so it is read as a list of gear.", *notes]
    given = [column.field for column in header.columns.values()]
    notes += [
        f"There is no {field.opposite} column, nor one for {field.label} ({field.hint})."
        for field in game.fields
        if unused and field.opposite and field not in given
    ]
    if not is_sided:
        side = "player characters" if are_players else "foes"
        notes.insert(0, f"There is no Side column (pc, ally or foe), so all are {side}.")
    return entries, notes
