"""A creature as its file has it, whatever the format, and before any game has a say."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from tracker.model.damage import Part
from tracker.model.errors import MAX_IMPORT_ROWS

ABILITIES = {
    "str": "strength",
    "dex": "dexterity",
    "con": "constitution",
    "int": "intelligence",
    "wis": "wisdom",
    "cha": "charisma",
}
TOO_MANY = f"It has more than {MAX_IMPORT_ROWS:,} creatures, which is the limit for one import."
Section = Literal["trait", "action", "bonus action", "reaction", "legendary", "mythic", "lair"]


class Strike(Struct, frozen=True):
    """The figures of an attack roll, or of a save."""

    damage: tuple[Part, ...] = ()
    hit: int | None = None
    save: str = ""
    dc: int = 0
    half: bool = False
    tag: str = ""
    rounds: int = 0
    targets: int = 1
    is_magical: bool = False
    ranges: tuple[str, ...] = ()
    """`melee`, `ranged`, or both."""


Routine = tuple[tuple[str, int], ...]
"""Attacks by name, each with how many times it is made."""


class Feature(NamedTuple):
    """A named paragraph of a stat block."""

    section: Section
    name: str
    text: str
    strike: Strike | None = None
    routine: Routine = ()
    """These two are what the file says in fields. They are used where the text says nothing."""


class Creature(Struct):
    """Its figures are text, as in `15 (hide)`, since most formats allow that."""

    name: str
    ac: str = ""
    hp: str = ""
    hit_dice: str = ""
    abilities: Mapping[str, str] = {}
    saves: Mapping[str, str] = {}
    initiative: str = ""
    """The whole bonus, as in `+7 (17)`."""
    initiative_plus: str = ""
    """Or only what is added to Dexterity's modifier."""
    challenge: str = ""
    xp: str = ""
    kind: str = ""
    """Its size, type and alignment, as in `Small fey (goblin), neutral`."""
    resist: str = ""
    vulnerable: str = ""
    immune: str = ""
    features: Sequence[Feature] = ()
    details: Mapping[str, str] = {}
    """Speed, senses and the like, by label."""
    lore: str = ""
    is_player: bool = False
    present_hp: str = ""


class Found(NamedTuple):
    """One creature in a file. Reading it may be refused, and the others are none the worse."""

    place: str
    name: str
    read: Callable[[], Creature]
