"""What becomes of what the phones ask: it goes into the fight, waits until it can, or waits for the GM."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace

from tracker.model.errors import Refusal, Stale
from tracker.players.table import Table
from tracker.public.phone import Answer, Asked
from tracker.web.phones import Phone, Phones
from tracker.web.requests import Request, Requests
from tracker.web.seating import Seat, Seating


class Host:
    def __init__(self, seating: Seating) -> None:
        self.seating, self.requests = seating, Requests()
        self.phones = Phones(seating, self.requests)
        self.is_gm_typing: Callable[[], bool] = lambda: False
        self.on_change: Callable[[], None] = lambda: None
        """Called when there may be something new to show, or to do."""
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
        self.requests.drop(lambda _: True)
        self.on_change()

    def _follow_renames(self, table: Table) -> None:
        party = {who.id: who for who in table.party()}
        for token, seat in list(self.seating.seats.items()):
            if who := self.phones.character_of(token) or party.get(self._sitting.get(token, 0)):
                self._sitting[token] = who.id
                if (who.name, who.origin or seat.origin) != (seat.name, seat.origin):
                    self.seating.put(replace(seat, name=who.name, origin=who.origin or seat.origin))

    # What a phone asks

    def ask_for_seat(self, token: str, name: str, address: str) -> None:
        who = self.table.characters_on_offer().get(name) if self.table else None
        if who is None or self.phones.character_of(token):
            raise Refusal("That character cannot be chosen just now.")
        waiting = self.requests.of(token)
        if not (waiting and waiting.who.id == who.id):
            self.requests.add(Request(token, who, name, address=address))
        if token in self.phones.declined:
            self.phones.declined.remove(token)
        self.on_change()

    def withdraw(self, token: str) -> None:
        self.requests.drop(lambda request: request.token == token and request.needs_leave)
        self.on_change()

    def answer(self, token: str, moment: str, text: str) -> None:
        table, who, phone = self.phones.seated(token, moment)
        if phone.initiative:
            raise Stale("That is not yours to answer.")
        action = table.answer(who.id, text)
        if table.own_view(who.id).is_asked_early:
            phone.initiative = action
        elif not table.attempt(action):
            raise Refusal("That could not be taken. Ask the GM.")
        self._taken(phone)

    def take_offer(self, token: str, moment: str, label: str) -> None:
        table, who, phone = self.phones.seated(token, moment)
        if self.phones.waiting_for(token, table.own_view(who.id), phone):
            raise Stale("That is no longer on offer.")
        self.requests.add(Request(token, who, label, table.offer(who.id, label), needs_leave=False))
        self._taken(phone)

    def act(self, token: str, moment: str, verb: str, answers: Sequence[Answer]) -> Asked | None:
        """The next thing to ask them; or with None, it has gone to the GM or into the fight."""
        table, who, phone = self.phones.seated(token, moment)
        own = table.own_view(who.id)
        if self.phones.waiting_for(token, own, phone) or own.question:
            raise Stale("Something else of yours is still open.")
        action = table.act(who.id, verb, answers)
        if isinstance(action, Asked):
            return action
        if action.ends_turn:
            phone.ended_turn = action
            if table.has_turn(who.id):
                self.requests.add(Request(token, who, action.label, action, needs_leave=False))
        else:
            # Out of turn, it could take away the luck that someone else is thinking about.
            is_trusted = self.seating.seats[token].is_trusted and not action.is_out_of_turn
            self.requests.add(Request(token, who, action.label, action, needs_leave=not is_trusted))
        self._taken(phone)
        return None

    def _taken(self, phone: Phone) -> None:
        phone.count, phone.notice = phone.count + 1, ""
        self.attend()
        self.on_change()

    # What waits

    def _is_spent(self, table: Table, request: Request) -> bool:
        if all(who.id != request.who.id for who in table.party()):
            return True
        if request.action is None:
            return False
        return self.phones.character_of(request.token) is None or table.is_spent(request.action)

    def attend(self) -> bool:
        """Do whatever needs nobody's leave and can be done now. Returns whether any is left waiting."""
        table = self.table
        if table is None:
            return False
        self._follow_renames(table)
        while self._answer_initiative(table):
            pass
        for request in [each for each in self.requests.waiting if not each.needs_leave]:
            action, is_gm_typing = request.action, self.is_gm_typing()
            if action is None or self._is_spent(table, request) or table.must_wait(action, is_gm_typing):
                continue
            self.requests.waiting.remove(request)
            if not table.attempt(action):
                self.requests.add(request._replace(needs_leave=True))
        self.requests.drop(partial(self._is_spent, table))
        return any(not request.needs_leave for request in self.requests.waiting)

    def _answer_initiative(self, table: Table) -> bool:
        for token, phone in self.phones.by_token.items():
            if phone.initiative and (who := self.phones.character_of(token)):
                own = table.own_view(who.id)
                if own.question and not own.is_asked_early:
                    action, phone.initiative = phone.initiative, None
                    return table.attempt(action)
        return False

    # What the GM decides

    def take(self, trusting: bool = False, force: bool = False) -> None:
        """The first request. If the rules refuse it, it stays."""
        request, table = self.requests.front(), self.table
        assert table
        if request.action:
            table.allow(request.action, force)
        seat = self.seating.seats.get(request.token) if request.action else None
        if seat is None or trusting:
            self.seating.put(Seat(request.token, table.game, request.who.name, request.who.origin, trusting))
        self.requests.waiting.remove(request)
        self.on_change()

    def decline(self) -> None:
        request = self.requests.front()
        self.requests.waiting.remove(request)
        if request.action:
            self.phones.by_token[request.token].notice = f"The GM said no to: {request.label}"
        else:
            self.phones.declined.append(request.token)
        self.on_change()

    def remove(self, seat: Seat) -> None:
        self.seating.remove(seat)
        self.requests.drop(lambda request: request.token == seat.token)
        self.on_change()

    def renew(self) -> None:
        self.seating.renew()
        self.requests.drop(lambda _: True)
        self.on_change()
