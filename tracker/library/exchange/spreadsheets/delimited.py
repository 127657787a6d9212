"""The cells of a CSV or TSV file."""

import csv
import io
import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import islice

from tracker.library.exchange.spreadsheets.columns import HEADER_WITHIN, Column, find_header
from tracker.library.exchange.spreadsheets.grid import Grid, Rows, count_filled
from tracker.model.errors import MAX_IMPORT_ROWS, Refusal
from tracker.model.text import listing
from tracker.rules.contract.rules import Rules

SPREADSHEET_ROWS = 1_048_576
SEPARATORS = ",;\t|"


def _fit(
    game: Rules, lines: list[str], separator: str, chosen: Mapping[str, Column], has_header: bool | None
) -> tuple[int, ...]:
    """How good a header this separator gives."""
    rows: Rows = []
    with suppress(csv.Error):
        rows.extend(islice(filter(any, csv.reader(lines, delimiter=separator)), HEADER_WITHIN))
    header = find_header(game, rows, chosen, has_header)
    return *header.score, count_filled(header.titles) or len(header.titles)


def _unclosed(line: int) -> Refusal:
    return Refusal(f'Line {line} opens a quote (") that is never closed; close it, or take it out.')


def _check_quotes(lines: list[str], separator: str, first: int) -> None:
    """Left to itself, the reader takes all that follows an open quote for one cell."""
    unpadded = (re.sub('" +', '"', line) for line in lines)
    try:
        list(csv.reader(unpadded, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        raise _unclosed(first) from None


def _check_for_dittos(lines: list[str], row: list[str], separator: str, first: int) -> None:
    """Two cells that hold only a quote mark would swallow the rows between them."""
    ditto = re.compile(rf'(^|{re.escape(separator)}) *" *({re.escape(separator)}|[\r\n]*$)')
    is_swallowed = any(cell.rstrip(" ").endswith(separator) and re.search("[\r\n]", cell) for cell in row)
    if is_swallowed and ditto.search(lines[0]) and ditto.search(lines[-1]):
        raise Refusal(f'Line {first} has a ditto mark (") for a value; write the value out.')


def read_delimited(
    game: Rules, text: str, chosen: Mapping[str, Column], has_header: bool | None
) -> tuple[Grid, list[str]]:
    """The rows, and notes on them. The empty ones stay, so that rows keep their numbers."""
    # With a line to spare, a quote that is left open always runs over a line's end.
    lines = [*islice(io.StringIO(text, newline=""), SPREADSHEET_ROWS + 1), "\n"]
    if len(lines) > SPREADSHEET_ROWS + 1:
        raise Refusal("It has more lines than a spreadsheet can hold.")
    separator = max(SEPARATORS, key=lambda each: _fit(game, lines, each, chosen, has_header))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows: Rows = []
    empty: list[str] = []
    done, room, joined = 0, HEADER_WITHIN + MAX_IMPORT_ROWS + 1, []
    try:
        for row in reader:
            if reader.line_num > done + 1:
                own = lines[done : reader.line_num]
                _check_quotes(own, separator, done + 1)
                _check_for_dittos(own, row, separator, done + 1)
                if all(line.count(separator) >= len(row) - 1 for line in own):
                    joined.append(f"{done + 1} to {reader.line_num}")
            done = reader.line_num
            if any(row):
                rows.append(row)
                room -= 1
            else:
                rows.append(empty)
            if not room:
                break
    except csv.Error as error:
        if reader.line_num > done + 1:
            raise _unclosed(done + 1) from None
        raise Refusal(f"Line {reader.line_num} cannot be read: {error}.") from None
    notes = [f"Lines that quotes join into one row: {listing(joined, 'and')}."] if joined else []
    return Grid(rows), notes
