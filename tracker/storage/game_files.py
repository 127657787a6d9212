"""The GM's own games, each a file in the data folder's `games/`."""

from contextlib import suppress
from pathlib import Path

from tracker import games
from tracker.model.errors import Refusal, located
from tracker.model.text import choose, loose, matches
from tracker.rules.contract.game import Game
from tracker.rules.contract.rules import Rules
from tracker.storage.data_folder import DataFolder
from tracker.storage.fight_file import FightFile
from tracker.storage.junk_files import matching, names_in
from tracker.storage.listing import outline


def path_of(folder: DataFolder, key: str) -> Path:
    return folder.games / f"{key}.toml"


def own_keys(folder: DataFolder) -> list[str]:
    stems = (path.stem for path in matching(folder.games, "*.toml"))
    return sorted(stem for stem in stems if stem == games.key_for(stem) and stem not in games.KEYS)


def every_key(folder: DataFolder) -> list[str]:
    return [*games.KEYS, *own_keys(folder)]


def keys_in_use(folder: DataFolder) -> list[str]:
    """The three books', and any other that has a library. The rest are not read until they are wanted."""
    stored = {name.partition(".")[0] for name in names_in(folder.path / "library")}
    return [key for key in every_key(folder) if key in games.BOOKS or key in stored]


def _read(folder: DataFolder, key: str) -> Game:
    path = path_of(folder, key)
    with located(str(path)):
        try:
            return games.from_text(key, path.read_text(encoding="utf-8-sig"))
        except UnicodeError:
            raise Refusal("Save it as UTF-8.") from None


def readable(folder: DataFolder) -> list[Game]:
    """Every game, but for any whose file has been spoilt since it was added."""
    found = [games.load(key) for key in games.KEYS]
    for key in own_keys(folder):
        with suppress(Refusal, OSError):
            found.append(_read(folder, key))
    return found


def game_named(folder: DataFolder, name: str) -> Game:
    """By its key, its title or the start of its key. Adding a game never changes what a name meant."""
    key = games.key_for(name)
    if key in games.KEYS:
        return games.load(key)
    own = own_keys(folder)
    if key not in own and len(matches(key, games.KEYS)) == 1:
        return games.load(key)
    if key not in own and (titled := [each for each in readable(folder) if loose(each.title) == loose(name)]):
        return titled[0]
    key = choose(key, [*games.KEYS, *own], "game")
    return _read(folder, key) if key in own else games.load(key)


def present_version(folder: DataFolder, game: Rules) -> Rules:
    """A fight keeps the rules that it began with, but the library follows the file, if it is here."""
    if game.key in games.KEYS:
        return games.load(game.key) if game.source else game
    with suppress(Refusal, OSError):
        return _read(folder, game.key) if game.source else game
    return game


def held_by_a_fight(folder: DataFolder, key: str) -> Rules | None:
    """The game as the last fight in it has it, for a laptop that lacks its file."""
    for path in folder.paths():
        with suppress(Refusal):
            if outline(path).game == key:
                return FightFile(path).load().fight.game
    return None
