"""What a timeline is made of. An event holds results, so reading one never runs a fight's rules."""

from msgspec import field

from tracker.model.library.entries import Entry
from tracker.model.record import Moment, Record
from tracker.model.sheet import Item, Tag
from tracker.model.value_paths import ValuePath


class Set(Record, frozen=True, tag="set"):
    """STR is 9."""

    path: ValuePath = field(name="place")
    value: int | str | Tag | None
    link: str = ""
    """The id of what the value names, if it names something."""


class Add(Record, frozen=True, tag="add"):
    """Lose 7 HP, or gain a level."""

    path: ValuePath = field(name="place")
    by: int


class Stock(Record, frozen=True, tag="stock"):
    """Have 30 more coin. The thing is given whole, for someone who has none."""

    item: Item
    by: int

    @property
    def path(self) -> ValuePath:
        return ValuePath("item", self.item.kind, self.item.key, "count")


class Gain(Record, frozen=True, tag="gain"):
    """Have this new weapon or spell."""

    item: Item

    @property
    def path(self) -> ValuePath:
        return ValuePath("item", self.item.kind, self.item.key)


class Take(Record, frozen=True, tag="take"):
    """Have that piece of gear, from whichever character has it by then."""

    path: ValuePath = field(name="place")


class Lose(Record, frozen=True, tag="lose"):
    """Be without that item. A thing is only forgotten, and only if none is left."""

    path: ValuePath = field(name="place")


class Refill(Record, frozen=True, tag="refill"):
    """Rest."""


Difference = Set | Add | Stock | Gain | Take | Lose
Change = Difference | Refill


class Part(Record, frozen=True):
    """What an event does to one entry."""

    changes: tuple[Change, ...] = ()
    whole: Entry | None = None
    """It takes the entry's place outright, as a foe's new sheet does."""
    is_deleted: bool | None = None


class Event(Record, frozen=True):
    """A fight's result, a rest, a purchase or an edit."""

    id: str
    parts: dict[str, Part] = {}
    """By the entry's id. An event that is taken out has none, and keeps its position."""
    firsts: dict[str, Entry] = {}
    """How each entry that is new with it starts."""
    position: int = field(default=0, name="place")
    """Events are in order of this, and then of their ids. It is about the time, in microseconds."""
    written: int = 0
    """Of two versions of an event, the one that was written later counts."""
    when: Moment = 0
    """It is 0 for what is no part of the story, and for a fight that has never ended."""
    fight: str = ""
    """The fight's name, for what happened in it. A rest after its end has none."""
    belongs_to: str = ""
    """For a fight's other events, the id of its own."""
    unseen: tuple[str, ...] = ()
    """The characters who stayed hidden from the players."""
    withheld: dict[str, tuple[Change, ...]] = {}
    """What the GM has undone of that fight in the library. It stays out until its end is undone."""
    outcome: str = ""
    """How that fight came out, in words that the players may read. Empty unless it has ended."""
