"""A fight as plain data.

Combatants never change in place: a change makes a new one. So history, the screen and the simulator can all
share them, and tell what changed by identity.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Count = Annotated[int, Meta(ge=0)]
Side = Literal["pc", "ally", "foe", "event"]
DiceMode = Literal["auto", "typed", "players"]

SIDES: tuple[Side, ...] = ("pc", "ally", "foe", "event")
TOP = 0
"""Stands for the top of the round where a combatant's id is expected."""


class Record(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Anything that is saved."""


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
    source: str = ""
    """What keeps it going, for a tag that ends with something else."""


class Item(Record, frozen=True):
    """Anything named that a combatant has. Its game says what kinds there are."""

    kind: str
    name: str
    stats: dict[str, int] = {}
    traits: dict[str, str] = {}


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
    origin: str = ""
    """The library character that takes their wounds when the fight ends."""
    dealt: int = 0
    taken: int = 0
    spent: int = 0
    falls: int = 0

    def owned(self, kind: str) -> list[Item]:
        return [item for item in self.items if item.kind == kind]


class Scene(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """Everything that belongs to no one combatant. Its fields are replaced, never changed in place."""

    round: Count = 0
    turn: int | None = None
    order: tuple[int, ...] = ()
    resume: int | None = None
    """Whose place comes next, when the one whose turn it is has left theirs."""
    ended: bool = False
    interrupted: tuple[int, ...] = ()
    delayed: tuple[int, ...] = ()
    holding: tuple[int, ...] = ()
    dice: DiceMode = "auto"
    rules: dict[str, str] = {}
    traits: dict[str, str] = {}
    note: str = ""
    tag_names: tuple[str, ...] = ()
    """The last few used, for completion."""
    numbers: bool = False
    """The players see foes' figures."""
    added: Count = 0
    sightings: Count = 0
    copies: dict[str, int] = {}
    """The highest number that each name has had."""
