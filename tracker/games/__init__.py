"""The games. Each is a folder that exports `GAME` and holds a `demo.txt` and a `starter.toml`."""

from functools import cache
from importlib import import_module
from pathlib import Path

from tracker.model.text import choose
from tracker.rules.contract.game import Game
from tracker.rules.contract.rules import Rules
from tracker.rules.fight import Fight

KEYS = ("dreamscape", "dreaming-awake", "two-selves")


@cache
def load(name: str) -> Game:
    """The game with that key or title. Each is imported only when it is needed."""
    key = choose("-".join(name.replace("_", " ").split()), KEYS, "game")
    game: Game = import_module(f"{__name__}.{key.replace('-', '_')}").GAME
    return game


def data_file(game: Rules, name: str) -> Path:
    return Path(__file__).parent / game.key.replace("-", "_") / name


def of(fight: Fight) -> Game:
    """The whole game whose rules the fight is played by."""
    assert isinstance(fight.game, Game)
    return fight.game
