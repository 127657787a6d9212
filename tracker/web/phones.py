"""The table as each phone sees it: whose seat it has, what moment it is at, and what it is shown."""

import secrets
from collections import deque
from dataclasses import dataclass, field

from msgspec.structs import replace

from tracker.language.vocabulary import find_command
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal, Stale
from tracker.play.gate import Gate
from tracker.play.outcome import Outcome
from tracker.rules.visibility import public_names
from tracker.views.players import PlayersView, as_it_seems, players_view
from tracker.web import moves, questions
from tracker.web.blind import blind_fight
from tracker.web.moves import Button
from tracker.web.requests import Requests
from tracker.web.seating import Seating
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


class Phones:
    """It reads the fight and the requests, and changes neither."""

    def __init__(self, seating: Seating, requests: Requests) -> None:
        self.seating, self.requests = seating, requests
        self.opened: Gate | None = None
        self.by_token: dict[str, Phone] = {}
        self.declined: deque[str] = deque(maxlen=50)
        """The tokens of those who were refused a seat."""
        self._epoch = secrets.token_hex(4)
        """So that a request from before a restart is stale."""
        self._view: tuple[object, PlayersView] | None = None
        self._sitting: dict[str, int] = {}
        """Whom each seat was last found to be for, in the open fight."""

    def follow(self, opened: Gate | None) -> None:
        self.opened, self._view, self._sitting = opened, None, {}
        self.by_token = {token: Phone(phone.count + 1) for token, phone in self.by_token.items()}

    def note_change(self, outcome: Outcome | None) -> None:
        self._view = None
        for token, phone in self.by_token.items():
            own = self.character_of(token)
            if self.opened and outcome and own and (rolls := questions.rolls_told(outcome, own)):
                phone.rolls, phone.rolled_in = rolls, self.turn(self.opened)

    def _players_view(self, opened: Gate) -> PlayersView:
        if self._view is None or self._view[0] is not opened.state:
            self._view = opened.state, players_view(opened)
        return self._view[1]

    def players(self) -> list[Combatant]:
        roster = self.opened.fight.roster if self.opened else []
        return [who for who in roster if who.side == "pc" and not who.hidden]

    def character_of(self, token: str) -> Combatant | None:
        seat, opened = self.seating.seats.get(token), self.opened
        if seat is None or opened is None or seat.game != opened.game.key:
            return None
        return seat.character_among(self.players())

    def follow_renames(self, opened: Gate) -> None:
        for token, seat in list(self.seating.seats.items()):
            who = self.character_of(token) or opened.fight.combatants.get(self._sitting.pop(token, 0))
            if who and who.side == "pc":
                self._sitting[token] = who.id
                if (who.name, who.origin or seat.origin) != (seat.name, seat.origin):
                    self.seating.put(replace(seat, name=who.name, origin=who.origin or seat.origin))

    def turn(self, opened: Gate) -> object:
        view = self._players_view(opened)
        return view.round, view.turn, view.ended

    def _phone(self, token: str, opened: Gate, own: Combatant) -> Phone:
        """Brought up to date. Nothing that is secret from them moves its count."""
        phone, pending = self.by_token.setdefault(token, Phone()), opened.state.pending
        question, offers = questions.own_question(opened, own), questions.own_offers(opened, own)
        asked = question and (question.put, None if question.is_early else (opened.state.draws, pending))
        about = own.id, self.turn(opened), asked, offers and opened.last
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

    def seated(self, token: str, moment: str) -> tuple[Gate, Combatant, Phone]:
        """Every request that plays goes through here."""
        opened, own = self.opened, self.character_of(token)
        if opened is None or own is None:
            raise Refusal("You have no seat in this fight.")
        phone = self._phone(token, opened, own)
        if moment != self._moment(phone):
            raise Stale("The fight has moved on, so that was not taken.")
        return opened, own, phone

    def waiting_for(self, token: str, opened: Gate, own: Combatant, phone: Phone) -> str:
        pending = opened.state.pending
        if request := self.requests.of(token):
            return request.label
        if phone.has_ended_turn == self.turn(opened):
            return find_command(opened.game, "next").on_phones
        return WITH_THE_GM if phone.initiative or (pending and pending.author == own.name) else ""

    def snapshot(self, token: str) -> Snapshot:
        opened, own, seat = self.opened, self.character_of(token), self.seating.seats.get(token)
        if opened is None:
            return Snapshot(seat="absent", name=seat.name) if seat else Snapshot()
        view, names = self._players_view(opened), public_names(opened.fight)
        tones = tones_of(opened.game, view)
        if own is None:
            if request := self.requests.of(token):
                return Snapshot(view, "asked", names.get(request.who.id, ""), tones=tones)
            return Snapshot(
                view,
                "absent" if seat else "none",
                seat.name if seat else "",
                characters=[names[who.id] for who in self.players()],
                notice="The GM said no." if token in self.declined else "",
                tones=tones,
            )
        phone, blind = self._phone(token, opened, own), blind_fight(as_it_seems(opened), own)
        question = None if phone.initiative else questions.own_question(opened, own)
        waiting = "" if question else self.waiting_for(token, opened, own, phone)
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
            rolls=phone.rolls if phone.rolled_in == self.turn(opened) else [],
            notice=phone.notice,
            tones=tones,
        )
