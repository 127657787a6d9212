"""What the home screen lists, section by section. A door is anything that Enter opens."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tracker import games
from tracker.library.folder_cache import FolderCache
from tracker.library.service import Library
from tracker.model.errors import Refusal
from tracker.model.library.entries import Entry
from tracker.rules.contract.game import Game
from tracker.storage.game_files import keys_in_use
from tracker.storage.listing import Listed

START = "Which game do you play?"
UNDER_WAY, PARTIES, PREPARED, PLAYED = "Carry on", "Parties", "Prepared", "Played"


class Saved(NamedTuple):
    section: str
    name: str
    fight: Listed
    outcome: str = ""

    @property
    def path(self) -> Path:
        return Path(self.fight.path)


class Kept(NamedTuple):
    """A party or an encounter."""

    section: str
    name: str
    library: Library
    entry: Entry


class FirstStep(NamedTuple):
    section: str
    name: str
    key: str
    about: str


class FirstGame(NamedTuple):
    section: str
    name: str
    game: Game


Door = Saved | Kept | FirstStep | FirstGame

OWN_GAME = FirstStep(START, "A game of your own", "g", "write its rules in one file, from an example")
_UNPACK = FirstStep(START, "Unpack a backup", "B", "bring everything from another laptop")


def identity(door: Door) -> tuple[str, ...]:
    """What stays the same as a door moves between sections. Games and kinds may share a name."""
    if isinstance(door, Kept):
        return door.library.game.key, door.entry.id
    return (door.fight.path if isinstance(door, Saved) else door.name,)


def _readable_libraries(cache: FolderCache, fights: list[Listed]) -> dict[str, Library]:
    """One that is damaged or forked is left out. Opening it says what is wrong, and offers to mend it."""
    found = {}
    played = [fight.game for fight in fights if fight.game]
    for key in dict.fromkeys((*keys_in_use(cache.folder), *played)):
        with suppress(Refusal, OSError):
            found[key] = cache.library(key).refresh()
    return found


def _saved(fight: Listed, library: Library | None) -> Saved:
    if fight.ended:
        ending = library.ending(fight.id) if library else None
        return Saved(PLAYED, fight.name, fight, ending.outcome if ending else "")
    return Saved(UNDER_WAY if fight.round or fight.problem else PREPARED, fight.name, fight)


def _kept_in(libraries: list[Library], kind: str, playing: set[str]) -> list[Kept]:
    """The GM's own come first, and then those of the game last played."""
    section = PARTIES if kind == "party" else PREPARED
    found = [Kept(section, entry.name, each, entry) for each in libraries for entry in each.entries(kind)]
    return sorted(
        found, key=lambda door: (not door.library.is_own(door.entry), door.library.game.key not in playing)
    )


def _first_steps() -> list[Door]:
    return [*(FirstGame(START, game.title, game) for game in map(games.load, games.KEYS)), OWN_GAME, _UNPACK]


def every_door(cache: FolderCache) -> list[Door]:
    fights = cache.fights()
    libraries = _readable_libraries(cache, fights)
    playing = {fight.game for fight in fights[:1]}
    doors: list[Door] = [] if fights else _first_steps()
    doors += [_saved(fight, libraries.get(fight.game)) for fight in fights]
    for kind in ("party", "encounter"):
        doors += _kept_in([*libraries.values()], kind, playing)
    order = (START, UNDER_WAY, PARTIES, PREPARED, PLAYED)
    return sorted(doors, key=lambda door: order.index(door.section))
