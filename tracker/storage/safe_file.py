"""A TinyDB file that survives a crash: atomic writes, a lock for writers, backups and recovery."""

import itertools
import os
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Generic, Literal, TypeVar

import msgspec

from tracker.model.errors import Refusal
from tracker.model.record import Record
from tracker.model.text import age, clean
from tracker.storage.database import Database
from tracker.storage.descent import Descent, extended, first_known
from tracker.storage.disk import overwrite, read_bytes, reason, write_atomically
from tracker.storage.migration import FORMAT, migrate
from tracker.storage.names import companion_folder
from tracker.storage.segments import segment_tables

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


class About(Record, frozen=True):
    format: int
    revision: int
    """How many times the file has been saved."""
    game: str
    holds: Literal["fight", "library"]
    descent: Descent = ()


class SafeFile(ABC, Generic[T]):
    """`NAME.json`, with its lock, scratch file and backups in `NAME.d/`."""

    holds: Literal["fight", "library"]

    def __init__(self, path: Path, how_to_recover: str) -> None:
        self.path = path
        self.folder = companion_folder(path)
        self.scratch = self.folder / "writing"
        self._lock = self.folder / "lock"
        self.how_to_recover = how_to_recover
        self.database = Database.empty(path, self.scratch)
        self.revision = 0
        self.descent: Descent = ()
        self._writer = ""
        self._older_format = 0
        """The format of the file on disk, if it was migrated as it was read."""

    @abstractmethod
    def _parse(self, database: Database, about: About) -> T:
        """What the tables hold, or a Refusal that says what is wrong with them."""

    def _read(self, path: Path) -> tuple[T, Database, About, int]:
        """What a file holds, its tables, what it says of itself, and the format that it was in."""
        database = Database(path, self.scratch)
        try:
            format = database.first("about").get("format")
            if type(format) is not int or format < 1:
                raise Refusal("it is not a dreamtrack file")
            if format > FORMAT:
                raise TooNew(f"{path} is from a newer dreamtrack (format {format}); upgrade first.")
            if format < FORMAT:
                database.rewrite(partial(migrate, read_segment=partial(segment_tables, self.folder)))
            about, *_ = database.read("about", About).values()
            if about.holds != self.holds:
                raise Refusal(f"it holds no {self.holds}")
            return self._parse(database, about), database, about, format
        except (Refusal, ValueError, msgspec.MsgspecError, RecursionError) as fault:
            if isinstance(fault, TooNew) or str(path) in str(fault):
                raise
            why = clean(str(fault))[:200].rstrip(".")
            raise Damaged(f"{path} is damaged ({why}); {self.how_to_recover}") from None

    def load(self) -> T:
        try:
            value, self.database, about, format = self._read(self.path)
        except OSError as error:
            raise Refusal(f"{self.path} cannot be read: {reason(error)}.") from None
        self.revision, self.descent, self._writer = about.revision, about.descent, ""
        if not self.descent:
            self.descent = first_known(self.database.content, self.revision)
        self._older_format = format if format < FORMAT else 0
        return value

    def changed(self) -> bool:
        """Whether someone else has written it since. A file that is gone can simply be written again."""
        try:
            return read_bytes(self.path) != self.database.content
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

    def save(self, game: str) -> None:
        """Write the tables as they now stand, under the lock."""
        if self._older_format:
            self._keep_original()
        revision = self.revision + 1
        self._writer = self._writer or os.urandom(4).hex()
        descent = extended(self.descent, self._writer, revision)
        self.database.store("about", {1: About(FORMAT, revision, game, self.holds, descent)})
        self.database.flush()
        self.revision, self.descent = revision, descent
        # Two slots take turns, so one is whole even if we die here. They need no fsync: the save has one.
        slots = [revision % 2]
        if revision % SAVES_PER_OLDER_BACKUP == 1:
            slots.append(2 + revision // SAVES_PER_OLDER_BACKUP % OLDER_BACKUPS)
        for slot in slots:
            with suppress(OSError):
                overwrite(f"{self.folder}/backup-{slot}.json", self.database.content, flush=False)

    def _keep_original(self) -> None:
        """An older release cannot open what we are about to write, so its file is kept, and never rotated."""
        content = self.database.content
        for number in itertools.count(1):
            suffix = f"-{number}" if number > 1 else ""
            kept = self.folder / f"format-{self._older_format}{suffix}.json"
            if not kept.exists():
                write_atomically(kept, content, self.scratch)
            if read_bytes(kept) == content:
                break
        self._older_format = 0

    def recover(self) -> str:
        """Put the newest good backup in place of a damaged or missing file, and say what was done."""
        with self.locked():
            if self.path.exists():
                with suppress(Damaged):
                    self.load()
                    return f"{self.path} is sound, so it was left as it is."
            good = []
            for path in (*self.folder.glob("backup-*.json"), *self.folder.glob("format-*.json")):
                with suppress(Refusal, OSError):
                    _, backup, about, _ = self._read(path)
                    good.append((about.revision, path.stat().st_mtime, backup.content))
            if not good:
                raise Refusal(f"There is no good backup in {self.folder}; {self.path} was left as it is.")
            revision, written, content = max(good)
            kept = ""
            if self.path.exists():
                aside = self.path.rename(self.folder / f"damaged-{time.time_ns()}.json")
                kept = f" The damaged file is now {aside}."
            write_atomically(self.path, content, self.scratch)
        return f"Restored the backup of save {revision}, which is {age(written)} old.{kept}"
