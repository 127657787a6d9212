"""The formats that can be imported. A new one is a reader, a line here, and its kind in `file_kinds.py`."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from tracker.library.exchange.file_contents import FileContents
from tracker.library.exchange.file_kinds import (
    BESTIARY,
    TABLE,
    TOML,
    WORKBOOK,
    ZIP,
    FileKind,
    kind_of,
    require_kind,
)
from tracker.library.exchange.toml_import import read_typed_toml
from tracker.model.errors import MAX_BESTIARY_BYTES, MAX_IMPORT_BYTES
from tracker.model.library.entries import Entry
from tracker.model.text import listing
from tracker.rules.contract.rules import Rules

Reader = Callable[[Rules, str, Mapping[str, Entry]], FileContents]
"""From a file's text and the library by key, it gives all of the entries and notes on them, or refuses."""


class Format(NamedTuple):
    kind: FileKind
    names: tuple[str, ...]
    read: Reader | None = None
    """A spreadsheet has none, since it is read by its columns."""
    holds_wounds: bool = False
    """Otherwise, whoever it replaces keeps their wounds and tags."""
    most_bytes: int = MAX_IMPORT_BYTES


def _read_bestiary(game: Rules, text: str, _: Mapping[str, Entry]) -> FileContents:
    from tracker.library.exchange.bestiaries import reading

    return reading.read_file(game, text)


BESTIARIES = Format(
    BESTIARY, ("d20 stat blocks",), _read_bestiary, holds_wounds=True, most_bytes=MAX_BESTIARY_BYTES
)
FORMATS = (
    Format(TABLE, ("CSV", "TSV")),
    Format(WORKBOOK, ("xlsx", "xls", "ods")),
    Format(TOML, ("TOML",), read_typed_toml, holds_wounds=True),
    BESTIARIES,
)


def format_names(joiner: str = "or") -> str:
    return listing((name for each in FORMATS for name in each.names), joiner)


def format_of(data: bytes, ending: str) -> Format:
    """Text of no known kind is taken for a table."""
    kind, by_kind = kind_of(data, ending) or TABLE, {each.kind: each for each in FORMATS}
    advice = f"import takes {format_names('and')}, so save its table as one of those"
    if kind == ZIP:
        advice = "unzip it, and import what is inside"
    require_kind(kind, tuple(by_kind), "a file to import", advice)
    return by_kind[kind]
