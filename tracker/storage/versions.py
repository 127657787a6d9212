"""Noticing that a file is not simply the latest of its line: it was rolled back, replaced or forked."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from tracker.model.errors import Refusal
from tracker.storage.ancestry import Ancestry, descends_from
from tracker.storage.disk import read_bytes, write_atomically
from tracker.storage.junk_files import matching, names_in
from tracker.storage.migration import FORMAT, implied_ancestry, implied_identity
from tracker.storage.names import companion_folder
from tracker.storage.tables import UNREADABLE, tables_in


class _Stamp(Struct):
    """What places a file among others. The rest of it is skipped unread."""

    format: int = 0
    revision: int = 0
    game: str = ""
    identity: str = ""
    ancestry: Ancestry = msgspec.field(default=(), name="descent")
    seed: int | None = None


class _Stamps(Struct):
    about: dict[int, _Stamp]
    fight: dict[int, _Stamp] = {}


class Version(NamedTuple):
    path: Path
    content: bytes
    identity: str
    revision: int
    ancestry: Ancestry
    records_ancestry: bool

    def includes(self, other: "Version") -> bool:
        """Whether nothing would be lost by keeping this one alone."""
        folder = next(
            (each for each in self.path.parents[:2] if each.suffix == ".d"), companion_folder(self.path)
        )
        return descends_from(self.ancestry, other.ancestry, folder)

    def is_beside(self, main: "Version") -> bool:
        """Whether it is a second copy in the file's own folder."""
        return self.path.parent == main.path.parent and self.path != main.path


def version_of(path: Path, content: bytes) -> Version | None:
    try:
        stamps = msgspec.convert(tables_in(content, only=("about", "fight")), _Stamps, str_keys=True)
    except UNREADABLE:
        return None
    about, seed = stamps.about.get(1), stamps.fight.get(1, _Stamp()).seed
    if about is None or not 0 < about.format <= FORMAT:
        return None
    identity = about.identity or implied_identity(about.game, seed)
    ancestry = about.ancestry or implied_ancestry(content, about.revision)
    return Version(path, content, identity, about.revision, ancestry, bool(about.ancestry))


def read_version(path: Path) -> Version | None:
    try:
        return version_of(path, read_bytes(path))
    except (OSError, Refusal):
        return None


def read_versions(paths: Iterable[Path]) -> Iterator[Version]:
    """Of those that can be read."""
    return filter(None, map(read_version, paths))


def last_saved(folder: Path) -> list[Version]:
    """The last two saves that were made here, the later first."""
    found = read_versions(folder / f"backup-{slot}.json" for slot in (0, 1))
    return sorted(found, key=lambda version: -version.revision)


def rescued_folder(path: Path) -> Path:
    return companion_folder(path) / "undecided"


def rescue(path: Path, version: Version) -> None:
    """Put a version where no save and no sync of the backups will overwrite it."""
    target = rescued_folder(path) / f"{version.ancestry[-1][0]}-{version.revision}.json"
    if re.fullmatch(r"[0-9a-f]+-[0-9]+\.json", target.name) and not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(target, version.content, target.with_suffix(f".{os.getpid()}"))


def stray_copies(path: Path) -> list[Version]:
    """Sync tools name a conflicted copy after the file, each in its own way, and give it no history."""
    names, stem = set(names_in(path.parent)), path.name.removesuffix(".json")
    alike = [path.with_name(name) for name in names if name.startswith(stem) and name.endswith(".json")]
    strays = [each for each in alike if each != path and companion_folder(each).name not in names]
    return list(read_versions(sorted(strays)))


def original_of(path: Path) -> Path | None:
    """The file that this one is a stray copy of, if it is one."""
    if companion_folder(path).is_dir():
        return None
    stems = [name.removesuffix(".json") for name in names_in(path.parent) if name.endswith(".json")]
    for stem in sorted(filter(path.name.startswith, stems), key=len):
        original = path.with_name(f"{stem}.json")
        if original != path and companion_folder(original).is_dir():
            ours, theirs = read_version(path), read_version(original)
            if ours and theirs and theirs.identity == ours.identity:
                return original
    return None


def _is_known_to(main: Version, backup: Version) -> bool:
    if backup.records_ancestry:
        return main.includes(backup)
    return backup.identity == main.identity and backup.revision <= main.revision


def rivals(path: Path, held: Version | None = None) -> list[Version]:
    """The file, then each version with something that it lacks; or none. `held` is what a window last saw.

    The file is read last, so that a writer who gets in between can only put it further ahead.
    """
    backups = last_saved(companion_folder(path))
    rescued = list(read_versions(sorted(matching(rescued_folder(path), "*.json"))))
    strays = stray_copies(path)
    main = read_version(path)
    if main is None:
        return []
    others = [each for each in backups if not _is_known_to(main, each)]
    others = [each for each in others if each.records_ancestry or each is others[0]]
    others += [each for each in (*filter(None, [held]), *rescued) if not main.includes(each)]
    others += [each for each in strays if each.identity == main.identity and not main.includes(each)]
    heads: list[Version] = []
    for version in sorted(others, key=lambda each: -each.revision):
        if not any(head.includes(version) for head in heads):
            heads.append(version)
    return [main, *heads] if heads else []
