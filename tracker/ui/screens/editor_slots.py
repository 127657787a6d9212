"""What the form is about, and the rows that it has for them."""

from typing import NamedTuple, Protocol

from tracker.library.service import Library
from tracker.model import fields
from tracker.model.combatant import Combatant
from tracker.model.fields import Edit, Field
from tracker.model.sheet import Item
from tracker.rules.contract.rules import ItemKind
from tracker.rules.fight import Fight
from tracker.rules.sheets import editing, sheet
from tracker.rules.sheets.items import owned_item


class Subject(Protocol):
    """Whoever is being edited, in a fight or in the library."""

    skipped: tuple[str, ...]
    """Keys that mean nothing there."""

    @property
    def who(self) -> Combatant: ...

    @property
    def fight(self) -> Fight:
        """Where the sheet is read. For the library, an empty fight under the usual house rules."""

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


def _as_now(subject: Subject, item: Item) -> Item:
    return owned_item(subject.who.sheet, item.kind, item.name) or item


def value_of(subject: Subject, item: Item | None, field: Field) -> str:
    """On that thing, or with none, on the sheet."""
    if item is None:
        return editing.read(subject.fight.ruleset, subject.who, field)
    item = _as_now(subject, item)
    return item.name if field is sheet.NAME else fields.shown(field, item.stats, item.traits)


def is_prose(field: Field) -> bool:
    """A name, a note or the like, as against a figure, a choice or the name of something else."""
    return field is sheet.NAME or field.is_list or (field.parse is str.strip and not field.refers_to)


def _field_slots(subject: Subject, item: Item | None, described: list[Field]) -> list[Slot]:
    shown = [field for field in described if not field.is_rare or value_of(subject, item, field)]
    return [Slot(field.section, field) for field in shown]


def item_slots(subject: Subject, item: Item) -> list[Slot]:
    item = _as_now(subject, item)
    described = subject.fight.game.kinds[item.kind].fields_for(item.stats)
    return _field_slots(subject, item, [sheet.NAME, *described])


def sheet_slots(subject: Subject) -> list[Slot]:
    who, game = subject.who, subject.fight.game
    name, side, *table = sheet.common_fields(game)
    slots = [Slot("", name), Slot("", side)]
    if who.side != "event":
        slots += _field_slots(subject, None, [*game.fields, *sheet.pool_fields(game, who.sheet)])
        for kind in game.item_kinds:
            slots += [Slot("Gear and things", kind=kind, item=item) for item in who.owned(kind.name)]
            slots.append(Slot("Gear and things", kind=kind))
        slots += [Slot(field.section, field) for field in sheet.track_fields(game)]
    slots += [Slot("At the table", field) for field in table]
    return [slot for slot in slots if not (slot.field and slot.field.key.endswith(subject.skipped))]
