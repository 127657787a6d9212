"""A TinyDB file that survives a crash: atomic writes, a lock for writers, backups and recovery."""

import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec
from tinydb import Storage

from tracker.core.errors import MAX_SAVE_BYTES, Refusal
from tracker.core.text import clean

FORMAT = 1
LOCK_WAIT = 10.0
OLDER_BACKUPS = 4
SAVES_PER_OLDER_BACKUP = 25

T = TypeVar("T")
Tables = dict[str, dict[str, Any]]

_ESCAPE = re.compile(rb"\\[ubfnrt]")
_RAW_CONTROLS = (re.compile(rb"\xc2[\x80-\x9f]"), re.compile(rb"\xe2(?:\x80[\xa8-\xae]|\x81[\xa6-\xa9])"))


class Damaged(Refusal):
    """A file that cannot be read. It is never overwritten, and a backup may restore it."""


class TooNew(Refusal):
    pass


class Busy(Refusal):
    pass


def _cleaned(value: Any) -> Any:
    if isinstance(value, dict):
        return {clean(key): _cleaned(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_cleaned(item) for item in value]
    return clean(value) if isinstance(value, str) else value


def read_bytes(path: Path) -> bytes:
    with open(path, "rb", buffering=0) as file:
        size = os.fstat(file.fileno()).st_size
        if size > MAX_SAVE_BYTES:
            raise Refusal(f"{path} is over the limit of {MAX_SAVE_BYTES // 1_000_000} MB for a save.")
        return file.readall() if size else b""


def _overwrite(path: str | Path, data: bytes, flush: bool) -> None:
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
        _overwrite(scratch, data, flush=True)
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


class SafeFile(Generic[T]):
    """`NAME.json`, with its lock, scratch file and backups in `NAME.d/`.

    Its `about` table holds the format and a revision that counts the saves. `parse` reads the rest.
    """

    def __init__(self, path: Path, parse: Callable[[Tables], T], how_to_recover: str) -> None:
        self.path = path
        self.folder = companion_folder(path)
        self.storage = AtomicStorage(path, self.folder / "writing")
        self._lock = self.folder / "lock"
        self.parse = parse
        self.how_to_recover = how_to_recover
        self.revision = 0

    def _read(self, storage: AtomicStorage) -> tuple[T, int]:
        before = storage.content
        try:
            tables = storage.read()
            about = tables.get("about", {}).get("1")
            if not isinstance(about, dict) or not all(
                type(about.get(k)) is int for k in ("format", "revision")
            ):
                raise Refusal("it is not a dreamtrack file")
            if about["format"] > FORMAT:
                raise TooNew(
                    f"{storage.path} is from a newer dreamtrack (format {about['format']}); upgrade first."
                )
            return self.parse(tables), about["revision"]
        except (Refusal, ValueError, msgspec.MsgspecError, RecursionError) as fault:
            storage.content = before
            if isinstance(fault, TooNew) or str(storage.path) in str(fault):
                raise
            why = clean(str(fault))[:200].rstrip(".")
            raise Damaged(f"{storage.path} is damaged ({why}); {self.how_to_recover}") from None

    def load(self) -> T:
        try:
            value, self.revision = self._read(self.storage)
        except OSError as error:
            raise Refusal(f"{self.path} cannot be read: {reason(error)}.") from None
        return value

    def changed(self) -> bool:
        """Whether someone else has written it since. A file that is gone can simply be written again."""
        try:
            return read_bytes(self.path) != self.storage.content
        except (FileNotFoundError, NotADirectoryError):
            return False

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Writers hold this from reading the file to replacing it. The system frees it if they die."""
        from filelock import lock_descriptor, unlock_descriptor

        if not self.folder.is_dir():
            self.folder.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(self._lock, os.O_RDWR | os.O_CREAT, 0o666)
        try:
            deadline = time.monotonic() + LOCK_WAIT
            while not lock_descriptor(descriptor, blocking=False):
                if time.monotonic() > deadline:
                    raise Busy(
                        f"Another dreamtrack is stuck writing {self.path.name}; close it and try again."
                    )
                time.sleep(0.002)
            try:
                yield
            finally:
                unlock_descriptor(descriptor)
        finally:
            os.close(descriptor)

    def save(self, about: dict[str, Any], tables: Tables) -> None:
        revision = self.revision + 1
        self.storage.write({"about": {"1": {"format": FORMAT, "revision": revision} | about}} | tables)
        self.revision = revision
        # Two slots take turns, so one is whole even if we die here. They need no fsync: the save has one.
        slots = [revision % 2]
        if revision % SAVES_PER_OLDER_BACKUP == 1:
            slots.append(2 + revision // SAVES_PER_OLDER_BACKUP % OLDER_BACKUPS)
        for slot in slots:
            with suppress(OSError):
                _overwrite(f"{self.folder}/backup-{slot}.json", self.storage.content, flush=False)

    def recover(self) -> str:
        """Put the newest good backup in place of a damaged or missing file, and say what was done."""
        with self.locked():
            if self.path.exists():
                with suppress(Damaged):
                    self.load()
                    return f"{self.path} is sound, so it was left as it is."
            good = []
            for path in self.folder.glob("backup-*.json"):
                backup = AtomicStorage(path, path)
                with suppress(Refusal, OSError):
                    good.append((self._read(backup)[1], path.stat().st_mtime, backup.content))
            if not good:
                raise Refusal(f"There is no good backup in {self.folder}; {self.path} was left as it is.")
            revision, written, content = max(good)
            kept = ""
            if self.path.exists():
                aside = self.path.rename(self.folder / f"damaged-{time.time_ns()}.json")
                kept = f" The damaged file is now {aside}."
            write_atomically(self.path, content, self.storage.scratch)
        return f"Restored the backup of save {revision}, which is {age(written)} old.{kept}"


def companion_folder(path: Path) -> Path:
    return path.with_name(path.name.removesuffix(".json") + ".d")


def age(moment: float) -> str:
    seconds = max(0, time.time() - moment)
    units = (("day", 86_400), ("hour", 3600), ("minute", 60), ("second", 1))
    unit, size = next((unit for unit in units if seconds >= unit[1]), units[-1])
    count = int(seconds // size)
    return f"{count} {unit}" + "s" * (count != 1)
