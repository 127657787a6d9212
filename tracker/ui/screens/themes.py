"""Choosing a theme, beside the screen that it was opened from. Everything takes the highlighted one."""

import os

from tracker.model.errors import Refusal
from tracker.ui.kit import draw, settings
from tracker.ui.kit.draw import Line, plain
from tracker.ui.kit.list_screen import ListScreen
from tracker.ui.kit.palettes import borrowed
from tracker.ui.kit.prompts import Hints
from tracker.ui.kit.stack import SMALLEST, ScreenStack
from tracker.ui.kit.theme import OUR_THEMES, theme_names

LIST_WIDTH = 27
_SAMPLES = (("player", "pc"), ("well", "good"), ("hurt", "warn"), ("down", "bad"), ("mana", "mana"))


class ThemePicker(ListScreen[str]):
    def __init__(self, stack: ScreenStack) -> None:
        if os.environ.get("NO_COLOR"):
            raise Refusal("NO_COLOR is set, so there are no colours to choose; unset it and start again.")
        super().__init__(stack)
        self.beneath, self.kept = stack.top, stack.settings.theme
        self.show(theme_names(), lambda name: name == self.kept)

    def searchable(self, item: str) -> str:
        return f"{item} {self.group(item)}"

    def group(self, item: str) -> str:
        return "Ours" if item in OUR_THEMES else f"Textual's {borrowed.shade(item)}"

    def row(self, item: str, width: int) -> Line:
        return draw.spread(plain(item), plain("✓" if item == self.kept else "", "good"), width)

    def on_own_key(self, key: str) -> None:
        if key == "enter" and self.chosen:
            self._keep(self.chosen)

    def _keep(self, name: str) -> None:
        self.kept = name
        self.close()
        folder = self.stack.folder.path
        try:
            settings.save_theme(folder, name)
            _, trouble = settings.load(folder)
        except Refusal as refusal:
            trouble = str(refusal)
        if trouble:
            self.beneath.tell(f"The theme is {name} until you quit. {trouble}", "warn")
        else:
            self.beneath.tell(f"The theme is {name}, and is kept in {settings.FILE_NAME}.", "good")

    def closing(self) -> None:
        self.stack.settings.theme = self.kept

    def title(self) -> tuple[Line, Line]:
        samples = draw.joined(plain(*sample) for sample in _SAMPLES)
        return (("Theme", "title"), (f" · {self.chosen or self.kept}", "dim")), samples

    def body(self, width: int, height: int) -> list[Line]:
        # Keys, clicks, the wheel and a search all move the highlight, and all end in drawing.
        self.stack.settings.theme = self.chosen or self.kept
        rest = width - LIST_WIDTH
        if rest < SMALLEST[0]:
            return self.grouped_box("Themes", width, height)
        return draw.beside(self.beneath.body(rest, height), self.grouped_box("Themes", LIST_WIDTH, height))

    def hints(self) -> Hints:
        return [("down", "try the next"), ("/", "search"), ("enter", "keep it"), ("escape", "put it back")]
