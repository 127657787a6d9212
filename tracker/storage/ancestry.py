"""Which earlier saves a file came from, so that one copy can be told to be simply newer than another."""

import zlib
from pathlib import Path

import msgspec

from tracker.model.errors import Refusal
from tracker.storage.disk import read_bytes, write_atomically

AT_HAND = 40
"""With more runs than this, the older half is sealed in a file of its own, and a link takes its place."""
SEALED = "descent-"

Ancestry = tuple[tuple[str, int], ...]
"""Each unbroken run of saves by one writer, oldest first: a random name, and the revision that it reached."""


def extended(ancestry: Ancestry, writer: str, revision: int, folder: Path, scratch: Path) -> Ancestry:
    if ancestry and ancestry[-1][0] == writer:
        ancestry = ancestry[:-1]
    if len(ancestry) >= AT_HAND:
        older, ancestry = ancestry[: -AT_HAND // 2], ancestry[-AT_HAND // 2 :]
        content = msgspec.json.encode(older)
        link = f"{SEALED}{writer}{zlib.crc32(content):08x}"
        write_atomically(folder / f"{link}.json", content, scratch)
        ancestry = ((link, max(reached for _, reached in older)), *ancestry)
    return (*ancestry, (writer, revision))


def descends_from(later: Ancestry, earlier: Ancestry, folder: Path) -> bool:
    """Whether `later`, whose folder that is, holds everything that `earlier` does."""
    writer, revision = earlier[-1]
    visited = set()
    while later:
        if any(each == writer and reached >= revision for each, reached in later):
            return True
        link, reached = later[0]
        is_link = link.startswith(SEALED) and link.removeprefix(SEALED).isalnum()
        # Sealed runs are read only if some of them reach that revision.
        if not is_link or reached < revision or link in visited:
            break
        visited.add(link)
        try:
            later = msgspec.json.decode(read_bytes(folder / f"{link}.json"), type=Ancestry)
        except (OSError, Refusal, msgspec.MsgspecError):
            break
    return False
