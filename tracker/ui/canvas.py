"""The one Textual screen. It is drawn with the line API, and repaints only the lines that changed."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from rich.color import ColorSystem
from rich.console import COLOR_SYSTEMS, Console
from rich.segment import Segment
from textual.geometry import Region
from textual.screen import Screen
from textual.strip import Strip

from tracker.ui.draw import Line, Span
from tracker.ui.theme import Theme


class _Row(Strip):
    """A strip that is put together from spans already turned into escape codes, since most recur."""

    __slots__ = ("_encoded",)

    def __init__(self, pieces: list[tuple[Segment, str]], width: int) -> None:
        segments, encoded = zip(*pieces, strict=True)
        super().__init__(segments, width)
        self._encoded = "".join(encoded)

    def render(self, console: Console) -> str:
        return self._encoded

    def divide(self, cuts: Iterable[int]) -> Sequence[Strip]:
        cuts = list(cuts)
        return [self] if cuts == [self.cell_length] else super().divide(cuts)


def _painter(theme: Theme, colours: ColorSystem) -> Callable[[Span], tuple[Segment, str]]:
    @lru_cache(maxsize=1024)
    def paint(span: Span) -> tuple[Segment, str]:
        text, role = span
        if not text:
            return Segment(""), ""
        return Segment(text, theme[role]), Strip.render_style(theme[role], text, colours)

    return paint


class Canvas(Screen[None], inherit_bindings=False):
    def __init__(self, theme: Theme, console: Console) -> None:
        super().__init__()
        self._paint = _painter(theme, COLOR_SYSTEMS[console.color_system or "truecolor"])
        self.lines: list[Line] = []
        self._strips: list[Strip] = []

    def show(self, lines: list[Line], width: int) -> None:
        if len(lines) != len(self.lines):
            self.lines, self._strips = [()] * len(lines), [Strip([])] * len(lines)
        runs: list[list[int]] = []
        for y, (line, old) in enumerate(zip(lines, self.lines, strict=True)):
            if line != old:
                self._strips[y] = _Row(list(map(self._paint, line)), width)
                if runs and runs[-1][1] == y:
                    runs[-1][1] += 1
                else:
                    runs.append([y, y + 1])
        self.lines = lines
        if runs:
            self.refresh(*[Region(0, top, width, bottom - top) for top, bottom in runs])

    def render_line(self, y: int) -> Strip:
        return self._strips[y] if y < len(self._strips) else Strip.blank(self.size.width)

    def render_lines(self, crop: Region) -> list[Strip]:
        """The lines are finished, so Textual's pass for borders, padding and tints is skipped."""
        strips = map(self.render_line, crop.line_range)
        return [s if s.cell_length == crop.width else s.crop_extend(crop.x, crop.right, None) for s in strips]
