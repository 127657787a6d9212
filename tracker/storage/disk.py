"""Reading and writing files so that a crash leaves them whole."""

import errno
import io
import os
import shutil
import stat
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from tracker.model.errors import MAX_SAVE_BYTES, Refusal
from tracker.model.text import clean

PATIENCE = 2.0
_UNSUPPORTED = (errno.ENOTSUP, errno.EOPNOTSUPP, errno.ENOTTY, errno.EINVAL)
"""How a network drive, among others, declines a full flush."""

T = TypeVar("T")


def patiently(work: Callable[[], T]) -> T:
    """Windows denies a file for as long as a virus scanner, a sync tool or `watch` has it open."""
    deadline, pause = time.monotonic() + PATIENCE, 0.001
    while True:
        try:
            return work()
        except PermissionError:
            if time.monotonic() > deadline:
                raise
            time.sleep(pause)
            pause = min(0.05, 2 * pause)


def read_bytes(path: Path) -> bytes:
    with patiently(lambda: io.FileIO(path)) as file:
        size = os.fstat(file.fileno()).st_size
        if size > MAX_SAVE_BYTES:
            raise Refusal(f"{path} is over the limit of {MAX_SAVE_BYTES // 1_000_000} MB for a save.")
        return file.readall() if size else b""


def move(source: Path, target: Path) -> None:
    """Unlike `shutil.move`, it never answers a denial by making a copy."""
    try:
        patiently(lambda: os.rename(source, target))
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        shutil.move(source, target)


def _flush(descriptor: int) -> None:
    """On macOS `fsync` stops at the drive's cache, which may store a rename before the data that it names."""
    if sys.platform != "win32":
        import fcntl

        if full_flush := getattr(fcntl, "F_FULLFSYNC", None):
            try:
                fcntl.fcntl(descriptor, full_flush)
                return
            except OSError as error:
                if error.errno not in _UNSUPPORTED:
                    raise
    os.fsync(descriptor)


class Replaced(OSError):
    """Something else has written the file since it was looked at."""


def extend(path: Path, size: int, content: bytes, flush: bool) -> None:
    """Make a file that holds `content`'s beginning, and a closing brace, hold all of it."""
    with open(path, "r+b", buffering=0) as file:
        status = os.fstat(file.fileno())
        if status.st_size != size:
            raise Replaced(f"{path.name} was changed by something else")
        if status.st_nlink > 1:
            raise OSError("its hard links, which may be snapshots, would change too")
        try:
            file.seek(size - 1)
            if file.write(content[size - 1 :]) < len(content) - size + 1:
                raise OSError("there is no room for all of it")
            if flush:
                _flush(file.fileno())
        except OSError:
            file.truncate(size)
            file.seek(size - 1)
            file.write(b"}")
            raise


def _flush_folder(folder: Path) -> None:
    """A rename is only safe from a power cut once its folder is flushed. Some file systems cannot."""
    if sys.platform == "win32":
        return
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _flush(descriptor)
        finally:
            os.close(descriptor)


def mode_of(path: Path) -> int | None:
    try:
        return stat.S_IMODE(os.stat(path).st_mode)
    except OSError:
        return None


def write_atomically(path: Path, data: bytes, scratch: Path | None = None) -> None:
    """After a crash or a power cut, `path` holds either what it held or all of `data`.

    A symbolic link stays one, and the file keeps its mode.
    """
    if os.path.islink(path):
        path, scratch = Path(os.path.realpath(path)), None  # The link may lead to another disk.
    scratch = scratch or path.with_name(f".{path.name}.writing")
    try:
        with open(scratch, "wb") as file:
            if (mode := mode_of(path)) is not None:
                with suppress(OSError):  # Not every file system has modes.
                    scratch.chmod(mode)
            file.write(data)
            file.flush()
            _flush(file.fileno())
        patiently(lambda: os.replace(scratch, path))
    except OSError:
        with suppress(OSError):
            scratch.unlink()
        raise
    _flush_folder(path.parent)


class Stamp(NamedTuple):
    inode: int
    written: int
    size: int


def stamp(path: Path | str) -> Stamp | None:
    """Changes whenever the file is written."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return Stamp(status.st_ino, status.st_mtime_ns, status.st_size)


def reason(error: OSError) -> str:
    return (error.strerror or str(error)).rstrip(".").lower()


def cannot_use(error: OSError) -> str:
    return clean(f"{error.filename or 'A file'} cannot be used: {reason(error)}.")
