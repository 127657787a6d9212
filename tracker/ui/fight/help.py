"""Finding things: the one-screen reference, and the palette of every command."""

from functools import partial
from math import ceil

from tracker import games
from tracker.rules.commands.command import Command
from tracker.rules.fight import Fight
from tracker.ui.fight.controls import FightControls
from tracker.ui.kit import draw
from tracker.ui.kit.draw import BLANK, Line, plain
from tracker.ui.kit.keymap import Keymap, Shortcut
from tracker.ui.kit.list_screen import ListScreen
from tracker.ui.kit.prompts import Hints
from tracker.ui.kit.screen import Page

_HOW = (
    "Choose by label, ↑↓ ⏎ or /name. Esc steps back. After a refusal, ! forces.",
    "Type dice as 13, 6+5+1 or =17 (a total). ◆ player  ◇ ally  ▶ turn  › next",
)


def help_page(screen: FightControls) -> Page:
    fight, keys = screen.opened.fight, screen.keys
    heading = f"{fight.game.title} · keys · {keys.key_of['palette']} lists every command"
    return Page(screen.stack, heading, partial(_help_lines, fight, keys))


def _help_lines(fight: Fight, keys: Keymap, width: int, height: int) -> list[Line]:
    rules = ", ".join(f"{name} {value}" for name, value in fight.house_rules.items())
    notes = [plain(text) for text in games.of(fight).display.reference]
    notes += [plain(text, "dim") for text in (f"House rules: {rules}", *_HOW)]
    notes = draw.wrapped(notes, width, 2)
    table = _key_table(keys, width, max(4, height - len(notes) - 1))
    if len(table) + len(notes) < height:
        table.append(BLANK)
    return table + notes


def _key_table(keys: Keymap, width: int, height: int) -> list[Line]:
    """Each key with its name and, where there is room, what it does."""
    bound = [action for action in keys.actions if keys.key_of[action.name]]
    count = ceil(len(bound) / height)
    if width // count >= 44:
        cells = [_key_cell(keys, action, 6, 12) + plain(action.help, "dim") for action in bound]
        return draw.in_columns(cells, count, width)
    count = max(count, min(6, width // 19))
    rows = ceil(len(bound) / count)
    columns = [bound[start : start + rows] for start in range(0, len(bound), rows)]
    sizes = [
        (max(len(_key(keys, each)) for each in column), max(len(each.name) for each in column))
        for column in columns
    ]
    gap = max(1, (width - sum(key + name + 1 for key, name in sizes)) // len(columns))
    lines = [BLANK] * rows
    for column, (key_width, name_width) in zip(columns, sizes, strict=True):
        for row, action in enumerate(column):
            lines[row] += _key_cell(keys, action, key_width, name_width + gap)
    return lines


def _key(keys: Keymap, action: Command | Shortcut) -> str:
    return keys.key_of[action.name].replace("ctrl+", "^")


def _key_cell(keys: Keymap, action: Command | Shortcut, key_width: int, name_width: int) -> Line:
    return (_key(keys, action).rjust(key_width) + " ", "key"), (action.name.ljust(name_width), "")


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
            self.list_key(key)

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
