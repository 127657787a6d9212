"""The cells of an xlsx, xls or ods workbook, as text."""

import io
import re
import zipfile
import zlib

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from tracker.model.errors import Refusal
from tracker.model.text import clean

MOST_CELLS = 5_000_000
MOST_UNPACKED_BYTES = 200_000_000


def _check_extent(rows: int, columns: int) -> None:
    if rows * columns > MOST_CELLS:
        raise Refusal(
            f"A sheet reaches row {rows:,} and column {columns:,}, which is too large; delete stray cells."
        )


def _check_size(data: bytes) -> None:
    """The reader makes room for every cell up to the furthest, so one stray cell could take gigabytes."""
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
            raise Refusal(f"It unpacks to over {MOST_UNPACKED_BYTES // 1_000_000} MB, which is too large.")
        for name in archive.namelist():
            # Only cells with something in them count: empty ones that merely have a style close themselves.
            cells = re.findall(rb'<c r="([A-Z]{1,3})([0-9]{1,9})"[^>/]*>', archive.read(name))
            if cells:
                letters = max({column for column, _ in cells}, key=lambda column: (len(column), column))
                columns = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
                _check_extent(max(int(row) for _, row in cells), columns)


def _text(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def _rows(page: CalamineSheet) -> list[list[str]]:
    last_row, last_column = page.end or (0, 0)
    _check_extent(last_row + 1, last_column + 1)
    return [[*map(_text, row)] for row in page.to_python(skip_empty_area=False)]


def read_workbook(data: bytes) -> dict[str, list[list[str]]]:
    """Each page's rows, by its title."""
    try:
        _check_size(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return {clean(title): _rows(book.get_sheet_by_name(title)) for title in book.sheet_names}
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise Refusal(f"It is not a workbook that can be read ({error}).") from None
