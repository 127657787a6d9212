"""The bytes of a file: TinyDB's JSON, and after its tables, a line for each change since they were written.

A change is a table too, so the file is always JSON. Adding one costs the same however large the rest is.
"""

from collections.abc import Collection
from typing import Any

import msgspec

from tracker.model.errors import Refusal

Document = dict[str, Any]
Tables = dict[str, dict[str, Document]]

UNREADABLE = (Refusal, ValueError, msgspec.MsgspecError, RecursionError)
"""What reading a damaged file can raise."""
CHANGE = "change-"
"""Its one document gives each table's new documents by number, and null for each that is gone."""
END = b"\n}"


def encoded(tables: Tables) -> bytes:
    return msgspec.json.encode(tables).removesuffix(b"}") + END


def with_change(content: bytes, change: Tables) -> bytes:
    """All but the last byte of `content` stays as it is."""
    return b",".join((content.removesuffix(b"}"), encoded(change).removeprefix(b"{")))


def size_of_changes(content: bytes) -> int:
    return len(content) - content.find(b"\n") - len(END)


def _unread_tables(content: bytes) -> dict[str, msgspec.Raw]:
    """A power cut can spoil the last change, which was never shown as saved."""
    try:
        return msgspec.json.decode(content, type=dict[str, msgspec.Raw])
    except msgspec.DecodeError:
        earlier_lines = content.removesuffix(END).rpartition(b"\n")[0]
        if not earlier_lines:
            raise
        return msgspec.json.decode(earlier_lines + END, type=dict[str, msgspec.Raw])


def tables_in(content: bytes, only: Collection[str] = ()) -> Tables:
    """With every change made. Given `only`, the other tables are skipped unread."""
    tables: Tables = {}
    changes: dict[int, msgspec.Raw] = {}
    for name, table in _unread_tables(content.removeprefix(b"\xef\xbb\xbf")).items():
        if name.startswith(CHANGE):
            changes[int(name.removeprefix(CHANGE))] = table
        elif name in only or not only:
            tables[name] = msgspec.json.decode(table, type=dict[str, Document])
    for number in sorted(changes):
        (change,) = msgspec.json.decode(changes[number], type=dict[str, dict[str, msgspec.Raw]]).values()
        for name, documents in change.items():
            if name in only or not only:
                _make(tables.setdefault(name, {}), documents)
    return tables


def _make(table: dict[str, Document], change: msgspec.Raw) -> None:
    for number, document in msgspec.json.decode(change, type=dict[str, Document | None]).items():
        if document is None:
            table.pop(number, None)
        else:
            table[number] = document
