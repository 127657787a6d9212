"""The shell's commands for the library."""

from pathlib import Path

import click

from tracker import games
from tracker.library import editing
from tracker.library.service import Library
from tracker.model.entries import CREATURE_KINDS
from tracker.model.errors import Refusal
from tracker.model.text import choose
from tracker.shell import output
from tracker.shell.common import game_option, json_option
from tracker.storage.data_folder import DataFolder
from tracker.views.entries import describe_entry, entry_json, in_order

_FILE = click.argument("file", type=click.Path(path_type=Path))


def _library(game: str) -> Library:
    return Library(DataFolder(), games.load(game))


@click.group()
def library() -> None:
    """Characters, foes, gear, parties and encounters, kept for each game."""


@library.command("list")
@game_option
@click.option("--kind", help="Only this kind: character, foe, weapon, party, ...")
@json_option
def list_entries(game: str, kind: str | None, as_json: bool) -> None:
    """List the library, the starter set included."""
    shelf = _library(game).refresh()
    kinds = [choose(kind, editing.kinds(shelf.game), "kind")] if kind else []
    found = in_order(shelf.game, shelf.cards(*kinds))
    if as_json:
        output.print_json([entry_json(card) | {"starter": not shelf.is_own(card)} for card in found])
    else:
        output.print_table([[card.name, card.kind, describe_entry(shelf.game, card)] for card in found])


@library.command("import")
@_FILE
@game_option
@click.option("--replace", is_flag=True, help="Overwrite your entries that have the same names.")
@click.option("--keep", is_flag=True, help="Keep those entries, and import the rest.")
@click.option("--preview", is_flag=True, help="List what would be imported, and store nothing.")
@click.option("--encoding", default="", metavar="NAME", help="A text file's encoding, such as cp1250.")
@json_option
def import_file(
    file: Path, game: str, replace: bool, keep: bool, preview: bool, encoding: str, as_json: bool
) -> None:
    """Import a CSV, TSV, xlsx, ods or TOML file: all of it, or nothing."""
    from tracker.library.exchange import importing

    if replace and keep:
        raise Refusal("Give --replace or --keep, not both.")
    shelf = _library(game)
    found = importing.read_file(shelf, file, encoding)
    done = (
        "Nothing was stored."
        if preview
        else importing.store(shelf, found, "replace" * replace + "keep" * keep)
    )
    if as_json:
        output.print_json({"result": done, "notes": found.notes, "entries": [*map(entry_json, found.cards)]})
        return
    if preview:
        output.print_table([[card.name, card.kind, describe_entry(shelf.game, card)] for card in found.cards])
    click.echo("\n".join([done, *found.notes]))


@library.command("export")
@_FILE
@game_option
@click.option("--replace", is_flag=True, help="Overwrite FILE if it exists.")
@json_option
def export_file(file: Path, game: str, replace: bool, as_json: bool) -> None:
    """Write everything to a .toml file, or the characters and foes to a .csv."""
    from tracker.library.exchange import exporting

    done = exporting.export(_library(game), file, replace)
    output.print_json({"result": done}) if as_json else click.echo(done)


@library.command()
@click.argument("name")
@game_option
def rest(name: str, game: str) -> None:
    """Recover every track of a party or a character."""
    shelf = _library(game).refresh()
    resting = shelf.cards("party", CREATURE_KINDS[0])
    names = [card.name for card in resting]
    rested = editing.rest(shelf, resting[names.index(choose(name, names, "party or character"))])
    click.echo(f"Rested: {editing.names_in(rested)}.")


@library.command()
@click.argument("name", required=False)
@game_option
def restore(name: str | None, game: str) -> None:
    """Bring back a deleted entry; with no NAME, the last one deleted."""
    shelf = _library(game)
    with shelf.editing():
        card = shelf.restore(name or "")
    click.echo(f"Restored {card.name}.")


@library.command()
@game_option
def recover(game: str) -> None:
    """Put the newest good backup in place of a damaged library."""
    click.echo(_library(game).file.recover())
