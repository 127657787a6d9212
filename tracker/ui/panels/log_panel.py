"""The end of the log, as it is shown beside a fight: the latest action, and what fits of those before."""

from tracker.model.history import Played
from tracker.model.log import LogLine
from tracker.model.text import plural
from tracker.play.gate import Gate
from tracker.play.question import ACCEPT
from tracker.ui.kit.draw import Line, plain
from tracker.ui.panels.log_lines import Backwards, backwards, in_line, last_rows
from tracker.ui.panels.outcomes import Fitted, Needs, outcomes_of

UNFINISHED = plain("┊ ", "accent")


def _so_far(opened: Gate) -> tuple[LogLine, ...]:
    """What an action that waits on a question has done."""
    question = opened.question
    return tuple(question.lines) if question and question.key != ACCEPT else ()


def _outcome_of(played: Played) -> tuple[LogLine, ...]:
    """The order shows the initiatives, so what comes of starting is the first turn."""
    if played.before.scene.get("round") != 0:
        return played.lines
    return played.lines[next((n for n, line in enumerate(played.lines) if line.tone == "round"), 0) :]


def _latest(opened: Gate, width: int) -> tuple[tuple[LogLine, ...], int]:
    """The lines that must stay in sight, and the width that they have."""
    if so_far := _so_far(opened):
        return so_far, width - 2
    return _outcome_of(opened.last) if opened.last else (), width


def _backwards(opened: Gate, width: int, skipped: int = 0) -> Backwards:
    """Once the fight has begun, all that went into setting it up is one line."""
    for number, played, amended in opened.log():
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
