"""One TinyDB file, read and written through its tables."""

import re
from pathlib import Path
from typing import Any

import msgspec
from tinydb import Storage

from tracker.model.errors import MAX_SAVE_BYTES, Refusal
from tracker.model.text import clean
from tracker.storage.disk import read_bytes, write_atomically

Tables = dict[str, dict[str, Any]]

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

    def __init__(self, path: Path, scratch: Path) -> None:
        self.path = path
        self.scratch = scratch
        self.content = b""
        """What was last read or written."""

    def read(self) -> Tables:
        content = read_bytes(self.path)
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
        write_atomically(self.path, content, self.scratch)
        self.content = content
