"""The table as the phones meet it: who sits where, what each is shown, and what becomes of what they ask."""

import secrets
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from msgspec.structs import replace

from tracker.language.vocabulary import find_command
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal, Stale
from tracker.play.gate import Gate
from tracker.play.outcome import Outcome
from tracker.rules.commands.who import refer_to
from tracker.rules.visibility import public_names
from tracker.views.players import PlayersView, players_view
from tracker.web import moves, questions
from tracker.web.blind import blind_fight
from tracker.web.moves import Answer, Asked, Button
from tracker.web.requests import Request, Requests
from tracker.web.seating import Seat, Seating
from tracker.web.snapshots import Snapshot, sheet_of, tones_of

WITH_THE_GM = "Nothing more to do for now"


@dataclass
class Phone:
    """What is remembered of a seat while sharing goes on."""

    count: int = 0
    """It goes up whenever what they could mean by a tap changes."""
    about: object = None
    """All that a tap depended on, when they were last shown it."""
    has_ended_turn: object = None
    """The turn that they ended, as the players know it. A hidden foe's turn may be keeping it in view."""
    initiative: str = ""
    """Given before the rules asked for it."""
    rolls: list[str] = field(default_factory=list)
    rolled_in: object = None
    """The turn, after which those rolls are no longer news."""
    notice: str = ""


