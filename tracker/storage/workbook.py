"""The cells of an xlsx, xls or ods workbook, as text."""

import io

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from tracker.core.errors import Refusal
from tracker.core.text import clean

MOST_CELLS = 3_000_000


def _text(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def _rows(sheet: CalamineSheet) -> list[list[str]]:
    last_row, last_column = sheet.end or (0, 0)
    if (last_row + 1) * (last_column + 1) > MOST_CELLS:
        raise Refusal(
            f"Sheet {clean(sheet.name)} reaches row {last_row + 1:,} and column {last_column + 1:,}, "
            "which is too large; delete the stray cells."
        )
    return [[*map(_text, row)] for row in sheet.to_python(skip_empty_area=False)]


def read_workbook(data: bytes) -> dict[str, list[list[str]]]:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return {clean(title): _rows(book.get_sheet_by_name(title)) for title in book.sheet_names}
    except CalamineError as error:
        raise Refusal(f"It is not a workbook that can be read ({error}).") from None
