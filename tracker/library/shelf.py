"""Every game's library and an outline of every save, kept once read, so that screens open at once."""

import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from tracker import games
from tracker.library.service import Library
from tracker.model.errors import Refusal
from tracker.storage.data_folder import DataFolder
from tracker.storage.disk import stamp
from tracker.storage.listing import Listed, outline


class Shelf:
    def __init__(self, folder: DataFolder) -> None:
        self.folder = folder
        self._libraries: dict[str, Library] = {}
        self._outlines: dict[Path, tuple[object, Listed]] = {}
        self._lock = threading.Lock()

    def library(self, game_key: str) -> Library:
        """As it was first read. Refresh it, which also says if something is wrong with it."""
        with self._lock:
            if game_key not in self._libraries:
                library = self._libraries[game_key] = Library(self.folder, games.load(game_key))
                with suppress(Refusal, OSError):
                    library.refresh().entries()
            return self._libraries[game_key]

    def fights(self) -> list[Listed]:
        """The last played first, and then those whose saves are lost."""
        return [self._outline(path) for path in (*self.folder.paths(), *self.folder.lost())]

    def fights_with(self, game_key: str, ids: Iterable[str]) -> list[Listed]:
        """Those that any of these characters is in."""
        wanted = set(ids)
        return [
            fight
            for fight in self.fights()
            if fight.game == game_key and not fight.copy_of and not wanted.isdisjoint(fight.characters)
        ]

    def _outline(self, path: Path) -> Listed:
        now = stamp(path)
        then, fight = self._outlines.get(path, (None, None))
        # A fault, or being a copy, can end through a change to some other file.
        if fight is None or then != now or fight.problem or fight.copy_of:
            fight = outline(path)
            self._outlines[path] = now, fight
        return fight

    def read_ahead(self) -> None:
        """For another thread. It never touches a library that has been handed out."""
        with suppress(Exception):  # Whatever goes wrong is met again, and reported, when a screen asks.
            for key in games.KEYS:
                self.library(key)
            self.fights()
