"""The shell's commands for saved fights: making, listing and bringing them back."""

from datetime import datetime

import click
import msgspec

from tracker.model.text import listing, quote
from tracker.play.creating import create
from tracker.play.versions import FightChooser
from tracker.shell import common, output
from tracker.shell.common import choose_resolution, fight_argument, game_named, json_option, use_option
from tracker.storage.data_folder import DataFolder
from tracker.storage.fight_file import FightFile
from tracker.storage.listing import Listed, outline
from tracker.storage.names import name_of


@click.command()
@click.argument("name")
@common.game_option
@click.option(
    "--seed", type=click.IntRange(-(2**63), 2**63 - 1), metavar="N", help="Makes the app's dice repeatable."
)
@click.option("--encounter", metavar="NAME", help="Begin with this prepared encounter.")
def new(name: str, game: str, seed: int | None, encounter: str | None) -> None:
    """Make a fight. It never replaces one."""
    script = f"encounter {quote(encounter)}" if encounter else ""
    path = create(DataFolder(), name, game_named(game), seed, script)
    click.echo(f"Made {name_of(path)}. Open it with: dreamtrack open {quote(name_of(path))}")


def _listed_json(fight: Listed) -> dict[str, object]:
    played = datetime.fromtimestamp(fight.played).astimezone()
    shown = {
        key: value for key, value in msgspec.structs.asdict(fight).items() if key not in ("id", "characters")
    }
    return shown | {"played": played.isoformat(timespec="seconds")}


def _listed_row(fight: Listed) -> list[str]:
    played = datetime.fromtimestamp(fight.played)
    who = fight.problem or listing(fight.combatants, "and", 5)
    return [fight.name, fight.game, fight.progress(), f"{played:%Y-%m-%d %H:%M}", who]


@click.command("list")
@json_option
def list_fights(as_json: bool) -> None:
    """List the saved fights, the last played first."""
    found = [outline(path) for path in DataFolder().paths()]
    if as_json:
        output.print_json([_listed_json(fight) for fight in found])
    elif not found:
        click.echo("No fights yet. Try: dreamtrack demo")
    else:
        output.print_table([["Fight", "Game", "Round", "Last played", "Who"], *map(_listed_row, found)])
    for path in DataFolder().lost():
        click.echo(outline(path).problem, err=True)


@click.command()
@fight_argument
@use_option
def recover(fight: str, use: int | None) -> None:
    """Restore a damaged or missing save from its backups, or choose between two versions of one."""
    folder = DataFolder()
    file = FightFile(common.find_fight(folder, fight))
    if question := FightChooser(folder, file).question(to_write=True):
        choose_resolution(question.question, question.resolutions, use)
    else:
        click.echo(file.recover())


@click.command()
@click.argument("fight", required=False)
def restore(fight: str | None) -> None:
    """Bring back a deleted fight; with no FIGHT, the last one deleted."""
    click.echo(f"Restored {name_of(DataFolder().restore(fight or ''))}.")
