"""What the shell's commands share: the data folder, and the arguments that name a fight or a game."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from tracker import games
from tracker.library.exchange.file_kinds import FIGHT, LIBRARY, kind_at, require_kind
from tracker.model.errors import Refusal, Resolution, located
from tracker.model.text import clean
from tracker.play.gate import Gate
from tracker.play.open_fight import OpenFight
from tracker.rules.contract.game import Game
from tracker.storage import game_files
from tracker.storage.data_folder import DataFolder
from tracker.storage.fight_file import FightFile
from tracker.storage.names import name_of

F = TypeVar("F", bound=Callable[..., Any])


def _remember_home(_: click.Context, __: click.Parameter, folder: str | None) -> None:
    if folder:
        os.environ["DREAMTRACK_HOME"] = folder


def home_option(command: F) -> F:
    help = "The data folder, if not DREAMTRACK_HOME or the usual one."
    return click.option(
        "--home", metavar="DIR", expose_value=False, is_eager=True, callback=_remember_home, help=help
    )(command)


def _fight_names(_: click.Context, __: click.Parameter, start: str) -> list[str]:
    names = map(name_of, DataFolder().paths())
    return [name for name in names if name.casefold().startswith(start.casefold())]


def game_named(name: str) -> Game:
    return game_files.game_named(DataFolder(), name)


def game_names(_: click.Context, __: click.Parameter, start: str) -> list[str]:
    return [key for key in game_files.every_key(DataFolder()) if key.startswith(start.lower())]


fight_argument = click.argument("fight", shell_complete=_fight_names)
optional_fight_argument = click.argument("fight", required=False, shell_complete=_fight_names)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
game_option = click.option(
    "--game",
    required=True,
    metavar="GAME",
    shell_complete=game_names,
    help=f"{', '.join(games.KEYS)}, or one of your own.",
)


def find_fight(folder: DataFolder, name: str) -> Path:
    """A path may lead to any file, and one that was never a save should not be called a damaged one."""
    path = folder.find(name)
    if path.parent == folder.saves:
        return path
    kind = kind_at(path)
    if kind == LIBRARY or not FightFile(path).has_backups():
        with located(clean(path.name)):
            require_kind(kind, (FIGHT,), FIGHT.name, "`dreamtrack list` shows your fights")
    return path


def open_fight(name: str, quietly: bool = False) -> OpenFight:
    """`quietly` is for output that goes to the players, since a notice may name a secret."""
    folder = DataFolder()
    opened = OpenFight(folder, find_fight(folder, name))
    if not quietly:
        print_notices(opened)
    return opened


def print_notices(opened: Gate) -> None:
    while opened.notices:
        click.echo(opened.notices.pop(0), err=True)


def read_fight(name: str, quietly: bool = False) -> OpenFight:
    """For a command that only looks, and so would never be refused for an undecided file."""
    opened = open_fight(name, quietly)
    if opened.undecided:
        click.echo(opened.undecided, err=True)
    return opened


use_option = click.option(
    "--use", type=int, metavar="N", help="Where there are several versions, go on with this one."
)


def choose_resolution(question: str, resolutions: Sequence[Resolution], number: int | None) -> None:
    if number is None:
        lines = [
            f"  {n}  {resolution.label}: {resolution.detail}" for n, resolution in enumerate(resolutions, 1)
        ]
        click.echo("\n".join(map(clean, [question, *lines, "To go on with one, add --use and its number."])))
    elif 1 <= number <= len(resolutions):
        click.echo(resolutions[number - 1].take())
    else:
        raise Refusal(f"There is no version {number}; without --use, they are listed.")


def _expanded(_: click.Context, __: click.Parameter, path: Path) -> Path:
    """Windows shells leave `~` as it is."""
    return Path(os.path.expanduser(path))


def file_argument(metavar: str) -> Callable[[F], F]:
    return click.argument("file", type=click.Path(path_type=Path), metavar=metavar, callback=_expanded)
