"""A fight with its history: all that a save holds."""

from msgspec import Struct

from tracker.model.action import Pending
from tracker.model.history import Played
from tracker.model.stack import Stack
from tracker.rules.fight import Fight


class State(Struct, frozen=True):
    """All that a save holds."""

    fight: Fight
    past: Stack[Played] = Stack()
    future: Stack[Played] = Stack()
    pending: Pending | None = None
    seed: int = 0
    draws: int = 0
    """How many rolls the app has made. Undo leaves it alone, so doing a thing again gets fresh dice."""
    demo: int = 0
    """For a demo, how many actions set it up."""
    id: str = ""
    """Names the fight to the library. It is given when the fight starts, or first changes a character."""
    unfollowed: Fight | None = None
    """The fight as its last action left it, if `fight` has since been brought up to date with the library."""

    @property
    def as_played(self) -> Fight:
        """What is saved, and what the history's patches fit."""
        return self.unfollowed or self.fight
