"""A combatant and what they have: tracks, tags and items.

Combatants never change in place: a change makes a new one. So history, the screen and the simulator can all
share them, and tell what changed by identity.
"""

from typing import Literal

from msgspec.structs import replace

from tracker.model.errors import MAX_ITEMS, Refusal
from tracker.model.places import Amount, Place
from tracker.model.record import Count, Record
from tracker.model.scene import Reminder

Side = Literal["pc", "ally", "foe", "event"]

SIDES: tuple[Side, ...] = ("pc", "ally", "foe", "event")
TOP = 0
"""Stands for the top of the round where a combatant's id is expected."""


class Track(Record, frozen=True):
    """Kept as what was lost, so that a new maximum keeps the wounds."""

    max: Count
    lost: Count = 0
    temp: Count = 0
    fixed: bool = False
    """The GM set the maximum, so stats no longer move it."""

    @property
    def now(self) -> int:
        return self.max - self.lost if self.lost < self.max else 0


class Source(Record, frozen=True):
    """The thing that keeps a tag going, and whose it is."""

    who: int
    name: str


class Tag(Record, frozen=True):
    name: str
    ends: Literal["", "place", "start", "end", "this-end"] = ""
    """At `anchor`'s place in `round`, or at the start or end of their next turn, or of this one."""
    anchor: int = TOP
    round: int = 0
    bonus: int = 0
    offset: int = 0
    damage: str = ""
    heal: str = ""
    skip: bool = False
    source: Source | None = None
    stats: tuple[tuple[str, int], ...] = ()
    """What it adds to each."""
    lasting: bool = False
    """It outlives the fight."""
    secret: bool = False
    beneath: "tuple[Tag, ...]" = ()
    """Weaker ones of the same name, from elsewhere. Each runs its course."""


class Target(Record, frozen=True):
    who: int
    halves: Count = 2
    """How much of the damage they take, in halves."""


class Item(Record, frozen=True):
    """Anything named that a combatant has. Its game says what kinds there are."""

    kind: str
    name: str
    stats: dict[str, int] = {}
    traits: dict[str, str] = {}
    targets: tuple[Target, ...] = ()
    """Whom it is aimed at, if it takes effect later."""


class Combatant(Record, frozen=True):
    name: str
    id: int = 0
    label: str = ""
    side: Side = "foe"
    stats: dict[str, int] = {}
    traits: dict[str, str] = {}
    items: tuple[Item, ...] = ()
    tracks: dict[str, Track] = {}
    tags: tuple[Tag, ...] = ()
    down: bool = False
    initiative: int | None = None
    group: int = 0
    defend: str = "ask"
    note: str = ""
    hidden: bool = False
    seen: int = 0
    """Their place among those that the players have seen."""
    away: bool = False
    joins: int = 0
    """The first round in which they act."""
    shifted: dict[str, int] = {}
    """How much of each stat is owed to their tags."""
    origin: str = ""
    """The id of the library character that they are, or will be."""
    is_new: bool = False
    """They were made in this fight, and join the library when it ends."""
    base: "Combatant | None" = None
    """Their sheet as this fight took it from the library. What differs from it is this fight's doing."""
    kept: "Combatant | None" = None
    """Their sheet when `keep` last sent it to the library, with their `gains` as they were then."""
    gains: tuple[Amount, ...] = ()
    """What was added to, and not set outright, so that another fight's gain counts as well."""
    left_behind: tuple[Place, ...] = ()
    """What the GM has chosen not to carry out of this fight."""
    reminders: tuple[Reminder, ...] = ()
    is_summoned: bool = False
    dealt: int = 0
    taken: int = 0
    spent: int = 0
    falls: int = 0

    def owned(self, kind: str) -> list[Item]:
        return [item for item in self.items if item.kind == kind]


def same_item(one: Item, other: Item) -> bool:
    return one.kind == other.kind and one.name.casefold() == other.name.casefold()


def with_item(who: Combatant, item: Item, instead_of: Item | None = None) -> Combatant:
    """The combatant with this item in place of its namesake, or after their others."""
    items, old = who.items, instead_of or item
    for index, owned in enumerate(items):
        if owned.kind == old.kind and same_item(owned, old):
            return replace(who, items=(*items[:index], item, *items[index + 1 :]))
    if len(items) >= MAX_ITEMS:
        raise Refusal(f"{who.name} has {MAX_ITEMS} things, which is the limit; discard one first.")
    return replace(who, items=(*items, item))


def without_item(who: Combatant, item: Item) -> Combatant:
    return replace(who, items=tuple([owned for owned in who.items if not same_item(owned, item)]))


def with_stats(item: Item, **stats: int) -> Item:
    return replace(item, stats=item.stats | stats)


def with_gain(who: Combatant, place: Place, by: int) -> Combatant:
    if not who.origin:
        return who
    gains = dict(who.gains)
    gains[place] = gains.get(place, 0) + by
    return replace(who, gains=tuple(Amount(*gain) for gain in gains.items()))