class Host:
    def __init__(self, seating: Seating, is_gm_typing: Callable[[], bool] = lambda: False) -> None:
        self.seating, self.is_gm_typing = seating, is_gm_typing
        self.on_change: Callable[[], None] = lambda: None
        """Called when there may be something new to show, or to do."""
        self.opened: Gate | None = None
        self.requests = Requests()
        self._phones: dict[str, Phone] = {}
        self._declined: deque[str] = deque(maxlen=50)
        self._epoch = secrets.token_hex(4)
        """So that a request from before a restart is stale."""
        self._view: tuple[object, PlayersView] | None = None
        self._sitting: dict[str, int] = {}
        """Whom each seat was last found to be for, in the open fight."""

    def follow(self, opened: Gate | None) -> None:
        if self.opened:
            self.opened.unsubscribe(self._changed)
        self.opened, self._view, self._sitting = opened, None, {}
        if opened:
            opened.subscribe(self._changed)
        self.requests.drop(lambda _: True)
        self._phones = {token: Phone(phone.count + 1) for token, phone in self._phones.items()}
        self.on_change()

    def _changed(self, outcome: Outcome | None) -> None:
        self._view = None
        for token, phone in self._phones.items():
            own = self.character_of(token)
            if self.opened and outcome and own and (rolls := questions.rolls_told(outcome, own)):
                phone.rolls, phone.rolled_in = rolls, self._turn(self.opened)
        self.on_change()

    # Who is who

    def view(self, opened: Gate) -> PlayersView:
        if self._view is None or self._view[0] is not opened.state:
            self._view = opened.state, players_view(opened)
        return self._view[1]

    def _players(self) -> list[Combatant]:
        roster = self.opened.fight.roster if self.opened else []
        return [who for who in roster if who.side == "pc" and not who.hidden]

    def character_of(self, token: str) -> Combatant | None:
        seat, opened = self.seating.seats.get(token), self.opened
        if seat is None or opened is None or seat.game != opened.game.key:
            return None
        return seat.character_among(self._players())

    def _follow_renames(self, opened: Gate) -> None:
        for token, seat in list(self.seating.seats.items()):
            who = self.character_of(token) or opened.fight.combatants.get(self._sitting.pop(token, 0))
            if who and who.side == "pc":
                self._sitting[token] = who.id
                if (who.name, who.origin or seat.origin) != (seat.name, seat.origin):
                    self.seating.put(replace(seat, name=who.name, origin=who.origin or seat.origin))

    def _turn(self, opened: Gate) -> object:
        view = self.view(opened)
        return view.round, view.turn, view.ended

    def _phone(self, token: str, opened: Gate, own: Combatant) -> Phone:
        """Brought up to date. Nothing that is secret from them moves its count."""
        phone, pending = self._phones.setdefault(token, Phone()), opened.state.pending
        question, offers = questions.own_question(opened, own), questions.own_offers(opened, own)
        asked = question and (question.put, None if question.is_early else (opened.state.draws, pending))
        about = own.id, self._turn(opened), asked, offers and opened.last
        if about != phone.about:
            phone.about, phone.notice = about, ""
            phone.count += 1
        if question is None:
            phone.initiative = ""
        if opened.fight.scene.turn == own.id and self.requests.of(token) is None:
            phone.has_ended_turn = None
        return phone

    def _moment(self, phone: Phone) -> str:
        return f"{self._epoch}.{phone.count}"

    def _seated(self, token: str, moment: str) -> tuple[Gate, Combatant, Phone]:
        """Every request that plays goes through here."""
        opened, own = self.opened, self.character_of(token)
        if opened is None or own is None:
            raise Refusal("You have no seat in this fight.")
        phone = self._phone(token, opened, own)
        if moment != self._moment(phone):
            raise Stale("The fight has moved on, so that was not taken.")
        return opened, own, phone

    def _waiting_for(self, token: str, opened: Gate, own: Combatant, phone: Phone) -> str:
        pending = opened.state.pending
        if request := self.requests.of(token):
            return request.label
        if phone.has_ended_turn == self._turn(opened):
            return find_command(opened.game, "next").on_phones
        return WITH_THE_GM if phone.initiative or (pending and pending.author == own.name) else ""

    # What a phone is shown

    def snapshot(self, token: str) -> Snapshot:
        opened, own, seat = self.opened, self.character_of(token), self.seating.seats.get(token)
        if opened is None:
            return Snapshot(seat="absent", name=seat.name) if seat else Snapshot()
        view, names = self.view(opened), public_names(opened.fight)
        tones = tones_of(opened.game, view)
        if own is None:
            if request := self.requests.of(token):
                return Snapshot(view, "asked", names.get(request.who.id, ""), tones=tones)
            return Snapshot(
                view,
                "absent" if seat else "none",
                seat.name if seat else "",
                characters=[names[who.id] for who in self._players()],
                notice="The GM said no." if token in self._declined else "",
                tones=tones,
            )
        phone, blind = self._phone(token, opened, own), blind_fight(opened, own)
        question = None if phone.initiative else questions.own_question(opened, own)
        waiting = "" if question else self._waiting_for(token, opened, own, phone)
        is_free, request = not (question or waiting), self.requests.of(token)
        return Snapshot(
            view,
            "seated",
            names[own.id],
            moment=self._moment(phone),
            sheet=sheet_of(blind, own),
            question=question.put if question else None,
            offers=list(questions.own_offers(opened, own)) if is_free else [],
            actions=[Button(each.on_phones, each.name) for each in moves.open_to(blind, own) if is_free],
            waiting=waiting,
            can_withdraw=bool(request and request.needs_leave),
            rolls=phone.rolls if phone.rolled_in == self._turn(opened) else [],
            notice=phone.notice,
            tones=tones,
        )

    # What a phone asks

    def ask_for_seat(self, token: str, name: str, source: str) -> None:
        names = public_names(self.opened.fight) if self.opened else {}
        who = next((who for who in self._players() if names[who.id] == name), None)
        if who is None or self.character_of(token):
            raise Refusal("That character cannot be chosen just now.")
        waiting = self.requests.of(token)
        if not (waiting and waiting.who.id == who.id):
            self.requests.add(Request(token, who, source=source))
        self.on_change()

    def withdraw(self, token: str) -> None:
        self.requests.drop(lambda request: request.token == token and request.needs_leave)
        self.on_change()

    def answer(self, token: str, moment: str, text: str) -> None:
        opened, own, phone = self._seated(token, moment)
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
        opened, own, phone = self._seated(token, moment)
        line = questions.own_offers(opened, own).get(label)
        if line is None or self._waiting_for(token, opened, own, phone):
            raise Stale("That is no longer on offer.")
        self.requests.add(Request(token, own, line, label, needs_leave=False, amends=opened.last))
        self._taken(phone)

    def act(self, token: str, moment: str, verb: str, answers: Sequence[Answer]) -> Asked | None:
        """The next thing to ask them; or with None, it has gone to the GM or into the fight."""
        opened, own, phone = self._seated(token, moment)
        if self._waiting_for(token, opened, own, phone) or questions.own_question(opened, own):
            raise Stale("Something else of yours is still open.")
        making = moves.Making(opened.fight, blind_fight(opened, own), own, verb)
        if asked := making.take(answers):
            return asked
        command, is_their_turn = making.command, opened.fight.scene.turn == own.id
        # Out of turn, it could take away the luck that someone else is thinking about.
        is_trusted = self.seating.seats[token].is_trusted and (is_their_turn or not opened.fight.current)
        turn = self._turn(opened) if command.has_actor or command.moves_turn else None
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
        if request.line and self.character_of(request.token) is None:
            return True
        if request.amends:
            return opened.last != request.amends
        if request.line == "next" and opened.fight.scene.turn != request.who.id:
            return True
        return request.turn not in (None, self._turn(opened))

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
        for token, phone in self._phones.items():
            own = self.character_of(token) if phone.initiative else None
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
            self._phones[request.token].notice = f"The GM said no to: {request.label}"
        else:
            self._declined.append(request.token)
        self.on_change()

    def remove(self, seat: Seat) -> None:
        self.seating.remove(seat)
        self.requests.drop(lambda request: request.token == seat.token)
        self.on_change()

    def renew(self) -> None:
        self.seating.renew()
        self.requests.drop(lambda _: True)
        self.on_change()
