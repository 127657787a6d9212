"""The cells of an xlsx, xls or ods workbook, as text."""

import io
import zipfile
import zlib
from collections.abc import Iterable
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from tracker.library.exchange.spreadsheets.grid import ERROR, Grid, Rows
from tracker.library.exchange.spreadsheets.workbook_survey import Merge, Survey, check_extent, survey_sheets
from tracker.model.errors import Refusal
from tracker.model.text import clean, listing

_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, ParseError, EOFError, RuntimeError)


def _text(cell: object) -> str:
    if isinstance(cell, float):
        # Sums leave noise in the last digits, which spreadsheets do not show.
        return f"{round(cell, 9) or 0:.15g}"
    if isinstance(cell, CellError):
        return cell.value if ERROR.fullmatch(cell.value) else "#ERROR!"
    return str(cell)


def _with_merges(rows: Rows, merges: Iterable[Merge]) -> Grid:
    """Each row of a merged cell takes its value, unless the row is otherwise empty."""
    spans: dict[int, list[range]] = {}
    for (top, left), (bottom, right) in merges:
        if top >= len(rows) or left >= len(rows[top]):
            continue
        value, columns = rows[top][left], range(left, min(right + 1, len(rows[top])))
        for index, row in enumerate(rows[top : bottom + 1], top):
            row[left : columns.stop] = [""] * len(columns)
            if index == top or any(row):
                row[left] = value
            if right > left:
                spans.setdefault(index, []).append(columns)
    return Grid(rows, spans)


def _grid(book: CalamineWorkbook, title: str, survey: Survey) -> Grid:
    sheet = book.get_sheet_by_name(title, load_merged_cells=survey.merges is None)
    last_row, last_column = sheet.end or (0, 0)
    check_extent(last_row + 1, last_column + 1)
    rows = [[*map(_text, row)] for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)]
    if survey.faults:
        rows += [[] for _ in range(survey.height - len(rows))]
        rows = [row + [""] * (survey.width - len(row)) for row in rows]
        for (row, column), fault in survey.faults.items():
            rows[row][column] = fault
    return _with_merges(rows, sheet.merged_cell_ranges if survey.merges is None else survey.merges)


def read_workbook(data: bytes) -> tuple[dict[str, Grid], list[str]]:
    """Each sheet that is not hidden, by its title, and notes."""
    grids, hidden = {}, []
    try:
        surveys = survey_sheets(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in book.sheets_metadata:
            if sheet.visible != SheetVisibleEnum.Visible:
                hidden.append(clean(sheet.name))
            elif sheet.typ == SheetTypeEnum.WorkSheet:
                grids[clean(sheet.name)] = _grid(book, sheet.name, surveys.get(sheet.name, Survey()))
    except _DAMAGE as error:
        raise Refusal(f"It is not a workbook that can be read ({clean(str(error))}).") from None
    except (LookupError, ValueError):
        raise Refusal("It is not a workbook that can be read (a part is missing or damaged).") from None
    return grids, [f"Hidden sheets, which were skipped: {listing(hidden, 'and')}."] if hidden else []
