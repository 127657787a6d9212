"""Adding a game from a GM's file, once it is known to be sound."""

import re
from pathlib import Path

from tracker import games
from tracker.language.vocabulary import commands_of
from tracker.library.exchange.decoding import decode
from tracker.library.exchange.file_kinds import TABLE, TOML, kind_of, require_kind
from tracker.library.exchange.typed_toml import as_strict_toml
from tracker.library.service import Library
from tracker.model.errors import Refusal, located
from tracker.model.text import brief, clean, listing, plural
from tracker.rules.contract.game import Game
from tracker.rules.sheets import outdated
from tracker.rules.sheets.sheet import new_sheet
from tracker.rules.tracks import refit
from tracker.storage.data_folder import DataFolder
from tracker.storage.disk import reason, write_atomically
from tracker.storage.game_files import path_of
from tracker.storage.names import file_name

MOST_KEY = 40
MOST_BYTES = 500_000
"""In any encoding, this is past the limit on a game's characters."""


def key_of(name: str) -> str:
    key = games.key_for(clean(name))
    if not re.fullmatch(rf"[^\W_][\w-]{{0,{MOST_KEY - 1}}}", key) or file_name(key) != f"{key}.json":
        raise Refusal(f"A game's name has only letters, digits and hyphens, so {brief(name)} will not do.")
    if key in games.KEYS:
        raise Refusal(f"{key} comes with the app; give your own file another name, such as my-{key}.toml.")
    return key


def _refuse_names_of_commands(game: Game) -> None:
    verbs = {verb for command in commands_of(game) for verb in (command.name, *command.aliases)}
    for name, place in game.own_names().items():
        if name in verbs:
            raise Refusal(f"{place}: {name} is a command; choose another name, such as {name}_score.")


def _text_of(path: Path, encoding: str) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES)
    except OSError as error:
        raise Refusal(f"It cannot be read: {reason(error)}.") from None
    require_kind(kind_of(data, path.suffix), (TOML, TABLE), "a game's file", "write it as plain text")
    return as_strict_toml(decode(data, encoding)[0])


def read_game(path: Path, encoding: str = "") -> Game:
    """It touches nothing in the data folder."""
    with located(clean(path.name)):
        game = games.from_text(
            key_of(re.sub(r"(?i)(\.toml|\.txt)+$", "", path.name)), _text_of(path, encoding)
        )
        _refuse_names_of_commands(game)
        if game.is_down(refit(game.usual, new_sheet(game, ""))):
            raise Refusal(
                f"[tracks] {game.first_track}: With the default stats it is 0, so everyone would start down."
            )
    return game


def _refuse_misfits(library: Library) -> None:
    """A weapon that names a stat which has gone would fail only when it was swung."""
    for entry in library.entries():
        for owner, fault in outdated.misfits(library.game, entry):
            raise Refusal(f"In the library, {owner} would no longer work, so change that first. {fault}")


def kept_for_now(library: Library) -> str:
    """What the sheets have that the game no longer does."""
    left = [outdated.leftovers_in(library.game, entry) for entry in library.entries()]
    names = sorted({name for each in left for name in each if not name.endswith(".refill")})
    entries = plural(sum(map(bool, left)), "entry", "entries")
    return (
        f"The game no longer has {listing(names, 'or')}, which the library keeps on {entries}."
        if names
        else ""
    )


def drop_leftovers(library: Library) -> None:
    with library.changing("dropping what the game no longer has"):
        for entry in library.entries():
            if outdated.leftovers_in(library.game, entry):
                library.put(outdated.without_leftovers(library.game, entry))


def install(folder: DataFolder, game: Game, may_replace: bool) -> Library:
    """Returns its library, as the new rules read it."""
    path = path_of(folder, game.key)
    if path.exists() and not may_replace:
        raise Refusal(f"There is a game called {game.key} already; add --replace to change it.")
    library = Library(folder, game).refresh()
    _refuse_misfits(library)
    folder.games.mkdir(parents=True, exist_ok=True)
    write_atomically(path, game.source.encode())
    return library
