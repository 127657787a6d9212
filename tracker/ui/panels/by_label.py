"""Choosing one combatant by their label, on a screen that does not show the order."""

from collections.abc import Callable

from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.rules.commands.command import Pick
from tracker.ui.kit import draw
from tracker.ui.kit.draw import Line, plain
from tracker.ui.kit.prompts import Hints, Prompt, pick_lines, step
from tracker.ui.kit.typing_line import character


class ByLabel(Prompt):
    def __init__(
        self,
        title: str,
        question: str,
        everyone: list[Combatant],
        accept: Callable[[Combatant], None],
        back: Callable[[], None],
    ) -> None:
        self.title, self.question, self.everyone = title, question, everyone
        self.accept, self.back = accept, back
        self.cursor, self.typed = 0, ""

    def press(self, key: str) -> None:
        if (moved := step(key, self.cursor, len(self.everyone))) is not None:
            self.cursor = moved
        elif key == "escape":
            self.back()
        elif key == "enter":
            self.accept(self.everyone[self.cursor])
        else:
            typed, self.typed = self.typed + character(key), ""
            found = [who for who in self.everyone if typed and who.label.startswith(typed)]
            if not found:
                raise Refusal("Press the label beside a name, or Esc.")
            if found[0].label == typed:
                self.accept(found[0])
            else:
                self.typed = typed

    def click(self, target: str) -> None:
        if target.startswith("pick:"):
            self.accept(self.everyone[int(target.removeprefix("pick:"))])

    def lines(self, width: int) -> list[Line]:
        picks = [Pick(f"{who.label} {who.name}") for who in self.everyone]
        return [*draw.wrap(plain(self.question), width), *pick_lines(picks, self.cursor, width)]

    def hints(self) -> Hints:
        return [("", "press a label"), ("enter", "the highlighted one"), ("escape", "back")]
