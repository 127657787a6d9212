"""The chronicle on screen. It is read only as far as the GM has scrolled."""

from collections.abc import Iterator

from tracker.public.chronicle import Chapter
from tracker.ui.kit import draw
from tracker.ui.kit.draw import BLANK, Line, plain
from tracker.ui.kit.screen import Page
from tracker.ui.kit.stack import ScreenStack


def _chapter_lines(chapter: Chapter) -> list[Line]:
    lines = [plain(chapter.heading, "title")]
    if chapter.outcome:
        lines.append(plain(chapter.outcome))
    lines += [((f"{name}  ", "pc"), ("; ".join(told), "")) for name, told in chapter.changes.items()]
    return [*lines, BLANK]


class ChroniclePage(Page):
    def __init__(self, stack: ScreenStack, name: str, chapters: Iterator[Chapter]) -> None:
        super().__init__(stack, f"{name} · chronicle, latest first", self._lines)
        self._unread = chapters
        self._read: list[Line] = []

    def _lines(self, width: int, height: int) -> list[Line]:
        while len(self._read) < self.top + 2 * height and (chapter := next(self._unread, None)):
            self._read += _chapter_lines(chapter)
        return draw.wrapped(self._read, width, 2) or [plain("Nothing has happened to them yet.", "dim")]
