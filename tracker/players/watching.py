"""Which fight `watch` shows, and the players' version of it as it is saved just now."""

from itertools import chain
from pathlib import Path

from tracker.library.folder_cache import FolderCache
from tracker.model.errors import Refusal
from tracker.play.open_fight import OpenFight
from tracker.players.campaign import Campaign
from tracker.players.fights import public_fight
from tracker.players.table import Table
from tracker.public.fight import PublicFight
from tracker.storage.data_folder import DataFolder
from tracker.storage.disk import stamp
from tracker.storage.listing import outline
from tracker.storage.moved_saves import find_moved
from tracker.storage.versions import Version


class Watcher:
    def __init__(self, folder: DataFolder, path: Path | None) -> None:
        """With no path, it follows whichever fight is being played."""
        self.fight: PublicFight | None = None
        self._folder, self._campaign = folder, Campaign(FolderCache(folder))
        self._asked_for = self._path = path
        self._stamps: object = None
        self._version: Version | None = None
        if path:
            # A fight that cannot be opened is refused before the screen starts.
            OpenFight(folder, path)

    def _stamp(self) -> object:
        """Saving any fight changes its folder, so one look covers them all."""
        this_fight = stamp(self._path) if self._path else None
        every_fight = stamp(self._folder.saves), stamp(self._folder.path / "library")
        return this_fight, every_fight

    def has_news(self) -> bool:
        return self._stamp() != self._stamps

    def _fight_to_show(self) -> Path | None:
        """It moves on only to a fight that is being played, and never to one that is being prepared."""
        folder, path = self._folder, self._path
        if path and self._version and not path.exists():
            path = find_moved(self._version, folder.paths())
        if self._asked_for:
            return path or self._asked_for
        playing = path if self.fight and self.fight.round else None
        latest = folder.last()
        for other in filter(None, chain([latest], folder.paths())):
            if other == playing:
                break
            fight = outline(other)
            if fight.round and not (playing and fight.ended):
                return other
        return playing or latest

    def _as_it_is_now(self, opened: OpenFight) -> PublicFight:
        """The characters go on after a fight has ended."""
        if not opened.fight.scene.ended:
            return public_fight(opened)
        table = Table(opened)
        return self._campaign.afterwards(table, table.view()).fight

    def catch_up(self) -> bool:
        """Whether the save could be read. Its fault may name a hidden foe, so that is not passed on."""
        self._path = self._fight_to_show()
        self._stamps = self._stamp()
        try:
            opened = OpenFight(self._folder, self._path) if self._path else None
            self.fight = self._as_it_is_now(opened) if opened else None
        except Refusal:
            return False
        self._version = opened.file.version if opened else None
        return True
