"""Bringing a backup into a data folder that may have fights and libraries of its own."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from tracker import games
from tracker.library.backup.archive import extract, is_main_file
from tracker.library.merging import merge
from tracker.library.service import Library
from tracker.model.errors import Refusal
from tracker.model.text import clean, listing, suffixed
from tracker.rules.contract.rules import Rules
from tracker.storage.ancestry import descends_from
from tracker.storage.data_folder import DataFolder
from tracker.storage.disk import read_bytes, write_atomically
from tracker.storage.fight_file import FightFile
from tracker.storage.game_files import every_key, game_named, held_by_a_fight, own_keys, path_of
from tracker.storage.listing import Listed, outline
from tracker.storage.names import companion_folder
from tracker.storage.safe_file import SafeFile

FROM_BACKUP = " (from backup)"


class Unpacker:
    """It replaces a file only with one that was made from it. Otherwise both versions are kept."""

    def __init__(self, folder: DataFolder, packed: DataFolder, source: str) -> None:
        self.folder, self.packed, self.source = folder, packed, source
        self.added: list[str] = []
        self.updated: list[str] = []
        self.remarks: list[str] = []
        self.newer: list[str] = []
        """What is here in a later state than the backup has."""

    def report(self) -> list[str]:
        lines = [f"Added {listing(self.added, 'and')}."] if self.added else []
        if self.updated:
            lines.append(f"Brought {listing(self.updated, 'and')} up to date.")
        lines = [*lines, *self.remarks]
        if self.newer:
            newer = "This laptop is newer than the backup, so nothing was changed. It has later changes to"
            fate = "This laptop also keeps its own changes to" if lines else newer
            lines.append(f"{fate} {listing(self.newer, 'and')}.")
        return lines or ["Everything in it is here already."]

    def fight(self, path: Path, here: list[Listed]) -> None:
        theirs, listed = FightFile(path), outline(path)
        state = None if listed.problem else theirs.load()
        names = {name.casefold() for name in (listed.name, suffixed(listed.name, FROM_BACKUP))}
        related = [
            each for each in here if (listed.id and each.id == listed.id) or each.name.casefold() in names
        ]
        versions = [FightFile(Path(each.path)) for each in related]
        if holding := [ours for ours in versions if _holds_all_of(ours, theirs)]:
            self.newer += [] if any(_holds_all_of(theirs, ours) for ours in holding) else [holding[0].name]
            return
        for ours in versions:
            with ours.locked():
                if state and _holds_all_of(theirs, ours):
                    _copy_over(theirs, ours)
                    self.updated.append(ours.name)
                    return
        name = listed.name
        if any(each.name.casefold() == name.casefold() for each in here):
            name = self.folder.free_name(suffixed(name, FROM_BACKUP))
            self.remarks.append(f"{listed.name} here is not the one in the backup, which is now {name}.")
            if listed.ended and any(each.id == listed.id for each in related):
                self.remarks.append("Of the two, the one that was changed last counts for its characters.")
        ours = FightFile(self.folder.vacant(name))
        with ours.locked():
            _copy_over(theirs, ours)
        self.added.append(name)

    def game_file(self, key: str) -> None:
        ours, theirs = path_of(self.folder, key), path_of(self.packed, key)
        if not ours.exists():
            _copy_file(theirs, ours)
            self.added.append(f"the game {key}")
        elif read_bytes(ours) != read_bytes(theirs):
            aside = self.folder.games / "from-backup" / ours.name
            _copy_file(theirs, aside)
            self.remarks.append(
                f"The game {key} here is not the one in the backup, which is now {aside}. "
                "To play by that one, give it to `dreamtrack game add --replace`."
            )

    def library(self, game: Rules) -> None:
        ours, theirs = Library(self.folder, game), Library(self.packed, game)
        title = f"the {game.title} library"
        with ours.file.locked():
            if not ours.file.path.exists() and not ours.file.has_backups():
                _copy_over(theirs.file, ours.file)
                self.added.append(title)
                return
            is_behind = _holds_all_of(theirs.file, ours.file)
            if is_behind and not _holds_all_of(ours.file, theirs.file):
                _copy_over(theirs.file, ours.file)
                self.updated.append(title)
                return
        merged = merge(
            Library(self.folder, game), Library(self.packed, game).refresh(), self.source, FROM_BACKUP
        )
        self.added += merged.added
        self.updated += merged.updated
        self.remarks += merged.remarks
        self.newer += [title] if merged.is_ahead else []


def _holds_all_of(later: SafeFile[Any], earlier: SafeFile[Any]) -> bool:
    if read_bytes(later.path) == read_bytes(earlier.path):
        return True
    try:
        later.load()
        earlier.load()
    except Refusal:
        return False
    return descends_from(later.ancestry, earlier.ancestry, later.folder)


def _copy_file(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(target, read_bytes(source))
    os.utime(target, (source.stat().st_mtime,) * 2)


def _copy_over(source: SafeFile[Any], target: SafeFile[Any]) -> None:
    """History first, so that the main file never links to what is not there."""
    for path in source.folder.glob("*.json"):
        if not (target.folder / path.name).exists():
            _copy_file(path, target.folder / path.name)
    _copy_file(source.path, target.path)
    if not target.has_backups():
        _copy_file(source.path, target.folder / "backup-0.json")


def unpack(folder: DataFolder, path: Path) -> list[str]:
    """Returns what was done, a sentence a line."""
    folder.path.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".unpacking-", dir=folder.path) as staging:
        packed = DataFolder(staging)
        names = extract(path, packed.path)
        unpacker = Unpacker(folder, packed, clean(path.name))
        stored = [Path(name).stem for name in names if is_main_file(name, "library")]
        stored.sort(key=lambda key: (*games.KEYS, key).index(key))
        libraries = list(filter(None, (_game_for(key, folder, packed) for key in stored)))
        for game in libraries:
            _check_can_merge(Library(folder, game), Library(packed, game), path)
        for key in own_keys(packed):
            unpacker.game_file(key)
        for game in libraries:
            unpacker.library(game)
        here = [outline(each) for each in folder.paths()]
        for save in reversed(packed.paths()):
            unpacker.fight(save, here)
        handled = {companion_folder(save) for save in packed.paths()}
        for name in names:
            is_done = is_main_file(name, "saves") or (packed.path / name).parent in handled
            if name.startswith("library/"):
                is_done = Path(name).parts[1].partition(".")[0] in [game.key for game in libraries]
            if not (is_done or os.path.lexists(folder.path / name)):
                _copy_file(packed.path / name, folder.path / name)
    return unpacker.report()


def _game_for(key: str, folder: DataFolder, packed: DataFolder) -> Rules | None:
    """A library may be of a game whose file neither laptop has, but which its fights hold."""
    for place in (folder, packed):
        with suppress(Refusal):
            if key in every_key(place):
                return game_named(place, key)
    return held_by_a_fight(packed, key) or held_by_a_fight(folder, key)


def _check_can_merge(ours: Library, theirs: Library, path: Path) -> None:
    """Before anything is written, so that a refusal is of the whole."""
    title = ours.refresh().game.title
    try:
        theirs.refresh()
    except Refusal:
        raise Refusal(
            f"{path.name} cannot be unpacked: its {title} library is damaged. Nothing was changed."
        ) from None
