"""The one Textual screen. It is drawn with the line API, and repaints only the lines that changed."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from rich.color import ColorSystem
from rich.console import COLOR_SYSTEMS, Console
from rich.segment import Segment
from textual.geometry import Region
from textual.screen import Screen as TextualScreen
from textual.strip import Strip

from tracker.ui.kit.draw import Line, Span
from tracker.ui.kit.theme import Theme


class _Row(Strip):
    """A line as escape codes, joined from spans already encoded, since most of them recur.

    A Strip makes seven caches as it is built, which would double the cost of a repaint. So the rest of it is
    only built if Textual wants more than the whole line's codes, as it does for a screenshot.
    """

    __slots__ = ("_encoded", "_line", "_theme", "_width")

    def __init__(self, line: Line, width: int, encoded: str, theme: Theme) -> None:
        self._line, self._width, self._encoded, self._theme = line, width, encoded, theme

    def __getattr__(self, name: str) -> object:
        super().__init__([Segment(text, self._theme[role]) for text, role in self._line if text], self._width)
        return object.__getattribute__(self, name)

    @property
    def cell_length(self) -> int:
        return self._width

    def render(self, console: Console) -> str:
        return self._encoded

    def divide(self, cuts: Iterable[int]) -> Sequence[Strip]:
        cuts = list(cuts)
        return [self] if cuts == [self._width] else super().divide(cuts)


def _encoder(theme: Theme, colours: ColorSystem) -> Callable[[Span], str]:
    @lru_cache(maxsize=1024)
    def encode(span: Span) -> str:
        text, role = span
        return Strip.render_style(theme[role], text, colours) if text else ""

    return encode


class Canvas(TextualScreen[None], inherit_bindings=False):
    def __init__(self, theme: Theme, console: Console) -> None:
        super().__init__()
        self._theme = theme
        self._encode = _encoder(theme, COLOR_SYSTEMS[console.color_system or "truecolor"])
        self.lines: list[Line] = []
        self._strips: list[Strip] = []

    def show(self, lines: list[Line], width: int) -> None:
        if len(lines) != len(self.lines):
            self.lines, self._strips = [()] * len(lines), [Strip([])] * len(lines)
        runs: list[list[int]] = []
        for y, (line, old) in enumerate(zip(lines, self.lines, strict=True)):
            if line != old:
                self._strips[y] = _Row(line, width, "".join(map(self._encode, line)), self._theme)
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
