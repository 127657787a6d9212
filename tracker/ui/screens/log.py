"""The whole log: scroll it, search it, narrow it to one combatant, and correct or rewind to any action."""

from collections.abc import Callable
from itertools import accumulate
from time import perf_counter
from typing import NamedTuple

from tracker.model.action import GM
from tracker.model.combatant import Combatant
from tracker.model.errors import Limit, Refusal
from tracker.model.history import Played
from tracker.model.log import LogLine
from tracker.model.text import plural
from tracker.play.gate import Gate
from tracker.play.outcome import Outcome
from tracker.ui.kit import draw
from tracker.ui.kit.draw import Line, plain
from tracker.ui.kit.list_screen import Search
from tracker.ui.kit.prompts import Hints, step
from tracker.ui.kit.screen import Screen
from tracker.ui.kit.stack import ScreenStack
from tracker.ui.kit.typing_line import TypingLine
from tracker.ui.panels.log_lines import in_line
from tracker.ui.screens.correction_keys import KEYS, CorrectionKeys
from tracker.views.log import command_text, line_text

READING_TIME = 0.012
"""How long one frame may spend reading old history. The rest is read between keys."""
MOST_COPIED = 500
"""Terminals drop a long clipboard."""


class Logged(NamedTuple):
    number: int
    played: Played
    lines: tuple[LogLine, ...]
    amended: bool
    text: str


def _logged(number: int, played: Played, amended: bool) -> Logged:
    text = " ".join([played.command, *(f"{line.head} {line.working}" for line in played.lines)])
    return Logged(number, played, played.lines, amended, text.casefold())


