"""What becomes of a request that waits: it goes into the fight when it can, or the GM answers it."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from tracker.model.errors import Refusal
from tracker.players.campaign import Campaign
from tracker.players.table import Table
from tracker.web.phones import Phones
from tracker.web.requests import Request, Requests
from tracker.web.seating import Seat, Seating


class Host:
    def __init__(self, seating: Seating, campaign: Campaign) -> None:
        self.seating, self.requests = seating, Requests()
        self.phones = Phones(seating, self.requests, campaign)
        self.is_gm_typing: Callable[[], bool] = lambda: False
        self.is_in_touch: Callable[[str], bool] = lambda _: False
        self.on_change: Callable[[], None] = lambda: None
        """Called when there may be something new to show, or to do."""
        self.on_tap: Callable[[], None] = lambda: None
        """The same, when no key of the GM's waits to be painted first."""
        self._sitting: dict[str, int] = {}
        """Whom each seat was last found to be for, in the open fight."""

    @property
    def table(self) -> Table | None:
        return self.phones.table

    def follow(self, table: Table | None) -> None:
        if self.table:
            self.table.close()
        self.phones.follow(table)
        self._sitting = {}
        if table:
            table.open(lambda: self.on_change())
        self.requests.drop(lambda request: request.action is not None, "The GM has left that fight.")
        self.on_change()

    def _follow_renames(self, table: Table) -> None:
        party = {who.id: who for who in table.party()}
        for token, seat in list(self.seating.seats.items()):
            if who := self.phones.character_of(token) or party.get(self._sitting.get(token, 0)):
                self._sitting[token] = who.id
                if (who.name, who.origin or seat.origin) != (seat.name, seat.origin):
                    self.seating.put(replace(seat, name=who.name, origin=who.origin or seat.origin))

    # What waits

    def _is_spent(self, table: Table, request: Request) -> bool:
        if request.action is None:
            return request.who.among(table.party()) is None
        who = self.phones.character_of(request.token)
        return who is None or who.id != request.action.who or table.is_spent(request.action)

    def _do_one(self, table: Table) -> bool:
        """Whether there was one that needs nobody's leave, and can be done now."""
        self.requests.drop(partial(self._is_spent, table), "The fight moved on before the GM took it.")
        for request in self.requests.next_of_each:
            action = request.action
            if action is None or request.needs_leave or table.must_wait(action, self.is_gm_typing()):
                continue
            if table.attempt(action):
                self.requests.settle(request, "taken")
            elif action.is_answer:
                self.requests.settle(request, "declined", "That could not be taken. Ask the GM.")
            else:
                request.needs_leave = True
            return True
        return False

    def attend(self) -> bool:
        """Do all that can be done without the GM. Returns whether any such is left waiting."""
        table = self.table
        if table is None:
            return False
        self._follow_renames(table)
        while self._do_one(table):
            pass
        return any(not request.needs_leave for request in self.requests.next_of_each)

    # What the GM is told

    def _left_behind(self, request: Request) -> list[Seat]:
        """Seats that the same phone holds in a browser which it has since left."""
        held = self.seating.held_for(request.who)
        return [seat for seat in held if seat.address == request.address and not self.is_in_touch(seat.token)]

    def in_words(self, request: Request) -> str:
        name = request.who.name
        if request.action:
            parts = [each.action.for_the_gm for each in self.requests.turn_of(request) if each.action]
            parts[0] += f" ({request.action.beyond})" if request.action.beyond else ""
            return f"{name} asks to {', then '.join(parts)}"
        words = f"{name} asks for a seat on phone {request.number} ({request.address})"
        if left := self._left_behind(request):
            return f"{words}, in place of phone {left[0].number}"
        held = self.seating.held_for(request.who)
        return f"{words}, but has one already on phone {held[0].number}" if held else words

    def warn_of_passing(self, line: str) -> None:
        """Refuses the GM's line, once, if it would drop a request by ending the turn that it is for."""
        at_risk = [each for each in self.requests.next_of_each if each.action and not each.has_warned]
        at_risk = [each for each in at_risk if each.action and each.action.turn and not each.action.ends_turn]
        if at_risk and self.table and self.table.would_end_turn(line):
            for request in at_risk:
                request.has_warned = True
            raise Refusal(
                f"{at_risk[0].who.name}'s request still waits. Answer it, or do that again to drop it."
            )

    # What the GM decides

    def _admit(self, request: Request, trusting: bool) -> None:
        for seat in self._left_behind(request):
            self.remove(seat, "Your seat has moved to another browser.")
        who = request.who
        self.seating.put(
            Seat(request.token, who.game, who.name, who.origin, trusting, request.number, request.address)
        )

    def take(self, trusting: bool = False, force: bool = False) -> None:
        """The first request, and the rest of its turn. If the rules refuse it, it stays."""
        request = self.requests.front()
        if request.action is None:
            self._admit(request, trusting)
        else:
            assert self.table
            self.table.allow(request.action, force)
            for each in self.requests.turn_of(request):
                each.needs_leave = False
            if trusting:
                self.seating.put(replace(self.seating.seats[request.token], is_trusted=True))
        self.requests.settle(request, "taken")
        self.attend()
        self.on_change()

    def decline(self) -> None:
        for request in self.requests.of(self.requests.front().token):
            self.requests.settle(request, "declined", "The GM said no.")
        self.on_change()

    def remove(self, seat: Seat, why: str = "The GM has taken your seat away. You can still watch.") -> None:
        self.seating.remove(seat)
        self.requests.drop(lambda request: request.token == seat.token, why)
        self.phones.of(seat.token).notice = why
        self.on_change()

    def renew(self) -> None:
        self.seating.renew()
        self.requests.drop(lambda _: True, "The GM has made a new link.")
        self.on_change()
