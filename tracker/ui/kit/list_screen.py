"""A screen with a list, a cursor in it, and a search. Its rows may stand under headings."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Generic, TypeVar

from tracker.model.text import loose
from tracker.ui.kit import draw
from tracker.ui.kit.draw import BLANK, Line, plain
from tracker.ui.kit.prompts import Hints, Prompt, step
from tracker.ui.kit.screen import Screen
from tracker.ui.kit.stack import ScreenStack
from tracker.ui.kit.typing_line import TypingLine

T = TypeVar("T")


class Search(Prompt):
    """Narrows a list as it is typed. Enter keeps the result, and Esc clears it."""

    title = "Search"

    def __init__(self, screen: Screen, typing: TypingLine, changed: Callable[[], None]) -> None:
        self.screen, self.typing, self.changed = screen, typing, changed

    def press(self, key: str) -> None:
        if key in ("enter", "escape"):
            self.screen.dismiss()
            if key == "escape":
                self.typing.set("")
                self.changed()
        elif key in ("up", "down", "pageup", "pagedown"):
            self.screen.on_key(key)
        elif self.typing.press(key):
            self.changed()

    def takes_text(self) -> bool:
        return True

    def lines(self, width: int) -> list[Line]:
        return [(("/ ", "key"), *self.typing.draw(width - 2))]

    def hints(self) -> Hints:
        return [("enter", "done"), ("escape", "clear")]


class ListScreen(Screen, Generic[T]):
    def __init__(self, stack: ScreenStack) -> None:
        super().__init__(stack)
        self.everything: Sequence[T] = ()
        self.found: Sequence[T] = ()
        self.groups: dict[str, range] = {}
        """Where each group's items are among those found."""
        self.search = TypingLine()
        self.cursor = self.top = 0

    def searchable(self, item: T) -> str:
        return str(item)

    def also_found(self, wanted: str) -> Callable[[T], bool]:
        """Which items a search finds besides those that have its very words."""
        return lambda _: False

    def row(self, item: T, width: int) -> Line:
        raise NotImplementedError

    def on_own_key(self, key: str) -> None:
        """Any key that does not move, search or close the list."""

    def group(self, item: T) -> str:
        """The heading that it stands under, in a list that has them."""
        return ""

    @property
    def chosen(self) -> T | None:
        return self.found[self.cursor] if self.found else None

    def show(self, everything: Sequence[T], select: Callable[[T], bool] | None = None) -> None:
        self.everything, cursor = everything, self.cursor
        if select:
            self.search.set("")
        self.narrow()
        cursor = max(0, min(cursor, len(self.found) - 1))
        if select:
            cursor = next((index for index, item in enumerate(self.found) if select(item)), cursor)
        self.cursor = cursor

    def narrow(self) -> None:
        """The groups keep their order, and the cursor goes to the best match."""
        found = self.everything
        if wanted := loose(self.search.text.strip()):
            texts = [(loose(self.searchable(item)), item) for item in self.everything]
            starting = [item for text, item in texts if text.startswith(wanted)]
            containing = [item for text, item in texts if wanted in text and not text.startswith(wanted)]
            takes = self.also_found(wanted)
            found = (
                starting + containing + [item for text, item in texts if wanted not in text and takes(item)]
            )
        rank = {group: index for index, group in enumerate(dict.fromkeys(map(self.group, self.everything)))}
        self.found = sorted(found, key=lambda item: rank[self.group(item)])
        self.cursor = next((index for index, item in enumerate(self.found) if item is found[0]), 0)
        self.groups, start = {}, 0
        for group, items in groupby(self.found, self.group):
            self.groups[group] = range(start, start := start + len(list(items)))

    def on_key(self, key: str) -> None:
        moved = step(key, self.cursor, len(self.found))
        if moved is not None:
            self.cursor = moved
        elif key in ("tab", "shift+tab") and any(self.groups):
            places = list(self.groups.values())
            here = next(index for index, place in enumerate(places) if self.cursor in place)
            self.cursor = places[(here + (1 if key == "tab" else -1)) % len(places)].start
        elif key == "/":
            self.prompt = Search(self, self.search, self.narrow)
        elif key == "escape" and self.search.text:
            self.search.set("")
            self.narrow()
        elif key in ("escape", "q"):
            self.close()
        else:
            self.on_own_key(key)

    def on_click(self, target: str) -> None:
        if not target.startswith("row:"):
            return
        index = int(target.removeprefix("row:"))
        if index == self.cursor:
            self.on_key("enter")
        else:
            self.cursor = index

    def row_line(self, index: int, width: int) -> Line:
        line = self.row(self.found[index], width)
        line = draw.on_band(line, width, "cursor") if index == self.cursor else draw.fit(line, width)
        return draw.clickable(line, f"row:{index}")

    def _box(self, title: str, lines: list[Line], width: int, height: int, foot: str) -> list[Line]:
        title += f" · {len(self.found):,}" + (f" with “{self.search.text}”" if self.search.text else "")
        return draw.box(title, lines, width, height, active=self.prompt is None, foot=foot)

    def list_box(
        self, title: str, width: int, height: int, empty: Sequence[Line], header: Line = BLANK
    ) -> list[Line]:
        room = height - 3 if header else height - 2
        self.top = draw.window(len(self.found), self.cursor, room, self.top)
        lines = [header] if header and self.found else []
        in_view = range(len(self.found))[self.top : self.top + room]
        lines += [self.row_line(index, width - 4) for index in in_view]
        if self.search.text:
            empty = [plain("Nothing matches. Esc clears the search.", "dim")]
        foot = draw.more(self.top, room, len(self.found))
        return self._box(title, lines or draw.wrapped(empty, width - 4), width, height, foot)

    def _heading_line(self, group: str, width: int) -> Line:
        return draw.heading_line(group, width, f"{len(self.groups[group]):,}")

    def grouped_box(self, title: str, width: int, height: int, empty: Sequence[Line] = ()) -> list[Line]:
        """Only the rows in view are drawn."""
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
        return self._box(title, lines, width, height, foot)
