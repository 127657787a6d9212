"""The shell's command for exact odds."""

import click

from tracker.play.prospects import planned_by
from tracker.shell import output
from tracker.shell.common import fight_argument, json_option, read_fight
from tracker.views.odds import OddsReport


@click.command()
@fight_argument
@click.argument("command", nargs=-1, required=True)
@json_option
def odds(fight: str, command: tuple[str, ...], as_json: bool) -> None:
    """Print the exact odds of an attack, a check or a spell. It changes nothing."""
    opened = read_fight(fight)
    report = OddsReport(opened.fight, planned_by(opened.engine, opened.state, " ".join(command)))
    if as_json:
        output.print_json(report.as_json())
        return
    for sentence, bars in report.paragraphs():
        click.echo(sentence)
        if bars:
            output.print_bars(bars)
