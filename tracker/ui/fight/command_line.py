"""The `:` line, where a whole command is typed."""

from contextlib import suppress
from typing import NamedTuple

from tracker.language.completion import Completion, complete
from tracker.model.errors import Refusal
from tracker.model.text import completions
from tracker.rules.commands.command import Command
from tracker.ui.fight.controls import FightControls
from tracker.ui.kit import draw
from tracker.ui.kit.draw import Line, plain
from tracker.ui.kit.prompts import Hints, TextPrompt

SHOWN_CANDIDATES = 12


class Cycle(NamedTuple):
    """Where a run of Tabs has got to."""

    found: Completion
    typed: str
    """The line before the first Tab."""
    chosen: int


class CommandLine(TextPrompt):
    def __init__(self, screen: FightControls) -> None:
        super().__init__("Command", "", self._run, screen.dismiss)
        self.screen, self.history = screen, screen.stack.history
        self.recalled = len(self.history)
        self.seen = screen.opened.seen()
        self._cycle: Cycle | None = None
        self._draft = ""
        """What was being typed before an earlier line was recalled."""

    def _run(self, text: str) -> None:
        if text and self.history[-1:] != [text]:
            self.history.append(text)
            del self.history[:-200]
        self.recalled = len(self.history)
        action = self.screen.keys.by_name.get(text.strip())
        if text in ("q", "quit", "help"):
            self.screen.dismiss()
            self.screen.perform_named("help" if text == "help" else "quit")
        elif isinstance(action, Command) and action.lists:
            self.screen.dismiss()
            self.screen.perform(action)  # Its menu is the list.
        else:
            self.screen.run(text, self.seen)

    def _completion(self) -> Completion:
        opened, text = self.screen.opened, self.typing.text
        if opened.question:
            return Completion(
                0, completions(text, [*opened.question.options, "cancel"]), opened.question.prompt
            )
        with suppress(Refusal):
            return complete(text, opened.args())
        return Completion(0, [])

    def press(self, key: str) -> None:
        cycle, self._cycle = self._cycle, None
        if key in ("tab", "shift+tab"):
            self._complete(cycle, forwards=key == "tab")
        elif key in ("up", "down"):
            if self.recalled == len(self.history):
                self._draft = self.typing.text
            self.recalled = max(0, min(len(self.history), self.recalled + (1 if key == "down" else -1)))
            self.typing.set([*self.history, self._draft][self.recalled])
        elif key == "backspace" and not self.typing.text:
            self.back()
        else:
            super().press(key)

    def _complete(self, cycle: Cycle | None, *, forwards: bool) -> None:
        found, typed, chosen = cycle or Cycle(self._completion(), self.typing.text, -1 if forwards else 0)
        if not found.candidates:
            return
        chosen = (chosen + (1 if forwards else -1)) % len(found.candidates)
        word = found.candidates[chosen]
        if len(found.candidates) > 1:
            self._cycle = Cycle(found, typed, chosen)
        elif not word.endswith(("=", ":")):
            word += " "
        self.typing.set(typed[: found.start] + word)

    def lines(self, width: int) -> list[Line]:
        line = ((": ", "key"), *self.typing.draw(width - 2))
        if self.screen.message:
            return [line]
        found, _, chosen = self._cycle or Cycle(self._completion(), typed="", chosen=-1)
        first = max(0, chosen - 3)
        shown = enumerate(found.candidates[first : first + SHOWN_CANDIDATES], first)
        candidates = draw.joined(plain(word, "title" if n == chosen else "accent") for n, word in shown)
        usage = draw.wrap(plain(found.usage or "Type a command. Tab completes, and ↑ recalls.", "dim"), width)
        return [line, candidates, *draw.to_height(usage, 2)]

    def hints(self) -> Hints:
        return [("tab", "complete"), ("up", "history"), ("enter", "run"), ("escape", "back")]
