"""The shell's commands for the library."""

import sys
from collections.abc import Iterable
from pathlib import Path

import click

from tracker.library import editing, undoing
from tracker.library.exchange import exporting, importing
from tracker.library.exchange.decoding import CODE_PAGES, UnknownEncoding
from tracker.library.exchange.file_contents import FileContents, kept_by_creature
from tracker.library.exchange.formats import BESTIARIES, format_names
from tracker.library.exchange.spreadsheets.layout import NoNames, parse_columns
from tracker.library.filters import nothing_matches, parse_filter
from tracker.library.service import Library
from tracker.library.versions import LibraryChooser
from tracker.model.errors import MAX_BESTIARY_BYTES, Refusal
from tracker.model.library.entries import CREATURE_KINDS, Entry
from tracker.model.text import choose, listing, plural
from tracker.shell import output
from tracker.shell.common import (
    choose_resolution,
    file_argument,
    game_named,
    game_option,
    json_option,
    use_option,
)
from tracker.storage.data_folder import DataFolder
from tracker.views.entries import describe_entry, entry_json, in_order
from tracker.views.journal import change_json, entry_lines, heading, undo_sentence

_FILE = file_argument("FILE")
_IMPORT_HELP = (
    f"Import {format_names()}: all of it, or nothing. FILE may be a folder of notes, or - for standard input."
)
_MOST_UNREAD = 5
_NAME = click.argument("name", default="")


def _library(game: str) -> Library:
    return Library(DataFolder(), game_named(game))


def _print_entries(library: Library, entries: Iterable[Entry]) -> None:
    output.print_table([[entry.name, entry.kind, describe_entry(library, entry)] for entry in entries])


@click.group("library")
def library_commands() -> None:
    """Characters, foes, gear, parties and encounters, kept for each game."""


@library_commands.command("list")
@game_option
@click.option("--kind", help="Only this kind: character, foe, weapon, party, ...")
@click.option(
    "--filter", "wanted", default="", metavar="WORDS", help='Only those that fit, as in "undead cr 1-3".'
)
@json_option
def list_entries(game: str, kind: str | None, wanted: str, as_json: bool) -> None:
    """List the library, the starter set included."""
    library = _library(game).refresh()
    kinds = [choose(kind, editing.kinds(library.game), "kind")] if kind else []
    takes = parse_filter(wanted).takes
    found = in_order(library.game, (each for each in library.entries(*kinds) if takes(each.name, each.sheet)))
    if wanted and not (found or as_json):
        raise nothing_matches(wanted)
    if as_json:
        output.print_json(
            [entry_json(library, entry) | {"starter": not library.is_own(entry)} for entry in found]
        )
    else:
        _print_entries(library, found)


def _some_are_unread(name: str, contents: FileContents) -> Refusal:
    shown, more = contents.unread[:_MOST_UNREAD], len(contents.unread) - _MOST_UNREAD
    return Refusal(
        f"{name}: {plural(len(contents.unread), 'creature')} cannot be read, so nothing was imported. "
        + " ".join(shown)
        + (f" --preview names the other {more:,}." if more > 0 else "")
        + f" Add --skip-unread to import the {len(contents.entries):,} that can."
    )


