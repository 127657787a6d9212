"""Finding things: the one-screen reference, and the palette of every command."""

from tracker import games
from tracker.rules.commands.command import Command
from tracker.ui.fight.controls import FightControls
from tracker.ui.kit import draw
from tracker.ui.kit.draw import BLANK, Line, plain
from tracker.ui.kit.keymap import Shortcut
from tracker.ui.kit.list_screen import ListScreen
from tracker.ui.kit.prompts import Hints
from tracker.ui.kit.screen import Page

_HOW = (
    "Choose by label, ↑↓ ⏎ or /name. Esc steps back. After a refusal, ! forces.",
    "Type dice as 13, 6+5+1 or =17 (a total). ◆ player  ◇ ally  ▶ turn  › next",
)


def help_page(screen: FightControls) -> Page:
    fight, keys = screen.opened.fight, screen.keys
    bound = [(keys.key_of[action.name], action) for action in keys.actions if keys.key_of[action.name]]

    def lines(width: int, height: int) -> list[Line]:
        rules = ", ".join(f"{name} {value}" for name, value in fight.scene.rules.items())
        notes = [*map(plain, games.of(fight).display.reference), plain(f"House rules: {rules}", "dim")]
        notes = draw.wrapped([*notes, *(plain(text, "dim") for text in _HOW)], width, 2)
        room = max(4, height - len(notes) - 1)
        count = -(-len(bound) // room)
        is_roomy = width // count >= 44
        keys_width = 6 if is_roomy or width > 100 else 5
        entries = [
            (
                (key.replace("ctrl+", "^").rjust(keys_width) + " ", "key"),
                (action.name.ljust(12 * is_roomy), ""),
                (action.help * is_roomy, "dim"),
            )
            for key, action in bound
        ]
        table = draw.in_columns(entries, count if is_roomy else max(3, min(6, width // 19)), width)
        return [*table, *[BLANK] * (len(table) + len(notes) < height), *notes]

    return Page(
        screen.stack, f"{fight.game.title} · keys · {keys.key_of['palette']} lists every command", lines
    )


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
        return self.list_box("Commands", width, height, ())

    def idle_strip(self, width: int) -> tuple[str | Line, list[Line]]:
        item = self.chosen
        reason = self.screen.why_not(item.name) if item else ""
        about = (
            plain(reason, "warn")
            if reason
            else plain(f": {item.usage()}" if isinstance(item, Command) else "", "dim")
        )
        return "Type to search", [
            (("› ", "key"), *self.search.draw(width - 2)),
            *[*draw.wrap(about, width), BLANK][:2],
        ]

    def hints(self) -> Hints:
        return [("down", "choose"), ("enter", "do it"), ("escape", "back")]
