"""What the form is about, and the rows that it has for them."""

from typing import NamedTuple, Protocol

from tracker.library.service import Library
from tracker.model import fields
from tracker.model.combatant import Combatant
from tracker.model.fields import Edit, Field
from tracker.model.sheet import Item
from tracker.rules.contract.rules import ItemKind
from tracker.rules.fight import Fight
from tracker.rules.ruleset import Ruleset
from tracker.rules.sheets import editing, sheet
from tracker.rules.sheets.items import owned_item

AT_THE_TABLE = "At the table"


class Subject(Protocol):
    """Whoever is being edited, in a fight or in the library."""

    skipped: tuple[str, ...]
    """Keys that mean nothing there."""

    @property
    def who(self) -> Combatant: ...

    @property
    def ruleset(self) -> Ruleset: ...

    @property
    def fight(self) -> Fight | None:
        """The one that they are in, if any."""

    @property
    def library(self) -> Library: ...

    def why_stale(self) -> str: ...

    def set(self, edit: Edit) -> None: ...

    def set_item(self, item: Item, edit: Edit) -> None: ...

    def add_item(self, kind: ItemKind, text: str) -> None:
        """From a name and any figures, as its command takes them."""

    def discard(self, item: Item) -> None: ...

    def undo(self, *, again: bool) -> str:
        """Undo the last change, or with `again`, redo it. Says what was done."""


class FormRow(NamedTuple):
    """A row that the cursor can be on: a field, a thing, or with only a kind, a way to add one.

    With none of those, it is `MORE`.
    """

    section: str
    field: Field | None = None
    kind: ItemKind | None = None
    item: Item | None = None

    @property
    def title(self) -> str:
        if self.field:
            return self.field.label
        if self.item:
            return self.item.name
        return f"+ add {self.kind.name}" if self.kind else "More…"


MORE = FormRow("")
"""It stands for the fields that are seldom wanted."""


def _as_now(subject: Subject, item: Item) -> Item:
    return owned_item(subject.who.sheet, item.kind, item.name) or item


def value_of(subject: Subject, item: Item | None, field: Field) -> str:
    """On that thing, or with none, on the sheet."""
    if item is None:
        return editing.read(subject.ruleset, subject.who, field)
    item = _as_now(subject, item)
    return item.name if field is sheet.NAME else fields.shown(field, item.stats, item.traits)


def is_prose(field: Field) -> bool:
    """A name, a note or the like, as against a figure, a choice or the name of something else."""
    return field is sheet.NAME or field.is_list or (field.parse is str.strip and not field.refers_to)


def _field_rows(described: list[Field]) -> list[FormRow]:
    return [FormRow(field.section, field) for field in described]


def item_rows(subject: Subject, item: Item) -> list[FormRow]:
    item = _as_now(subject, item)
    described = subject.ruleset.game.kinds[item.kind].fields_for(item.stats)
    return _field_rows([sheet.NAME, *described])


def sheet_rows(subject: Subject) -> list[FormRow]:
    who, game = subject.who, subject.ruleset.game
    name, side, *table = sheet.common_fields(game)
    rows = [FormRow("", name), FormRow("", side)]
    if who.side != "event":
        own = [field for field in game.fields if sheet.field_for(game, who.sheet, field.key) == field]
        table += [field for field in own if field.section == AT_THE_TABLE]
        rows += _field_rows([field for field in own if field.section != AT_THE_TABLE])
        rows += _field_rows(sheet.pool_fields(game, who.sheet))
        for kind in game.item_kinds:
            rows += [FormRow("Gear and things", kind=kind, item=item) for item in who.owned(kind.name)]
            rows.append(FormRow("Gear and things", kind=kind))
        rows += [FormRow(field.section, field) for field in sheet.track_fields(game)]
    rows += [FormRow(AT_THE_TABLE, field) for field in table]
    return [row for row in rows if not (row.field and row.field.key.endswith(subject.skipped))]
