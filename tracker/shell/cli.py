"""The shell's commands for opening, making and running fights."""

import gc
import io
import sys
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

import click
import msgspec

from tracker import __version__, games
from tracker.language.vocabulary import commands_of
from tracker.model.action import GM
from tracker.model.errors import MAX_LINE, Refusal
from tracker.model.text import brief, clean, listing, quote
from tracker.play.creating import create, create_demo
from tracker.play.seen import Seen
from tracker.rules.commands.who import find_many
from tracker.shell import analysis, common, library, output
from tracker.shell.common import fight_argument, home_option, json_option, open_fight
from tracker.storage.data_folder import DataFolder
from tracker.storage.disk import cannot_use
from tracker.storage.fight_file import FightFile
from tracker.storage.listing import outline
from tracker.storage.names import name_of
from tracker.views.fight_json import fight_json
from tracker.views.log import line_text, log_text
from tracker.views.players import players_view
from tracker.views.recap import log_markdown

EXAMPLES = """\b
Examples:
  dreamtrack demo                        try a ready-made fight
  dreamtrack new Mill --game dreamscape
  dreamtrack do Mill "party Wayfarers" "add 4 Goblin" start
  dreamtrack open Mill
  dreamtrack odds Mill "attack gob2 by=Torvald"
  dreamtrack watch                       in a second window, for the players
"""


def _screen(folder: DataFolder, path: Path | None, watch: bool = False, resume: bool = False) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise Refusal("That opens a full screen, so it needs a terminal; in a script, use do and show.")
    from tracker.ui.app import launch

    launch(folder, path, watch, resume)


