"""The form for a sheet or one of its things. Each field is saved as it is left."""

from contextlib import suppress
from functools import partial
from math import ceil

from msgspec.structs import replace

from tracker import games
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.fields import Edit, Field
from tracker.model.sheet import Item
from tracker.model.text import brief, listing, parse_name
from tracker.rules.ask import Lenient
from tracker.rules.commands.command import Pick
from tracker.rules.contract.rules import ItemKind
from tracker.rules.fight import Fight
from tracker.rules.sheets import sheet
from tracker.rules.sheets.editing import edited
from tracker.rules.sheets.items import give_item, item_summary, owned_item
from tracker.rules.tag_stats import bare
from tracker.rules.tracks import refit
from tracker.ui.kit import draw
from tracker.ui.kit.draw import Line, plain
from tracker.ui.kit.prompts import Hints, step
from tracker.ui.kit.screen import Screen
from tracker.ui.kit.stack import ScreenStack
from tracker.ui.kit.typing_line import EDITING_KEYS, TypingLine, character
from tracker.ui.kit.word_prompt import WordPrompt
from tracker.ui.panels.sheet import sheet_box, sheet_lines
from tracker.ui.screens.editor_rows import MORE, FormRow, Subject, is_prose, item_rows, sheet_rows, value_of
from tracker.views.entries import describe_entry

COLUMN = 34


