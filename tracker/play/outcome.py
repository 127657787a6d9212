"""What a line comes to."""

from msgspec import Struct

from tracker.model.entries import EntryChange
from tracker.model.log import LogLine
from tracker.play.question import Question, Stake
from tracker.rules.state import State


class Outcome(Struct, frozen=True):
    state: State
    question: Question | None = None
    lines: tuple[LogLine, ...] = ()
    """What was added to the log."""
    notes: tuple[str, ...] = ()
    library: tuple[EntryChange, ...] = ()
    """Changes for the library to make. One whose `after` is None removes a card."""
    stakes: tuple[Stake, ...] | None = None
    """What the action put at stake, which saves running it again for the odds of its offers."""
