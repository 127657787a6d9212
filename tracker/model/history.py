"""What happened, stored as results. Undo, redo and loading never run a rule."""

from typing import Any

from tracker.model.action import GM, Action, Offered
from tracker.model.library.entries import EntryChange
from tracker.model.log import LogLine
from tracker.model.record import Record

Fields = dict[str, Any]


class Patch(Record, frozen=True):
    """New values for some fields. A combatant who does not exist is None."""

    scene: Fields = {}
    combatants: dict[int, Fields | None] = {}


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
