"""The help screen: what applies just now, and then every task. Typing narrows it."""

import re
from collections.abc import Iterable

from tracker.model.text import loose
from tracker.rules.fight import Fight
from tracker.ui.kit import draw
from tracker.ui.kit.draw import BLANK, Line, plain
from tracker.ui.kit.keymap import Keymap
from tracker.ui.kit.prompts import Hints
from tracker.ui.kit.screen import Page
from tracker.ui.kit.stack import ScreenStack
from tracker.ui.kit.typing_line import TypingLine
from tracker.ui.screens.help_topics import TASKS, Topic, topics_of

COLUMN_WIDTH, GAP = 46, 3
_ENDING = re.compile(r"(?<=\w{3})(ing|ed|es|s)$")


def _matches(topic: Topic, typed: str) -> bool:
    """One character asks what that key does. More are looked for at the start of every word."""
    if not typed:
        return topic.is_listed
    if topic.group == "Now":
        return False
    if len(typed) == 1:
        return topic.is_listed and (
            typed in topic.key.split() or topic.name.removeprefix(":").startswith(typed)
        )
    about = topic.key, topic.name, topic.text, topic.sought_as, topic.group
    words = " " + re.sub(r"[:(.-]", " ", loose(" ".join(about)))
    # A slash starts a search on every other screen.
    wanted = re.sub(r"[:(.-](?=\w)", " ", loose(typed.removeprefix("/"))).split()
    return all(f" {_ENDING.sub('', word)}" in words or word == topic.key for word in wanted)


def _block(task: str, topics: list[Topic], width: int) -> list[Line]:
    """Keys and names take only the room that this task's need, which leaves the most for their text."""
    keys = max(len(topic.key) for topic in topics)
    names = max(len(topic.name) for topic in topics)
    lines = [draw.heading_line(task, width)]
    for topic in topics:
        if not (topic.name or topic.key):
            lines += draw.wrap(plain(topic.text), width, 2)
            continue
        label = (
            (topic.key.rjust(keys) + " ", "key"),
            (topic.name.ljust(names) + " " * bool(names), "strong"),
        )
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
    def __init__(
        self, stack: ScreenStack, fight: Fight, keys: Keymap, now: Iterable[tuple[str, str, str]]
    ) -> None:
        """`now` has the key, name and meaning of each thing that applies to the screen beneath."""
        super().__init__(stack, f"Help · {fight.game.title}", self._lines)
        self.topics, self.keys = [*(Topic("Now", *each) for each in now), *topics_of(fight, keys)], keys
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
