"""What becomes of what the phones ask: it goes into the fight, waits its moment, or waits for the GM."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal, Stale
from tracker.play.gate import Gate
from tracker.play.outcome import Outcome
from tracker.rules.commands.who import refer_to
from tracker.web.moves import Answer, Asked, Making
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
    def opened(self) -> Gate | None:
        return self.phones.opened

    def follow(self, opened: Gate | None) -> None:
        if self.opened:
            self.opened.unsubscribe(self._changed)
        self.phones.follow(opened)
        self._sitting = {}
        if opened:
            opened.subscribe(self._changed)
        self.requests.drop(lambda _: True)
        self.on_change()

    def _changed(self, outcome: Outcome | None) -> None:
        if outcome:
            self.phones.note_rolls(outcome)
        self.on_change()

    def _follow_renames(self, opened: Gate) -> None:
        for token, seat in list(self.seating.seats.items()):
            who = self.phones.character_of(token) or opened.fight.combatants.get(self._sitting.pop(token, 0))
            if who and who.side == "pc":
                self._sitting[token] = who.id
                if (who.name, who.origin or seat.origin) != (seat.name, seat.origin):
                    self.seating.put(replace(seat, name=who.name, origin=who.origin or seat.origin))

    # What a phone asks

    def ask_for_seat(self, token: str, name: str, source: str) -> None:
        who = self.phones.characters_on_offer().get(name)
        if who is None or self.phones.character_of(token):
            raise Refusal("That character cannot be chosen just now.")
        waiting = self.requests.of(token)
        if not (waiting and waiting.who.id == who.id):
            self.requests.add(Request(token, who, label=name, source=source))
        if token in self.phones.declined:
            self.phones.declined.remove(token)
        self.on_change()

    def withdraw(self, token: str) -> None:
        self.requests.drop(lambda request: request.token == token and request.needs_leave)
        self.on_change()

    def answer(self, token: str, moment: str, text: str) -> None:
        outlook, phone = self.phones.seated(token, moment)
        if outlook.question is None or phone.initiative:
            raise Stale("That is not yours to answer.")
        line = outlook.question.line_for(text)
        if outlook.question.is_early:
            phone.initiative = line
        elif not self._submit(outlook.opened, outlook.own, line):
            raise Refusal("That could not be taken. Ask the GM.")
        self._taken(phone)

    def take_offer(self, token: str, moment: str, label: str) -> None:
        outlook, phone = self.phones.seated(token, moment)
        line = outlook.offers.get(label)
        if line is None or self.phones.waiting_for(token, outlook, phone):
            raise Stale("That is no longer on offer.")
        deed, last = label[0].lower() + label[1:], outlook.opened.last
        self.requests.add(Request(token, outlook.own, line, label, deed, needs_leave=False, amends=last))
        self._taken(phone)

    def act(self, token: str, moment: str, verb: str, answers: Sequence[Answer]) -> Asked | None:
        """The next thing to ask them; or with None, it has gone to the GM or into the fight."""
        outlook, phone = self.phones.seated(token, moment)
        if self.phones.waiting_for(token, outlook, phone) or outlook.question:
            raise Stale("Something else of yours is still open.")
        fight, own = outlook.opened.fight, outlook.own
        making = Making(fight, outlook.blind, own, verb)
        if asked := making.take(answers):
            return asked
        command, is_their_turn = making.command, fight.scene.turn == own.id
        # Out of turn, it could take away the luck that someone else is thinking about.
        is_trusted = self.seating.seats[token].is_trusted and (is_their_turn or not fight.current)
        turn = outlook.table.turn if command.has_actor or command.moves_turn else None
        if command.moves_turn:
            phone.ended_turn = turn
        if is_their_turn or not command.moves_turn:
            needs_leave = not (is_trusted or command.moves_turn)
            words, deed = making.in_words(outlook.blind), making.in_words(fight)
            label = words[0].upper() + words[1:]
            self.requests.add(Request(token, own, making.line, label, deed, turn, needs_leave))
        self._taken(phone)
        return None

    def _taken(self, phone: Phone) -> None:
        phone.count, phone.notice = phone.count + 1, ""
        self.attend()
        self.on_change()

    def _submit(self, opened: Gate, own: Combatant, line: str) -> bool:
        """Why the real fight refuses something may be a secret, so a phone is never told."""
        try:
            opened.submit(line, own.name, opened.seen())
        except Refusal:
            return False
        return True

    # What waits

    def _is_spent(self, opened: Gate, request: Request) -> bool:
        """Whether the moment that it was meant for has passed."""
        if not request.line:
            return request.who.id not in opened.fight.scene.order
        outlook = self.phones.outlook_of(request.token)
        if outlook is None:
            return True
        if request.amends:
            return opened.last != request.amends
        if request.line == "next" and opened.fight.scene.turn != request.who.id:
            return True
        return request.turn not in (None, outlook.table.turn)

    def _would_disturb(self, opened: Gate, request: Request) -> bool:
        """A question, a new turn or a change to the last action would spoil a half-typed line."""
        if not self.is_gm_typing():
            return False
        if request.amends or request.line == "next":
            return True
        with suppress(Refusal):
            return bool(opened.engine.execute(opened.state, None, request.line, is_watched=True).question)
        return False

    def attend(self) -> bool:
        """Do whatever needs nobody's leave and can be done now. Returns whether any is left waiting."""
        opened = self.opened
        if opened is None:
            return False
        self._follow_renames(opened)
        while self._answer_initiative(opened):
            pass
        for request in [each for each in self.requests.waiting if not each.needs_leave]:
            if self._is_spent(opened, request) or opened.question or self._would_disturb(opened, request):
                continue
            self.requests.waiting.remove(request)
            if not self._submit(opened, request.who, request.line):
                self.requests.add(request._replace(needs_leave=True))
        self.requests.drop(partial(self._is_spent, opened))
        return any(not request.needs_leave for request in self.requests.waiting)

    def _answer_initiative(self, opened: Gate) -> bool:
        for token, phone in self.phones.by_token.items():
            outlook = self.phones.outlook_of(token) if phone.initiative else None
            if outlook and outlook.question and not outlook.question.is_early:
                line, phone.initiative = phone.initiative, ""
                return self._submit(opened, outlook.own, line)
        return False

    # What the GM decides

    def take(self, trusting: bool = False, force: bool = False) -> None:
        """The first request. If the rules refuse it, it stays."""
        request, opened = self.requests.front(), self.opened
        assert opened
        who = request.who
        if request.line:
            is_out_of_turn = request.turn and request.line != "next" and opened.fight.scene.turn != who.id
            extras = [f"by={refer_to([who])}"] if is_out_of_turn else []
            if opened.question:
                raise Refusal(f"Answer this first: {opened.question.prompt}")
            opened.submit(
                " ".join([request.line, *extras, *(["force"] if force else [])]), who.name, opened.seen()
            )
        seat = self.seating.seats.get(request.token) if request.line else None
        if seat is None or trusting:
            self.seating.put(Seat(request.token, opened.game.key, who.name, who.origin, trusting))
        self.requests.waiting.remove(request)
        self.on_change()

    def decline(self) -> None:
        request = self.requests.front()
        self.requests.waiting.remove(request)
        if request.line:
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