@click.group(
    invoke_without_command=True, epilog=EXAMPLES, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(__version__, prog_name="dreamtrack", message="%(prog)s %(version)s")
@home_option
@click.pass_context
def main(context: click.Context) -> None:
    """A combat tracker for DreamScape, Dreaming Awake and Two Selves. Alone, it resumes the last fight."""
    if context.invoked_subcommand is None:
        _screen(DataFolder(), DataFolder().last(), resume=True)


@main.command()
@click.argument("game", default=games.KEYS[0], shell_complete=common.game_names)
@click.option("--seed", type=int, help="Makes the app's dice repeatable.")
def demo(game: str, seed: int | None) -> None:
    """Open a ready-made fight, to try things out."""
    _screen(DataFolder(), create_demo(DataFolder(), games.load(game), seed))


@main.command()
@click.argument("name")
@common.game_option
@click.option(
    "--seed", type=click.IntRange(-(2**63), 2**63 - 1), metavar="N", help="Makes the app's dice repeatable."
)
@click.option("--encounter", metavar="NAME", help="Begin with this prepared encounter.")
def new(name: str, game: str, seed: int | None, encounter: str | None) -> None:
    """Make a fight. It never replaces one."""
    path = create(
        DataFolder(), name, games.load(game), seed, f"encounter {quote(encounter)}" if encounter else ""
    )
    click.echo(f"Made {name_of(path)}. Open it with: dreamtrack open {quote(name_of(path))}")


@main.command("open")
@fight_argument
def open_screen(fight: str) -> None:
    """Open a fight, by its name or the path of its save."""
    _screen(DataFolder(), DataFolder().find(fight))


@main.command()
@common.optional_fight_argument
def watch(fight: str | None) -> None:
    """Show the players' view, live. With no FIGHT, it follows whichever is being played."""
    _screen(DataFolder(), DataFolder().find(fight) if fight else None, watch=True)


@main.command("list")
@json_option
def list_fights(as_json: bool) -> None:
    """List the saved fights, the last played first."""
    found = [outline(path) for path in DataFolder().paths()]
    when = [datetime.fromtimestamp(fight.played) for fight in found]
    if as_json:
        played = [{"played": moment.astimezone().isoformat(timespec="seconds")} for moment in when]
        output.print_json(
            [msgspec.structs.asdict(fight) | extra for fight, extra in zip(found, played, strict=True)]
        )
    elif not found:
        click.echo("No fights yet. Try: dreamtrack demo")
    else:
        rows = [
            [
                f.name,
                f.game,
                f.progress(),
                f"{moment:%Y-%m-%d %H:%M}",
                f.problem or listing(f.combatants, "and", 5),
            ]
            for f, moment in zip(found, when, strict=True)
        ]
        output.print_table([["Fight", "Game", "Round", "Last played", "Who"], *rows])


def _lines_of_input() -> Iterator[str]:
    text = io.TextIOWrapper(sys.stdin.buffer, encoding="utf-8-sig", errors="surrogateescape")
    while line := text.readline(MAX_LINE + 2):
        yield line.removesuffix("\n")
    text.detach()


@main.command(context_settings={"ignore_unknown_options": True})
@fight_argument
@click.argument("commands", nargs=-1, metavar="[COMMAND]...")
def do(fight: str, commands: tuple[str, ...]) -> None:
    """Run commands, or with none, lines from standard input. It stops at the first that fails."""
    opened = open_fight(fight)
    lines = [line for command in commands for line in command.splitlines()] if commands else _lines_of_input()
    gc.enable()
    for number, line in enumerate(lines, 1):
        try:
            if any("\udc80" <= character <= "\udcff" for character in line if not line.isascii()):
                raise Refusal("It is not UTF-8 text; save the script as UTF-8.")
            outcome = opened.submit(line, GM, Seen(opened.seen().question))
            if opened.unsaved:
                raise Refusal(f"It was not saved: {opened.unsaved}.")
        except Refusal as refusal:
            raise Refusal(f"Line {number}, {brief(clean(line), 60)}: {refusal}") from None
        if said := [*map(line_text, outcome.lines), *outcome.notes]:
            click.echo("\n".join(said))
        common.print_notices(opened)
    if opened.question:
        output.print_question(opened.question)


@main.command()
@fight_argument
@json_option
@click.option("--players", is_flag=True, help="Only what the players may see.")
def show(fight: str, as_json: bool, players: bool) -> None:
    """Print a fight as it stands."""
    opened = open_fight(fight)
    if as_json:
        output.print_json(players_view(opened) if players else fight_json(opened))
    elif players:
        output.print_players_view(players_view(opened))
    else:
        output.print_fight(opened)


@main.command()
@fight_argument
@click.option("--markdown", is_flag=True, help="A recap, with the summary and without private notes.")
@click.option("--who", metavar="WHO", help="Only the lines about these combatants.")
def log(fight: str, markdown: bool, who: str | None) -> None:
    """Print everything that has happened."""
    if markdown and who:
        raise Refusal("A recap covers everyone; give --markdown or --who, not both.")
    opened = open_fight(fight)
    about = find_many(opened.fight, who) if who else None
    click.echo("\n".join(log_markdown(opened) if markdown else log_text(opened, about)))


@main.command()
@fight_argument
def recover(fight: str) -> None:
    """Put the newest good backup in place of a damaged save."""
    click.echo(FightFile(DataFolder().find(fight, lost_too=True)).recover())


@main.command()
@click.argument("fight", required=False)
def restore(fight: str | None) -> None:
    """Bring back a deleted fight; with no FIGHT, the last one deleted."""
    click.echo(f"Restored {name_of(DataFolder().restore(fight or ''))}.")


@main.command("commands")
@click.argument("game", default=games.KEYS[0], shell_complete=common.game_names)
def list_commands(game: str) -> None:
    """List what `do` and the : line take in a game."""
    output.print_table([[c.usage(full=False), c.help] for c in commands_of(games.load(game))])


for extra in (analysis.odds, analysis.simulate, library.library_commands):
    main.add_command(extra)
for each in (*main.commands.values(), *library.library_commands.commands.values()):
    home_option(each)


def run() -> None:
    """No user sees a traceback: a refusal is one sentence, and a bug is one sentence and a report."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        main(prog_name="dreamtrack")
    except Refusal as refusal:
        message = str(refusal)
    except OSError as error:
        message = cannot_use(error)
    except Exception as error:
        from tracker.storage.bug_report import report_bug

        message = report_bug(DataFolder().path, error, " ".join(sys.argv))
    finally:
        gc.freeze()  # Spares the collection that Python would make on its way out.
    click.echo(clean(message), err=True)
    sys.exit(1)
