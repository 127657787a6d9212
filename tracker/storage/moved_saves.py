"""Finding a save that has been moved, and the history that it left behind."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from tracker.storage.disk import move
from tracker.storage.junk_files import matching, names_in
from tracker.storage.names import companion_folder
from tracker.storage.versions import Version, last_saved, read_version, read_versions


def as_spelled(path: Path) -> Path:
    """Where case is ignored, a save written as `mill` would rename the `Mill` that is there."""
    names = names_in(path.parent)
    if path.name in names or not path.exists():
        return path
    return next((path.with_name(name) for name in names if name.casefold() == path.name.casefold()), path)


def find_moved(ours: Version, among: Iterable[Path]) -> Path | None:
    """The file that holds this version, or a later one of it."""
    versions = (each for each in read_versions(among) if each.identity == ours.identity)
    return next((each.path for each in versions if each.includes(ours)), None)


def _folders_without_a_save(parent: Path) -> list[Path]:
    """Those that hold backups of a save which is gone."""
    folders = (folder for folder in matching(parent, "*.d") if not os.path.lexists(_save_of(folder)))
    return sorted(folder for folder in folders if any(folder.glob("backup-*")))


def _save_of(folder: Path) -> Path:
    return folder.with_name(folder.name.removesuffix(".d") + ".json")


def _is_left_by(folder: Path, version: Version) -> bool:
    backups = (each for each in last_saved(folder) if each.identity == version.identity)
    return any(version.includes(each) or each.includes(version) for each in backups)


def lost_saves(parent: Path) -> list[Path]:
    """Saves that are gone though their backups are here, unless they have only been renamed."""
    folders = _folders_without_a_save(parent)
    saves = matching(parent, "*.json") if folders else []
    homeless = list(read_versions(path for path in saves if not companion_folder(path).is_dir()))
    return [_save_of(folder) for folder in folders if not any(_is_left_by(folder, each) for each in homeless)]


def take_back_folder(path: Path) -> None:
    """A save that was renamed outside the app gets the backups and history that it had before."""
    own = companion_folder(path)
    version = None if any(own.glob("backup-*")) else read_version(path)
    for folder in _folders_without_a_save(path.parent) if version else ():
        if version and _is_left_by(folder, version):
            own.mkdir(exist_ok=True)
            for each in matching(folder, "*"):
                if each.name != "lock" and not (own / each.name).exists():
                    move(each, own / each.name)
            shutil.rmtree(folder, ignore_errors=True)
            return
