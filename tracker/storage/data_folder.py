"""The data folder: finding, listing, making, renaming, copying and deleting fights."""

import os
import platform
import shutil
import time
import zlib
from contextlib import suppress
from itertools import count
from pathlib import Path

import platformdirs
from msgspec.structs import replace

from tracker.model.errors import Refusal
from tracker.model.text import brief, clean, listing, matches, parse_name, unknown
from tracker.rules.state import State
from tracker.storage.disk import Stamp, move, stamp
from tracker.storage.fight_file import FightFile
from tracker.storage.junk_files import matching, names_in
from tracker.storage.listing import last_played
from tracker.storage.moved_saves import as_spelled, lost_saves, take_back_folder
from tracker.storage.names import companion_folder, file_name, free_path, name_of

SHARING = "sharing"
"""The folder that holds the phones' link and seats."""


class DataFolder:
    def __init__(self, folder: str | Path | None = None) -> None:
        folder = folder or os.environ.get("DREAMTRACK_HOME")
        folder = folder or platformdirs.user_data_dir("dreamtrack", appauthor=False)
        self.path = Path(folder).expanduser().absolute()
        self.saves = self.path / "saves"
        self.games = self.path / "games"
        self.trash = self.path / "trash"
        self._elsewhere = self.path / "last-opened-by-path"

    @property
    def mark(self) -> str:
        """Tells this folder from any other, on this laptop or another."""
        return f"{zlib.crc32(os.fsencode(f'{platform.node()} {self.path}')):08x}"

    def stamps(self) -> dict[str, Stamp | None]:
        """Every save's path, the last played first. Plain strings, since a campaign has hundreds."""
        names = [name for name in names_in(self.saves) if name.endswith(".json")]
        found = [(path := f"{self.saves}{os.sep}{name}", stamp(path)) for name in names]
        return dict(sorted(found, key=lambda save: (-save[1].written if save[1] else 0, save[0])))

    def paths(self) -> list[Path]:
        return list(map(Path, self.stamps()))

    def last(self) -> Path | None:
        candidates = [Path(path) for path in list(self.stamps())[:1]]
        with suppress(OSError, ValueError):
            candidates += filter(Path.is_file, [Path(os.fsdecode(self._elsewhere.read_bytes()))])
        return max(candidates, key=last_played, default=None)

    def note_played(self, path: Path) -> None:
        """A fight outside the saves folder is remembered, so that it too can be resumed."""
        if path.parent != self.saves:
            with suppress(OSError):
                self.path.mkdir(parents=True, exist_ok=True)
                self._elsewhere.write_bytes(os.fsencode(path))

    def find(self, text: str) -> Path:
        """The save that a name, the start of one, or a path means."""
        with suppress(Refusal, OSError):
            exact = self.saves / file_name(parse_name(text))
            if exact.is_file():
                return as_spelled(exact)
            if exact in self.lost():
                return exact
        paths = self.paths()
        names = [name_of(path) for path in paths]
        found = matches(clean(text), names)
        is_named = len(found) == 1 and names[found[0]].casefold() == text.casefold()
        if not is_named and os.path.isfile(path := os.path.expanduser(text)):
            return Path(path).resolve()
        if is_named:
            return paths[found[0]]
        # A script must never write to a fight that only resembles the one it names.
        if found:
            raise Refusal(
                f"There is no fight {brief(text)}; did you mean {listing(names[i] for i in found)}?"
            )
        raise unknown(
            "fight", clean(text), names, "`dreamtrack list` shows them, and `dreamtrack new` makes one."
        )

    def _is_taken(self, name: str, but: Path | None = None) -> bool:
        others = (path for path in matching(self.saves, "*.json") if path != but)
        return any(name_of(path).casefold() == name.casefold() for path in others)

    def free_name(self, stem: str) -> str:
        names = (f"{stem[:72]} {number}" if number > 1 else stem for number in count(1))
        return next(name for name in names if not self._is_taken(name))

    def vacant(self, text: str, but: Path | None = None) -> Path:
        name = parse_name(text)
        path = self.saves / file_name(name)
        if self._is_taken(name, but):
            raise Refusal(f"There is already a fight called {brief(name)}; open it, or choose another name.")
        if path != but and not path.exists() and any(companion_folder(path).glob("backup-*")):
            # Backups that have lost their save must not be mixed with a new fight's.
            for other in self.paths():
                take_back_folder(other)
            if companion_folder(path).exists():
                self._to_trash(path)
        return path

    def create(self, name: str, state: State) -> Path:
        file = FightFile(self.vacant(name))
        with file.locked():
            if file.path.exists():
                raise Refusal(f"There is already a fight called {brief(file.name)}.")
            file.write(state)
        return file.path

    def rename(self, path: Path, name: str) -> Path:
        take_back_folder(path)
        to = self.vacant(name, but=path)
        if path.name != to.name and path.name.casefold() == to.name.casefold():
            # Where case is ignored the two are one name, and some file systems would do nothing.
            between = _move(path, free_path(path.parent, "Being renamed"))
            try:
                return _move(between, to)
            except OSError:
                _move(between, path)
                raise
        return _move(path, to)

    def lost(self) -> list[Path]:
        return lost_saves(self.saves)

    def copy(self, path: Path, name: str) -> Path:
        state = FightFile(path).load()
        if not (state.fight.scene.round or state.fight.scene.ended):
            state = replace(state, id="")  # A copy that is yet to be played is a fight of its own.
        return self.store_copy(FightFile(path), state, name)

    def store_copy(self, source: FightFile, state: State, name: str, identity: str = "") -> Path:
        """A new save, of a state whose history is in the source's folder."""
        copy = FightFile(self.vacant(name))
        copy.identity = identity or copy.identity
        with copy.locked():
            copy.history.copy_from(source.folder)
            copy.write(state)
        return copy.path

    def _to_trash(self, path: Path) -> None:
        _move(path, self.trash / str(time.time_ns()) / path.name)

    def deleted(self) -> list[Path]:
        """The last deleted first."""
        return sorted(matching(self.trash, "*/*.json"), reverse=True)

    def delete(self, path: Path) -> None:
        take_back_folder(path)
        self._to_trash(path)

    def restore(self, text: str = "") -> Path:
        """Bring back the fight of that name that was deleted last, or with no name, any."""
        deleted = self.deleted()
        found = [path for path in deleted if not text or name_of(path).casefold() == text.casefold()]
        if found:
            return self.take_from_trash(found[0])
        if text:
            raise unknown("deleted fight", clean(text), [name_of(path) for path in deleted])
        raise Refusal("No fight has been deleted.")

    def take_from_trash(self, deleted: Path) -> Path:
        path = _move(deleted, self.vacant(self.free_name(name_of(deleted))))
        with suppress(OSError):
            deleted.parent.rmdir()
        return path


def _move(path: Path, to: Path) -> Path:
    """The save and its folder both, or neither."""
    if path == to:
        return to
    to.parent.mkdir(parents=True, exist_ok=True)
    folder, new_folder = companion_folder(path), companion_folder(to)
    with FightFile(path).locked():
        has_save = os.path.lexists(path)
        if has_save:
            move(path, to)
    try:
        if new_folder.exists() and not new_folder.samefile(folder):
            shutil.rmtree(new_folder)  # Only a lock can be in it: backups were moved aside.
        move(folder, new_folder)
    except OSError:
        if has_save:
            move(to, path)
        raise
    return to
