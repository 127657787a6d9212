"""Choosing a version of a fight. The others become fights of their own."""

from collections.abc import Sequence
from contextlib import suppress

from tracker.library.from_fights import agree_with
from tracker.library.service import Library
from tracker.model.text import listing, quote, suffixed
from tracker.storage.chooser import OTHER, VersionChooser
from tracker.storage.data_folder import DataFolder
from tracker.storage.fight_file import FightFile
from tracker.storage.game_files import present_version
from tracker.storage.names import name_of
from tracker.storage.safe_file import Damaged
from tracker.storage.versions import Version


class FightChooser(VersionChooser):
    def __init__(self, folder: DataFolder, file: FightFile) -> None:
        super().__init__(file, file.name, f"dreamtrack recover {quote(file.name)}")
        self.folder = folder

    def _go_on_with(self, chosen: Version, versions: Sequence[Version]) -> str:
        file = FightFile(self.file.path)  # A window's own must see that it has changed, and read it again.
        kept = []
        for version in versions:
            if version is not chosen and not chosen.includes(version):
                with suppress(Damaged):  # It is set aside all the same.
                    kept.append(self._keep_as_a_fight(file, version, chosen))
        state = file.read_other(chosen)
        file.unfinished.touch()  # Should we die here, whoever next opens the fight sets the library right.
        file.go_on_with(chosen, versions)
        library = Library(self.folder, present_version(self.folder, state.fight.game))
        agree_with(library, state.id, file.name, state.fight, "another version")
        file.unfinished.unlink()
        if not kept:
            return f"{file.name} goes on from save {chosen.revision}, which has all that the other had."
        return f"{file.name} goes on from save {chosen.revision}. The other is now {listing(kept, 'and')}."

    def _keep_as_a_fight(self, file: FightFile, version: Version, chosen: Version) -> str:
        name = self.folder.free_name(suffixed(file.name, OTHER))
        identity = "" if version.identity == chosen.identity else version.identity
        return name_of(self.folder.store_copy(file, file.read_other(version), name, identity))
