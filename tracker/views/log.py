"""A fight's log as plain text, and told whole in Markdown for the GM."""

from collections.abc import Iterator

from tracker.library.campaign.outcome import outcome_of
from tracker.model.action import GM
from tracker.model.combatant import Combatant
from tracker.model.history import Played
from tracker.model.log import LogLine
from tracker.model.text import listing
from tracker.play.gate import Gate
from tracker.public.markdown import escaped, table
from tracker.public.recap import by_round, opening
from tracker.views.status import status
from tracker.views.summary import summary


def line_text(line: LogLine) -> str:
    return f"{line.head}   {line.working}" if line.working else line.head


def command_text(played: Played) -> str:
    credits = [] if played.author == GM else [f"from {played.author}"]
    if played.answered_by:
        credits.append(f"answered by {listing(played.answered_by, 'and')}")
    return f"{played.command}   ({'; '.join(credits)})" if credits else played.command


def gap_in(opened: Gate) -> str:
    """What is missing from the start of the log, if anything is."""
    return opened.gap(min((number for number, _, _ in opened.log()), default=1))


def log_text(opened: Gate, about: list[Combatant] | None = None) -> Iterator[str]:
    ids = {who.id for who in about or ()}
    actions = list(opened.log())[::-1]
    if gap := opened.gap(actions[0][0] if actions else 1):
        yield gap
    for number, played, amended in actions:
        lines = [line for line in played.lines if not ids or not ids.isdisjoint(line.who)]
        if lines:
            remark = "   (amended below)" if amended else ""
            yield f"{number:>4}  : {command_text(played)}{remark}"
            yield from (f"      {line_text(line)}" for line in lines)


def _every_line(opened: Gate) -> Iterator[tuple[int, str]]:
    for _, played, amended in reversed(list(opened.log())):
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
    outcome = outcome_of(fight) if fight.scene.ended else ""
    header, *rows = summary(fight)
    yield from opening(opened.name, outcome, fight.game.title, status(fight))
    yield from table(header, rows)
    yield from by_round(_every_line(opened))
