"""Log lines as they are drawn."""

from functools import lru_cache

from tracker.model.log import LogLine
from tracker.ui.kit import draw
from tracker.ui.kit.draw import Line

_ROLES = {"turn": "accent", "round": "title", "total": "strong"}


@lru_cache(maxsize=256)
def drawn(line: LogLine, width: int, amended: bool = False) -> tuple[Line, ...]:
    """A heading and its sums. One that a later action amended is struck out with a mark."""
    mark = "✗ " if amended else {"turn": "▶ ", "reminder": "! "}.get(line.tone, "")
    role = "dim" if amended else _ROLES.get(line.tone, line.tone)
    if line.tone == "round" and not amended:
        return (((f"── {line.head} ", role), ("─" * max(0, width - 4 - len(line.head)), "faint")),)
    if not line.working:
        return draw.wrap(draw.plain(mark + line.head, role), width, 2)
    return draw.wrap(((mark + line.head + "  ", role), (line.working, "dim")), width, 2)