@library_commands.command("import", help=_IMPORT_HELP)
@_FILE
@game_option
@click.option("--replace", is_flag=True, help="Overwrite your entries that have the same names.")
@click.option("--keep", is_flag=True, help="Keep those entries, and import the rest.")
@click.option("--skip-unread", is_flag=True, help="Leave out the creatures that cannot be read.")
@click.option("--preview", is_flag=True, help="List what would be imported, and store nothing.")
@click.option(
    "--encoding", default="", metavar="NAME", help="A text file's encoding, such as cp1250 or cp1251."
)
@click.option(
    "--header/--no-header", "has_header", default=None, help="Say whether a row gives the columns' titles."
)
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="TITLE=WHAT",
    help="Say what a column holds, such as Vigour=str, Who=name or Level=unused. Give it once for each.",
)
@json_option
def import_file(
    file: Path,
    game: str,
    replace: bool,
    keep: bool,
    skip_unread: bool,
    preview: bool,
    encoding: str,
    has_header: bool | None,
    columns: tuple[str, ...],
    as_json: bool,
) -> None:
    if replace and keep:
        raise Refusal("Give --replace or --keep, not both.")
    library = _library(game).refresh()
    piped = sys.stdin.buffer.read(MAX_BESTIARY_BYTES + 1) if str(file) == "-" else None
    source = importing.ImportFile(library.game, file if piped is None else piped)
    try:
        layout = source.layout(encoding, parse_columns(library.game, columns), has_header)
        contents = source.read(layout, library.by_key)
        found = importing.prepare(library, source, contents, {})
    except UnknownEncoding as fault:
        raise Refusal(f"{fault} Nothing was imported; name its encoding, as in --encoding cp932.") from None
    except NoNames as fault:
        by_letter = '--no-header, and say what the others hold, as in --column "column B=hp"'
        if layout.lacks_header:
            raise Refusal(f"{fault} To take them from the first, add {by_letter}.") from None
        by_title = 'Or say which holds the names, with --column "TITLE=name".'
        raise Refusal(f"{fault} {by_title} If it has no header row, add --no-header.") from None
    headings = layout.headings()
    if preview:
        done = "Nothing was stored."
    elif contents.unread and not skip_unread:
        raise _some_are_unread(source.name, contents)
    elif replace or keep:
        done = importing.store(library, found, on_clash="replace" if replace else "keep")
    else:
        done = importing.store(library, found)
    if as_json:
        output.print_json(
            {
                "result": done,
                "encoding": layout.encoding or None,
                "notes": found.notes,
                "unread": contents.unread,
                "kept_as_text": [each._asdict() for each in contents.kept],
                "entries": [entry_json(library, entry) for entry in found.entries],
                "columns": [
                    {"sheet": each.sheet, "title": each.label, "read_as": each.column.label}
                    for each in headings
                ],
            }
        )
        return
    if preview:
        _print_entries(library, found.entries)
        if contents.kept:
            click.echo("\nKept as text:")
            click.echo("".join(f"  {line}\n" for line in kept_by_creature(contents.kept)))
        if headings:
            click.echo("\nColumns:")
            output.print_table([[f"  {each.place}", "->", each.column.label] for each in headings])
            click.echo()
    unread = [f"Not read: {each}" for each in contents.unread]
    reading = layout.how_it_was_read if source.format != BESTIARIES or layout.encoding != "utf-8" else ""
    if layout.encoding in CODE_PAGES and not encoding:
        again = "give" if preview else "run `library undo`, and import it again with"
        reading += f" If that is garbled, {again} --encoding NAME."
    click.echo("\n".join(filter(None, [done, reading, *found.notes, *unread])))


@library_commands.command("export")
@_FILE
@game_option
@click.option("--replace", is_flag=True, help="Overwrite FILE if it exists.")
@json_option
def export_file(file: Path, game: str, replace: bool, as_json: bool) -> None:
    """Write everything to a .toml file, or the characters and foes to a .csv."""
    done = exporting.export(_library(game), file, may_replace=replace)
    if as_json:
        output.print_json({"result": done})
    else:
        click.echo(done)


@library_commands.command()
@click.argument("name")
@game_option
def rest(name: str, game: str) -> None:
    """Recover every track of a party or a character."""
    library = _library(game).refresh()
    resting = library.entries("party", CREATURE_KINDS[0])
    names = [entry.name for entry in resting]
    rested = editing.rest(library, resting[names.index(choose(name, names, "party or character"))])
    click.echo(f"Rested: {listing(rested, 'and')}.")


@library_commands.command()
@_NAME
@game_option
def undo(name: str, game: str) -> None:
    """Take back the last change; with NAME, the last change to that entry."""
    click.echo(undo_sentence(undoing.undo(_library(game), name)))


@library_commands.command()
@_NAME
@game_option
def redo(name: str, game: str) -> None:
    """Make again the change that was undone last; with NAME, for that entry."""
    click.echo(undo_sentence(undoing.undo(_library(game), name, again=True)))


@library_commands.command()
@_NAME
@game_option
@json_option
def history(name: str, game: str, as_json: bool) -> None:
    """Print what has changed, when, and through which fight; with NAME, for that entry."""
    library = _library(game)
    changes = list(undoing.history(library, name))[::-1]
    if as_json:
        output.print_json([change_json(*numbered) for numbered in changes])
        return
    lines = []
    for number, change in changes:
        lines.append(f"{number:>4}  {heading(change)}")
        lines += [f"      {line}" for line in entry_lines(change)]
    click.echo("\n".join(lines) or "Nothing has been changed yet.")


@library_commands.command()
@_NAME
@game_option
def restore(name: str, game: str) -> None:
    """Bring back a deleted entry; with no NAME, the last one deleted."""
    click.echo(f"Restored {undoing.restore(_library(game), name).name}.")


@library_commands.command()
@game_option
@use_option
def recover(game: str, use: int | None) -> None:
    """Restore a damaged or missing library from its backups, or choose between two versions of it."""
    chooser = LibraryChooser(_library(game))
    if question := chooser.question(to_write=True):
        choose_resolution(question.question, question.resolutions, use)
        return
    if use is None:
        click.echo(chooser.file.recover())
    if (resolutions := chooser.set_aside()) or use is not None:
        choose_resolution("It has versions that were passed over.", resolutions, use)
