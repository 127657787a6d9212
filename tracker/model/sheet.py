"""A sheet: all that belongs to a character or a creature, in a fight or out of one.

Sheets never change in place: a change makes a new one. So history, the screen and the simulator can all share
them, and tell what changed by identity.
"""

import re
import zlib
from typing import Literal

from msgspec.structs import replace

from tracker.model.errors import MAX_ITEMS, Refusal
from tracker.model.record import Count, Record

Side = Literal["pc", "ally", "foe", "event"]
SIDES: tuple[Side, ...] = ("pc", "ally", "foe", "event")
TOP = 0
"""Stands for the top of the round where a combatant's id is expected."""
THING = "thing"
"""The kind of item that is counted."""
GEAR = ("weapon", "armour")
"""The kinds of item that are single objects, each with one owner at a time."""
SURPRISED = "surprised"
COMMON_TAGS = (
    *("prone", "stunned", "poisoned", "burning", "bleeding", "blinded", "grappled", "slowed"),
    *("frightened", "asleep", "invisible", "blessed", "warded", "marked", "in cover", SURPRISED),
)


class Track(Record, frozen=True):
    """Kept as what was lost, so that a new maximum keeps the wounds."""

    max: Count
    lost: Count = 0
    temp: Count = 0
    fixed: bool = False
    """The GM set the maximum, so stats no longer move it."""
    dice: str = ""
    """What is rolled for the maximum as they join a fight."""

    @property
    def now(self) -> int:
        return self.max - self.lost if self.lost < self.max else 0


class Source(Record, frozen=True):
    """The item that keeps a tag going, by its key, and whose it is."""

    who: int
    item: str


class Tag(Record, frozen=True):
    name: str
    ends: Literal["", "place", "start", "end", "this-end"] = ""
    """At `anchor`'s place in `round`, or at the start or end of their next turn, or of this one."""
    anchor: int = TOP
    round: int = 0
    bonus: int = 0
    damage_bonus: int = 0
    offset: int = 0
    damage: str = ""
    heal: str = ""
    skip: bool = False
    defenceless: bool = False
    advantage: bool = False
    disadvantage: bool = False
    attackers_advantage: bool = False
    attackers_disadvantage: bool = False
    resist: str = ""
    vulnerable: str = ""
    immune: str = ""
    source: Source | None = None
    stats: tuple[tuple[str, int], ...] = ()
    """What it adds to each."""
    lasting: bool = False
    """It outlives the fight."""
    secret: bool = False
    beneath: "tuple[Tag, ...]" = ()
    """Weaker ones of the same name, from elsewhere. Each runs its course."""

    @property
    def figures(self) -> tuple[int, ...]:
        """Whatever it adds to something. Each is good for its bearer if it is above 0."""
        edges = self.advantage, -self.disadvantage, -self.attackers_advantage, self.attackers_disadvantage
        kinds = bool(self.resist), -bool(self.vulnerable), bool(self.immune)
        return self.bonus, self.damage_bonus, self.offset, *edges, *kinds, *(by for _, by in self.stats)


class Target(Record, frozen=True):
    who: int
    halves: Count = 2
    """How much of the damage they take, in halves."""


class Item(Record, frozen=True):
    """Anything named that is on a sheet. Its game says what kinds there are."""

    kind: str
    name: str
    stats: dict[str, int] = {}
    traits: dict[str, str] = {}
    targets: tuple[Target, ...] = ()
    """Whom it is aimed at, if it takes effect later."""
    id: str = ""
    """It outlasts any renaming. Until it is needed, `key` stands for it."""
    links: dict[str, str] = {}
    """For each trait that names something else, such as ammunition, the id of what it names."""

    @property
    def key(self) -> str:
        """Its id, or else one made from what it is, so that coin from two fights is one heap."""
        if self.id or self.kind != THING:
            return self.id or self.name.casefold()
        return likeness(self)


def likeness(thing: Item) -> str:
    """Equal for things that can be counted together: those of one name and the same figures."""
    stem = re.sub(r" #\d+$", "", thing.name).casefold().removesuffix("s")
    stats = sorted(pair for pair in thing.stats.items() if pair[0] not in ("count", "refill", "price"))
    if not (stats or thing.traits):
        return stem
    return f"{stem}:{zlib.crc32(ascii((stats, sorted(thing.traits.items()))).encode()):08x}"


class Sheet(Record, frozen=True):
    name: str
    side: Side = "foe"
    stats: dict[str, int] = {}
    traits: dict[str, str] = {}
    items: tuple[Item, ...] = ()
    tracks: dict[str, Track] = {}
    tags: tuple[Tag, ...] = ()
    shifted: dict[str, int] = {}
    """How much of each stat is owed to their tags."""
    defend: str = "ask"
    note: str = ""
    used_up: tuple[Item, ...] = ()
    """Things that have run out, so that more of one has the same figures."""

    def owned(self, kind: str) -> list[Item]:
        return [item for item in self.items if item.kind == kind]


PLAIN_VALUES = tuple(key for key, kind in Sheet.__annotations__.items() if kind in (str, int))
"""A sheet's own texts and numbers. Timelines and files carry whichever there are, with no word of each."""


def same_item(one: Item, other: Item) -> bool:
    return one.kind == other.kind and one.name.casefold() == other.name.casefold()


def with_item(sheet: Sheet, item: Item, instead_of: Item | None = None) -> Sheet:
    """The sheet with this item in place of its namesake, whose key it takes over, or after the others."""
    items, old = sheet.items, instead_of or item
    for index, owned in enumerate(items):
        if owned.kind == old.kind and same_item(owned, old):
            if item.key != owned.key:
                item = replace(item, id=owned.key)
            return replace(sheet, items=(*items[:index], item, *items[index + 1 :]))
    if len(items) >= MAX_ITEMS:
        raise Refusal(f"{sheet.name} has {MAX_ITEMS} things, which is the limit; discard one first.")
    taken = {owned.key for owned in sheet.owned(item.kind)}
    while item.key in taken:  # Something that has been renamed still has it.
        item = replace(item, id=f"{item.key}+")
    return replace(sheet, items=(*items, item))


def without_item(sheet: Sheet, item: Item) -> Sheet:
    return replace(sheet, items=tuple([owned for owned in sheet.items if not same_item(owned, item)]))


def with_stats(item: Item, **stats: int) -> Item:
    return replace(item, stats=item.stats | stats)


def without_stat(item: Item, key: str) -> Item:
    return replace(item, stats={other: number for other, number in item.stats.items() if other != key})
