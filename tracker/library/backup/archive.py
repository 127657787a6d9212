"""The whole data folder as one zip file: writing it, and reading it back safely."""

import hashlib
import io
import os
import re
import time
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import msgspec

from tracker.library.exchange.file_kinds import BACKUP, ZIP, kind_at
from tracker.model.errors import MAX_SAVE_BYTES, Refusal
from tracker.model.record import Moment, Record
from tracker.model.text import brief, clean, plural
from tracker.storage.data_folder import SHARING, DataFolder
from tracker.storage.disk import read_bytes, reason, write_atomically
from tracker.storage.junk_files import has_junk, matching
from tracker.storage.migration import FORMAT
from tracker.storage.names import UNFINISHED, companion_folder

MANIFEST = "dreamtrack-backup.json"
MOST_FILES = 100_000
MOST_BYTES = 1_000_000_000
"""Unpacked. Two hundred long fights come to about a twentieth of this."""
ROLLING_COPIES = 5
_LIMITS = f"{MOST_FILES:,} files and {MOST_BYTES // 1_000_000:,} MB"
_LEFT_OUT = ("lock", "writing", UNFINISHED, "last-opened-by-path")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, msgspec.MsgspecError)
_UNSAFE_PART = re.compile(r"|\.\.?|.*[\\:\x00-\x1f].*", re.DOTALL)


class Packed(Record, frozen=True):
    sha256: str
    modified: Moment


class Manifest(Record, frozen=True):
    format: int
    files: dict[str, Packed]


def _files_in(folder: Path) -> list[Path]:
    found = [Path(parent, name) for parent, _, names in os.walk(folder) for name in names]
    return sorted(path for path in found if path.name not in _LEFT_OUT)


def _in_safe_order(folder: DataFolder) -> Iterator[Path]:
    """No lock is needed if files are read in this order, since each is replaced whole.

    A save comes before its history, which is written first and never changes. Fights come before libraries:
    a library that is ahead of a fight sets itself right, and one that is behind would not.
    """
    for home in (folder.saves, folder.path / "library"):
        mains = sorted(matching(home, "*.json"))
        yield from mains
        sound = {companion_folder(path) for path in mains if _is_whole(path)}
        for path in _files_in(home):
            is_spare = path.name.startswith("backup-") and path.parent in sound
            if not (is_spare or (path.parent == home and path.suffix == ".json")):
                yield path
    for path in sorted(folder.path.iterdir()):
        # A backup may be sent to anyone, so it does not hold the keys to the table.
        if path.name not in ("saves", "library", SHARING, *_LEFT_OUT) and not path.name.startswith("."):
            yield from _files_in(path) if path.is_dir() else [path]


def _is_whole(path: Path) -> bool:
    try:
        msgspec.json.decode(read_bytes(path), type=dict[str, msgspec.Raw])
    except (OSError, Refusal, msgspec.MsgspecError, RecursionError):
        return False
    return True


def _pack(folder: DataFolder, file: IO[bytes]) -> Manifest:
    files: dict[str, Packed] = {}
    size = 0
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path in _in_safe_order(folder):
            name = path.relative_to(folder.path).as_posix()
            if path.suffix == ".zip" or has_junk(name) or not is_safe(name):
                continue  # Earlier backups, junk, and what no other system could name.
            try:
                content, modified = read_bytes(path), int(path.stat().st_mtime)
            except FileNotFoundError:
                continue
            size += len(content)
            if size > MOST_BYTES or len(files) >= MOST_FILES:
                raise Refusal(
                    f"The data folder is over the limit for a backup: {_LIMITS}. Empty its trash folder."
                )
            archive.writestr(name, content)
            files[name] = Packed(hashlib.sha256(content).hexdigest(), max(0, modified))
        manifest = Manifest(FORMAT, files)
        archive.writestr(MANIFEST, msgspec.json.encode(manifest))
    return manifest


def write_backup(folder: DataFolder, path: Path, may_replace: bool = False, advice: str = "") -> str:
    """Returns a sentence that says what was written."""
    if path.suffix.lower() != ".zip":
        raise Refusal(f"{path.name} must end in .zip.")
    if path.exists() and not may_replace:
        raise Refusal(f"{path} already exists; choose another name{advice}.")
    if not folder.path.is_dir():
        raise Refusal(f"There is nothing to back up: {folder.path} does not exist yet.")
    packed = io.BytesIO()
    names = _pack(folder, packed).files
    write_atomically(path, packed.getvalue())
    fights = sum(is_main_file(name, "saves") for name in names)
    libraries = sum(is_main_file(name, "library") for name in names)
    return f"Wrote {plural(fights, 'fight')} and {plural(libraries, 'library', 'libraries')} to {path}."


