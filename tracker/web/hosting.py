"""What becomes of what the phones ask: it goes into the fight, waits its moment, or waits for the GM."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal, Stale
from tracker.play.gate import Gate
from tracker.play.outcome import Outcome
from tracker.rules.commands.who import refer_to
from tracker.rules.visibility import public_names
from tracker.views.players import as_it_seems
from tracker.web import moves, questions
from tracker.web.blind import blind_fight
from tracker.web.moves import Answer, Asked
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

    @property
    def opened(self) -> Gate | None:
        return self.phones.opened

    def follow(self, opened: Gate | None) -> None:
        if self.opened:
            self.opened.unsubscribe(self._changed)
        self.phones.follow(opened)
        if opened:
            opened.subscribe(self._changed)
        self.requests.drop(lambda _: True)
        self.on_change()

    def _changed(self, outcome: Outcome | None) -> None:
        self.phones.note_change(outcome)
        self.on_change()

    # What a phone asks

    def ask_for_seat(self, token: str, name: str, source: str) -> None:
        names = public_names(self.opened.fight) if self.opened else {}
        who = next((who for who in self.phones.players() if names[who.id] == name), None)
        if who is None or self.phones.character_of(token):
            raise Refusal("That character cannot be chosen just now.")
        waiting = self.requests.of(token)
        if not (waiting and waiting.who.id == who.id):
            self.requests.add(Request(token, who, source=source))
        self.on_change()

    def withdraw(self, token: str) -> None:
        self.requests.drop(lambda request: request.token == token and request.needs_leave)
        self.on_change()

    def answer(self, token: str, moment: str, text: str) -> None:
        opened, own, phone = self.phones.seated(token, moment)
        question = questions.own_question(opened, own)
        if question is None or phone.initiative:
            raise Stale("That is not yours to answer.")
        line = question.line_for(text)
        if question.is_early:
            phone.initiative = line
        elif not self._submit(opened, own, line):
            raise Refusal("That could not be taken. Ask the GM.")
        self._taken(phone)

    def take_offer(self, token: str, moment: str, label: str) -> None:
        opened, own, phone = self.phones.seated(token, moment)
        line = questions.own_offers(opened, own).get(label)
        if line is None or self.phones.waiting_for(token, opened, own, phone):
            raise Stale("That is no longer on offer.")
        self.requests.add(Request(token, own, line, label, needs_leave=False, amends=opened.last))
        self._taken(phone)

    def act(self, token: str, moment: str, verb: str, answers: Sequence[Answer]) -> Asked | None:
        """The next thing to ask them; or with None, it has gone to the GM or into the fight."""
        opened, own, phone = self.phones.seated(token, moment)
        if self.phones.waiting_for(token, opened, own, phone) or questions.own_question(opened, own):
            raise Stale("Something else of yours is still open.")
        making = moves.Making(opened.fight, blind_fight(as_it_seems(opened), own), own, verb)
        if asked := making.take(answers):
            return asked
        command, is_their_turn = making.command, opened.fight.scene.turn == own.id
        # Out of turn, it could take away the luck that someone else is thinking about.
        is_trusted = self.seating.seats[token].is_trusted and (is_their_turn or not opened.fight.current)
        turn = self.phones.turn(opened) if command.has_actor or command.moves_turn else None
        if command.moves_turn:
            phone.has_ended_turn = turn
        if is_their_turn or not command.moves_turn:
            needs_leave = not (is_trusted or command.moves_turn)
            self.requests.add(Request(token, own, making.line, command.on_phones, turn, needs_leave))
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
        if request.line and self.phones.character_of(request.token) is None:
            return True
        if request.amends:
            return opened.last != request.amends
        if request.line == "next" and opened.fight.scene.turn != request.who.id:
            return True
        return request.turn not in (None, self.phones.turn(opened))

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
        self.phones.follow_renames(opened)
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
            own = self.phones.character_of(token) if phone.initiative else None
            question = own and questions.own_question(opened, own)
            if own and question and not question.is_early:
                line, phone.initiative = phone.initiative, ""
                return self._submit(opened, own, line)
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
