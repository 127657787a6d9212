"""The form for a sheet or one of its things. Each field, once left, is run as a command and so saved."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, Protocol

from tracker.library import editing
from tracker.model import fields
from tracker.model.combatant import Combatant, Item
from tracker.model.errors import Refusal
from tracker.model.fields import Field
from tracker.model.text import parse_name, quote
from tracker.rules import sheet
from tracker.rules.commands.catalogue import Catalogue
from tracker.rules.commands.command import Pick
from tracker.rules.contract.game import ItemKind
from tracker.rules.fight import Fight
from tracker.ui.kit import draw
from tracker.ui.kit.draw import Line, plain
from tracker.ui.kit.prompts import Hints, step
from tracker.ui.kit.screen import Screen
from tracker.ui.kit.typing_line import TypingLine, character
from tracker.ui.kit.word_prompt import WordPrompt
from tracker.ui.panels.sheet import sheet_box, sheet_lines
from tracker.views.entries import describe_entry

if TYPE_CHECKING:
    from tracker.ui.fight.screen import FightScreen
    from tracker.ui.kit.stack import ScreenStack

COLUMN = 34


class Subject(Protocol):
    """Whoever is being edited, in a fight or in the library."""

    id: int
    skipped: tuple[str, ...]
    """Keys that mean nothing there."""

    @property
    def fight(self) -> Fight: ...

    @property
    def shelf(self) -> Catalogue: ...

    def run(self, line: str) -> None: ...


class InFight:
    skipped: tuple[str, ...] = ()

    def __init__(self, screen: FightScreen, id: int) -> None:
        self.screen, self.id = screen, id

    @property
    def fight(self) -> Fight:
        return self.screen.opened.fight

    @property
    def shelf(self) -> Catalogue:
        return self.screen.opened.args().library

    def run(self, line: str) -> None:
        self.screen.run(line)
        if self.screen.opened.question:
            self.screen.stack.only(self.screen)


class Slot(NamedTuple):
    """A row that the cursor can be on: a field, a thing, or with only a kind, a way to add one."""

    section: str
    field: Field | None = None
    kind: ItemKind | None = None
    item: Item | None = None

    @property
    def title(self) -> str:
        if self.field:
            return self.field.label
        return self.item.name if self.item else f"+ add {self.kind and self.kind.name}"


class Editor(Screen):
    def __init__(self, stack: ScreenStack, subject: Subject, item: Item | None = None) -> None:
        super().__init__(stack)
        self.subject, self.game = subject, subject.fight.game
        self.item = item
        """The thing being edited, if it is not the sheet itself."""
        self.cursor = self.top = 0
        self.typing: TypingLine | None = None

    def _who(self, fight: Fight | None = None) -> Combatant:
        return (fight or self.subject.fight).combatants[self.subject.id]

    def is_stale(self) -> bool:
        return self.subject.id not in self.subject.fight.scene.order

    def _slots(self) -> list[Slot]:
        who, game = self._who(), self.game
        if self.item:
            return [Slot(field.section, field) for field in (sheet.NAME, *game.kinds[self.item.kind].fields)]
        name, side, *table = sheet.common_fields(game)
        slots = [Slot("", name), Slot("", side)]
        if who.side != "event":
            slots += [Slot(field.section, field) for field in (*game.fields, *sheet.pool_fields(game, who))]
            for kind in game.item_kinds:
                slots += [Slot("Things", None, kind, item) for item in who.owned(kind.name)] + [
                    Slot("Things", None, kind)
                ]
            slots += [Slot(field.section, field) for field in sheet.track_fields(game)]
        slots += [Slot("At the table", field) for field in table]
        return [slot for slot in slots if not (slot.field and slot.field.key.endswith(self.subject.skipped))]

    def _value(self, field: Field) -> str:
        if self.item is None:
            return sheet.read(self.subject.fight, self._who(), field)
        item = next(
            (each for each in self._who().owned(self.item.kind) if each.name == self.item.name), self.item
        )
        return item.name if field is sheet.NAME else fields.shown(field, item.stats, item.traits)

    def _line(self, field: Field, text: str) -> str:
        verb = (
            f"{self.item.kind} @{self._who().label} {quote(self.item.name, always=True)}"
            if self.item
            else f"set @{self._who().label}"
        )
        return f"{verb} {field.key}={quote(text.strip())}"

    def _commit(self, field: Field, text: str) -> None:
        if text.strip() != self._value(field):
            self.subject.run(self._line(field, text))
            if self.item and field is sheet.NAME:
                self.item = Item(self.item.kind, parse_name(text))
        self.typing = None

    def on_key(self, key: str) -> None:
        slots = self._slots()
        self.cursor = min(self.cursor, len(slots) - 1)
        _, field, kind, item = slots[self.cursor]
        if key == "escape":
            # A value that is refused is dropped, so that a second Esc always leaves.
            typing, self.typing = self.typing, None
            if field and typing:
                self._commit(field, typing.text)
            if self.stack.top is self:
                self.close()
        elif field and self.typing and self.typing.press(key):
            pass
        elif key == "/" and (field is None or field.is_number or field.choices):
            picks = [Pick(slot.title) for slot in slots]
            self.ask_which("Go to", "Which field?", picks, partial(setattr, self, "cursor"))
        elif field and field.choices and key in ("space", "left", "right"):
            values = (
                list(field.choices)
                if field.is_flag or field.default or field.key in ("side", "defend")
                else ["", *field.choices]
            )
            index = values.index(self._value(field)) if self._value(field) in values else 0
            self._commit(field, values[(index + (-1 if key == "left" else 1)) % len(values)])
        elif field and (character(key) or key in ("backspace", "delete", "left", "right")):
            self.typing = TypingLine(
                "" if key == "delete" else self._value(field), replaceable=bool(character(key))
            )
            self.typing.press(key)
        elif kind and key in ("enter", "space"):
            self.stack.open(Editor(self.stack, self.subject, item)) if item else self._ask_new(kind)
        elif item and key == "delete":
            self.subject.run(f"discard @{self._who().label} {quote(item.name)} kind={item.kind}")
        else:
            if field and self.typing:
                self._commit(field, self.typing.text)
            self._move(key, slots)

    def _move(self, key: str, slots: list[Slot]) -> None:
        starts = [n for n, slot in enumerate(slots) if not n or slot.section != slots[n - 1].section]
        if key in ("tab", "pagedown"):
            self.cursor = next((n for n in starts if n > self.cursor), 0)
        elif key in ("shift+tab", "pageup"):
            self.cursor = next((n for n in reversed(starts) if n < self.cursor), starts[-1])
        elif (moved := step("down" if key == "enter" else key, self.cursor, len(slots))) is not None:
            self.cursor = moved

    def on_click(self, target: str) -> None:
        index = int(target.removeprefix("row:"))
        if self.typing:
            self.on_key("enter")
        if index == self.cursor and not self._slots()[index].field:
            self.on_key("enter")
        self.cursor = index

    def _ask_new(self, kind: ItemKind) -> None:
        question = f"Name it, and add figures if you like: {kind.example}"
        prompt = self.prompt = WordPrompt(
            f"New {kind.name}", question, partial(self._add, kind), self.dismiss
        )
        prompt.picks = {
            c.name: Pick(c.name, describe_entry(self.game, c)) for c in self.subject.shelf.cards(kind.name)
        }
        prompt.name_in = lambda text: "" if '"' in text or "=" in text else text.strip()

    def _add(self, kind: ItemKind, text: str, _: str) -> None:
        had = {item.name for item in self._who().owned(kind.name)}
        self.subject.run(f"{kind.name} @{self._who().label} {text}")
        self.dismiss()
        for item in self._who().owned(kind.name):
            if item.name not in had:
                self.cursor += 1
                if text.strip('"') == item.name and not self.subject.shelf.get(kind.name, item.name):
                    self.stack.open(Editor(self.stack, self.subject, item))
                    self.stack.top.press("down")

    def takes_text(self) -> bool:
        return self.prompt is not None or self._slot().field is not None

    def _slot(self) -> Slot:
        slots = self._slots()
        return slots[min(self.cursor, len(slots) - 1)]

    def _draft(self) -> Fight:
        """The fight as it would be with what is being typed."""
        field = self._slot().field
        if field and self.typing:
            with suppress(Refusal):
                return editing.tried(self.subject.fight, self._line(field, self.typing.text))
        return self.subject.fight

    def title(self) -> tuple[Line, Line]:
        name = self.item.name if self.item else self._who().name
        return ((name, "title"), (f" · {self.game.title}", "dim")), plain(
            "each field is saved as you leave it", "dim"
        )

    def _row(self, slot: Slot, is_chosen: bool, width: int) -> Line:
        if slot.field:
            room = min(20, width * 3 // 5)
            value = (
                self.typing.draw(width - room)
                if is_chosen and self.typing
                else plain(self._value(slot.field) or "–", "" if self._value(slot.field) else "faint")
            )
            line = plain(draw.cell(slot.field.label, room - 1) + " ", "dim") + value
        elif slot.item and slot.kind:
            line = ((slot.item.name + "  ", ""), (sheet.item_summary(slot.kind, slot.item), "dim"))
        else:
            line = plain(slot.title, "accent")
        return draw.on_band(line, width, "cursor") if is_chosen else draw.fit(line, width)

    def _form(self, width: int, height: int) -> list[Line]:
        slots = self._slots()
        needed = -(-(len(slots) + len({slot.section for slot in slots})) // (height - 2))
        count = max(1, min(needed, (width - 2) // COLUMN))
        each, rows, focus = (width - 2) // count - 2, list[Line](), 0
        for index, slot in enumerate(slots):
            if index and slot.section != slots[index - 1].section:
                rows.append(plain(slot.section or " ", "title"))
            if index == min(self.cursor, len(slots) - 1):
                focus = len(rows)
            rows.append(draw.clickable(self._row(slot, index == self.cursor, each), f"row:{index}"))
        room = (height - 2) * count
        self.top = draw.window(len(rows), focus, room, self.top)
        shown = draw.in_columns(rows[self.top : self.top + room], count, width - 4, height - 2)
        title = self.item.kind.capitalize() if self.item else "Sheet"
        return draw.box(
            title, shown, width, height, self.prompt is None, draw.more(self.top, room, len(rows))
        )

    def body(self, width: int, height: int) -> list[Line]:
        side = max(width * 3 // 10, min(44, width * 9 // 20))
        draft = self._draft()
        who, rules = self._who(draft), []
        if who.side == "pc":
            review = self.game.review(who)
            verdict = [plain(f"! {text}", "warn") for text in review.broken] or [
                plain("✓ within the rules", "good")
            ]
            lines = draw.wrapped([*map(plain, review.budget), *verdict], side - 4, 2)
            size = min(len(lines) + 2, height - 6)
            rules = draw.box("Creation rules", lines, side, size, foot=draw.more(0, size - 2, len(lines)))
        preview = sheet_box(
            draft, who, sheet_lines(draft, who, side - 4, self.stack.odds), side, height - len(rules)
        )
        return draw.beside(self._form(width - side, height), rules + preview)

    def idle_strip(self, width: int) -> tuple[str | Line, list[Line]]:
        _, field, _, item = self._slot()
        if field is None:
            return "", [
                plain(
                    "Enter edits it; Delete takes it away." if item else "Enter adds one.",
                    "dim",
                )
            ]
        choices = "Space changes it: " + ", ".join(field.choices) if field.choices else ""
        return field.label, [
            plain(" · ".join(filter(None, (field.hint, choices))) or "Type to replace it.", "dim")
        ]

    def hints(self) -> Hints:
        return [
            ("enter", "next field" if self._slot().field else "open"),
            ("/", "find a field"),
            ("tab", "next section"),
            ("escape", "done"),
        ]
