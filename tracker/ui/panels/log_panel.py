"""The end of the log, as it is shown beside a fight: the latest action, and what fits of those before."""

from collections.abc import Iterator
from itertools import groupby, islice

from msgspec.structs import replace

from tracker.model.history import Played
from tracker.model.log import LogLine
from tracker.model.text import plural
from tracker.play.gate import Gate
from tracker.play.question import ACCEPT
from tracker.ui.kit.draw import Line, plain
from tracker.ui.panels.log_lines import Backwards, backwards, in_line, last_rows
from tracker.ui.panels.outcomes import Fitted, Needs, outcomes_of

UNFINISHED = plain("┊ ", "accent")
MOST_JOINED = 30


def _so_far(opened: Gate) -> tuple[LogLine, ...]:
    """What an action that waits on a question has done."""
    question = opened.question
    return tuple(question.lines) if question and question.key != ACCEPT else ()


def _edit_of(played: Played) -> tuple[int, ...]:
    """Whose sheet it changed, if it did nothing else."""
    meaning = played.action.meaning
    if meaning and meaning.verb == "set" and len(played.lines) == 1 and not played.replaced:
        return played.lines[0].who
    return ()


def _told(opened: Gate) -> Iterator[tuple[int, Played, bool]]:
    """The log, newest first. A form saves each field as an action, and a run of those is told as one."""
    for whose, group in groupby(opened.log(), key=lambda each: _edit_of(each[1])):
        if not whose:
            yield from group
        while run := list(islice(group, MOST_JOINED)):
            number, newest, amended = run[0]
            changes = " · ".join(filter(None, (played.lines[0].working for _, played, _ in reversed(run))))
            yield number, replace(newest, lines=(replace(newest.lines[0], working=changes),)), amended


def _outcome_of(played: Played) -> tuple[LogLine, ...]:
    """The order shows the initiatives, so what comes of starting is the first turn."""
    if played.before.scene.get("round") != 0:
        return played.lines
    return played.lines[next((n for n, line in enumerate(played.lines) if line.tone == "round"), 0) :]


def _latest(opened: Gate, width: int) -> tuple[tuple[LogLine, ...], int]:
    """The lines that must stay in sight, and the width that they have."""
    if so_far := _so_far(opened):
        return so_far, width - 2
    return next((_outcome_of(played) for _, played, _ in _told(opened)), ()), width


def _backwards(opened: Gate, width: int, skipped: int = 0) -> Backwards:
    """Once the fight has begun, all that went into setting it up is one line."""
    for number, played, amended in _told(opened):
        if opened.fight.scene.round and not played.round:
            line = LogLine(f"Set up in {plural(number, 'action')}, which the full log has", tone="dim")
            yield from backwards((line,), width)
            return
        yield from backwards(played.lines[: len(played.lines) - skipped], width, amended)
        skipped = 0


def needs(opened: Gate, width: int) -> Needs:
    return outcomes_of(*_latest(opened, width)).needs


def within(opened: Gate, width: int, room: int) -> Fitted:
    lines, inner = _latest(opened, width)
    latest, is_unfinished = outcomes_of(lines, inner).within(room), bool(_so_far(opened))
    rows = [UNFINISHED + row for row in latest.rows] if is_unfinished else latest.rows
    if len(rows) < room and not (latest.has_folds or latest.left_out):
        earlier = _backwards(opened, width, 0 if is_unfinished else len(lines))
        rows = last_rows(earlier, width, room - len(rows)) + rows
    return latest._replace(rows=rows)


def newest_first(opened: Gate, width: int, count: int) -> list[Line]:
    """That many rows with nothing folded, for scrolling through."""
    found = [UNFINISHED + row for rows in in_line(_so_far(opened), width - 2) for row in rows][::-1]
    for rows, _, _ in _backwards(opened, width):
        if len(found) >= count:
            break
        found += reversed(rows)
    return found[:count]
