"""What phones have asked of the GM, in the order that it came."""

from collections.abc import Callable
from time import monotonic
from typing import NamedTuple

from tracker.model.errors import Refusal
from tracker.players.table import Character, PlayerAction

GRACE = 1.0
"""For this many seconds after the first request is withdrawn, the GM's answer is not taken."""
MOST_WAITING = 24


class Request(NamedTuple):
    token: str
    who: Character
    label: str
    """What the phone is told that it is waiting for: an action, or a character."""
    action: PlayerAction | None = None
    """With none, it is a request for a seat."""
    needs_leave: bool = True
    """Otherwise it waits only until it would not disturb the GM."""
    address: str = ""

    @property
    def in_words(self) -> str:
        """For the GM."""
        if self.action:
            return f"{self.who.name} asks to {self.action.for_the_gm}"
        return f"{self.who.name} asks for a seat from {self.address}"


class Requests:
    def __init__(self) -> None:
        self.waiting: list[Request] = []
        self._front_changed = -GRACE

    @property
    def for_the_gm(self) -> list[Request]:
        return [request for request in self.waiting if request.needs_leave]

    def of(self, token: str) -> Request | None:
        return next((request for request in self.waiting if request.token == token), None)

    def add(self, request: Request) -> None:
        """Each phone has one at a time, and a new one goes to the back."""
        self.drop(lambda other: other.token == request.token)
        if len(self.waiting) >= MOST_WAITING:
            raise Refusal("The GM has too much to answer; try again in a moment.")
        self.waiting.append(request)

    def drop(self, is_unwanted: Callable[[Request], bool]) -> None:
        front = self.for_the_gm[:1]
        self.waiting = [request for request in self.waiting if not is_unwanted(request)]
        if front and self.for_the_gm[:1] != front:
            self._front_changed = monotonic()

    def front(self) -> Request:
        """The one that the GM is answering."""
        if monotonic() - self._front_changed < GRACE:
            self._front_changed = -GRACE
            raise Refusal("That request has just been withdrawn, so nothing was done.")
        if not self.for_the_gm:
            raise Refusal("No phone is waiting for an answer.")
        return self.for_the_gm[0]
