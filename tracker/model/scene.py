"""The part of a fight that belongs to no one combatant."""

from typing import Literal

from msgspec import Struct

from tracker.model.record import Count, Record
from tracker.model.sheet import TOP, Sheet, Tag
from tracker.model.value_paths import ValuePath

DiceMode = Literal["auto", "typed", "players"]


class Reminder(Record, frozen=True):
    """It speaks up once: the scene's at that round, and a combatant's when they are below that."""

    text: str
    when: int


EMPTY_PURSE = Sheet("The purse")
"""A purse is a sheet with nothing on it but things."""


class PartyHere(Record, frozen=True):
    """The party whose fight this is, as the fight took it from the library."""

    id: str
    name: str
    members: tuple[str, ...] = ()
    rules: dict[str, str] = {}
    purse: Sheet = EMPTY_PURSE
    notes: tuple[str, ...] = ()
    """Those that the scene's own note began with. A fight's begins empty."""
    conditions: tuple[Tag, ...] = ()


class Scene(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """Everything that belongs to no one combatant. Its fields are replaced, never changed in place."""

    round: Count = 0
    turn: int | None = None
    order: tuple[int, ...] = ()
    resume: int | None = None
    """Whose place comes next, when the one whose turn it is has left theirs."""
    ended: bool = False
    fallen: tuple[int, ...] = ()
    """Those who were beaten when it ended. A rest afterwards does not change how it came out."""
    xp_shared: tuple[int, ...] = ()
    """The beaten foes whose xp has been shared out."""
    xp_off_record: Count = 0
    """That of beaten foes who were removed too long ago to be on record, until it is shared out."""
    between_fights: bool = False
    """It is no fight, but the table that a party sits at between them. Such a scene is never saved."""
    interrupted: tuple[int, ...] = ()
    delayed: tuple[int, ...] = ()
    holding: tuple[int, ...] = ()
    acted: tuple[int, ...] = ()
    """Those who have attacked with a mob this round, ahead of their turn."""
    extras: tuple[int, ...] = ()
    """Whose each extra turn of this round was."""
    surprised: tuple[int, ...] = ()
    """Those who have lost this round to surprise, and their extra turns with it."""
    reminders: tuple[Reminder, ...] = ()
    dice: DiceMode = "auto"
    rules: dict[str, str] = {}
    traits: dict[str, str] = {}
    note: str = ""
    parties: dict[str, tuple[str, ...]] = {}
    """Each party that was added, and who was in it. Until the start, newcomers to it join too."""
    encounters: tuple[str, ...] = ()
    """The ids of the prepared encounters that it was set up from."""
    party: PartyHere | None = None
    purse: Sheet = EMPTY_PURSE
    ruled: dict[str, str] = {}
    """The house rules that the GM has set here. They become the party's, as an encounter's own do not."""
    left_behind: tuple[ValuePath, ...] = ()
    """What the GM has chosen not to carry over to the party."""
    conditions: tuple[Tag, ...] = ()
    """What a tag of each name does, if it has no effects of its own. They become the party's."""
    mourned: tuple[str, ...] = ()
    """The characters whom death keeps out. Until the start, they join if they come back to life."""
    tag_names: tuple[str, ...] = ()
    """The last few used, for completion."""
    numbers: bool = False
    """The players see foes' figures."""
    added: Count = 0
    sightings: Count = 0
    seen_as: dict[str, int] = {}
    """Numbered names that the players have seen, each with whose it stays."""
    copies: dict[str, int] = {}
    """The highest number that each name has had."""

    def place(self) -> int | None:
        """Whose place the round has reached. It differs from the turn during an interruption."""
        return self.interrupted[0] if self.interrupted else self.turn

    def next_index(self) -> int:
        """Where in the order the round goes on from. Past the end, a new round is next."""
        if self.resume is not None:
            return len(self.order) if self.resume == TOP else self.order.index(self.resume)
        place = self.place()
        return 0 if place is None else self.order.index(place) + 1

    def is_to_come(self, id: int) -> bool:
        """Whether this round has yet to reach that combatant's place."""
        return id in self.order[self.next_index() :]

    def following(self, id: int) -> int:
        order = self.order
        return order[index] if (index := order.index(id) + 1) < len(order) else TOP
