"""What each finished fight has done to the library's characters, so that it can be taken back alone."""

from tracker.model.combatant import Item, Tag
from tracker.model.places import Amount, Place
from tracker.model.record import Moment, Record


class Whole(Record, frozen=True):
    """An item or a tag, as the value at its place."""

    item: Item | None = None
    tag: Tag | None = None


Held = int | str | Whole | None
"""What a sheet holds at one place."""


class Overwrite(Record, frozen=True):
    """A value that a fight set outright, and what the library held until then."""

    place: Place
    before: Held
    after: Held
    order: int = 0
    """Among the fights that have set this place, higher is later."""
    is_withdrawn: bool = False
    """Its fight has taken it back, but something later stands on top of it."""


class Share(Record, frozen=True):
    """One fight's part in one character, as far as the library has taken it in."""

    amounts: tuple[Amount, ...] = ()
    overwrites: tuple[Overwrite, ...] = ()
    joined: bool = False
    """The character came into the library through this fight."""
    told: tuple[str, ...] = ()
    """What changed, in words that the players may read."""
    party: str = ""
    """The id of the party that this fight's end put them in."""


class Episode(Record, frozen=True):
    """A fight, as the library remembers it. It names no foe whom the players did not see."""

    id: str
    name: str
    shares: dict[str, Share] = {}
    """By the character's id."""
    ended: bool = False
    when: Moment = 0
    """When it first ended."""
    follows: int = 0
    """How many changes the journal held then, which orders it among them."""
    outcome: str = ""
