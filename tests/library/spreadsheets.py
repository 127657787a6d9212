"""Making the files that GMs bring."""

import csv
import io
import zipfile
from typing import NamedTuple

import openpyxl
from odf.opendocument import OpenDocumentSpreadsheet
from odf.style import Style, TableProperties
from odf.table import CoveredTableCell, Table, TableCell, TableRow
from odf.text import P


class Merged(NamedTuple):
    """Put None in the cells that it covers."""

    value: object
    rows: int = 1
    columns: int = 1


def as_csv(rows, separator=",", newline="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=newline).writerows(rows)
    return text.getvalue()


def as_xlsx(rows, hidden=None, more=None):
    """Text that starts with = is a formula with no value, and with # an error."""
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Read me first"])
    for title, lines in (("Foes", rows), ("Old", hidden), ("More", more)):
        if lines:
            page = book.create_sheet(title)
            page.sheet_state = "hidden" if title == "Old" else "visible"
            for y, line in enumerate(lines, 1):
                for x, value in enumerate(line, 1):
                    if isinstance(value, Merged):
                        page.cell(y, x, value.value)
                        page.merge_cells(None, y, x, y + value.rows - 1, x + value.columns - 1)
                    elif value is not None:
                        page.cell(y, x, value)
    book.save(data)
    return data.getvalue()


def _ods_cell(value):
    if value is None:
        return CoveredTableCell()
    if isinstance(value, Merged):
        cell = _ods_cell(value.value)
        cell.setAttribute("numberrowsspanned", value.rows)
        cell.setAttribute("numbercolumnsspanned", value.columns)
        return cell
    if str(value).startswith("="):
        return TableCell(formula=f"of:{value}")
    if str(value).startswith("#"):
        cell = TableCell(formula="of:=1/0", valuetype="string", stringvalue="")
    elif isinstance(value, int | float):
        cell = TableCell(valuetype="float", value=repr(value))
    else:
        cell = TableCell(valuetype="string")
    cell.addElement(P(text=str(value)))
    return cell


def as_ods(rows, hidden=None, more=None):
    book, data = OpenDocumentSpreadsheet(), io.BytesIO()
    book.automaticstyles.addElement(unseen := Style(name="unseen", family="table"))
    unseen.addElement(TableProperties(display="false"))
    for title, lines in (("Foes", rows), ("Old", hidden), ("More", more)):
        if lines:
            table = Table(name=title, stylename=unseen) if title == "Old" else Table(name=title)
            for row in lines:
                table.addElement(line := TableRow())
                for value in row:
                    line.addElement(_ods_cell(value))
            book.spreadsheet.addElement(table)
    book.write(data)
    return data.getvalue()


def edited(book, old, new):
    """The workbook with some of its XML replaced."""
    data = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(book)) as before, zipfile.ZipFile(data, "w") as after:
        assert any(old in before.read(name) for name in before.namelist())
        for name in before.namelist():
            after.writestr(name, before.read(name).replace(old, new))
    return data.getvalue()
