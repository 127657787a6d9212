"""A TinyDB file that survives a crash: atomic writes, a lock for writers, backups and recovery."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from tracker.model.errors import Refusal
from tracker.model.text import age, clean
from tracker.storage.database import AtomicStorage, Tables
from tracker.storage.disk import overwrite, read_bytes, reason, write_atomically
from tracker.storage.names import companion_folder

FORMAT = 1
LOCK_WAIT = 10.0
OLDER_BACKUPS = 4
SAVES_PER_OLDER_BACKUP = 25

T = TypeVar("T")


class Damaged(Refusal):
    """A file that cannot be read. It is never overwritten, and a backup may restore it."""


class TooNew(Refusal):
    pass


class Busy(Refusal):
    pass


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
                overwrite(f"{self.folder}/backup-{slot}.json", self.storage.content, flush=False)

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
