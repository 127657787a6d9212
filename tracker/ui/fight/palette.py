"""The palette of every command."""

from tracker.rules.commands.command import Command
from tracker.ui.fight.controls import FightControls
from tracker.ui.kit import draw
from tracker.ui.kit.draw import BLANK, Line, plain
from tracker.ui.kit.keymap import Shortcut
from tracker.ui.kit.list_screen import ListScreen
from tracker.ui.kit.prompts import Hints


class Palette(ListScreen[Command | Shortcut]):
    def __init__(self, screen: FightControls) -> None:
        super().__init__(screen.stack)
        self.screen = screen
        self.show([action for action in screen.keys.actions if action.name != "palette"])

    def searchable(self, item: Command | Shortcut) -> str:
        return f"{item.name} {item.help} {item.group}"

    def row(self, item: Command | Shortcut, width: int) -> Line:
        reason = self.screen.why_not(item.name)
        key = self.screen.keys.key_of[item.name]
        return (
            (key.ljust(7), "key"),
            (item.name.ljust(16), "dim" if reason else "strong"),
            (item.help, "dim" if reason else ""),
        )

    def on_key(self, key: str) -> None:
        if key == "escape":
            self.close()
        elif key == "enter" and self.chosen:
            self.close()
            self.screen.perform(self.chosen)
        elif key not in ("home", "end") and self.search.press(key):
            self.narrow()
        else:
            super().on_key(key)

    def takes_text(self) -> bool:
        return True

    def title(self) -> tuple[Line, Line]:
        return plain("Every command", "title"), BLANK

    def body(self, width: int, height: int) -> list[Line]:
        return self.list_box("Commands", width, height, empty=())

    def _about_chosen(self) -> Line:
        item = self.chosen
        if item and (reason := self.screen.why_not(item.name)):
            return plain(reason, "warn")
        return plain(f": {item.usage()}" if isinstance(item, Command) else "", "dim")

    def idle_strip(self, width: int) -> tuple[str | Line, list[Line]]:
        typed = (("› ", "key"), *self.search.draw(width - 2))
        about = draw.wrap(self._about_chosen(), width)
        return "Type to search", [typed, *draw.to_height(about, 2)]

    def hints(self) -> Hints:
        return [("down", "choose"), ("enter", "do it"), ("escape", "back")]
