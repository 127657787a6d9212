"""The shell's commands for what lies between fights: the party, its chronicle, and backups."""

from pathlib import Path

import click

from tracker.library.backup.archive import write_backup
from tracker.library.backup.unpacking import unpack
from tracker.library.editing import characters_in
from tracker.library.folder_cache import FolderCache
from tracker.library.service import Library
from tracker.model.errors import Refusal
from tracker.model.text import brief, listing, loose, matches, unknown
from tracker.play.open_party import OpenParty
from tracker.players.timeline import chronicle
from tracker.public.chronicle import as_markdown, as_text
from tracker.rules.commands.catalogue import entry_named
from tracker.rules.contract.game import Game
from tracker.shell import output
from tracker.shell.common import file_argument, game_named, game_names
from tracker.shell.playing import run_lines
from tracker.storage.data_folder import DataFolder
from tracker.storage.game_files import keys_in_use
from tracker.views import standing
from tracker.views.entries import commons, describe_entry

_PARTY = click.argument("name", metavar="PARTY")
_GAME = click.option(
    "--game",
    metavar="GAME",
    shell_complete=game_names,
    help="Needed only if several games have such a party.",
)
_ZIP = file_argument("FILE.zip")


def _game_of(party: str, game: str | None) -> Game:
    """The game that was named, or else the only one with such a party."""
    if game:
        return game_named(game)
    parties = [
        (key, entry.name)
        for key in keys_in_use(DataFolder())
        for entry in Library(DataFolder(), game_named(key)).refresh().entries("party")
    ]
    names = [name for _, name in parties]
    meant = {loose(names[index]) for index in matches(party, names)}
    keys = list(dict.fromkeys(key for key, name in parties if loose(name) in meant))
    if not keys:
        raise unknown("party", party, names)
    if len(keys) > 1:
        raise Refusal(f"Several games have a party {brief(party)}; add --game {listing(keys)}.")
    return game_named(keys[0])


@click.command(context_settings={"ignore_unknown_options": True})
@_PARTY
@click.argument("commands", nargs=-1, metavar="[COMMAND]...")
@_GAME
def party(name: str, commands: tuple[str, ...], game: str | None) -> None:
    """Print a party as it is now, or run commands on it that need no fight."""
    opened = OpenParty(DataFolder(), _game_of(name, game), name)
    if not commands:
        everyone = characters_in(opened.library, opened.party)
        rows = [
            [
                entry.name,
                f"{standing.in_a_line(opened.fight, entry.sheet)} · {describe_entry(opened.library, entry)}",
            ]
            for entry in everyone
            if entry.sheet
        ]
        output.print_table([*rows, *commons(opened.game, opened.party)])
        return
    run_lines(opened, commands)
    if opened.question:
        raise Refusal(
            f"The last command was not finished: {opened.question.prompt} Give the answer after it."
        )


@click.command("chronicle")
@_PARTY
@_GAME
@click.option("--markdown", is_flag=True, help="Print Markdown.")
def print_chronicle(name: str, game: str | None, markdown: bool) -> None:
    """Tell a party's campaign in order. It is fit to send to the players."""
    folder = DataFolder()
    library = Library(folder, _game_of(name, game)).refresh()
    told = chronicle(FolderCache(folder), library, entry_named(library, "party", name))
    click.echo("\n".join(as_markdown(told) if markdown else as_text(told)))


@click.command()
@_ZIP
@click.option("--replace", is_flag=True, help="Overwrite FILE.zip if it exists.")
def backup(file: Path, replace: bool) -> None:
    """Write the data folder to one file. It is safe during play."""
    click.echo(write_backup(DataFolder(), file, replace, advice=", or add --replace"))


@click.command("unpack")
@_ZIP
def unpack_backup(file: Path) -> None:
    """Bring in a backup. It adds, and never overwrites anything newer."""
    click.echo("\n".join(unpack(DataFolder(), file)))
