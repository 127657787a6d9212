"""The shell's commands for playing a fight and printing it."""

import os
import sys
from collections.abc import Iterable

import click

from tracker import games
from tracker.language.vocabulary import commands_of
from tracker.model.action import GM
from tracker.model.errors import Refusal
from tracker.model.text import brief, clean
from tracker.play.gate import Gate
from tracker.play.open_fight import OpenFight
from tracker.play.seen import Seen
from tracker.players.fights import public_fight, public_recap
from tracker.public.recap import recap_markdown
from tracker.public.text import fight_text
from tracker.rules.commands.who import find_many
from tracker.shell import common, output
from tracker.shell.common import fight_argument, game_named, json_option, open_fight, read_fight
from tracker.shell.script import lines_of_input
from tracker.views.fight_json import fight_json
from tracker.views.log import gap_in, gm_recap, line_text, log_text


def _say(lines: list[str], number: int) -> None:
    try:
        click.echo("\n".join(lines))
    except OSError:
        # Python would try to flush the rest on its way out, and complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise Refusal(f"Stopped after line {number}, because nothing is reading the output.") from None


def run_lines(opened: Gate, commands: tuple[str, ...], encoding: str = "") -> None:
    lines: Iterable[str] = [line for command in commands for line in command.splitlines()]
    if not commands:
        lines = lines_of_input(encoding)
    for number, line in enumerate(lines, 1):
        try:
            if any("\udc80" <= character <= "\udcff" for character in line if not line.isascii()):
                raise Refusal("It is in another encoding; name that, as in --encoding cp1252.")
            outcome = opened.submit(line, GM, Seen(opened.seen().question))
            if opened.unsaved:
                raise Refusal(f"It was not saved: {opened.unsaved}.")
        except Refusal as refusal:
            raise Refusal(f"Line {number}, {brief(clean(line), 60)}: {refusal}") from None
        if said := [*map(line_text, outcome.lines), *outcome.notes, *outcome.remarks]:
            _say(said, number)
        common.print_notices(opened)
        opened.tidy()


def _back_up(opened: OpenFight) -> None:
    from tracker.library.backup.archive import rolling_copy
    from tracker.ui.kit import settings

    chosen, mistake = settings.load(opened.folder.path)
    if chosen.backup_folder:
        mistake = rolling_copy(opened.folder, chosen.backup_folder, opened.state.id)
    if mistake:
        click.echo(mistake, err=True)


@click.command(context_settings={"ignore_unknown_options": True})
@fight_argument
@click.argument("commands", nargs=-1, metavar="[COMMAND]...")
@click.option("--encoding", default="", metavar="NAME", help="That of standard input, such as cp1250.")
def do(fight: str, commands: tuple[str, ...], encoding: str) -> None:
    """Run commands, or with none, lines from standard input. It stops at the first that fails."""
    opened = open_fight(fight)
    had_ended = opened.fight.scene.ended
    try:
        run_lines(opened, commands, encoding)
    finally:
        opened.tidy(fully=True)
        has_ended = opened.fight.scene.ended and not had_ended
        if has_ended and (opened.folder.path / "settings.toml").exists():
            _back_up(opened)
    if has_ended:
        output.print_partings(opened)
    if opened.question:
        output.print_question(opened.question)


@click.command()
@fight_argument
@json_option
@click.option("--players", is_flag=True, help="Only what the players may see.")
def show(fight: str, as_json: bool, players: bool) -> None:
    """Print a fight as it stands."""
    opened = read_fight(fight, quietly=players)
    if as_json:
        output.print_json(public_fight(opened) if players else fight_json(opened))
    elif players:
        click.echo(fight_text(public_fight(opened)))
    else:
        output.print_fight(opened)


@click.command()
@fight_argument
@click.option("--markdown", is_flag=True, help="A recap that is fit to send to the players.")
@click.option("--gm", is_flag=True, help="With --markdown: everything, with the sums, notes and hidden foes.")
@click.option("--who", metavar="WHO", help="Only the lines about these combatants.")
def log(fight: str, markdown: bool, gm: bool, who: str | None) -> None:
    """Print a fight's log, or with --markdown a recap for players."""
    if markdown and who:
        raise Refusal("A recap covers everyone; give --markdown or --who, not both.")
    opened = read_fight(fight, quietly=markdown and not gm)
    if not markdown:
        click.echo("\n".join(log_text(opened, find_many(opened.fight, who) if who else None)))
        return
    click.echo("\n".join(gm_recap(opened) if gm else recap_markdown(public_recap(opened))))
    if gap := gap_in(opened):
        click.echo(gap, err=True)


@click.command("commands")
@click.argument("game", default=games.KEYS[0], shell_complete=common.game_names)
def list_commands(game: str) -> None:
    """List what `do` and the : line take in a game."""
    output.print_table([[c.usage(full=False), c.help] for c in commands_of(game_named(game))])
