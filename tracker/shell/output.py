"""Printing for the shell: JSON, aligned tables, and the fight as text."""

from collections.abc import Sequence
from contextlib import suppress

import click
import msgspec

from tracker.analysis.forecast import percent
from tracker.model.errors import Refusal
from tracker.play.gate import Gate
from tracker.play.open_fight import OpenFight
from tracker.play.question import Question
from tracker.public.text import aligned
from tracker.views.ending import partings
from tracker.views.entries import rules_in_words
from tracker.views.log import line_text
from tracker.views.sheet_rows import figures
from tracker.views.status import badges, status
from tracker.views.summary import summary


def print_json(value: object) -> None:
    click.echo(msgspec.json.format(msgspec.json.encode(value)).decode())


def print_table(rows: Sequence[Sequence[str]]) -> None:
    click.echo(aligned(rows))


def print_question(question: Question) -> None:
    for text in filter(None, (*map(line_text, question.lines), question.working)):
        click.echo(text)
    click.echo(f"? {question.prompt}  Answer: {question.expects()}")


def print_fight(opened: OpenFight) -> None:
    fight, game = opened.fight, opened.game
    heading = opened.name, game.title, game.display.scene_label(fight), status(fight)
    click.echo(" · ".join(filter(None, heading)))
    rows = [["", "", "Init", "Name", "Side", *(spec.label for spec in game.tracks.values()), "Tags"]]
    for who in fight.roster:
        tracks = ["" if who.side == "event" else figures(fight.track(who, name)) for name in game.tracks]
        initiative = "" if who.initiative is None else str(who.initiative)
        mark = "▶" if who.id == fight.scene.turn else ""
        rows.append([mark, who.label, initiative, who.name, who.side, *tracks, ", ".join(badges(fight, who))])
    if fight.roster:
        print_table(rows)
    else:
        click.echo("Nobody is in it yet; add someone with: add Goblin")
    if rules := rules_in_words(fight.ruleset):
        click.echo(f"House rules: {rules}")
    if fight.scene.note:
        click.echo(f"Note: {fight.scene.note}")
    if fight.scene.ended:
        click.echo()
        print_table(summary(fight))
        with suppress(Refusal):  # A fight can be shown without its library.
            print_partings(opened)
    if opened.question:
        print_question(opened.question)


def print_bars(bars: list[tuple[str, float]]) -> None:
    tallest = max(share for _, share in bars)
    rows = [[label, percent(share).rjust(4), "█" * round(30 * share / tallest)] for label, share in bars]
    print_table(rows)


def print_partings(opened: Gate) -> None:
    for name, _, lines, remark, *_ in partings(opened):
        told = [f"{line.text} (left behind)" if line.is_left else line.text for line in lines]
        if told or remark:
            click.echo(f"{name}: {'; '.join(filter(None, [*told, remark]))}")
