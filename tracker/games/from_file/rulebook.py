"""What a game's file says, with every formula read. `reading.py` makes one."""

from typing import Literal

from msgspec import Struct

from tracker.model.expressions import Expression
from tracker.model.fields import Edit

USUAL = ""
"""The name of the kind of attack that a weapon makes unless it names another."""
Emptiness = Literal["down", "dying", "dead", "nothing"]


class Stat(Struct, frozen=True):
    label: str
    default: int
    low: int
    high: int
    aliases: tuple[str, ...]


class PoolRule(Struct, frozen=True):
    label: str
    default: int
    refills: str
    """rest, turn or never."""
    is_between_turns: bool
    """A weapon that costs it is used after someone else's turn."""


class TrackRule(Struct, frozen=True):
    label: str
    maximum: Expression
    spills_into: str
    empty: Emptiness
    is_resource: bool


class Figure(Struct, frozen=True):
    """Of a weapon or of armour. One whose default is text may name stats."""

    default: int | str
    may_have_dice: bool


class CheckRule(Struct, frozen=True):
    roll: Expression
    passes: Expression
    partly: Expression


class Defence(Struct, frozen=True):
    name: str
    roll: Expression
    avoids: Expression


class Outcome(Struct, frozen=True):
    """One way for an attack to go."""

    when: Expression
    damage: Expression


class AttackRule(Struct, frozen=True, cache_hash=True):
    roll: Expression | None
    against: Expression | None
    hit: Outcome
    critical: Outcome
    miss: Outcome
    """A miss that does damage all the same."""
    fumble: Expression
    fumble_note: str
    can_avoid_a_critical: bool
    defences: tuple[Defence, ...]
    soak: Expression
    wounds: Expression
    """What comes off the track, from the `damage` that is left after soak."""
    backlash: Outcome
    """What the attacker suffers."""
    track: str
    kind: str
    """Of damage that names none."""

    def formulas(self) -> list[Expression]:
        parts = [
            part
            for each in (self.hit, self.critical, self.miss, self.backlash)
            for part in (each.when, each.damage)
        ]
        parts += [part for each in self.defences for part in (each.roll, each.avoids)]
        return [self.roll or 0, self.against or 0, self.fumble, self.soak, self.wounds, *parts]


class Dying(Struct, frozen=True):
    roll: Expression
    passes: Expression
    fails_twice: Expression
    recovers: Expression
    passes_to_live: int
    failures_to_die: int


class Concentration(Struct, frozen=True):
    stat: str
    against: Expression


class Condition(Struct, frozen=True):
    effects: tuple[Edit, ...]
    rolls: tuple[str, ...]
    """Those of its bearer's that its advantage or disadvantage is for. With none, it is for all."""


class Rulebook(Struct, frozen=True):
    title: str
    about: tuple[str, ...]
    kinds: tuple[str, ...]
    stats: dict[str, Stat]
    derived: dict[str, Expression]
    tracks: dict[str, TrackRule]
    pools: dict[str, PoolRule]
    details: dict[str, str]
    """Each text on a sheet, with its label."""
    weapon: dict[str, Figure]
    armour: dict[str, Figure]
    initiative: Expression | None
    foes_attack: bool
    check: CheckRule | None
    save: CheckRule | None
    check_stats: tuple[str, ...]
    attacks: dict[str, AttackRule]
    dying: Dying | None
    concentration: Concentration | None
    conditions: dict[str, Condition]

    @property
    def item_names(self) -> tuple[str, ...]:
        """What the dice on an item may name."""
        return (*self.stats, *self.derived)


def label_for(key: str) -> str:
    words = key.replace("_", " ").replace(".", " ").split()
    return " ".join(
        word.upper() if len(word) <= 3 and word == words[-1] else word.capitalize() for word in words
    )
