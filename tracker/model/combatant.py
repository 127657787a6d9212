"""Someone in a fight: their sheet, and all that is theirs only while it lasts."""

from tracker.model.record import Record
from tracker.model.scene import Reminder
from tracker.model.sheet import Item, Sheet, Side, Tag, Track
from tracker.model.value_paths import Amount, ValuePath


class Pause(Record, frozen=True):
    """How a character stood at a rest, a `keep` or a fresh start. What comes after is counted apart."""

    sheet: Sheet
    gains: tuple[Amount, ...] = ()
    is_rest: bool = False
    opens: str = ""
    """After the end, the stamp of an event that holds what follows. It counts from then, not from the end."""
    closes: str = ""
    """For a `keep` before the end, the stamp of an event that holds what led up to it."""


class Progress(Record, frozen=True):
    """How far a character has come in a fight."""

    sheet: Sheet
    gains: tuple[Amount, ...] = ()
    pauses: tuple[Pause, ...] = ()


class Combatant(Record, frozen=True):
    sheet: Sheet
    id: int = 0
    label: str = ""
    down: bool = False
    initiative: int | None = None
    group: int = 0
    hidden: bool = False
    seen: int = 0
    """Their place among those that the players have seen."""
    away: bool = False
    joins: int = 0
    """The first round in which they act."""
    reminders: tuple[Reminder, ...] = ()
    is_summoned: bool = False
    dealt: int = 0
    taken: int = 0
    spent: int = 0
    falls: int = 0
    looted: int = 0
    """The money that they have taken off the fallen, and not shared out."""

    origin: str = ""
    """The id of the library character that they are, or will be."""
    is_new: bool = False
    """They were made in this fight, and join the library when it ends."""
    first: Sheet | None = None
    """How they were made, if `base` has moved on since."""
    base: Sheet | None = None
    """Their sheet as this fight took it from the library. What differs from it is this fight's doing."""
    gains: tuple[Amount, ...] = ()
    """What was added to, and not set outright, so that another fight's gain counts as well."""
    pauses: tuple[Pause, ...] = ()
    kept: Progress | None = None
    """What `keep` last sent to the library."""
    left_behind: tuple[ValuePath, ...] = ()
    """What the GM has chosen not to carry out of this fight."""

    # Rules read these on nearly every line.

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def side(self) -> Side:
        return self.sheet.side

    @property
    def stats(self) -> dict[str, int]:
        return self.sheet.stats

    @property
    def traits(self) -> dict[str, str]:
        return self.sheet.traits

    @property
    def items(self) -> tuple[Item, ...]:
        return self.sheet.items

    @property
    def tracks(self) -> dict[str, Track]:
        return self.sheet.tracks

    @property
    def tags(self) -> tuple[Tag, ...]:
        return self.sheet.tags

    def owned(self, kind: str) -> list[Item]:
        return self.sheet.owned(kind)
