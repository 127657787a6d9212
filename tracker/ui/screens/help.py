"""What each key does, by task. Typing narrows it."""

from typing import NamedTuple

from tracker import games
from tracker.model.text import loose
from tracker.rules.commands.command import Command
from tracker.rules.fight import Fight
from tracker.ui.kit import draw
from tracker.ui.kit.draw import BLANK, Line, plain
from tracker.ui.kit.keymap import Keymap, Shortcut
from tracker.ui.kit.prompts import Hints
from tracker.ui.kit.screen import Page
from tracker.ui.kit.stack import ScreenStack
from tracker.ui.kit.typing_line import TypingLine

COLUMN_WIDTH, GAP = 46, 3
TASKS = {
    "Fight": "Take a turn",
    "Asking": "Answer a question",
    "Fudging": "Put a mistake right",
    "Magic": "Work magic",
    "Order": "Change the order",
    "Sheets": "Change who is here, and their sheets",
    "Things": "Hand out things",
    "Odds": "Weigh the odds",
    "Log": "Look back",
    "Library": "Prepare, and keep for later",
    "Table": "Run the table",
    "Screen": "Get around",
    "Signs": "Read the screen",
    "Rules": "Recall the rules",
}
_ALSO_SOUGHT_AS = {
    "use": ("potion", "drink", "item"),
    "give": ("potion", "item", "money"),
    "remind": ("boss",),
    "log": ("recap", "history"),
    "fights": ("menu",),
}
_TAKING_BACK = ("undo", "redo", "rewind")


class Topic(NamedTuple):
    group: str
    key: str
    name: str
    text: str
    aliases: tuple[str, ...] = ()


# What no command or shortcut describes.
_CONVENTIONS = (
    Topic("Asking", "1 2 …", "choose", "Press the label beside someone, or ↑↓ and ⏎"),
    Topic("Asking", "/", "by name", "Choose by typing part of a name"),
    Topic("Asking", "13", "dice", "Type a roll as 13 or 6+5+1, or a total as =17"),
    Topic("Asking", "esc", "back", "Step back one question"),
    Topic("Asking", "!", "force", "After a refusal, do it anyway"),
    Topic("Table", "", "boss", "Give them extra=1 turn, or a weapon with uses=1"),
    Topic("Signs", "▶ ›", "turn", "Whose turn it is, and who is next"),
    Topic("Signs", "◆ ◇", "side", "A player's character, and an ally"),
    Topic("Signs", ":", "typed", "A name after a colon has no key; type it"),
)


def _topic(action: Command | Shortcut, keys: Keymap) -> Topic:
    key = keys.key_of[action.name]
    group = "Fudging" if action.name in _TAKING_BACK else action.group
    aliases = (action.aliases if isinstance(action, Command) else ()) + _ALSO_SOUGHT_AS.get(action.name, ())
    return Topic(group, key, action.name if key else f":{action.name}", action.help, aliases)


def _topics(fight: Fight, keys: Keymap) -> list[Topic]:
    actions = sorted(
        keys.actions, key=lambda each: (not keys.key_of[each.name], each.name not in _TAKING_BACK)
    )
    house_rules = ", ".join(f"{name} {value}" for name, value in fight.house_rules.items())
    rules = (*games.of(fight).display.reference, f"House rules: {house_rules}")
    return [
        *(_topic(action, keys) for action in actions),
        *_CONVENTIONS,
        *(Topic("Rules", "", "", text) for text in rules),
    ]


def _matches(topic: Topic, typed: str) -> bool:
    """One character asks what that key does. More are looked for in every word."""
    if len(typed) == 1:
        return typed in topic.key.split() or topic.name.removeprefix(":").startswith(typed)
    typed = typed.removeprefix("/")  # It starts a search on every other screen.
    words = loose(" ".join((topic.key, topic.name, topic.text, TASKS[topic.group], *topic.aliases)))
    return all(word in words for word in loose(typed).split())


def _block(task: str, topics: list[Topic], width: int) -> list[Line]:
    """Keys and names take only the room that this task's need, which leaves the most for their text."""
    keys = max(len(topic.key) for topic in topics)
    names = max(len(topic.name) for topic in topics)
    lines = [draw.heading_line(task, width)]
    for topic in topics:
        if not topic.name:
            lines += draw.wrap(plain(topic.text), width, 2)
            continue
        label = ((topic.key.rjust(keys) + " ", "key"), (topic.name.ljust(names) + " ", "strong"))
        indent = draw.line_width(label)
        first, *rest = draw.paragraph(topic.text, width - indent)
        lines += [label + first, *(plain(" " * indent) + line for line in rest)]
    return lines


def _dealt(blocks: list[list[Line]], height: int) -> list[list[Line]]:
    """Each block whole, in the first column of that height that has room for it."""
    columns: list[list[Line]] = []
    for block in blocks:
        if column := next((each for each in columns if len(each) + 1 + len(block) <= height), None):
            column += [BLANK, *block]
        else:
            columns.append([*block])
    return columns


def _in_columns(topics: list[Topic], count: int, width: int) -> list[Line]:
    each = (width + GAP) // count - GAP
    by_task = {task: [topic for topic in topics if topic.group == group] for group, task in TASKS.items()}
    blocks = [_block(task, listed, each) for task, listed in by_task.items() if listed]
    tall = max(sum(map(len, blocks)) // count, *map(len, blocks))
    while len(columns := _dealt(blocks, tall)) > count:
        tall += 1
    cells = [line for column in columns for line in draw.to_height(column, tall)]
    return draw.in_columns(cells, count, width, tall, GAP)


class HelpScreen(Page):
    def __init__(self, stack: ScreenStack, fight: Fight, keys: Keymap) -> None:
        super().__init__(stack, f"Help · {fight.game.title}", self._lines)
        self.topics, self.keys = _topics(fight, keys), keys
        self.search = TypingLine()

    def _lines(self, width: int, height: int) -> list[Line]:
        typed = self.search.text.strip()
        found = [topic for topic in self.topics if _matches(topic, typed)]
        if not found:
            return [plain("Nothing matches. Esc clears the search.", "dim")]
        return _in_columns(found, max(1, (width + GAP) // (COLUMN_WIDTH + GAP)), width)

    def on_key(self, key: str) -> None:
        if key == "escape" and self.search.text:
            self.search.set("")
        elif key in ("escape", "enter") or (key == self.keys.key_of["help"] and not self.search.text):
            self.close()
        elif key in ("up", "down", "pageup", "pagedown", "home", "end"):
            super().on_key(key)
        elif self.search.press(key):
            self.top = 0

    def takes_text(self) -> bool:
        return True

    def idle_strip(self, width: int) -> tuple[str | Line, list[Line]]:
        example = "" if self.search.text else "Type a word, such as heal, or one key to see what it does"
        return "Search", [(("› ", "key"), *self.search.draw(width - 2), (example, "dim"))]

    def hints(self) -> Hints:
        return [
            ("down", "scroll"),
            ("pagedown", "further"),
            ("escape", "clear" if self.search.text else "back"),
        ]
