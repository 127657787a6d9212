"""What a library holds, and what commands may ask of it."""

from __future__ import annotations

from tracker.model.combatant import Combatant, Item
from tracker.model.record import Record

CREATURE_KINDS = ("character", "foe")


class Member(Record, frozen=True):
    """Some alike combatants in a prepared encounter."""

    sheet: Combatant
    count: int = 1


class Entry(Record, frozen=True):
    """One library entry: a character, foe, piece of gear, party or encounter."""

    kind: str
    name: str
    sheet: Combatant | None = None
    item: Item | None = None
    characters: tuple[str, ...] = ()
    """By name, so that they arrive with the wounds they have by then."""
    members: tuple[Member, ...] = ()
    rules: dict[str, str] = {}
    traits: dict[str, str] = {}

    @property
    def key(self) -> str:
        return entry_key(self.kind, self.name)


class EntryChange(Record, frozen=True):
    after: Entry | None
    before: Entry | None

    def reversed(self) -> EntryChange:
        return EntryChange(self.before, self.after)


def entry_key(kind: str, name: str) -> str:
    """Characters and foes share their names, since `add` takes either."""
    return f"{'creature' if kind in CREATURE_KINDS else kind}:{name.casefold()}"


def creature_entry(sheet: Combatant) -> Entry:
    return Entry("character" if sheet.side == "pc" else "foe", sheet.name, sheet)


def describe_members(members: tuple[Member, ...]) -> str:
    return ", ".join(f"{member.count} {member.sheet.name}".removeprefix("1 ") for member in members)
