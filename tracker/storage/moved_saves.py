"""Finding a save that has been moved, and the history that it left behind."""

import os
from collections.abc import Iterable
from pathlib import Path

from tracker.storage.disk import move
from tracker.storage.junk_files import matching, names_in
from tracker.storage.names import companion_folder
from tracker.storage.versions import Version, last_saved, read_version


def _is_same_line(version: Version | None, ours: Version) -> bool:
    return version is not None and version.identity == ours.identity and version.includes(ours)


def as_spelled(path: Path) -> Path:
    """Where case is ignored, a save written as `mill` would rename the `Mill` that is there."""
    names = names_in(path.parent)
    if path.name in names or not path.exists():
        return path
    return next((path.with_name(name) for name in names if name.casefold() == path.name.casefold()), path)


def find_moved(ours: Version, among: Iterable[Path]) -> Path | None:
    """The file that holds this version, or a later one of it."""
    return next((path for path in among if _is_same_line(read_version(path), ours)), None)


def folders_without_a_save(parent: Path) -> list[Path]:
    """Those that hold backups of a save which is gone."""
    folders = (folder for folder in matching(parent, "*.d") if not os.path.lexists(save_of(folder)))
    return sorted(folder for folder in folders if any(folder.glob("backup-*")))


def save_of(folder: Path) -> Path:
    return folder.with_name(folder.name.removesuffix(".d") + ".json")


def is_left_by(folder: Path, version: Version) -> bool:
    backups = last_saved(folder)
    return any(
        each.identity == version.identity and (version.includes(each) or each.includes(version))
        for each in backups
    )


def folder_holding(parent: Path, name: str) -> Path | None:
    """Segments have random names, so one that is found beside another save is ours all the same."""
    return next((folder for folder in matching(parent, "*.d") if (folder / name).exists()), None)


def take_back_folder(path: Path) -> None:
    """A save that was renamed outside the app gets the backups and history that it had before."""
    own = companion_folder(path)
    version = None if any(own.glob("backup-*")) else read_version(path)
    for folder in folders_without_a_save(path.parent) if version else ():
        if version and is_left_by(folder, version):
            own.mkdir(exist_ok=True)
            for each in matching(folder, "*"):
                if each.name != "lock" and not (own / each.name).exists():
                    move(each, own / each.name)
            import shutil

            shutil.rmtree(folder, ignore_errors=True)
            return