def rolling_copy(folder: DataFolder, elsewhere: Path, fight_id: str) -> str:
    """Keep one for each of the last few fights. Returns why it could not be made, if it could not."""
    # Several laptops may share the place, and each thins out only its own copies.
    ours = f"dreamtrack-{folder.mark}"
    name = f"{ours}-{time.strftime('%Y-%m-%d')}-{zlib.crc32(fight_id.encode()):08x}.zip"
    try:
        elsewhere.mkdir(parents=True, exist_ok=True)
        write_backup(folder, elsewhere / name, may_replace=True)
        copies = sorted(elsewhere.glob(f"{ours}-*.zip"), key=lambda path: path.stat().st_mtime_ns)
        for old in copies[:-ROLLING_COPIES]:
            old.unlink()
    except OSError as error:
        return f"No backup was made in {elsewhere}: {reason(error)}."
    except Refusal as refusal:
        return f"No backup was made. {refusal}"
    return ""


def is_main_file(name: str, home: str) -> bool:
    return bool(re.fullmatch(rf"{home}/[^/]+\.json", name))


def is_safe(name: str) -> bool:
    """Whether it stays inside the folder that it is unpacked in, on every system."""
    return not any(_UNSAFE_PART.fullmatch(part) for part in name.split("/"))


def _checked_manifest(archive: zipfile.ZipFile) -> Manifest:
    members = archive.infolist()
    sizes = [member.file_size for member in members]
    if len(members) > MOST_FILES + 1 or sum(sizes) > MOST_BYTES or max(sizes, default=0) > MAX_SAVE_BYTES:
        raise Refusal(f"it is over the limit of {_LIMITS}, and {MAX_SAVE_BYTES // 1_000_000} MB for one file")
    names = {name for name in archive.namelist() if not name.endswith("/")} - {MANIFEST}
    if unsafe := sorted(name for name in names if not is_safe(name)):
        raise Refusal(f"{brief(clean(unsafe[0]))} in it would be written outside the data folder")
    if MANIFEST not in archive.namelist():
        raise Refusal("it is not a backup that dreamtrack made")
    manifest = msgspec.json.decode(archive.read(MANIFEST), type=Manifest)
    if manifest.format > FORMAT:
        raise Refusal(f"it is from a newer dreamtrack (format {manifest.format}); upgrade first")
    # Zipping it again on a Mac adds junk, and an earlier release packed any that it found.
    files = {name: packed for name, packed in manifest.files.items() if not has_junk(name)}
    if strange := {name for name in names if not has_junk(name)} ^ files.keys():
        raise Refusal(f"it is damaged: {brief(clean(min(strange)))} has been added or taken out")
    return Manifest(manifest.format, files)


def extract(path: Path, into: Path) -> list[str]:
    """Check all of a backup, and put it in an empty folder. Returns the names of its files."""
    try:
        if (kind := kind_at(path)) and kind not in (BACKUP, ZIP):
            raise Refusal(f"it is {kind.instead_of('a backup', '`dreamtrack backup` makes one')}")
        with zipfile.ZipFile(path) as archive:
            manifest = _checked_manifest(archive)
            for name, packed in manifest.files.items():
                with archive.open(name) as member:
                    content = member.read(MAX_SAVE_BYTES)
                if hashlib.sha256(content).hexdigest() != packed.sha256:
                    raise Refusal(f"it is damaged: {brief(clean(name))} is not as it was written")
                (into / name).parent.mkdir(parents=True, exist_ok=True)
                (into / name).write_bytes(content)
                os.utime(into / name, (packed.modified, packed.modified))
    except Refusal as fault:
        why = str(fault)
    except OSError as error:
        why = reason(error)
    except _DAMAGE as error:
        why = f"it is damaged, or is not a zip file ({clean(str(error))[:80]})"
    else:
        return list(manifest.files)
    raise Refusal(f"{path.name} cannot be unpacked: {why}. Nothing was changed.")
