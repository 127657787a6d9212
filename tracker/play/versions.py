"""Asking the GM which version of a fight to go on with. The others become fights of their own."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from tracker.library.from_fights import agree_with
from tracker.library.service import Library
from tracker.model.errors import MAX_NAME, Undecided, Way
from tracker.model.text import listing, quote
from tracker.storage.data_folder import DataFolder
from tracker.storage.fight_file import FightFile
from tracker.storage.names import name_of
from tracker.storage.safe_file import Damaged
from tracker.storage.versions import OTHER, SETTLED, Version, rescue, what_happened


def undecided(folder: DataFolder, file: FightFile, to_write: bool) -> Undecided | None:
    versions = file.rivals(to_write)
    if not versions:
        return None
    main = versions[0]
    ways = [
        Way(*file.tell_apart(each, main), partial(_choose, folder, file.path, each))
        for each in (*versions[1:], main)
    ]
    question = f"{what_happened(file.name, 'fight', versions)} Both are kept."
    return Undecided(question, ways, f"dreamtrack recover {quote(file.name)}")


def _choose(folder: DataFolder, path: Path, wanted: Version) -> str:
    file = FightFile(path)
    with file.locked():
        rescue(path, wanted)
        versions = file.rivals(to_write=True)
        chosen = next((each for each in versions if each.content == wanted.content), None)
        if chosen is None:
            return SETTLED
        kept = []
        for version in versions:
            if version is not chosen and not chosen.includes(version):
                with suppress(Damaged):  # It is set aside all the same.
                    kept.append(name_of(_keep_as_a_fight(folder, file, version, chosen)))
        state = file.read_other(chosen)
        file.unfinished.touch()  # Should we die here, whoever next opens the fight sets the library right.
        file.go_on_with(chosen, versions)
        agree_with(Library(folder, state.fight.game), state.id, file.name, state.fight, "another version")
        file.unfinished.unlink()
    if not kept:
        return f"{file.name} goes on from save {chosen.revision}, which has all that the other had."
    return f"{file.name} goes on from save {chosen.revision}. The other is now {listing(kept, 'and')}."


def _keep_as_a_fight(folder: DataFolder, file: FightFile, version: Version, chosen: Version) -> Path:
    name = folder.free_name(file.name[: MAX_NAME - len(OTHER) - 8] + OTHER)
    return folder.store_copy(
        file, file.read_other(version), name, version.identity if version.identity != chosen.identity else ""
    )
