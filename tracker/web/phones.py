"""The table as each phone sees it: whose seat it has, what moment it is at, and what it is shown."""

import secrets
from collections import deque
from dataclasses import dataclass

from tracker.model.errors import Refusal, Stale
from tracker.players.table import Character, PlayerAction, Table
from tracker.public.phone import OwnView, Snapshot
from tracker.web.requests import Requests
from tracker.web.seating import Seating

WITH_THE_GM = "Nothing more to do for now"


@dataclass
class Phone:
    """What is remembered of a seat while sharing goes on."""

    count: int = 0
    """It goes up whenever what they could mean by a tap changes."""
    about: tuple[int, object] | None = None
    """Their character and its situation, when they were last shown it."""
    ended_turn: PlayerAction | None = None
    """How they ended their turn. A hidden foe's turn may be keeping that in view."""
    initiative: PlayerAction | None = None
    """Given before the rules asked for it."""
    notice: str = ""


class Phones:
    """It keeps a `Phone` for each seat. It only reads the table, the seats and the requests."""

    def __init__(self, seating: Seating, requests: Requests) -> None:
        self.seating, self.requests = seating, requests
        self.table: Table | None = None
        self.by_token: dict[str, Phone] = {}
        self.declined: deque[str] = deque(maxlen=50)
        """The tokens of those whose last request for a seat was refused."""
        self._epoch = secrets.token_hex(4)
        """So that a request from before a restart is stale."""

    def follow(self, table: Table | None) -> None:
        self.table = table
        self.by_token = {token: Phone(phone.count + 1) for token, phone in self.by_token.items()}

    def character_of(self, token: str) -> Character | None:
        seat, table = self.seating.seats.get(token), self.table
        if seat is None or table is None or seat.game != table.game:
            return None
        return seat.character_among(table.party())

    def _phone(self, token: str, table: Table, who: Character) -> Phone:
        """Brought up to date. Nothing that is secret from them moves its count."""
        phone = self.by_token.setdefault(token, Phone())
        about = who.id, table.situation(who.id)
        if about != phone.about:
            phone.about, phone.notice = about, ""
            phone.count += 1
        if table.own_view(who.id).question is None:
            phone.initiative = None
        if table.has_turn(who.id) and self.requests.of(token) is None:
            phone.ended_turn = None
        return phone

    def _moment(self, phone: Phone) -> str:
        return f"{self._epoch}.{phone.count}"

    def seated(self, token: str, moment: str) -> tuple[Table, Character, Phone]:
        """Every request that plays goes through here."""
        table, who = self.table, self.character_of(token)
        if table is None or who is None:
            raise Refusal("You have no seat in this fight.")
        phone = self._phone(token, table, who)
        if moment != self._moment(phone):
            raise Stale("The fight has moved on, so that was not taken.")
        return table, who, phone

    def waiting_for(self, token: str, own: OwnView, phone: Phone) -> str:
        # This comes first, so that an ended turn reads the same whether the GM or a hidden foe holds it up.
        if phone.ended_turn and phone.ended_turn.turn == own.table.turn:
            return phone.ended_turn.button
        if request := self.requests.of(token):
            return request.label
        return WITH_THE_GM if phone.initiative or own.is_held_up else ""

    def snapshot(self, token: str) -> Snapshot:
        if self.table and (who := self.character_of(token)):
            return self._seated_snapshot(token, self.table, who)
        return self._onlookers_snapshot(token)

    def _onlookers_snapshot(self, token: str) -> Snapshot:
        seat = self.seating.seats.get(token)
        snapshot = Snapshot(seat="absent", name=seat.name) if seat else Snapshot()
        if self.table is None:
            return snapshot
        view = self.table.view()
        snapshot.view, snapshot.tones = view.fight, view.tones
        if request := self.requests.of(token):
            snapshot.seat, snapshot.name = "asked", request.label
        else:
            snapshot.characters = list(self.table.characters_on_offer())
            snapshot.notice = "The GM said no." if token in self.declined else ""
        return snapshot

    def _seated_snapshot(self, token: str, table: Table, who: Character) -> Snapshot:
        phone, own, request = self._phone(token, table, who), table.own_view(who.id), self.requests.of(token)
        question = None if phone.initiative else own.question
        waiting = "" if question else self.waiting_for(token, own, phone)
        is_free = not (question or waiting)
        return Snapshot(
            own.table.fight,
            "seated",
            own.name,
            is_hidden=own.is_hidden,
            moment=self._moment(phone),
            sheet=table.sheet(who.id),
            question=question,
            offers=own.offers if is_free else [],
            actions=table.actions(who.id) if is_free else [],
            waiting=waiting,
            can_withdraw=bool(request and request.needs_leave),
            rolls=table.rolls(who.id),
            notice=phone.notice,
            tones=own.table.tones,
        )
