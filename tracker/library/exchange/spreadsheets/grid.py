"""One table of cells as text, whatever kind of file it came from."""

import re
from typing import NamedTuple

from tracker.model.errors import MAX_LINE, Refusal
from tracker.model.text import clean, is_invisible

Rows = list[list[str]]

FORMULA = re.compile(r"'*[=+\-@]")
ERROR = re.compile(r"#[¡¿]?[^\W\da-z][^\sa-z]*[!?]|#[^\W\d]/[^\W\d]|#NV|Err:[0-9]{3}|#{3,}")
"""What spreadsheets show in a cell that failed, in any language."""
UNCALCULATED = "#UNCALCULATED!"
"""It stands for a formula that was saved without its value."""
_COLOURS = re.compile(r"\x1b\[[0-9;]*m")
_STRAY_MARKS = re.compile("[\u00ad\u200b\u2060]")


class Grid(NamedTuple):
    rows: Rows
    spans: dict[int, list[range]] = {}
    """For a row's index, the columns of each cell that is merged sideways. Its value is in the first."""


def cell_text(text: str) -> str:
    if len(text) > MAX_LINE:
        raise Refusal(f"A cell has more than {MAX_LINE:,} characters.")
    if "\x1b" in text:
        text = _COLOURS.sub("", text)
    text = clean(text).strip()
    if not text.isascii():
        # Text that was copied from a web page brings these along.
        text = "" if is_invisible(text) else _STRAY_MARKS.sub("", text).strip()
    return text[1:] if text.startswith("'") and FORMULA.match(text) else text


def count_filled(row: list[str]) -> int:
    return len(row) - row.count("")


def letters(column: int) -> str:
    """A column's index as a spreadsheet shows it."""
    before, last = divmod(column, 26)
    return (letters(before - 1) if before else "") + chr(ord("A") + last)
