"""What a line comes to."""

from msgspec import Struct

from tracker.model.library.entries import EntryChange
from tracker.model.log import LogLine
from tracker.play.question import Attempt, Question
from tracker.rules.state import State


class Outcome(Struct, frozen=True):
    state: State
    question: Question | None = None
    lines: tuple[LogLine, ...] = ()
    """What was added to the log."""
    notes: tuple[str, ...] = ()
    library: tuple[EntryChange, ...] = ()
    """Changes for the library to make. One whose `after` is None removes an entry."""
    attempts: tuple[Attempt, ...] | None = None
    """What the action put at stake, which saves running it again for the odds of its offers."""
    remarks: tuple[str, ...] = ()
    """What the library has to say of it."""

    @property
    def cause(self) -> str:
        """What the library's journal calls it: the action's line, or the note that tells of an undo."""
        last = self.state.past.last
        return last.action.line if self.lines and last else " ".join(self.notes)
