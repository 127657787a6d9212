"""Questions asked in the strip under any screen: a line of text, or a numbered menu."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil
from pathlib import Path

from tracker.model.errors import Refusal
from tracker.model.text import brief, loose
from tracker.rules.commands.command import Pick
from tracker.ui.kit import draw
from tracker.ui.kit.draw import Line, plain
from tracker.ui.kit.typing_line import TypingLine, character

Hints = list[tuple[str, str]]
MENU_ROWS, PAGE = 7, 10
NUMBERS = "123456789"


class Prompt:
    title: str

    def heading(self, width: int) -> str | Line:
        return self.title

    def press(self, key: str) -> None:
        raise NotImplementedError

    def click(self, target: str) -> None:
        pass

    def takes_text(self) -> bool:
        return False

    def lines(self, width: int) -> list[Line]:
        raise NotImplementedError

    def hints(self) -> Hints:
        return [("enter", "accept"), ("escape", "back")]


class TextPrompt(Prompt):
    def __init__(
        self,
        title: str,
        question: str,
        accept: Callable[[str], None],
        back: Callable[[], None],
        typing: TypingLine | None = None,
    ) -> None:
        self.title, self.question, self.accept, self.back = title, question, accept, back
        self.typing = typing or TypingLine()
        self._opened_on_text = bool(self.typing.text)

    def press(self, key: str) -> None:
        if key == "enter":
            self.accept(self.typing.text.strip())
        elif key == "escape":
            self.back()
        else:
            self.typing.press(key)

    def takes_text(self) -> bool:
        return True

    def input_line(self, width: int) -> Line:
        return (("› ", "key"), *self.typing.draw(width - 2))

    def lines(self, width: int) -> list[Line]:
        return [*draw.paragraph(self.question, width), self.input_line(width)]

    def hints(self) -> Hints:
        if self.typing.replaceable:
            return [("", "typing replaces it"), *super().hints()]
        return [("ctrl+u", "clear"), *super().hints()] if self._opened_on_text else super().hints()


def step(key: str, index: int, count: int) -> int | None:
    """Where a movement key takes a cursor, or None for any other key."""
    moves = {"up": -1, "down": 1, "pageup": -PAGE, "pagedown": PAGE, "home": -count, "end": count}
    return max(0, min(count - 1, index + moves[key])) if key in moves else None


def pick_lines(
    picks: Sequence[Pick], cursor: int, width: int, labels: Sequence[str] = (), most: int = MENU_ROWS
) -> list[Line]:
    """Choices in as many columns as fit, a page at a time."""
    sample = picks[:60]
    names = min(max((draw.width_of(pick.name) for pick in sample), default=0), width // 2)
    details = max((draw.width_of(pick.detail) for pick in sample), default=0)
    label_width = max(map(len, labels)) + 1 if labels else 0
    columns = max(1, min(len(picks), (width + 2) // (label_width + names + details + 4)))
    rows = max(1, min(most, ceil(len(picks) / columns)))
    columns = min(columns, ceil(len(picks) / rows)) or 1
    each, page = (width + 2) // columns - 2, rows * columns
    first = max(0, cursor) // page * page
    lines = []
    for index, pick in enumerate(picks[first : first + page], first):
        label = "".join(labels[index : index + 1]).ljust(label_width)
        line = ((label, "key"), (draw.cell(pick.name, names + 2), ""), (pick.detail, "dim"))
        shown = draw.on_band(line, each, "cursor") if index == cursor else line
        lines.append(draw.clickable(shown, f"pick:{index}"))
    rest = len(picks) - first - len(lines)
    table = draw.in_columns(lines, columns, width, rows)
    if len(picks) <= page:
        return table
    # Every page is as tall, so that nothing above it moves.
    return [*draw.to_height(table, rows), plain(f"↓ {rest:,} more" if rest else f"↑ {first:,} more", "dim")]


@dataclass(eq=False)
class Menu(Prompt):
    title: str
    question: str
    picks: Sequence[Pick]
    accept: Callable[[Pick], None]
    back: Callable[[], None]
    cursor: int = 0
    typed: str = ""
    otherwise: Callable[[str], Pick | None] | None = None
    """A last choice, that stands for whatever has been typed."""
    is_numbered: bool = True
    """If not, digits are typed as letters are."""

    def _found(self) -> list[Pick]:
        typed = self.typed.strip()
        found = [pick for pick in self.picks if loose(self.typed) in loose(pick.name)]
        if self.otherwise and typed and all(pick.name.casefold() != typed.casefold() for pick in found):
            found += filter(None, [self.otherwise(typed)])
        return found

    def takes_text(self) -> bool:
        return self.otherwise is not None

    def press(self, key: str) -> None:
        found = self._found()
        moved = step({"left": "up", "right": "down"}.get(key, key), self.cursor, len(found))
        if moved is not None:
            self.cursor = moved
        elif key == "escape":
            self.back()
        elif key == "enter" and not found:
            raise Refusal(f"There is no {brief(self.typed)} here; Backspace takes letters back.")
        elif key == "enter":
            self.accept(found[self.cursor])
        else:
            self._type(key, found)

    def _type(self, key: str, found: list[Pick]) -> None:
        editing = TypingLine(self.typed)
        is_in_a_name = self.typed and any(loose(self.typed + key) in loose(pick.name) for pick in found)
        is_choosing = self.is_numbered and key.isdigit() and "=" not in self.typed and not is_in_a_name
        if is_choosing and key in NUMBERS[: len(found)]:
            self.accept(found[NUMBERS.index(key)])
        elif not is_choosing and editing.press(key):
            self.typed, self.cursor = editing.text.lstrip(), 0
        else:
            raise Refusal("Press the number beside your choice, type part of its name, or press Esc.")

    def click(self, target: str) -> None:
        if target.startswith("pick:"):
            self.accept(self._found()[int(target.removeprefix("pick:"))])

    def lines(self, width: int) -> list[Line]:
        picks = self._found()
        question = draw.wrap(plain(self.question + " ") + plain(self.typed, "key"), width)
        if "=" in self.typed and self.otherwise:
            return list(question)
        if not picks:
            return [*question, plain("Nothing has that name.", "dim")]
        rows = len(NUMBERS) if len(picks) <= len(NUMBERS) else MENU_ROWS
        return [*question, *pick_lines(picks, self.cursor, width, NUMBERS if self.is_numbered else "", rows)]

    def hints(self) -> Hints:
        how = "press a number, or type a name" if self.is_numbered else "type it, or use the arrows"
        return [("", how), ("enter", "the highlighted one"), ("escape", "back")]


class LabelMenu(Menu):
    """A menu of combatants. Each is chosen by the label that they have everywhere else."""

    def press(self, key: str) -> None:
        if not character(key):
            self.typed = ""
        super().press(key)

    def _type(self, key: str, found: list[Pick]) -> None:
        typed, self.typed = self.typed + character(key), ""
        first = next((pick for pick in found if typed and pick.label.startswith(typed)), None)
        if first is None:
            raise Refusal("Press the label beside a name, or Esc.")
        if first.label == typed:
            self.accept(first)
        else:
            self.typed = typed

    def _found(self) -> list[Pick]:
        return list(self.picks)

    def lines(self, width: int) -> list[Line]:
        labels = [pick.label for pick in self.picks]
        return [*draw.paragraph(self.question, width), *pick_lines(self.picks, self.cursor, width, labels)]

    def hints(self) -> Hints:
        return [("", "press a label"), ("enter", "the highlighted one"), ("escape", "back")]


def typed_path(text: str) -> Path:
    """Terminals put quotes or backslashes in the path of a file that is dropped on them."""
    if not text:
        raise Refusal("Type the path of a file.")
    return Path(os.path.expanduser(text.strip("'\"").replace("\\ ", " "))).absolute()
