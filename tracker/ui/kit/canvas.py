"""The one Textual screen. It works out the codes that repaint just what has changed."""

from rich.color import ColorSystem
from rich.console import COLOR_SYSTEMS, Console
from rich.segment import Segment
from textual.geometry import Region
from textual.screen import Screen as TextualScreen
from textual.strip import Strip

from tracker.ui.kit.draw import BLANK, Line, line_width
from tracker.ui.kit.theme import Theme

RESET = "\x1b[0m"


class _Codes(dict[str, str]):
    """What sets the terminal to each role's style, whatever style it had."""

    def __init__(self, theme: Theme, colours: ColorSystem) -> None:
        self._theme, self._colours = theme, colours

    def __missing__(self, role: str) -> str:
        code = self[role] = f"\x1b[0;{Strip.render_ansi(self._theme[role], self._colours)}m"
        return code


class Canvas(TextualScreen[None], inherit_bindings=False, inherit_css=False):
    def __init__(self, theme: Theme, console: Console) -> None:
        super().__init__()
        self._colours = COLOR_SYSTEMS[console.color_system or "truecolor"]
        self.lines: list[Line] = []
        self.recolour(theme)

    def recolour(self, theme: Theme) -> None:
        self._theme, self._codes = theme, _Codes(theme, self._colours)
        self.forget()

    def forget(self) -> None:
        """The next `change_to` draws everything."""
        self._width = 0

    def change_to(self, lines: list[Line], width: int) -> str:
        """The codes to send. Textual also repaints from these lines when it sees fit, as on a resize."""
        before, self.lines = self.lines, lines
        if (width, len(lines)) != (self._width, len(before)):
            self._width, before = width, [BLANK] * len(lines)
        changed = [
            self._difference(y, line, old)
            for y, (line, old) in enumerate(zip(lines, before, strict=True), 1)
            if line != old
        ]
        return "".join(changed) + RESET if changed else ""

    def _difference(self, y: int, line: Line, old: Line) -> str:
        """From the first span that differs to the last, which spares the panel beside it."""
        start, end, most = 0, 0, min(len(line), len(old))
        while start < most and line[start] == old[start]:
            start += 1
        while start + end < most and line[-1 - end] == old[-1 - end]:
            end += 1
        parts, last_role = [f"\x1b[{y};{line_width(line[:start]) + 1}H"], None
        for text, role in line[start : len(line) - end]:
            if text:
                parts.append(text if role == last_role else self._codes[role] + text)
                last_role = role
        return "".join(parts)

    def render_line(self, y: int) -> Strip:
        line = self.lines[y] if y < len(self.lines) else ()
        return Strip([Segment(text, self._theme[role]) for text, role in line if text])

    def render_lines(self, crop: Region) -> list[Strip]:
        """Textual's own would show lines that it has cached, and tint them with colours of its own."""
        return [self.render_line(y).crop_extend(crop.x, crop.right, None) for y in crop.line_range]
