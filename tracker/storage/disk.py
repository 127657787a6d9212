"""Reading and writing files so that a crash leaves them whole."""

import os
from contextlib import suppress
from pathlib import Path

from tracker.model.errors import MAX_SAVE_BYTES, Refusal
from tracker.model.text import clean


def read_bytes(path: Path) -> bytes:
    with open(path, "rb", buffering=0) as file:
        size = os.fstat(file.fileno()).st_size
        if size > MAX_SAVE_BYTES:
            raise Refusal(f"{path} is over the limit of {MAX_SAVE_BYTES // 1_000_000} MB for a save.")
        return file.readall() if size else b""


def overwrite(path: str | Path, data: bytes, flush: bool) -> None:
    """Plain descriptors, since this is on every key's path and Python's file objects double its cost."""
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0), 0o666)
    try:
        written = 0
        while written < len(data):
            written += os.write(descriptor, data[written:])
        if os.fstat(descriptor).st_size > written:
            os.ftruncate(descriptor, written)
        if flush:
            os.fsync(descriptor)
    finally:
        os.close(descriptor)


def write_atomically(path: Path, data: bytes, scratch: Path) -> None:
    """After a crash or a power cut, `path` holds either what it held or all of `data`."""
    try:
        overwrite(scratch, data, flush=True)
        os.replace(scratch, path)
    except OSError:
        with suppress(OSError):
            scratch.unlink()
        raise
    if os.name == "posix":
        # The rename is only safe from a power cut once its folder is flushed. Some file systems cannot.
        with suppress(OSError):
            folder = os.open(os.path.dirname(path) or ".", os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)


def stamp(path: Path) -> tuple[int, int, int] | None:
    """Changes whenever the file is written."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size


def reason(error: OSError) -> str:
    return (error.strerror or str(error)).rstrip(".").lower()


def cannot_use(error: OSError) -> str:
    return clean(f"{error.filename or 'A file'} cannot be used: {reason(error)}.")