class Editor(Screen):
    def __init__(self, stack: ScreenStack, subject: Subject, item: Item | None = None) -> None:
        super().__init__(stack)
        self.subject, self.game = subject, subject.ruleset.game
        self.item = item
        """The thing being edited, if it is not the sheet itself."""
        self.cursor = self.top = 0
        self.shows_all = False
        self.typing: TypingLine | None = None
        self.by_label: dict[str, Subject] = {}
        """Whose sheet the first key turns to, for a GM who gives a label though nobody was asked for."""

    def go_to_figures(self) -> None:
        """For something new, whose name has just been given."""
        self.cursor = 1 if self.item else 2

    def why_stale(self) -> str:
        return self.subject.why_stale()

    def _all_rows(self) -> list[FormRow]:
        return item_rows(self.subject, self.item) if self.item else sheet_rows(self.subject)

    def _rows(self) -> list[FormRow]:
        rows = self._all_rows()
        shown = [row for row in rows if not self._is_left_out(row)]
        return rows if len(shown) == len(rows) else [*shown, MORE]

    def _is_left_out(self, row: FormRow) -> bool:
        return bool(row.field and row.field.is_rare and not (self.shows_all or self._value(row.field)))

    def _left_out(self) -> list[FormRow]:
        return [row for row in self._all_rows() if self._is_left_out(row)]

    def _show_all(self, at: FormRow) -> None:
        self.shows_all = True
        self.cursor = self._rows().index(at)

    def _value(self, field: Field) -> str:
        return value_of(self.subject, self.item, field)

    def _commit(self, field: Field, text: str) -> None:
        edit = Edit(field.key, text.strip())
        if edit.value != self._value(field):
            if self.item is None:
                self._make_room_for(edit)
                self.subject.set(edit)
            else:
                self.subject.set_item(self.item, edit)
                if field is sheet.NAME:
                    self.item = Item(self.item.kind, parse_name(text))
        self.typing = None

    def _make_room_for(self, edit: Edit) -> None:
        """More than a track can hold means a new maximum, unless it could mean healing them."""
        if edit.key not in self.game.tracks or not edit.value.isdecimal():
            return
        track = self.subject.ruleset.track(self.subject.who.sheet, edit.key)
        if edit.applied_to(0) > track.max and track.lost:
            self.tell(f"It stops at the maximum of {track.max}, which is the next field.", "warn")
        elif edit.applied_to(0) > track.max:
            self.subject.set(Edit(f"{edit.key}.max", edit.value))
            self.tell(f"The maximum was {track.max}, and is now {edit.value} too.", "good")

    def _undo(self, *, again: bool) -> None:
        self.tell(self.subject.undo(again=again), "dim")
        is_open = self.stack.top is self and not self.why_stale()
        if is_open and self.item and not owned_item(self.subject.who.sheet, self.item.kind, self.item.name):
            self.close()

    def on_key(self, key: str) -> None:
        by_label, self.by_label = self.by_label, {}
        rows = self._rows()
        self.cursor = min(self.cursor, len(rows) - 1)
        _, field, kind, item = rows[self.cursor]
        if key in by_label and self.cursor == 0:
            self.subject = by_label[key]
        elif key == "escape":
            self._finish(field)
        elif field and self.typing and self.typing.press(key):
            pass
        elif key in ("u", "U") and (field is None or field.is_number):
            self._undo(again=key == "U")
        elif key == "/":
            self._ask_row(rows)
        elif field and field.choices and key in ("space", "left", "right"):
            self._next_choice(field, -1 if key == "left" else 1)
        elif field and (character(key) or key in EDITING_KEYS):
            self._begin_typing(field, key)
        elif item and key in ("enter", "space"):
            self.stack.open(Editor(self.stack, self.subject, item))
        elif kind and key in ("enter", "space"):
            self._ask_new(kind)
        elif rows[self.cursor] is MORE and key in ("enter", "space"):
            self._show_all(self._left_out()[0])
        elif item and key == "delete":
            self.subject.discard(item)
        else:
            if field and self.typing:
                self.typing.replaceable = not is_prose(field)  # So that, if it is refused, it can be retyped.
                self._commit(field, self.typing.text)
            self._move(key, rows)

    def _finish(self, field: Field | None) -> None:
        # A value that is refused is dropped, so that a second Esc always leaves.
        typing, self.typing = self.typing, None
        if field and typing:
            self._commit(field, typing.text)
        if self.stack.top is self:
            self.close()

    def _ask_row(self, rows: list[FormRow]) -> None:
        """Those that are left out can be found too."""
        rare = self._left_out()

        def go_to(index: int) -> None:
            if index < len(rows):
                self.cursor = index
            else:
                self._show_all(rare[index - len(rows)])

        self.ask_which("Go to", "Which field?", [Pick(row.title) for row in (*rows, *rare)], go_to)

    def _next_choice(self, field: Field, direction: int) -> None:
        never_blank = field.is_flag or field.default or field.key in ("side", "defend")
        values = list(field.choices) if never_blank else ["", *field.choices]
        value = self._value(field)
        index = values.index(value) if value in values else 0
        self._commit(field, values[(index + direction) % len(values)])

    def _begin_typing(self, field: Field, key: str) -> None:
        """A character replaces a figure, but adds to prose. Delete clears either."""
        text = "" if key == "delete" else self._value(field)
        if text and field.is_list and key.isalnum() and character(key):
            text += "; "
        self.typing = TypingLine(text, replaceable=bool(character(key)) and not is_prose(field))
        self.typing.press(key)

    def _move(self, key: str, rows: list[FormRow]) -> None:
        starts = [n for n, row in enumerate(rows) if not n or row.section != rows[n - 1].section]
        if key in ("tab", "pagedown"):
            self.cursor = next((n for n in starts if n > self.cursor), 0)
        elif key in ("shift+tab", "pageup"):
            self.cursor = next((n for n in reversed(starts) if n < self.cursor), starts[-1])
        elif (moved := step("down" if key == "enter" else key, self.cursor, len(rows))) is not None:
            self.cursor = moved

    def on_click(self, target: str) -> None:
        index = int(target.removeprefix("row:"))
        if self.typing:
            self.on_key("enter")
        if index == self.cursor and not self._rows()[index].field:
            self.on_key("enter")
        self.cursor = index

    def _ask_new(self, kind: ItemKind) -> None:
        question = f"Name it, and add figures if you like: {kind.example}"
        prompt = self.prompt = WordPrompt(
            f"New {kind.name}", question, partial(self._add, kind), self.dismiss
        )
        library = self.subject.library
        prompt.picks = {
            entry.name: Pick(entry.name, describe_entry(library, entry))
            for entry in library.entries(kind.name)
        }
        prompt.name_in = lambda text: "" if '"' in text or "=" in text else text.strip()

    def _add(self, kind: ItemKind, text: str, _: str) -> None:
        had = {item.name for item in self.subject.who.owned(kind.name)}
        self.subject.add_item(kind, text)
        self.dismiss()
        for item in self.subject.who.owned(kind.name):
            if item.name not in had:
                self.cursor += 1
                if text.strip('"') == item.name and not self.subject.library.get(kind.name, item.name):
                    form = Editor(self.stack, self.subject, item)
                    form.go_to_figures()
                    self.stack.open(form)

    def takes_text(self) -> bool:
        return self.prompt is not None or self._row().field is not None

    def _row(self) -> FormRow:
        rows = self._rows()
        return rows[min(self.cursor, len(rows) - 1)]

    def _draft(self) -> Combatant:
        """The sheet as it would be with what is being typed."""
        field, who = self._row().field, self.subject.who
        if field and self.typing:
            edits = [Edit(field.key, self.typing.text.strip())]
            with suppress(Refusal):
                if self.item:
                    return replace(who, sheet=give_item(self.game, Lenient(), who.sheet, self.item, edits)[0])
                return edited(self.subject.ruleset, who, edits)
        return who

    def title(self) -> tuple[Line, Line]:
        name = self.item.name if self.item else self.subject.who.name
        left = ((name, "title"), (f" · {self.game.title}", "dim"))
        return left, plain("each field is saved as you leave it", "dim")

    def _row_line(self, row: FormRow, width: int, *, is_chosen: bool) -> Line:
        if row.field:
            room = min(20, width * 3 // 5)
            if is_chosen and self.typing:
                value = self.typing.draw(width - room)
            elif text := self._value(row.field):
                value = plain(text)
            else:
                value = plain("–", "faint")
            line = plain(draw.cell(row.field.label, room - 1) + " ", "dim") + value
        elif row.item and row.kind:
            line = ((row.item.name + "  ", ""), (item_summary(row.kind, row.item), "dim"))
        else:
            line = plain(row.title, "accent")
        return draw.on_band(line, width, "cursor") if is_chosen else draw.fit(line, width)

    def _form(self, width: int, height: int) -> list[Line]:
        rows = self._rows()
        sections = {row.section for row in rows}
        needed = ceil((len(rows) + len(sections)) / (height - 2))
        count = max(1, min(needed, (width - 2) // COLUMN))
        each = (width - 2) // count - 2
        lines: list[Line] = []
        focus = 0
        for index, row in enumerate(rows):
            if index and row.section != rows[index - 1].section:
                lines.append(plain(row.section or " ", "title"))
            if index == min(self.cursor, len(rows) - 1):
                focus = len(lines)
            line = self._row_line(row, each, is_chosen=index == self.cursor)
            lines.append(draw.clickable(line, f"row:{index}"))
        room = (height - 2) * count
        self.top = draw.window(len(lines), focus, room, self.top)
        shown = draw.in_columns(lines[self.top : self.top + room], count, width - 4, height - 2)
        title = self.item.kind.capitalize() if self.item else "Sheet"
        foot = draw.more(self.top, room, len(lines))
        return draw.box(title, shown, width, height, active=self.prompt is None, foot=foot)

    def _creation_rules(self, who: Combatant, width: int, most_height: int) -> list[Line]:
        review = self.game.review(bare(self.game, who.sheet))
        broken = [plain(f"! {text}", "warn") for text in review.broken]
        verdict = broken or [plain("✓ within the rules", "good")]
        lines = draw.wrapped([*map(plain, review.budget), *verdict], width - 4, 2)
        height = min(len(lines) + 2, most_height)
        return draw.box("Creation rules", lines, width, height, foot=draw.more(0, height - 2, len(lines)))

    def _as_previewed(self) -> Fight:
        """Their fight or an empty one, in whatever setting shows the field that the cursor is on."""
        fight = (self.subject.fight or Fight.under(self.subject.ruleset)).copy()
        field = self._row().field
        if field and not self.item:
            fight.scene.traits = fight.scene.traits | games.of(fight).display.traits_for(field)
        return fight

    def body(self, width: int, height: int) -> list[Line]:
        side = max(width * 3 // 10, min(44, width * 9 // 20))
        fight = self._as_previewed()
        who = self._draft()
        who = replace(who, sheet=refit(fight.ruleset, who.sheet))
        rules = self._creation_rules(who, side, height - 6) if who.side == "pc" else []
        lines = sheet_lines(fight, who, side - 4, self.stack.odds)
        preview = sheet_box(fight, who, lines, side, height - len(rules))
        return draw.beside(self._form(width - side, height), rules + preview)

    def idle_strip(self, width: int) -> tuple[str | Line, list[Line]]:
        _, field, _, item = self._row()
        if self._row() is MORE:
            labels = listing((row.title for row in self._left_out()), "and", 2)
            return "", [plain(f"Enter also shows {labels}.", "dim")]
        if field is None:
            advice = "Enter edits it; Delete takes it away." if item else "Enter adds one."
            return "", [plain(advice, "dim")]
        advice = " · ".join(filter(None, (self._advice(field), field.hint)))
        return field.label, list(draw.wrap(plain(advice, "dim"), width)[:2])

    def _advice(self, field: Field) -> str:
        value = self._value(field)
        if self.typing and value:
            return f"Was {brief(value)}"
        if field.choices:
            return "Space changes it: " + ", ".join(field.choices)
        if not value:
            return "Type to fill it in"
        return "Typing adds to it, and Delete clears it" if is_prose(field) else "Type to replace it"

    def hints(self) -> Hints:
        field = self._row().field
        hints = [("enter", "next field" if field else "open"), ("/", "find a field"), ("tab", "next section")]
        if not self.typing and (field is None or field.is_number):
            hints.append(("u", "undo"))
        return [*hints, ("escape", "done")]
