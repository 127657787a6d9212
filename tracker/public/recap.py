"""A fight told in Markdown. The GM's own recap has the same layout."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from tracker.public.fight import Recap
from tracker.public.markdown import escaped, table


def opening(name: str, outcome: str, game_title: str, stage: str) -> Iterator[str]:
    yield from (f"# {escaped(name)}", "")
    if outcome:
        yield from (escaped(outcome), "")
    yield from (escaped(f"{game_title} · {stage}"), "")


def by_round(lines: Iterable[tuple[int, str]]) -> Iterator[str]:
    """The lines are Markdown already."""
    for round, in_round in groupby(lines, key=lambda line: line[0]):
        yield from ("", f"## Round {round}" if round else "## Before the start", "")
        yield from (f"- {text}" for _, text in in_round)


def recap_markdown(recap: Recap) -> Iterator[str]:
    fight = recap.fight
    rows = [[who.name, who.condition, who.figures(fight.labels), who.tag_list()] for who in fight.combatants]
    yield from opening(fight.name, recap.outcome, recap.game_title, fight.status)
    yield from table(["Name", "Condition", "Left with", "Tags"], rows)
    yield from by_round((round, escaped(text)) for round, text in recap.log)
