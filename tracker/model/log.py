"""One line of a fight's log."""

from tracker.model.record import Record


class LogLine(Record, frozen=True):
    head: str
    working: str = ""
    tone: str = ""
    who: tuple[int, ...] = ()
    public: tuple[str | int, ...] = ()
    """The players' version: text, and the ids of those whom it names."""
    private: bool = False
    """It holds one of the GM's notes, and the GM's recap marks it so."""
    aside: tuple[str | int, ...] = ()
    """Like `public`, but only for the players of those whom it names."""
