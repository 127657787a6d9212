"""A list whose rows stand under headings. Only the rows in view are drawn."""

from itertools import groupby
from typing import TypeVar

from tracker.ui.kit import draw
from tracker.ui.kit.draw import Line, plain
from tracker.ui.kit.list_screen import ListScreen
from tracker.ui.kit.stack import ScreenStack

T = TypeVar("T")


def heading_line(title: str, width: int, remark: str = "") -> Line:
    line = ((title, "title"), (f" {remark} " if remark else " ", "dim"))
    return line + plain("─" * (width - draw.line_width(line)), "faint")


class GroupedList(ListScreen[T]):
    def __init__(self, stack: ScreenStack) -> None:
        super().__init__(stack)
        self.groups: dict[str, range] = {}
        """Where each group's items are among those found."""

    def group(self, item: T) -> str:
        raise NotImplementedError

    def heading(self, group: str) -> str:
        return group

    def narrow(self) -> None:
        """The groups keep their order, and the cursor goes to the best match."""
        super().narrow()
        best = self.chosen
        rank = {group: index for index, group in enumerate(dict.fromkeys(map(self.group, self.everything)))}
        self.found = sorted(self.found, key=lambda item: rank[self.group(item)])
        self.cursor = next((index for index, item in enumerate(self.found) if item is best), 0)
        self.groups, start = {}, 0
        for group, items in groupby(self.found, self.group):
            self.groups[group] = range(start, start := start + len(list(items)))

    def list_key(self, key: str) -> bool:
        if key not in ("tab", "shift+tab") or not self.groups:
            return super().list_key(key)
        places = list(self.groups.values())
        here = next(index for index, place in enumerate(places) if self.cursor in place)
        self.cursor = places[(here + (1 if key == "tab" else -1)) % len(places)].start
        return True

    def _heading_line(self, group: str, width: int) -> Line:
        return heading_line(self.heading(group), width, f"{len(self.groups[group]):,}")

    def grouped_box(self, title: str, width: int, height: int, empty: list[Line]) -> list[Line]:
        if not self.found:
            return self.list_box(title, width, height, empty)
        rows: list[str | int] = []
        for group, place in self.groups.items():
            rows += [group, *place]
        room, inner, here = height - 2, width - 4, rows.index(self.cursor)
        self.top = min(draw.window(len(rows), here, room, self.top), here - 1)
        in_view = rows[self.top : self.top + room]
        if in_view and isinstance(first := in_view[0], int):
            in_view[0] = self.group(self.found[first])  # The heading stays as its rows scroll under it.
        lines = [
            self._heading_line(row, inner) if isinstance(row, str) else self.row_line(row, inner)
            for row in in_view
        ]
        shown = [row for row in in_view if isinstance(row, int)] or [self.cursor]
        foot = draw.more(shown[0], len(shown), len(self.found))
        return draw.box(self.counted(title), lines, width, height, active=self.prompt is None, foot=foot)
