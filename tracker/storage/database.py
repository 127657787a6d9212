"""One TinyDB file, as tables of records by number."""

import re
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from tinydb import Storage, TinyDB
from tinydb.middlewares import CachingMiddleware
from tinydb.table import Document

from tracker.model.errors import MAX_SAVE_BYTES, Refusal
from tracker.model.text import clean
from tracker.storage.disk import Replaced, extend, read_bytes, write_atomically
from tracker.storage.tables import CHANGE, END, Tables, encoded, tables_in, with_change

T = TypeVar("T")
Records = Mapping[int, object]

_ESCAPE = re.compile(rb"\\[ubfnrt]")

_RAW_CONTROLS = (re.compile(rb"\xc2[\x80-\x9f]"), re.compile(rb"\xe2(?:\x80[\xa8-\xae]|\x81[\xa6-\xa9])"))


def _cleaned(value: Any) -> Any:
    if isinstance(value, dict):
        return {clean(key): _cleaned(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_cleaned(item) for item in value]
    return clean(value) if isinstance(value, str) else value


def clean_tables(content: bytes) -> Tables:
    """Only an edit by hand can put control characters in, so it looks before it pays to take them out."""
    tables = tables_in(content)
    is_suspect = (
        _ESCAPE.search(content) or b"\x7f" in content or any(c.search(content) for c in _RAW_CONTROLS)
    )
    return _cleaned(tables) if is_suspect else tables


class _SafeStorage(Storage):
    """The stock storage rewrites the file in place, so a kill can leave half of it."""

    def __init__(self, path: Path, scratch: Path, content: bytes) -> None:
        self.path, self.scratch, self.content = path, scratch, content

    def read(self) -> Tables:
        return clean_tables(self.content) if self.content.strip() else {}

    def write(self, data: Tables) -> None:
        """A change among the tables is all that is new, so it alone is written."""
        change = {name: table for name, table in data.items() if name.startswith(CHANGE)}
        content = with_change(self.content, change) if change else encoded(data)
        if len(content) > MAX_SAVE_BYTES:
            raise OSError(f"it would be over the limit of {MAX_SAVE_BYTES // 1_000_000} MB")
        if change:
            extend(self.path, len(self.content), content, flush=True)
        else:
            write_atomically(self.path, content, self.scratch)
        self.content = content


class _FlushedOnRequest(CachingMiddleware):
    """The stock one also writes after every thousand changes, which could be halfway through an action."""

    WRITE_CACHE_SIZE = sys.maxsize


def _difference(before: Records, after: Records) -> dict[int, Any]:
    """The new documents, and None for each that is gone. Records never change in place."""
    new = {id: msgspec.to_builtins(record) for id, record in after.items() if before.get(id) is not record}
    return dict.fromkeys(before.keys() - after.keys()) | new


class Database:
    """What is stored gathers here, until `flush` or `append` makes it one write."""

    def __init__(self, path: Path, scratch: Path, content: bytes | None = None) -> None:
        """`content` is read in place of the file."""
        self._cache = _FlushedOnRequest(_SafeStorage)  # type: ignore[no-untyped-call]
        self._db = TinyDB(
            path, scratch, read_bytes(path) if content is None else content, storage=self._cache
        )
        self._stored: dict[str, Records] = {}
        self._in_tables: dict[str, Records] = {}
        self._on_disk: dict[str, Records] = {}
        """The tables with every change since."""

    @classmethod
    def empty(cls, path: Path, scratch: Path) -> "Database":
        """One that replaces whatever is at the path, without reading it."""
        return cls(path, scratch, b"")

    @property
    def content(self) -> bytes:
        """What was last read from the file, or written to it."""
        content: bytes = self._cache.content
        return content

    def rewrite(self, change: Callable[[Tables], Tables]) -> None:
        """Change the tables as a whole, as a migration does. The file stays as it is until `flush`."""
        storage = self._db.storage
        storage.write(change(storage.read() or {}))

    def first(self, table: str) -> Mapping[str, Any]:
        """The document of a table that has one, whatever its shape."""
        return next(iter(self._db.table(table)), {})

    def read(self, table: str, kind: type[T]) -> dict[int, T]:
        """A table as it was when the file was opened."""
        documents = sorted(self._db.table(table), key=lambda document: document.doc_id)
        try:
            converted = msgspec.convert(documents, list[kind], str_keys=True)  # type: ignore[valid-type]
        except msgspec.ValidationError as fault:
            raise Refusal(f"in {table}: {fault}") from None
        records = dict(zip([document.doc_id for document in documents], converted, strict=True))
        self._in_tables[table] = self._on_disk[table] = records.copy()
        return records

    def store(self, table: str, records: Records) -> None:
        """Make the table hold just these."""
        self._stored[table] = dict(records)

    def flush(self) -> None:
        """Write the whole file."""
        for name, records in self._stored.items():
            if name not in self._in_tables:
                self._db.drop_table(name)
            before, table = self._in_tables.get(name, {}), self._db.table(name)
            if difference := _difference(before, records):
                table.remove(doc_ids=[id for id in difference if id in before])
                table.insert_multiple(Document(new, id) for id, new in difference.items() if new is not None)
            self._in_tables[name] = records
        self._cache.flush()  # type: ignore[no-untyped-call]
        self._on_disk = self._in_tables.copy()

    def append(self, number: int) -> None:
        """Write only what has changed, or the whole file if that cannot be added to."""
        if not self.content.endswith(END):
            return self.flush()
        try:
            return self._add_change(f"{CHANGE}{number}")
        except Replaced:
            raise
        except OSError:
            return self.flush()

    def _add_change(self, name: str) -> None:
        change = {table: _difference(self._on_disk[table], now) for table, now in self._stored.items()}
        self._db.table(name).insert({table: each for table, each in change.items() if each})
        try:
            self._cache.flush()  # type: ignore[no-untyped-call]
        finally:
            self._db.drop_table(name)
        self._on_disk = self._stored.copy()
