"""Old history, sealed in files beside the main one, so that what a save rewrites stays small."""

import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Generic, TypeVar

from tracker.model.errors import Refusal
from tracker.model.record import Count, Record
from tracker.model.stack import Stack
from tracker.storage.database import Database, clean_tables
from tracker.storage.disk import read_bytes, write_atomically
from tracker.storage.junk_files import matching
from tracker.storage.migration import FORMAT
from tracker.storage.tables import UNREADABLE, Tables

SEAL_AT = 140
KEEP = 40
"""At a weight of SEAL_AT, all but the newest KEEP is sealed."""
CACHED = 3

T = TypeVar("T")


class Link(Record, frozen=True):
    """Where a stack goes on."""

    older: str = ""
    sealed: Count = 0


def link_of(stack: Stack[T]) -> Link:
    return Link(stack.older, stack.sealed)


def numbered(stack: Stack[T]) -> dict[int, T]:
    return dict(enumerate(stack.recent, stack.sealed + 1))


def stack_of(records: Mapping[int, T], link: Link) -> Stack[T]:
    if not re.fullmatch("[0-9a-f]*", link.older):
        raise Refusal("its link to older history is wrong")
    return Stack(tuple(records.values()), link.older, link.sealed)


def segment_path(folder: Path, id: str) -> Path:
    return folder / f"history-{id}.json"


def find_segment(folder: Path, id: str) -> Path:
    """A save that was renamed or copied by hand has left it beside another. Ids are random, so it is ours."""
    own = segment_path(folder, id)
    if own.exists():
        return own
    elsewhere = (segment_path(other, id) for other in matching(folder.parent, "*.d"))
    return next(filter(Path.exists, elsewhere), own)


def segment_tables(folder: Path, id: str) -> Tables:
    """A segment as it is on disk, or nothing if it cannot be read."""
    try:
        return clean_tables(read_bytes(find_segment(folder, id)))
    except (OSError, *UNREADABLE):
        return {}


class _About(Record, frozen=True):
    format: int


class Segments(Generic[T]):
    """They never change once written, so every backup's links to them stay true."""

    def __init__(self, folder: Path, scratch: Path, kind: type[T], weigh: Callable[[T], int]) -> None:
        self._folder, self._scratch, self._kind, self._weigh = folder, scratch, kind, weigh
        self._cached: dict[str, Stack[T]] = {}
        self.unreadable = ""
        """The last segment that was wanted and could not be read."""

    def copy_from(self, folder: Path) -> None:
        """The history that lies beside another save."""
        for source in folder.glob("history-*.json") if folder != self._folder else ():
            if not (self._folder / source.name).exists():
                write_atomically(self._folder / source.name, read_bytes(source), self._scratch)

    def sealed(self, stack: Stack[T], least_kept: int) -> Stack[T]:
        """The stack, with its older part written to segments if it has grown heavy."""
        weights = [self._weigh(record) for record in stack.recent]
        if sum(weights) < SEAL_AT:
            return stack
        cut = len(weights) - least_kept
        kept = sum(weights[cut:])
        while cut and kept + weights[cut - 1] <= KEEP:
            cut -= 1
            kept += weights[cut]
        start = weight = 0
        older, sealed = stack.older, stack.sealed
        for end in range(1, cut + 1):
            weight += weights[end - 1]
            if weight >= SEAL_AT or end == cut:
                segment = Stack(stack.recent[start:end], older, sealed)
                older, sealed = self._write(segment), segment.depth
                start, weight = end, 0
        return Stack(stack.recent[cut:], older, sealed)

    def _write(self, segment: Stack[T]) -> str:
        id = os.urandom(8).hex()
        database = Database.empty(segment_path(self._folder, id), self._scratch)
        database.store("about", {1: _About(FORMAT)})
        database.store("link", {1: link_of(segment)})
        database.store("history", numbered(segment))
        database.flush()
        self._remember(id, segment)
        return id

    def _remember(self, id: str, segment: Stack[T]) -> None:
        if len(self._cached) >= CACHED:
            del self._cached[next(iter(self._cached))]
        self._cached[id] = segment

    def unseal(self, id: str) -> Stack[T] | None:
        """The segment, or None if it is missing or damaged: history is then shorter, and play goes on."""
        if id not in self._cached:
            try:
                database = Database(find_segment(self._folder, id), self._scratch)
                if database.first("about").get("format") != FORMAT:
                    raise Refusal("it was missing when its save was migrated")
                link = database.read("link", Link)[1]
                self._remember(id, stack_of(database.read("history", self._kind), link))
            except (OSError, KeyError, *UNREADABLE):
                self.unreadable = f"{self._folder.name}/history-{id}.json"
                return None
        return self._cached[id]
