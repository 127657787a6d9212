"""The end of the log, as it is shown beside a fight."""

from tracker.model.log import LogLine
from tracker.model.text import plural
from tracker.play.gate import Gate
from tracker.play.question import ACCEPT
from tracker.ui.kit.draw import Line, plain
from tracker.ui.panels.log_lines import drawn


def _newest_rows(logged: tuple[LogLine, ...], width: int, room: int, amended: bool) -> list[Line]:
    """The last first. A mob's totals stay in sight, above as many of its sums as fit whole."""
    rows: list[Line] = []
    if not logged or logged[0].tone != "total":
        for line in logged[: -room - 1 : -1] if room > 0 else ():
            rows += reversed(drawn(line, width, amended))
        return rows
    totals = drawn(logged[0], width, amended)
    for line in reversed(logged[1:]):
        more = drawn(line, width, amended)
        if len(rows) + len(more) + len(totals) > room:
            break
        rows += reversed(more)
    return [*rows, *reversed(totals)]


def newest_first(opened: Gate, width: int, count: int) -> list[Line]:
    """Once the fight has begun, all that went into setting it up is one line."""
    lines: list[Line] = []
    if opened.question and opened.question.key != ACCEPT:
        for line in opened.question.lines[: -count - 1 : -1]:
            lines += [plain("┊ ", "accent") + part for part in reversed(drawn(line, width - 2))]
    for number, played, amended in opened.log():
        if len(lines) >= count:
            break
        if opened.fight.scene.round and not played.round:
            lines.append(plain(f"Set up in {plural(number, 'action')}, which the full log has", "dim"))
            break
        lines += _newest_rows(played.lines, width, count - len(lines), amended)
    return lines[:count]
