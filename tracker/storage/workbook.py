"""The cells of an xlsx, xls or ods workbook, as text."""

import io

from python_calamine import CalamineError, CalamineWorkbook

from tracker.core.errors import Refusal
from tracker.core.text import clean


def _text(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def read_workbook(data: bytes) -> dict[str, list[list[str]]]:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return {
            clean(title): [
                [*map(_text, row)] for row in book.get_sheet_by_name(title).to_python(skip_empty_area=False)
            ]
            for title in book.sheet_names
        }
    except CalamineError as error:
        raise Refusal(f"It is not a workbook that can be read ({error}).") from None
