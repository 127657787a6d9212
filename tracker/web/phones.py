"""The table as each phone sees it: whose seat it has, what moment it is at, and what it is shown."""

import secrets
from collections import deque
from dataclasses import dataclass, field

from tracker.language.vocabulary import find_command
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal, Stale
from tracker.play.gate import Gate
from tracker.play.outcome import Outcome
from tracker.web.aftermath import rolls_told
from tracker.web.outlook import Outlooks, OwnOutlook
from tracker.web.requests import Requests
from tracker.web.seating import Seating
from tracker.web.snapshots import Snapshot

WITH_THE_GM = "Nothing more to do for now"


@dataclass
class Phone:
    """What is remembered of a seat while sharing goes on."""

    count: int = 0
    """It goes up whenever what they could mean by a tap changes."""
    about: object = None
    """All that a tap depended on, when they were last shown it."""
    ended_turn: object = None
    """The turn that they ended, as the players know it. A hidden foe's turn may be keeping it in view."""
    initiative: str = ""
    """Given before the rules asked for it."""
    rolls: list[str] = field(default_factory=list)
    rolled_in: object = None
    """The turn, after which those rolls are no longer news."""
    notice: str = ""


def _party(opened: Gate) -> list[Combatant]:
    return [who for who in opened.fight.roster if who.side == "pc"]


class Phones:
    """It keeps a `Phone` for each seat. It only reads the fight, the seats and the requests."""

    def __init__(self, seating: Seating, requests: Requests) -> None:
        self.seating, self.requests = seating, requests
        self.opened: Gate | None = None
        self.by_token: dict[str, Phone] = {}
        self.declined: deque[str] = deque(maxlen=50)
        """The tokens of those whose last request for a seat was refused."""
        self._epoch = secrets.token_hex(4)
        """So that a request from before a restart is stale."""
        self._outlooks = Outlooks()

    def follow(self, opened: Gate | None) -> None:
        self.opened, self._outlooks = opened, Outlooks()
        self.by_token = {token: Phone(phone.count + 1) for token, phone in self.by_token.items()}

    def note_rolls(self, outcome: Outcome) -> None:
        for token, phone in self.by_token.items():
            own = self.character_of(token)
            if own and (rolls := rolls_told(outcome, own)) and (outlook := self.outlook_of(token)):
                phone.rolls, phone.rolled_in = rolls, outlook.table.turn

    def characters_on_offer(self) -> dict[str, Combatant]:
        """By the names that the players know. A hidden one keeps a seat, but cannot be asked for."""
        if self.opened is None:
            return {}
        names = self._outlooks.of_the_table(self.opened).seeming.names
        return {names[who.id]: who for who in _party(self.opened) if who.id in names}

    def character_of(self, token: str) -> Combatant | None:
        seat, opened = self.seating.seats.get(token), self.opened
        if seat is None or opened is None or seat.game != opened.game.key:
            return None
        return seat.character_among(_party(opened))

    def outlook_of(self, token: str) -> OwnOutlook | None:
        own = self.character_of(token)
        return self._outlooks.of(self.opened, own) if self.opened and own else None

    def _phone(self, token: str, outlook: OwnOutlook) -> Phone:
        """Brought up to date. Nothing that is secret from them moves its count."""
        phone, opened, question = self.by_token.setdefault(token, Phone()), outlook.opened, outlook.question
        state = opened.state
        asked = question and (question.put, None if question.is_early else (state.draws, state.pending))
        about = outlook.own.id, outlook.table.turn, asked, outlook.offers and opened.last
        if about != phone.about:
            phone.about, phone.notice = about, ""
            phone.count += 1
        if question is None:
            phone.initiative = ""
        if opened.fight.scene.turn == outlook.own.id and self.requests.of(token) is None:
            phone.ended_turn = None
        return phone

    def _moment(self, phone: Phone) -> str:
        return f"{self._epoch}.{phone.count}"

    def seated(self, token: str, moment: str) -> tuple[OwnOutlook, Phone]:
        """Every request that plays goes through here."""
        outlook = self.outlook_of(token)
        if outlook is None:
            raise Refusal("You have no seat in this fight.")
        phone = self._phone(token, outlook)
        if moment != self._moment(phone):
            raise Stale("The fight has moved on, so that was not taken.")
        return outlook, phone

    def waiting_for(self, token: str, outlook: OwnOutlook, phone: Phone) -> str:
        # This comes first, so that an ended turn reads the same whether the GM or a hidden foe holds it up.
        if phone.ended_turn == outlook.table.turn:
            return find_command(outlook.opened.game, "next").on_phones
        if request := self.requests.of(token):
            return request.label
        pending = outlook.opened.state.pending
        return WITH_THE_GM if phone.initiative or (pending and pending.author == outlook.own.name) else ""

    def snapshot(self, token: str) -> Snapshot:
        outlook = self.outlook_of(token)
        return self._seated_snapshot(token, outlook) if outlook else self._onlookers_snapshot(token)

    def _onlookers_snapshot(self, token: str) -> Snapshot:
        seat = self.seating.seats.get(token)
        snapshot = Snapshot(seat="absent", name=seat.name) if seat else Snapshot()
        if self.opened is None:
            return snapshot
        table = self._outlooks.of_the_table(self.opened)
        snapshot.view, snapshot.tones = table.view, table.tones
        if request := self.requests.of(token):
            snapshot.seat, snapshot.name = "asked", request.label
        else:
            snapshot.characters = list(self.characters_on_offer())
            snapshot.notice = "The GM said no." if token in self.declined else ""
        return snapshot

    def _seated_snapshot(self, token: str, outlook: OwnOutlook) -> Snapshot:
        phone, table, request = self._phone(token, outlook), outlook.table, self.requests.of(token)
        question = None if phone.initiative else outlook.question
        waiting = "" if question else self.waiting_for(token, outlook, phone)
        is_free = not (question or waiting)
        return Snapshot(
            table.view,
            "seated",
            table.seeming.names[outlook.own.id],
            is_hidden=outlook.own.hidden,
            moment=self._moment(phone),
            sheet=outlook.sheet,
            question=question.put if question else None,
            offers=list(outlook.offers) if is_free else [],
            actions=outlook.moves if is_free else [],
            waiting=waiting,
            can_withdraw=bool(request and request.needs_leave),
            rolls=phone.rolls if phone.rolled_in == table.turn else [],
            notice=phone.notice,
            tones=table.tones,
        )
