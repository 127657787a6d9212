"""The shell's commands that open a full screen."""

import click

from tracker import games
from tracker.play.creating import create_demo
from tracker.shell import common
from tracker.shell.common import game_named
from tracker.storage.data_folder import DataFolder
from tracker.ui.app import launch


@click.command()
@click.argument("game", default=games.KEYS[0], shell_complete=common.game_names)
@click.option("--seed", type=int, help="Makes the app's dice repeatable.")
def demo(game: str, seed: int | None) -> None:
    """Open a ready-made fight, to try things out."""
    launch(DataFolder(), create_demo(DataFolder(), game_named(game), seed))


@click.command("open")
@common.optional_fight_argument
def open_screen(fight: str | None) -> None:
    """Open a fight, by its name or the path of its save. With no FIGHT, it resumes the last."""
    folder = DataFolder()
    if fight is None:
        launch(folder, folder.last(), resume=True)
    else:
        launch(folder, common.find_fight(folder, fight))


@click.command()
@common.optional_fight_argument
def watch(fight: str | None) -> None:
    """Show the players' view, live. With no FIGHT, it follows whichever is being played."""
    launch(DataFolder(), common.find_fight(DataFolder(), fight) if fight else None, watch=True)
