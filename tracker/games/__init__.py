"""The games. Each is a folder that exports `GAME` and holds a `demo.txt` and a `starter.toml`."""

from functools import cache
from importlib import import_module
from pathlib import Path

from tracker.model.text import choose
from tracker.rules.contract.game import Game

KEYS = ("dreamscape", "dreaming-awake", "two-selves")


@cache
def load(name: str) -> Game:
    """The game with that key or title. Each is imported only when it is needed."""
    key = choose("-".join(name.replace("_", " ").split()), KEYS, "game")
    game: Game = import_module(f"{__name__}.{key.replace('-', '_')}").GAME
    return game


def data_file(game: Game, name: str) -> Path:
    return Path(__file__).parent / game.key.replace("-", "_") / name
