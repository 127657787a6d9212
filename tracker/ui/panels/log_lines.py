"""Log lines as they are drawn: with their sums, or with those folded."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from tracker.model.log import LogLine
from tracker.ui.kit import draw
from tracker.ui.kit.draw import Line, Span

Rows = tuple[Line, ...]
"""One line of the log, wrapped."""
Backwards = Iterator[tuple[Rows, LogLine, bool]]
"""Lines of the log, the newest first: each one's rows, the line, and whether it was amended."""

_ROLES = {"turn": "accent", "round": "title", "total": "strong"}
_MARKS = {"turn": "▶ ", "reminder": "! ", "round": "── "}
FOLD = "…"
LINES_AT_ONCE = 40


def heading(line: LogLine, amended: bool = False) -> Span:
    """What came of it. One that a later action amended is struck out with a mark."""
    if amended:
        return f"✗ {line.head}", "dim"
    return _MARKS.get(line.tone, "") + line.head, _ROLES.get(line.tone, line.tone)


@lru_cache(maxsize=256)
def drawn(line: LogLine, width: int, amended: bool = False, column: int = 0) -> Rows:
    """A heading, which is padded to `column`, and its sums."""
    head, role = heading(line, amended)
    if line.tone == "round" and not amended:
        return (((f"{head} ", role), ("─" * (width - 1 - len(head)), "faint")),)
    if not line.working:
        return draw.wrap(draw.plain(head, role), width, 2)
    gap = " " * (2 + max(0, column - draw.width_of(head)))
    return draw.wrap(((head + gap, role), (line.working, "dim")), width, 2)


@lru_cache(maxsize=64)
def in_line(lines: tuple[LogLine, ...], width: int, amended: bool = False) -> tuple[Rows, ...]:
    """Like sums, such as everyone's saves, start in one column if each still fits its row."""
    columns: dict[LogLine, int] = {}
    with_sums = [line for line in lines if line.working]
    for _, run in groupby(with_sums, key=lambda line: line.working.partition(" ")[0]):
        if len(alike := list(run)) > 1:
            column = max([draw.width_of(heading(line, amended)[0]) for line in alike])
            if column + 2 + max([draw.width_of(line.working) for line in alike]) <= width:
                columns |= dict.fromkeys(alike, column)
    return tuple([drawn(line, width, amended, columns.get(line, 0)) for line in lines])


def _ending(working: str, room: int) -> str:
    """As many of its last steps as fit, or just its result; failing both, its start."""
    for joint, lead in ((" · ", " "), (" = ", " = ")):
        rest = working
        while rest := rest.partition(joint)[2]:
            if draw.width_of(FOLD + lead + rest) <= room:
                return FOLD + lead + rest
    return draw.cell(working, room)


@lru_cache(maxsize=64)
def folded(line: LogLine, width: int, amended: bool = False) -> Rows:
    """On one row, unless the heading alone needs more."""
    rows = drawn(line, width, amended)
    if len(rows) == 1 or not line.working:
        return rows
    head, role = heading(line, amended)
    room = width - draw.width_of(head) - 2
    if room < len(FOLD):
        return draw.wrap(draw.plain(head, role), width, 2)
    return (((f"{head}  ", role), (_ending(line.working, room), "dim")),)


def backwards(lines: tuple[LogLine, ...], width: int, amended: bool = False) -> Backwards:
    """One action's. A long one is drawn only as far as it is read."""
    for end in range(len(lines), 0, -LINES_AT_ONCE):
        some = lines[max(0, end - LINES_AT_ONCE) : end]
        for rows, line in zip(reversed(in_line(some, width, amended)), reversed(some), strict=True):
            yield rows, line, amended


def last_rows(newest_first: Backwards, width: int, room: int) -> list[Line]:
    """The end of a log. A line that is too tall for the top is folded, never cut."""
    found: list[Line] = []
    for whole, line, amended in newest_first:
        left = room - len(found)
        rows = whole if len(whole) <= left else folded(line, width, amended)
        if len(rows) > left:
            break
        found[:0] = rows
        if len(found) == room:
            break
    return found
