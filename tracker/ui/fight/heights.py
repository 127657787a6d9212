"""How the order, the turn's panel and the log share the height of the screen."""

from typing import NamedTuple

from tracker.ui.panels.outcomes import Needs

BORDER = 2
ORDER_FRAME = 3
"""Its border and its header."""
FEW, USUAL_FOES, USUAL_ROWS = 3, 4, 8
"""Rows of the order or of the turn's panel."""
USUAL_LOG, ROOMY_LOG = 3, 5


class Wants(NamedTuple):
    """The rows that each panel could fill, without its border."""

    everyone: int
    party: int
    courses: int
    courses_in_full: int
    log: Needs
    sheet: int
    """Of one that stands beside the order, and so shares its height."""
    is_choosing: bool
    """While the GM is, the choices matter more than what has happened."""


class Heights(NamedTuple):
    order: int
    turn_panel: int
    log: int


def _claims(wants: Wants, height: int) -> list[tuple[str, int]]:
    """The heights that the panels ask for, the most pressing first."""

    def order(rows: int) -> tuple[str, int]:
        return "order", max(1, min(rows, wants.everyone)) + ORDER_FRAME

    def turn_panel(rows: int) -> tuple[str, int]:
        return "turn_panel", min(rows, wants.courses_in_full) + BORDER if wants.courses else 0

    def log(rows: int) -> tuple[str, int]:
        return "log", max(1, rows) + BORDER

    outcomes = log(min(wants.log.packed, height // 2 - 1))
    to_choose_from = [
        order(wants.party + 2),
        turn_panel(min(FEW, wants.courses)),
        order(wants.party + USUAL_FOES),
        turn_panel(wants.courses),
        order(USUAL_ROWS),
    ]
    if wants.is_choosing:
        pressing = [*to_choose_from, order(wants.everyone), outcomes]
    else:
        pressing = [outcomes, *to_choose_from]
    return [
        order(FEW),
        *pressing,
        log(min(wants.log.folded, height // 3)),
        log(max(USUAL_LOG, (height - USUAL_ROWS) // 3)),
        order(wants.everyone),
        turn_panel(wants.courses_in_full),
        log(wants.log.whole),
        log(ROOMY_LOG),
        ("order", wants.sheet + BORDER),
        ("log", height),
    ]


def shared(wants: Wants, height: int) -> Heights:
    """Each claim gets what is left of it. A panel that would be all border gets nothing."""
    given, left = dict.fromkeys(Heights._fields, 0), height
    for panel, wanted in _claims(wants, height):
        more = min(left, wanted - given[panel])
        if more > 0 and given[panel] + more > BORDER:
            given[panel] += more
            left -= more
    given["order"] += left
    return Heights(**given)
