"""A TinyDB file that survives a crash: atomic writes, a lock for writers, backups and recovery."""

import itertools
import os
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Generic, Literal, TypeVar

import msgspec

from tracker.model.errors import Refusal
from tracker.model.record import Record
from tracker.model.text import age, clean
from tracker.storage.ancestry import Ancestry, extended
from tracker.storage.database import Database
from tracker.storage.disk import Stamp, extend, mode_of, move, read_bytes, reason, stamp, write_atomically
from tracker.storage.junk_files import matching
from tracker.storage.migration import FORMAT, migrate
from tracker.storage.moved_saves import take_back_folder
from tracker.storage.names import companion_folder
from tracker.storage.segments import segment_tables
from tracker.storage.tables import UNREADABLE, size_of_changes
from tracker.storage.versions import (
    Version,
    read_versions,
    rescue,
    rescued_folder,
    rivals,
    stray_copies,
    version_of,
)

LOCK_WAIT = 10.0
OLDER_BACKUPS = 4
SAVES_PER_OLDER_BACKUP = 25

T = TypeVar("T")


class Damaged(Refusal):
    """A file that cannot be read. It is never overwritten, and a backup may restore it."""


class Busy(Refusal):
    pass


class About(Record, frozen=True):
    format: int
    revision: int
    """How many times the file has been saved."""
    game: str
    holds: Literal["fight", "library"]
    identity: str = ""
    """It stays the same whatever the file is called. A copy made in the app has its own."""
    ancestry: Ancestry = msgspec.field(default=(), name="descent")


def _bring_up_to_date(path: Path, size: int, content: bytes) -> None:
    try:
        extend(path, size or -1, content, flush=False)
    except OSError:
        path.unlink(missing_ok=True)  # It may have hard links.
        path.write_bytes(content)


