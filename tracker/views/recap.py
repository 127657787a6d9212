"""A fight told in Markdown: as the players know it, or whole for the GM."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from tracker.library.campaign.outcome import outcome_of
from tracker.play.gate import Gate
from tracker.rules.fight import Fight
from tracker.views.log import oldest_first
from tracker.views.players import as_it_seems, players_view, told_lines
from tracker.views.status import status
from tracker.views.summary import summary


def escaped(text: str) -> str:
    """Text that Markdown leaves as it is."""
    text = re.sub(r"[\\`*_\[\]<>|#~&!$]", r"\\\g<0>", text)
    return re.sub(r"^(\d*)([-+.)])", r"\1\\\2", text)


def _opening(fight: Fight, name: str, stage: str, table: list[list[str]]) -> Iterator[str]:
    yield from (f"# {escaped(name)}", "")
    if fight.scene.ended:
        yield from (escaped(outcome_of(fight)), "")
    yield from (escaped(f"{fight.game.title} · {stage}"), "")
    header, *rows = table
    for row in (header, ["---"] * len(header), *([*map(escaped, row)] for row in rows)):
        yield "| " + " | ".join(row) + " |"


def _by_round(lines: Iterable[tuple[int, str]]) -> Iterator[str]:
    for round, in_round in groupby(lines, key=lambda line: line[0]):
        yield from ("", f"## Round {round}" if round else "## Before the start", "")
        yield from (f"- {text}" for _, text in in_round)


def players_recap(opened: Gate) -> Iterator[str]:
    seeming = as_it_seems(opened)
    view = players_view(opened, seeming)
    table = [["Name", "Condition", "Left with", "Tags"]]
    table += [[who.name, who.condition, who.figures(view.labels), who.tag_list()] for who in view.combatants]
    yield from _opening(seeming.fight, view.name, view.status, table)
    yield from _by_round(
        (round, escaped(text)) for round, text in reversed(list(told_lines(opened, seeming)))
    )


def _every_line(opened: Gate) -> Iterator[tuple[int, str]]:
    for _, played, amended in oldest_first(opened):
        round = played.round - len([line for line in played.lines if line.tone == "round"])
        for line in played.lines if not amended else ():
            if line.tone == "round":
                round += 1
            elif line.tone != "turn":
                aside = " (private)" if line.private else ""
                working = f": {escaped(line.working)}" if line.working else ""
                yield round, f"**{escaped(line.head)}**{aside}{working}"


def gm_recap(opened: Gate) -> Iterator[str]:
    fight = opened.fight
    yield from _opening(fight, opened.name, status(fight), summary(fight))
    yield from _by_round(_every_line(opened))
