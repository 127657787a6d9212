"""The shell's commands for games that a GM writes."""

from pathlib import Path

import click

from tracker import games
from tracker.model.errors import Refusal, located
from tracker.model.text import clean, listing
from tracker.play import adding_games
from tracker.shell import common, output
from tracker.storage import game_files
from tracker.storage.data_folder import DataFolder
from tracker.storage.disk import write_atomically
from tracker.views.game_sample import sample_of


@click.group()
def game() -> None:
    """Add, list and export games that are written in a file."""


@game.command()
@common.file_argument("FILE.toml")
@click.option("--replace", is_flag=True, help="Change a game that has been added already.")
@click.option("--drop", is_flag=True, help="Take what the game no longer has off the library's sheets.")
@click.option("--encoding", metavar="NAME", default="", help="The file's encoding, if it is read wrongly.")
def add(file: Path, replace: bool, drop: bool, encoding: str) -> None:
    """Check a game's file, copy it into the data folder, and show what it means."""
    new = adding_games.read_game(file, encoding)
    with located(clean(file.name)):
        sample = sample_of(new)
    library = adding_games.install(DataFolder(), new, replace)
    click.echo(f"Added {new.title}. Play it with --game {new.key}.")
    if kept := adding_games.kept_for_now(library):
        if drop:
            adding_games.drop_leftovers(library)
            click.echo(
                "What the game no longer has is off the sheets. `dreamtrack library undo` puts it back."
            )
        else:
            click.echo(f"{kept} To let that go, add the file again with --replace --drop.")
    click.echo("\n".join(sample))


@game.command(name="list")
@common.json_option
def list_games(as_json: bool) -> None:
    """List the games, and the examples that export can write out."""
    folder, found = DataFolder(), []
    for key in game_files.every_key(folder):
        try:
            title, problem = game_files.game_named(folder, key).title, ""
        except Refusal as fault:
            title, problem = "", str(fault)
        found.append({"key": key, "title": title, "built_in": key in games.KEYS, "problem": problem})
    if as_json:
        output.print_json(found)
        return
    whose = {True: "built in", False: "yours"}
    output.print_table(
        [
            [str(each["key"]), str(each["title"]), str(each["problem"]) or whose[bool(each["built_in"])]]
            for each in found
        ]
    )
    click.echo(f"Examples to start from, with `dreamtrack game export`: {listing(games.examples(), 'and')}.")


def _source_of(folder: DataFolder, name: str) -> str:
    """A game that is not here may still be in a fight that came from another laptop."""
    key = games.key_for(name)
    if key not in game_files.every_key(folder):
        if held := game_files.held_by_a_fight(folder, key):
            return held.source
        if key in games.examples():
            return games.examples()[key].read_text(encoding="utf-8")
    if key in game_files.own_keys(folder):
        return game_files.path_of(folder, key).read_text(encoding="utf-8-sig", errors="replace")
    found = game_files.game_named(folder, name)
    if not found.source:
        raise Refusal(
            f"{found.title} is not written in a file; `dreamtrack game list` shows what to start from."
        )
    return found.source


@game.command()
@click.argument("key", shell_complete=common.game_names)
@common.file_argument("FILE.toml")
@click.option("--force", is_flag=True, help="Overwrite the file if it exists.")
def export(key: str, file: Path, force: bool) -> None:
    """Write out a game's file, or an example's, to start from."""
    source = _source_of(DataFolder(), key)
    if file.exists() and not force:
        raise Refusal(f"{file} already exists; choose another name, or add --force.")
    write_atomically(file, source.encode())
    click.echo(clean(f"Wrote {file}."))