class SafeFile(ABC, Generic[T]):
    """`NAME.json`, with its lock, scratch file and backups in `NAME.d/`."""

    holds: Literal["fight", "library"]

    def __init__(self, path: Path, how_to_recover: str) -> None:
        self.path = path
        self.folder = companion_folder(path)
        self.scratch = self.folder / "writing"
        self.how_to_recover = how_to_recover
        self.database = Database.empty(path, self.scratch)
        self.revision = 0
        self.identity = os.urandom(8).hex()
        self.ancestry: Ancestry = ()
        self._is_at_home = False
        """Whether its folder has been made ready since it was last read."""
        self._writer = ""
        self._stamp: Stamp | None = None
        """The file's, when it was last read or written here."""
        self._backed_up: dict[int, int] = {}
        """The size of each backup that holds a beginning of the file as it is now."""
        self._older_format = 0
        """The format of the file on disk, if it was migrated as it was read."""

    @abstractmethod
    def _parse(self, database: Database, about: About) -> T:
        """What the tables hold, or a Refusal that says what is wrong with them."""

    @abstractmethod
    def describe(self, value: T) -> str:
        """Enough for the GM to tell one version from another."""

    def _read(self, path: Path, content: bytes | None = None) -> tuple[T, Database, About, int]:
        """What a file holds, its tables, what it says of itself, and the format that it was in."""
        try:
            database = Database(path, self.scratch, content)
            format = database.first("about").get("format")
            if type(format) is not int or format < 1:
                raise Refusal("it is not a dreamtrack file" if database.content.strip() else "it is empty")
            if format > FORMAT:
                raise Refusal(f"{path} is from a newer dreamtrack (format {format}); upgrade first.")
            if format < FORMAT:
                database.rewrite(partial(migrate, read_segment=partial(segment_tables, self.folder)))
            about, *_ = database.read("about", About).values()
            if about.holds != self.holds:
                raise Refusal(f"it holds no {self.holds}")
            return self._parse(database, about), database, about, format
        except UNREADABLE as fault:
            if str(path) in str(fault):
                raise  # It is too new or too large, which is no damage.
            why = clean(str(fault))[:200].rstrip(".")
            raise Damaged(f"{path} is damaged ({why}); {self.how_to_recover}") from None

    def load(self) -> T:
        before = stamp(self.path)
        try:
            value, self.database, about, format = self._read(self.path)
        except OSError as error:
            if isinstance(error, FileNotFoundError) and self.has_backups():
                raise Damaged(f"{self.path} is missing; {self.how_to_recover}") from None
            raise Refusal(f"{self.path} cannot be read: {reason(error)}.") from None
        self.revision, self.ancestry, self._writer = about.revision, about.ancestry, ""
        self.identity, self._is_at_home = about.identity, False
        self._stamp, self._backed_up = before, {}
        if not (about.ancestry and about.identity) and (version := self.version):
            self.identity, self.ancestry = version.identity, version.ancestry
        self._older_format = format if format < FORMAT else 0
        return value

    def is_untouched(self) -> bool:
        return self._stamp is not None and stamp(self.path) == self._stamp

    def changed(self) -> bool:
        """Whether someone else has written or removed it since."""
        if self.is_untouched():
            return False
        try:
            return read_bytes(self.path) != self.database.content
        except (FileNotFoundError, NotADirectoryError):
            return bool(self.database.content)

    def has_backups(self) -> bool:
        return any(self.folder.glob("backup-*.json"))

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Writers hold this from reading the file to replacing it. The system frees it if they die.

        filelock's own `FileLock` would do the waiting, but it makes a saving key a tenth slower.
        """
        from filelock import lock_descriptor, unlock_descriptor  # Slow to load, and only for writers.

        self.folder.mkdir(parents=True, exist_ok=True)
        with open(self.folder / "lock", "ab", buffering=0) as file:
            deadline = time.monotonic() + LOCK_WAIT
            while not lock_descriptor(file.fileno(), blocking=False):
                if time.monotonic() > deadline:
                    raise Busy(
                        f"Another dreamtrack is stuck writing {self.path.name}; close it and try again."
                    )
                time.sleep(0.002)
            try:
                yield
            finally:
                unlock_descriptor(file.fileno())

    @property
    def version(self) -> Version | None:
        """The one that was last read or written here."""
        return version_of(self.path, self.database.content)

    def read_other(self, version: Version) -> T:
        """What another version holds. Its history is found in this file's folder."""
        return self._read(version.path, version.content)[0]

    def rivals(self, to_write: bool) -> list[Version]:
        """See `versions.rivals`. Before a write is refused for them, they are put out of harm's way."""
        found = rivals(self.path, self.version)
        for version in found[1:] if to_write else ():
            if version.path.parent != self.path.parent or version.path == self.path:
                rescue(self.path, version)
        return found

    def tell_apart(self, version: Version) -> str:
        try:
            about = self.describe(self.read_other(version))
        except Refusal:
            about = "it is damaged"
        return f"save {version.revision}, {about}"

    def go_on_with(self, chosen: Version, versions: Sequence[Version]) -> Path:
        """Make one version the file, under the lock. Returns the folder in which the others are set aside.

        The new save counts as coming from all of them, so that nobody is asked about them again.
        """
        self.read_other(chosen)
        aside = self.folder / f"aside-{time.time_ns()}"
        aside.mkdir()
        for number, version in enumerate(versions, 1):
            if version is not chosen:
                write_atomically(aside / f"version-{number}.json", version.content, self.scratch)
        rescue(self.path, versions[0])
        write_atomically(self.path, chosen.content, self.scratch)
        for backup in read_versions(sorted(self.folder.glob("backup-*.json"))):
            if not chosen.includes(backup):
                move(backup.path, aside / backup.path.name)
        self.load()
        self.ancestry = (*self.ancestry, *(each.ancestry[-1] for each in versions if each is not chosen))
        self.revision = max(each.revision for each in versions)
        self.save(self.database.first("about")["game"])
        settled = {each.content for each in versions}
        strays = [each.path for each in stray_copies(self.path) if each.content in settled]
        for path in (*strays, *matching(rescued_folder(self.path), "*.json")):
            path.unlink(missing_ok=True)
        return aside

    def _make_at_home(self) -> None:
        """Before the first write of a file that may have been moved, copied or made private by hand."""
        take_back_folder(self.path)
        mode = mode_of(self.path)
        if mode is not None and not mode & 0o077:
            with suppress(OSError):
                self.folder.chmod(0o700)  # Its backups hold all that it does.
        self._is_at_home = True

    def save(self, game: str, appends: bool = False) -> None:
        """Write the tables as they now stand, under the lock: whole, or with `appends` what has changed."""
        if not self._is_at_home:
            self._make_at_home()
        if self._older_format:
            self._keep_original()
        revision = self.revision + 1
        self._writer = self._writer or os.urandom(4).hex()
        ancestry = extended(self.ancestry, self._writer, revision, self.folder, self.scratch)
        self._store_about(game, revision, ancestry)
        if appends:
            self.database.append(revision)
        else:
            self.database.flush()
        self.revision, self.ancestry, self._older_format = revision, ancestry, 0
        self._note_stamp()
        self._back_up()

    def _store_about(self, game: str, revision: int, ancestry: Ancestry) -> None:
        self.database.store("about", {1: About(FORMAT, revision, game, self.holds, self.identity, ancestry)})

    def _save_again(self, game: str) -> None:
        """The last save, written whole. It keeps its time, lest a sync tool prefer it to a later one."""
        was = os.stat(self.path)
        self._store_about(game, self.revision, self.ancestry)
        self.database.flush()
        with suppress(OSError):
            os.utime(self.path, ns=(was.st_atime_ns, was.st_mtime_ns))
        self._note_stamp()

    def _note_stamp(self) -> None:
        """A sync tool may have put another file there while this one was being flushed."""
        found, content = stamp(self.path), self.database.content
        self._stamp = found if found and found.size == len(content) else None
        if not size_of_changes(content):
            self._backed_up = {}

    def _back_up(self) -> None:
        """Two backups take turns, so one is whole even if we die here. The save's flush is enough."""
        slots, content = [self.revision % 2], self.database.content
        if self.revision % SAVES_PER_OLDER_BACKUP == 1:
            slots.append(2 + self.revision // SAVES_PER_OLDER_BACKUP % OLDER_BACKUPS)
        for slot in slots:
            with suppress(OSError):
                _bring_up_to_date(self.folder / f"backup-{slot}.json", self._backed_up.pop(slot, 0), content)
                self._backed_up[slot] = len(content)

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

    def recover(self) -> str:
        """Put the newest good backup in place of a damaged or missing file, and say what was done."""
        with self.locked():
            if self.path.exists():
                with suppress(Damaged):
                    self.load()
                    return f"{self.path} is sound, so it was left as it is."
            good = []
            for pattern in ("backup-*.json", "format-*.json", "undecided/*.json"):
                for path in matching(self.folder, pattern):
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
