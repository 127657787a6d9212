"""A fight told whole in Markdown, for the GM."""

from collections.abc import Iterator

from tracker.library.campaign.outcome import outcome_of
from tracker.play.gate import Gate
from tracker.public.markdown import escaped, table
from tracker.public.recap import by_round, opening
from tracker.views.log import oldest_first
from tracker.views.status import status
from tracker.views.summary import summary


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
    outcome = outcome_of(fight) if fight.scene.ended else ""
    header, *rows = summary(fight)
    yield from opening(opened.name, outcome, fight.game.title, status(fight))
    yield from table(header, rows)
    yield from by_round(_every_line(opened))
