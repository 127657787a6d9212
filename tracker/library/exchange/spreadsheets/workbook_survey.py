"""What python-calamine does not tell about an xlsx or ods file. It is read from the XML, before loading.

Version 0.12 reads a formula with no saved value as empty, and in ods an error too. It gives no merged cells
for ods, and a sheet's extent only once it has made room for all of it.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from xml.etree.ElementTree import Element, fromstring, iterparse

from tracker.library.exchange.spreadsheets.grid import ERROR, UNCALCULATED
from tracker.model.errors import Refusal

MOST_CELLS = 5_000_000
MOST_UNPACKED_BYTES = 200_000_000
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_CALC_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"
_ADDRESS = re.compile(r"([A-Za-z]{1,3})[0-9]+")

Cell = tuple[int, int]
Merge = tuple[Cell, Cell]


@dataclass
class Survey:
    """One sheet. Rows and columns count from 0."""

    faults: dict[Cell, str] = field(default_factory=dict)
    """What to put in cells that would be read as empty, or as 0, though they are neither."""
    merges: list[Merge] | None = None
    """Only for ods; the reader gives them for the others."""
    height: int = 0
    width: int = 0

    def reach(self, rows: int, columns: int) -> None:
        self.height, self.width = max(self.height, rows), max(self.width, columns)


def check_extent(rows: int, columns: int) -> None:
    """The reader makes room for every cell up to the furthest, so one stray cell could take gigabytes."""
    if rows * columns > MOST_CELLS:
        raise Refusal(
            f"A sheet reaches row {rows:,} and column {columns:,}, which is too large; delete stray cells."
        )


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _elements(archive: zipfile.ZipFile, part: str, *names: str) -> Iterator[Element]:
    """Each is emptied after its turn, so that a large sheet is never held whole."""
    with archive.open(part) as file:
        for _, element in iterparse(file):
            if _local(element.tag) in names:
                yield element
                element.clear()


def _ods_fault(cell: Element) -> str:
    is_formula = _TABLE + "formula" in cell.attrib
    is_error = cell.get(_CALC_TYPE) == "error"
    if not is_formula and not is_error:
        return ""
    shown = "".join(text for paragraph in cell.findall("{*}p") for text in paragraph.itertext())
    if ERROR.fullmatch(shown):
        return shown
    if is_error:
        return "#ERROR!"
    has_value = any(key.startswith(_OFFICE) and key.endswith("value") for key in cell.attrib)
    # LibreOffice saves a result of "" as an empty paragraph with no type.
    is_text = cell.find("{*}p") is not None and (not shown or cell.get(_OFFICE + "value-type") == "string")
    return "" if has_value or is_text else UNCALCULATED


def _survey_ods(archive: zipfile.ZipFile) -> dict[str, Survey]:
    surveys: dict[str, Survey] = {}
    merges: list[Merge] = []
    survey, row = Survey(merges=merges), 0
    for element in _elements(archive, "content.xml", "table", "table-row"):
        if _local(element.tag) == "table":
            surveys[element.get(_TABLE + "name", "")] = survey
            merges = []
            survey, row = Survey(merges=merges), 0
            continue
        below, column = row + int(element.get(_TABLE + "number-rows-repeated", 1)), 0
        for cell in element:
            beyond = column + int(cell.get(_TABLE + "number-columns-repeated", 1))
            fault = _ods_fault(cell)
            if fault or any(key.startswith(_OFFICE) or key == _TABLE + "formula" for key in cell.attrib):
                survey.reach(below, beyond)
                check_extent(survey.height, survey.width)
                down = int(cell.get(_TABLE + "number-rows-spanned", 1)) - 1
                across = int(cell.get(_TABLE + "number-columns-spanned", 1)) - 1
                if down or across:
                    merges += [((top, column), (top + down, column + across)) for top in range(row, below)]
                if fault:
                    survey.faults |= dict.fromkeys(product(range(row, below), range(column, beyond)), fault)
            column = beyond
        row = below
    return surveys


def _is_uncalculated(cell: Element, is_never_calculated: bool) -> bool:
    parts = {_local(child.tag): child.text for child in cell}
    if "f" not in parts or "is" in parts:
        return False
    if not parts.get("v"):
        return "v" not in parts or cell.get("t") != "str"
    return is_never_calculated and parts["v"] == "0"


def _survey_xlsx_sheet(archive: zipfile.ZipFile, part: str, is_never_calculated: bool) -> Survey:
    survey, row = Survey(), 0
    for element in _elements(archive, part, "row"):
        row, column = int(element.get("r", row + 1)), 0
        for cell in element:
            if address := _ADDRESS.fullmatch(cell.get("r", "")):
                column = 0
                for letter in address[1].upper():
                    column = column * 26 + ord(letter) - ord("A") + 1
            else:
                column += 1
            if len(cell):
                survey.reach(row, column)
                if _is_uncalculated(cell, is_never_calculated):
                    survey.faults[row - 1, column - 1] = UNCALCULATED
    return survey


def _related(archive: zipfile.ZipFile, part: str) -> list[tuple[Element, str]]:
    """Each relationship of that part of the package, with the part that it leads to."""
    folder, name = posixpath.split(part)
    links = fromstring(archive.read(posixpath.join(folder, "_rels", name + ".rels")))
    by_case = {each.lower(): each for each in archive.namelist()}
    paths = (posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/") for link in links)
    return [(link, by_case.get(path.lower(), path)) for link, path in zip(links, paths, strict=True)]


def _survey_xlsx(archive: zipfile.ZipFile) -> dict[str, Survey]:
    by_type = {posixpath.basename(link.get("Type", "")): part for link, part in _related(archive, "")}
    main = by_type["officeDocument"]
    book = fromstring(archive.read(main))
    parts = {link.get("Id"): part for link, part in _related(archive, main)}
    # Programs that write workbooks without calculating them set this, and some put 0 for every result.
    is_never_calculated = any(
        each.get("fullCalcOnLoad") in ("1", "true") for each in book.findall("{*}calcPr")
    )
    surveys = {}
    for sheet in book.findall("{*}sheets/{*}sheet"):
        attributes = {_local(key): value for key, value in sheet.attrib.items()}
        if attributes.get("state", "visible") == "visible":
            survey = _survey_xlsx_sheet(archive, parts[attributes["id"]], is_never_calculated)
            check_extent(survey.height, survey.width)
            surveys[attributes["name"]] = survey
    return surveys


def survey_sheets(data: bytes) -> dict[str, Survey]:
    """By title. It refuses a workbook that is too large to load. An xls file is not XML, and has none."""
    if not data.startswith(b"PK"):
        return {}
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
            raise Refusal(f"It unpacks to over {MOST_UNPACKED_BYTES // 1_000_000} MB, which is too large.")
        return _survey_ods(archive) if "content.xml" in archive.namelist() else _survey_xlsx(archive)
