"""Every game's library and an outline of every save, kept once read, so that screens open at once."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from tracker.library.service import Library
from tracker.library.starters import starters
from tracker.rules.contract.rules import Rules
from tracker.storage.data_folder import DataFolder
from tracker.storage.game_files import game_named, keys_in_use, present_version
from tracker.storage.listing import Listed, outline


class FolderCache:
    def __init__(self, folder: DataFolder) -> None:
        self.folder = folder
        self._libraries: dict[Rules, Library] = {}
        self._outlines: dict[str, tuple[object, Listed]] = {}

    def library(self, game_key: str) -> Library:
        return self.library_for(game_named(self.folder, game_key))

    def library_for(self, game: Rules) -> Library:
        """As it was last read. Refresh it, which also says if something is wrong with it."""
        library = self.unread_library(game)
        library.read_ahead()
        return library

    def unread_library(self, game: Rules) -> Library:
        """The same one, without waiting for it to be read."""
        game = present_version(self.folder, game)
        return self._libraries.get(game) or self._libraries.setdefault(game, Library(self.folder, game))

    def fights(self) -> list[Listed]:
        """The last played first, and then those whose saves are lost."""
        return [*self._saved(), *map(outline, self.folder.lost())]

    def fights_with(self, game_key: str, ids: Iterable[str]) -> list[Listed]:
        """Those that any of these characters is in."""
        wanted = set(ids)
        return [
            fight
            for fight in self._saved()
            if fight.game == game_key and not fight.copy_of and not wanted.isdisjoint(fight.characters)
        ]

    def _saved(self) -> list[Listed]:
        found = []
        for path, now in self.folder.stamps().items():
            then, fight = self._outlines.get(path, (None, None))
            # A fault, or being a copy, can end through a change to some other file.
            if fight is None or then != now or fight.problem or fight.copy_of:
                fight = outline(Path(path))
                self._outlines[path] = now, fight
            found.append(fight)
        return found

    def read_ahead(self) -> None:
        """For another thread."""
        with suppress(Exception):  # Whatever goes wrong is met again, and reported, when a screen asks.
            for key in keys_in_use(self.folder):
                starters(self.library(key).game)
            self.fights()
            for key in keys_in_use(self.folder):
                self.library(key).read_ahead(with_timeline=True)
