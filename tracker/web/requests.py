"""What phones have asked for and not yet had, in the order that it came. Nothing leaves without a fate."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import takewhile
from time import monotonic

from tracker.model.errors import Refusal
from tracker.players.table import Character, PlayerAction
from tracker.public.phone import Fate, FateState
from tracker.web.fates import Fates

GRACE = 1.0
"""For this many seconds after the first request is withdrawn, the GM's answer is not taken."""
MOST_WAITING = 24
MOST_FROM_ONE = 6


@dataclass(eq=False)
class Request:
    token: str
    fates: Fates
    tap: str
    who: Character
    label: str
    """What the phone is told that it is waiting for: an action, or a character."""
    action: PlayerAction | None = None
    """With none, it is a request for a seat."""
    needs_leave: bool = True
    """Otherwise it waits only until it would not disturb the GM."""
    address: str = ""
    number: int = 0
    """Of the phone that asks for a seat."""
    has_warned: bool = False
    """The GM has been told that passing the turn would drop it."""


class Requests:
    def __init__(self) -> None:
        self.waiting: list[Request] = []
        self._front_changed = -GRACE

    def of(self, token: str) -> list[Request]:
        return [request for request in self.waiting if request.token == token]

    @property
    def next_of_each(self) -> list[Request]:
        """A phone's requests are done in the order that it made them."""
        return [request for request in self.waiting if self.of(request.token)[0] is request]

    @property
    def for_the_gm(self) -> list[Request]:
        return [request for request in self.next_of_each if request.needs_leave]

    def turn_of(self, first: Request) -> list[Request]:
        """It and the rest of its turn, which one key answers. What goes beyond the rules is asked alone."""
        rest = self.of(first.token)[1:]
        return [first, *takewhile(lambda each: each.action and not each.action.beyond, rest)]

    def add(self, request: Request) -> None:
        if len(self.waiting) >= MOST_WAITING or len(self.of(request.token)) >= MOST_FROM_ONE:
            raise Refusal("The GM has too much to answer; try again in a moment.")
        self.waiting.append(request)
        request.fates.add(Fate(request.tap, request.label, "waiting"))

    def settle(self, request: Request, state: FateState, why: str = "") -> None:
        self.waiting.remove(request)
        request.fates.settle(request.tap, state, why)

    def drop(self, is_unwanted: Callable[[Request], bool], why: str, state: FateState = "overtaken") -> None:
        """For what the GM has not answered, and may be just about to."""
        front = self.for_the_gm[:1]
        for request in list(filter(is_unwanted, self.waiting)):
            self.settle(request, state, why)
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
