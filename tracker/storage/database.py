"""One TinyDB file, read and written through its tables."""

import re
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar, cast

import msgspec
from tinydb import Storage, TinyDB
from tinydb.middlewares import CachingMiddleware
from tinydb.table import Table

from tracker.model.errors import MAX_SAVE_BYTES, Refusal
from tracker.model.text import clean
from tracker.storage.disk import read_bytes, write_atomically

T = TypeVar("T")
Tables = dict[str, dict[str, dict[str, Any]]]

_ESCAPE = re.compile(rb"\\[ubfnrt]")

_RAW_CONTROLS = (re.compile(rb"\xc2[\x80-\x9f]"), re.compile(rb"\xe2(?:\x80[\xa8-\xae]|\x81[\xa6-\xa9])"))


def _cleaned(value: Any) -> Any:
    if isinstance(value, dict):
        return {clean(key): _cleaned(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_cleaned(item) for item in value]
    return clean(value) if isinstance(value, str) else value


class AtomicStorage(Storage):
    """TinyDB's JSON format. The stock storage writes in place, so a kill can leave half a file."""

    def __init__(self, path: Path, scratch: Path, given: bytes | None = None) -> None:
        """`given` is read in place of the file."""
        self._given = given
        self.path = path
        self.scratch = scratch
        self.content = b""
        """What was last read or written."""
        self.flushes_folder = True

    def read(self) -> Tables:
        content = read_bytes(self.path) if self._given is None else self._given
        if not content.strip():
            raise Refusal("it is empty")
        tables = msgspec.json.decode(content.removeprefix(b"\xef\xbb\xbf"), type=Tables)
        self.content = content
        # Only an edit by hand can put control characters in, so look before paying to take them out.
        suspect = (
            _ESCAPE.search(content) or b"\x7f" in content or any(c.search(content) for c in _RAW_CONTROLS)
        )
        return _cleaned(tables) if suspect else tables

    def write(self, data: Tables) -> None:
        content = msgspec.json.encode(data)
        if len(content) > MAX_SAVE_BYTES:
            raise OSError(f"it would be over the limit of {MAX_SAVE_BYTES // 1_000_000} MB")
        write_atomically(self.path, content, self.scratch, self.flushes_folder)
        self.content = content


class _FlushedOnRequest(CachingMiddleware):
    """The stock one also writes after every thousand changes, which could be halfway through an action."""

    WRITE_CACHE_SIZE = sys.maxsize


class _Table(Table):
    def exchange(self, documents: Mapping[int, msgspec.Raw], gone: Iterable[int]) -> None:
        """One pass over the table, where `remove` and `insert_multiple` would make two."""

        def change(table: dict[int, Any]) -> None:
            for id in gone:
                del table[id]
            table.update(documents)

        self._update_table(change)


class _TinyDB(TinyDB):
    table_class = _Table


class Database:
    """Tables of records by number. Changes gather in TinyDB's cache, and `flush` makes them one write.

    What is stored there is already JSON, so a table is read before it is stored and not after.
    """

    def __init__(self, path: Path, scratch: Path, content: bytes | None = None) -> None:
        self._cache = _FlushedOnRequest(AtomicStorage)  # type: ignore[no-untyped-call]
        self._db = _TinyDB(path, scratch, content, storage=self._cache)
        self._held: dict[str, Mapping[int, object]] = {}
        """The records last stored in each table, to tell by identity which have changed."""

    @classmethod
    def empty(cls, path: Path, scratch: Path) -> "Database":
        """One that replaces whatever is at the path, without reading it."""
        database = cls(path, scratch)
        database._db.drop_tables()
        return database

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
        documents = sorted(self._db.table(table), key=lambda document: document.doc_id)
        try:
            converted = msgspec.convert(documents, list[kind], str_keys=True)  # type: ignore[valid-type]
        except msgspec.ValidationError as fault:
            raise Refusal(f"in {table}: {fault}") from None
        return dict(zip([document.doc_id for document in documents], converted, strict=True))

    def store(self, table: str, records: Mapping[int, object]) -> None:
        """Make the table hold just these. Records never change in place, so only new ones are encoded."""
        if table not in self._held:
            self._db.drop_table(table)
        held = self._held.get(table, {})
        gone = held.keys() - records.keys()
        new = {
            id: msgspec.Raw(msgspec.json.encode(record))
            for id, record in records.items()
            if held.get(id) is not record
        }
        if new or gone:
            cast(_Table, self._db.table(table)).exchange(new, gone)
        self._held[table] = dict(records)

    def flush(self, with_folder: bool = True) -> None:
        cast(AtomicStorage, self._cache.storage).flushes_folder = with_folder
        self._cache.flush()  # type: ignore[no-untyped-call]
