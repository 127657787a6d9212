"""The games. The three books' are folders that export `GAME`, and any other is read from a file."""

from functools import cache
from importlib import import_module
from pathlib import Path

from tracker.model.text import choose, clean
from tracker.rules.contract.game import Game
from tracker.rules.contract.rules import Rules
from tracker.rules.fight import Fight

BOOKS = ("dreamscape", "dreaming-awake", "two-selves")
KEYS = (*BOOKS, "d20", "plain")
"""Those that come with the app. `storage/game_files.py` has the GM's own."""
_ANY_DEMO = "# {title} demo\nadd Ash pc\nadd Bo pc\nadd 2 Rival foe\nstart\n"


def key_for(name: str) -> str:
    return "-".join(name.lower().replace("_", " ").split())


def _folder(key: str) -> Path:
    return Path(__file__).parent / key.replace("-", "_")


@cache
def load(name: str) -> Game:
    """The game with that key or title, of those that come with the app. Each is read when it is needed."""
    key = choose(key_for(name), KEYS, "game")
    if (file := _folder(key) / "game.toml").is_file():
        return from_text(key, file.read_text(encoding="utf-8"))
    game: Game = import_module(f"{__name__}.{_folder(key).name}").GAME
    return game


def from_text(key: str, text: str) -> Game:
    """The game that a file of that text describes. One text always gives the very same game."""
    return made_from(key, "\n".join(map(clean, text.split("\n"))))


@cache
def made_from(key: str, source: str) -> Game:
    """The game with that `key` and `source`, as a save or another process needs it again."""
    if not source:
        return load(key)
    from tracker.games.from_file import FileGame

    return FileGame(key, source)


def books() -> list[Game]:
    return [load(key) for key in BOOKS]


def examples() -> dict[str, Path]:
    """Files for a GM to start from, by key."""
    return {path.stem: path for path in sorted(_folder("examples").glob("*.toml"))}


def data_file(game: Rules, name: str) -> Path:
    return _folder(game.key) / name


def starter_text(game: Rules) -> str:
    file = data_file(game, "starter.toml")
    return file.read_text(encoding="utf-8") if game.key in KEYS and file.is_file() else ""


def demo_script(game: Rules) -> str:
    """Its first line is `# Title`."""
    file = data_file(game, "demo.txt")
    if game.key in KEYS and file.is_file():
        return file.read_text(encoding="utf-8")
    return _ANY_DEMO.format(title=game.title)


def of(fight: Fight) -> Game:
    """The whole game whose rules the fight is played by."""
    assert isinstance(fight.game, Game)
    return fight.game