class LogScreen(Screen):
    def __init__(self, stack: ScreenStack, opened: Gate, run: Callable[[str], object]) -> None:
        super().__init__(stack)
        self.opened, self.run = opened, run
        self.search = TypingLine()
        self.who: Combatant | None = None
        self._start_over()
        opened.subscribe(self._changed)

    def closing(self) -> None:
        self.opened.unsubscribe(self._changed)

    def begin_search(self) -> None:
        self.prompt = Search(self, self.search, self._narrow)

    def _start_over(self) -> None:
        self._unread = self.opened.log()
        self._read: list[Logged] = []
        self._narrow()

    def _changed(self, outcome: Outcome | None) -> None:
        if outcome is None:
            self._start_over()
            self.tell("Another window changed this fight.", "dim")
        elif self.opened.author != GM:
            self.tell(f"{self.opened.author} has acted. Open the log again to see it.", "dim")

    def _narrow(self) -> None:
        self.found: list[Logged] = []
        """Newest first."""
        self.cursor = self.bottom = self._checked = 0
        self.is_complete = False
        self._spare = self._passed = 0
        """How many rows of the chosen action do not fit, and how many of those have scrolled off the top."""

    def _find(self, count: int) -> None:
        """Read on until there are that many matches, or time is up."""
        wanted, deadline = self.search.text.strip().casefold(), perf_counter() + READING_TIME
        while len(self.found) < count and not self.is_complete:
            if self._checked == len(self._read):
                if perf_counter() > deadline:
                    self.stack.wake()
                    return
                if (action := next(self._unread, None)) is None:
                    self.is_complete = True
                    return
                self._read.append(_logged(*action))
            logged = self._read[self._checked]
            self._checked += 1
            if wanted in logged.text:
                lines = tuple(line for line in logged.lines if self.who is None or self.who.id in line.who)
                if lines:
                    self.found.append(logged._replace(lines=lines))

    def on_key(self, key: str) -> None:
        self._find(10**9 if key == "home" else self.cursor + 12)
        oldest = max(0, len(self.found) - 1)
        # The cursor counts from the newest action, which is drawn at the bottom.
        if (
            key in ("up", "down")
            and 0 <= (passed := self._passed + (1 if key == "down" else -1)) <= self._spare
        ):
            self._passed = passed
        elif (moved := step(key, oldest - self.cursor, len(self.found))) is not None:
            self._go_to(oldest - moved)
        elif key == "/":
            self.begin_search()
        elif key == "w":
            self._ask_who()
        elif key == "r" and self.found:
            self._run_and_close(f"rewind {self.found[self.cursor].number}")
        elif key in ("y", "Y") and self.found:
            self._copy(everything=key == "Y")
        elif key in KEYS and self.found:
            logged = self.found[self.cursor]
            CorrectionKeys(self, self.opened, logged.number, logged.played, self._run_and_close).press(key)
        elif key == "escape" and (self.who or self.search.text):
            self.search.set("")
            self._filter(None)
        elif key in ("escape", "tab", "q"):
            self.close()

    def on_click(self, target: str) -> None:
        self._go_to(int(target.removeprefix("row:")))

    def _go_to(self, index: int) -> None:
        if index != self.cursor:
            self.cursor, self._passed, self._spare = index, 0, 0

    def _filter(self, who: Combatant | None) -> None:
        self.who = who
        self._narrow()

    def _ask_who(self) -> None:
        everyone = sorted(self.opened.fight.combatants.values(), key=lambda who: who.id)
        if not everyone:
            raise Refusal("Nobody has been in this fight yet.")
        self.ask_who("Filter", "Whose lines?", everyone, self._filter)

    def _copy(self, everything: bool) -> None:
        while everything and not self.is_complete and len(self.found) < MOST_COPIED:
            self._find(MOST_COPIED)
        actions = self.found[:MOST_COPIED][::-1] if everything else [self.found[self.cursor]]
        self.stack.copy("\n".join(line_text(line) for logged in actions for line in logged.lines))
        self.tell(f"Sent {plural(len(actions), 'action')} to the terminal's clipboard.", "good")

    def _run_and_close(self, line: str) -> None:
        """The fight's own screen shows what comes of it, and offers to force what can be forced."""
        try:
            self.run(line)
        except Limit as limit:
            self.close()
            self.stack.top.refused(limit)
        else:
            self.close()

    def title(self) -> tuple[Line, Line]:
        return plain(self.opened.name, "title"), plain(plural(self.opened.state.past.depth, "action"), "dim")

    def _block(self, index: int, width: int, most: int) -> list[Line]:
        logged = self.found[index]
        head = (
            (f"{logged.number:>5} ", "dim"),
            (f": {command_text(logged.played)}", "accent" if index == self.cursor else "dim"),
        )
        lines = [draw.on_band(head, width, "cursor") if index == self.cursor else head]
        lines += [
            plain(" " * 6) + row
            for rows in in_line(
                logged.lines[: None if index == self.cursor else most], width - 6, logged.amended
            )
            for row in rows
        ]
        return [draw.clickable(draw.fit(line, width), f"row:{index}") for line in lines]

    def body(self, width: int, height: int) -> list[Line]:
        room = height - 2
        self._find(self.cursor + room)
        self.bottom = max(min(self.bottom, self.cursor), self.cursor - room + 1)
        blocks = [
            self._block(index, width - 4, room)
            for index in range(self.bottom, min(len(self.found), self.bottom + room))
        ]
        while self.bottom < self.cursor and sum(map(len, blocks[: self.cursor - self.bottom + 1])) > room:
            self.bottom += 1
            del blocks[0]
        if blocks:
            chosen = blocks[self.cursor - self.bottom]
            self._spare = max(0, len(chosen) - room)
            self._passed = min(self._passed, self._spare)
            del chosen[1 : 1 + self._passed]
        lines = [line for block in reversed(blocks) for line in block[:room]][-room:]
        is_at_top = self.is_complete and (len(lines) < room or self.cursor == len(self.found) - 1)
        if is_at_top and self._read and (gap := self.opened.gap(self._read[-1].number)):
            lines = [*draw.wrap(plain(gap, "warn"), width - 4), *lines][:room]
        title = "Log"
        if self.who:
            title += f" · {self.who.name}"
        if self.search.text:
            title += f" · with “{self.search.text}”"
        empty = "Nothing matches. Esc clears the search." if self._read else "Nothing has happened yet."
        later = f"↓ {self.bottom} later" if self.bottom else ""
        if self._passed < self._spare:
            later = f"↓ {self._spare - self._passed} more of this action"
        foot = "  ".join(filter(None, (self._earlier(blocks, room), later)))
        lines = lines or [plain(empty if self.is_complete else "Searching…", "dim")]
        return draw.box(title, lines, width, height, active=self.prompt is None, foot=foot)

    def _earlier(self, blocks: list[list[Line]], room: int) -> str:
        """How many actions lie above those whose start is in view."""
        in_view = len([height for height in accumulate(map(len, blocks)) if height <= room])
        first = self.bottom + in_view
        if first >= len(self.found):
            return ""
        is_narrowed = self.who or self.search.text
        return "↑ more" if is_narrowed else f"↑ {self.found[first].number:,} earlier"

    def idle_strip(self, width: int) -> tuple[str | Line, list[Line]]:
        self._find(1)  # The strip is drawn before the body.
        if not self.found:
            return "", []
        keys = [draw.key_hint(key, what) for key, what in KEYS.items()]
        return f"Correct action {self.found[self.cursor].number}", draw.flowed(keys, width)

    def hints(self) -> Hints:
        return [
            ("up", "earlier"),
            ("/", "search"),
            ("w", "who"),
            ("y", "copy"),
            ("Y", "copy all"),
            ("r", "rewind to here"),
            ("escape", "back"),
        ]
