"""What a library holds."""

from msgspec.structs import replace

from tracker.model.combatant import Combatant, Item
from tracker.model.errors import Refusal
from tracker.model.library.episodes import Share
from tracker.model.record import Record
from tracker.model.scene import Reminder

CREATURE_KINDS = ("character", "foe")


class Member(Record, frozen=True):
    """Some alike combatants in a prepared encounter."""

    sheet: Combatant
    count: int = 1


class Reference(Record, frozen=True):
    """An entry that another names. The name finds them only if the id finds nobody."""

    name: str
    id: str = ""


class Entry(Record, frozen=True):
    """A character, foe, piece of gear, party or encounter."""

    kind: str
    name: str
    sheet: Combatant | None = None
    item: Item | None = None
    characters: tuple[Reference, ...] = ()
    """Not their sheets, so that they arrive as they are by then."""
    parties: tuple[Reference, ...] = ()
    """An encounter is for whoever is in these by then, as well as for its `characters`."""
    members: tuple[Member, ...] = ()
    rules: dict[str, str] = {}
    traits: dict[str, str] = {}
    reminders: tuple[Reminder, ...] = ()
    id: str = ""
    """It outlasts any renaming. It is empty until the entry is in a library."""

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
    episode: str = ""
    """The id of the fight that carried it in, whose share in the character changed with it."""
    shares: tuple[Share | None, Share | None] = (None, None)

    @property
    def entry(self) -> Entry:
        entry = self.after or self.before
        if entry is None:
            raise Refusal("A change to the library names no entry.")
        return entry

    def reversed(self) -> "EntryChange":
        return EntryChange(self.after, self.before, self.episode, (self.shares[1], self.shares[0]))


def entry_key(kind: str, name: str) -> str:
    """Characters and foes share their names, since `add` takes either."""
    return f"{'creature' if kind in CREATURE_KINDS else kind}:{name.casefold()}"


def creature_entry(sheet: Combatant, id: str = "") -> Entry:
    return Entry("character" if sheet.side == "pc" else "foe", sheet.name, sheet, id=id)


def describe_members(members: tuple[Member, ...]) -> str:
    return ", ".join(
        f"{member.count} {member.sheet.name}".removeprefix("1 ") + (" later" if member.sheet.joins else "")
        for member in members
    )


def renamed(entry: Entry, name: str) -> Entry:
    sheet = entry.sheet and replace(entry.sheet, name=name)
    item = entry.item and replace(entry.item, name=name)
    return replace(entry, name=name, sheet=sheet, item=item)
