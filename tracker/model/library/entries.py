"""What a library holds."""

from msgspec.structs import replace

from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.record import Record
from tracker.model.scene import EMPTY_PURSE, Reminder
from tracker.model.sheet import Item, Sheet, Tag

CREATURE_KINDS = ("character", "foe")


class Member(Record, frozen=True):
    """Some alike combatants in a prepared encounter."""

    combatant: Combatant
    count: int = 1


class Reference(Record, frozen=True):
    """An entry that another names. The name finds them only if the id finds nobody."""

    name: str
    id: str = ""


class Entry(Record, frozen=True):
    """A character, foe, piece of gear, party or encounter."""

    kind: str
    name: str
    sheet: Sheet | None = None
    item: Item | None = None
    characters: tuple[Reference, ...] = ()
    """Not their sheets, so that they arrive as they are by then."""
    parties: tuple[Reference, ...] = ()
    """An encounter is for whoever is in these by then, as well as for its `characters`."""
    members: tuple[Member, ...] = ()
    rules: dict[str, str] = {}
    traits: dict[str, str] = {}
    reminders: tuple[Reminder, ...] = ()
    purse: Sheet = EMPTY_PURSE
    notes: tuple[str, ...] = ()
    conditions: tuple[Tag, ...] = ()
    id: str = ""
    """It outlasts any renaming. It is empty until the entry is in a library."""
    is_deleted: bool = False
    """The timeline goes on keeping it, so that it can be restored."""

    @property
    def key(self) -> str:
        """No two entries in a library share this."""
        return entry_key(self.kind, self.name)

    @property
    def reference(self) -> Reference:
        return Reference(self.name, self.id)


class EntryChange(Record, frozen=True):
    """One entry before and after. None is an entry that does not exist."""

    before: Entry | None
    after: Entry | None

    @property
    def entry(self) -> Entry:
        entry = self.after or self.before
        if entry is None:
            raise Refusal("A change to the library names no entry.")
        return entry

    def reversed(self) -> "EntryChange":
        return EntryChange(self.after, self.before)


def entry_key(kind: str, name: str) -> str:
    """Characters and foes share their names, since `add` takes either."""
    return f"{'creature' if kind in CREATURE_KINDS else kind}:{name.casefold()}"


def creature_entry(sheet: Sheet, id: str = "") -> Entry:
    return Entry("character" if sheet.side == "pc" else "foe", sheet.name, sheet, id=id)


def describe_members(members: tuple[Member, ...]) -> str:
    return ", ".join(
        f"{member.count} {member.combatant.name}".removeprefix("1 ")
        + (" later" if member.combatant.joins else "")
        for member in members
    )


def who_is_in(entry: Entry) -> str:
    """A party's or an encounter's, by the names that the entry itself holds."""
    names = [each.name for each in (*entry.parties, *entry.characters)]
    return ", ".join(filter(None, [*names, describe_members(entry.members)]))


def renamed(entry: Entry, name: str) -> Entry:
    sheet = entry.sheet and replace(entry.sheet, name=name)
    item = entry.item and replace(entry.item, name=name)
    return replace(entry, name=name, sheet=sheet, item=item)
