"""What becomes of a tap as it arrives. However often it does, it acts once and has one fate."""

from collections.abc import Callable

from tracker.model.errors import MAX_NAME, Refusal, Stale
from tracker.players.table import PlayerAction
from tracker.public.phone import Asked, Body, Fate, FateState, Reply
from tracker.web.hosting import Host
from tracker.web.phones import Phone
from tracker.web.requests import Request

MOVED_ON = "The fight had moved on."


class Tap:
    def __init__(self, host: Host, token: str, address: str, body: Body) -> None:
        self.host, self.phones, self.requests = host, host.phones, host.requests
        self.token, self.address, self.body = token, address, body
        self.fates = self.phones.of(token).fates
        self.name, self.label = body.tap[:MAX_NAME], (body.label or body.text)[: 2 * MAX_NAME]

    def take(self, work: Callable[["Tap"], Asked | None]) -> Reply:
        if not (self.name and self.fates.of(self.name)):
            self.phones.of(self.token).notice = ""
            try:
                if step := work(self):
                    self.fates.remember(self.name, step)
            except Refusal as refusal:
                state: FateState = "overtaken" if isinstance(refusal, Stale) else "declined"
                self.fates.add(Fate(self.name, self.label, state, str(refusal)))
            else:
                self.host.attend()
            finally:
                self.host.on_tap()
        result = self.fates.of(self.name)
        return Reply(step=result) if isinstance(result, Asked) else Reply(fate=result)

    def _is_taken(self) -> None:
        self.fates.add(Fate(self.name, self.label, "taken"))

    def _request(self, phone: Phone, action: PlayerAction, needs_leave: bool) -> None:
        who = self.phones.character_of(self.token)
        assert who
        label = self.label if action.is_answer else action.label
        self.requests.add(Request(self.token, self.fates, self.name, who, label, action, needs_leave))
        phone.count += 1

    def ask_for_seat(self) -> None:
        token, name = self.token, self.body.text
        who = self.phones.characters_on_offer().get(name)
        if who is None or self.phones.character_of(token):
            raise Refusal("That character cannot be chosen just now.")
        self.requests.drop(lambda each: each.token == token, "You have asked again since.")
        self.requests.drop(
            lambda each: not each.action and (each.who, each.address) == (who, self.address),
            "This phone has asked again from another browser.",
        )
        seat, asking = self.host.seating.seats.get(token), [each.number for each in self.requests.waiting]
        number = seat.number if seat else self.host.seating.free_number(asking)
        self.requests.add(
            Request(token, self.fates, self.name, who, f"Play {name}", address=self.address, number=number)
        )

    def withdraw(self) -> None:
        is_for_a_seat = any(request.action is None for request in self.requests.of(self.token))
        if not is_for_a_seat:
            if self.phones.last_asked(self.token) is None:
                raise Stale("It was no longer waiting.")
            self.phones.seated(self.token, self.body.moment, MOVED_ON)[2].count += 1
        self.requests.drop(lambda request: request.token == self.token, "You took it back.", "declined")
        self._is_taken()

    def answer(self) -> None:
        too_late = "That question had been answered already, or taken back."
        table, who, phone = self.phones.seated(self.token, self.body.moment, too_late)
        if any(request.action and request.action.is_answer for request in self.requests.of(self.token)):
            raise Stale(too_late)
        action = table.answer(who.id, self.body.text)
        if table.own_view(who.id).is_asked_early:
            self.requests.drop(lambda request: request.token == self.token, MOVED_ON)
            self._request(phone, action, needs_leave=False)
        elif table.attempt(action):
            self._is_taken()
            phone.count += 1
        else:
            raise Refusal("That could not be taken. Ask the GM.")

    def take_offer(self) -> None:
        too_late = "That was no longer on offer."
        table, who, phone = self.phones.seated(self.token, self.body.moment, too_late)
        if self.phones.pause(self.token, table.own_view(who.id)):
            raise Stale(too_late)
        self._request(phone, table.offer(who.id, self.body.text), needs_leave=False)

    def act(self) -> Asked | None:
        """The next thing to ask them; or with None, it has gone to the GM or into the fight."""
        token, body = self.token, self.body
        table, who, phone = self.phones.seated(token, body.moment, MOVED_ON)
        own, after = table.own_view(who.id), self.phones.last_asked(token)
        if own.question or (self.phones.pause(token, own) and after is None):
            raise Stale("Something else of yours was still open.")
        action = table.act(who.id, body.text, body.answers, after)
        if isinstance(action, Asked):
            return action
        if action.ends_turn:
            if table.has_turn(who.id):
                self._request(phone, action, needs_leave=False)
            else:
                phone.count += 1
            # It is sure to happen, and must read the same whether or not a hidden foe has the turn by now.
            phone.ended_turn = action.turn
            self._is_taken()
            return None
        # Out of turn, it could take away the luck that someone else is thinking about.
        is_free = (
            self.host.seating.seats[token].is_trusted or action.has_leave
        ) and not action.is_out_of_turn
        self._request(phone, action, needs_leave=bool(action.beyond) or not is_free)
        return None


BY_PATH: dict[str, Callable[[Tap], Asked | None]] = {
    "/seat": Tap.ask_for_seat,
    "/withdraw": Tap.withdraw,
    "/answer": Tap.answer,
    "/offer": Tap.take_offer,
    "/act": Tap.act,
}
