"""What happened, stored as results. Undo, redo and loading never run a rule."""

from typing import Any

from tracker.model.action import GM, Action, Offered, OwnRoll
from tracker.model.library.entries import EntryChange
from tracker.model.log import LogLine
from tracker.model.record import Count, Record

Fields = dict[str, Any]


class Patch(Record, frozen=True):
    """New values for some fields, and for some of a sheet's. A combatant who does not exist is None."""

    scene: Fields = {}
    combatants: dict[int, Fields | None] = {}


class Replaced(Record, frozen=True):
    """What a correction took out of the history, or once it is undone, what it had put in."""

    actions: "tuple[Played, ...]"
    count: Count
    """How many of the actions just beneath the correction stand in their place."""
    is_undone: bool = False


class Played(Record, frozen=True):
    """One action in the history, with what it did."""

    command: str
    """The line that would replay it, dice included."""
    round: int
    lines: tuple[LogLine, ...]
    before: Patch
    after: Patch
    action: Action
    offers: tuple[Offered, ...] = ()
    amends: bool = False
    library: tuple[EntryChange, ...] = ()
    author: str = GM
    answered_by: tuple[str, ...] = ()
    replaced: Replaced | None = None
    """Only on a correction. Its own patches are empty, since the actions beneath it are the new ones."""
    rewound: bool = False
    """It waits to be redone because of a rewind, and not an undo."""
    given_up: "tuple[Played, ...]" = ()
    """What could have been redone, if it was the first action after a rewind."""
    own_rolls: tuple[OwnRoll, ...] = ()
