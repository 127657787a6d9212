"""What a line comes to."""

from msgspec import Struct

from tracker.commands.referee import Question, Stake
from tracker.core.history import Line
from tracker.core.shelf import CardChange
from tracker.storage.saves import State


class Outcome(Struct, frozen=True):
    state: State
    question: Question | None = None
    lines: tuple[Line, ...] = ()
    """What was added to the log."""
    notes: tuple[str, ...] = ()
    library: tuple[CardChange, ...] = ()
    """Changes for the library to make. One whose `after` is None removes a card."""
    stakes: tuple[Stake, ...] | None = None
    """What the action put at stake, which saves running it again for the odds of its offers."""
