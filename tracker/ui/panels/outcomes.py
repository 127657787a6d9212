"""The latest action, in whatever room it is given. Its sums fold, and then its outcomes share rows."""

from bisect import bisect_left
from functools import lru_cache
from itertools import chain, groupby
from typing import NamedTuple

from tracker.model.log import LogLine
from tracker.ui.kit import draw
from tracker.ui.kit.draw import Line
from tracker.ui.panels.log_lines import folded, heading, in_line

MOST_LINES = 60
"""Of a longer action, only the weightiest lines are drawn."""
UNDER_A_TOTAL = 2
"""The rows worth claiming for what a total already sums up."""


class Needs(NamedTuple):
    """The rows that an action takes."""

    packed: int = 0
    folded: int = 0
    whole: int = 0


class Fitted(NamedTuple):
    rows: list[Line]
    has_folds: bool
    left_out: int


def _rank(line: LogLine) -> int:
    """The highest is the first to be left out."""
    if line.private or line.tone in ("total", "turn", "round"):
        return 0
    return 2 if line.tone in ("", "dim", "reminder") else 1


def _weightiest(lines: tuple[LogLine, ...], count: int) -> tuple[LogLine, ...]:
    if len(lines) <= count:
        return lines
    ranked = sorted(range(len(lines)), key=lambda index: _rank(lines[index]))
    return tuple(lines[index] for index in sorted(ranked[:count]))


def _is_a_notice(line: LogLine) -> bool:
    return line.tone == "reminder" and not (line.working or line.private)


def _with_notices_joined(lines: tuple[LogLine, ...]) -> tuple[LogLine, ...]:
    """Several tags that end together take one line."""
    found: list[LogLine] = []
    for are_notices, run in groupby(lines, key=_is_a_notice):
        some = list(run)
        found += [LogLine(" · ".join(line.head for line in some), tone="reminder")] if are_notices else some
    return tuple(found)


class Outcomes:
    def __init__(self, lines: tuple[LogLine, ...], width: int) -> None:
        lines = _with_notices_joined(lines)
        self._lines, self._width, self._count = _weightiest(lines, MOST_LINES), width, len(lines)
        self._whole = in_line(self._lines, width)
        self._folded = [
            rows if len(rows) == 1 else folded(line, width)
            for line, rows in zip(self._lines, self._whole, strict=True)
        ]
        self._fitted: dict[int, Fitted] = {}
        packed, one_each = len(self._packed(self._lines)), sum(map(len, self._folded))
        if lines and lines[0].tone == "total":
            packed = min(packed, len(self._folded[0]) + UNDER_A_TOTAL)
        self.needs = Needs(packed, one_each, sum(map(len, self._whole)))

    def _packed(self, lines: tuple[LogLine, ...]) -> list[Line]:
        """A total keeps a row to itself."""
        totals = [(heading(line),) for line in lines if line.tone == "total"]
        others = [(heading(line),) for line in lines if line.tone != "total"]
        return draw.wrapped([*totals, *draw.flowed(others, self._width, " · ")], self._width, 2)

    def _tightened(self, step: int) -> list[Line]:
        """Each step folds one more line; once all are folded it packs one; and then it leaves one out."""
        count = len(self._lines)
        if step <= count:
            return list(chain(*self._folded[:step], *self._whole[step:]))
        if step <= 2 * count:
            return [*self._packed(self._lines[: step - count]), *chain(*self._folded[step - count :])]
        return self._packed(_weightiest(self._lines, 3 * count - step))

    def within(self, room: int) -> Fitted:
        if room not in self._fitted:
            count, step = len(self._lines), 0
            if self.needs.whole > room:
                step = bisect_left(range(3 * count - 1), True, key=lambda n: len(self._tightened(n)) <= room)
            left_out = self._count - min(count, 3 * count - step)
            self._fitted[room] = Fitted(self._tightened(step)[:room], step > 0, left_out)
        return self._fitted[room]


@lru_cache(maxsize=8)
def outcomes_of(lines: tuple[LogLine, ...], width: int) -> Outcomes:
    return Outcomes(lines, width)
