"""The table as each phone sees it: whose seat it has, what moment it is at, and what it is shown."""

import secrets
from dataclasses import dataclass, field

from tracker.model.errors import Refusal, Stale
from tracker.players.campaign import Campaign
from tracker.players.table import Character, PlayerAction, Table
from tracker.public.phone import Call, CharacterView, OwnView, PublicTurn, Snapshot, TableView
from tracker.web.fates import Fates
from tracker.web.requests import Requests
from tracker.web.seating import Seating

MOST_REMEMBERED = 200
BETWEEN_FIGHTS = Call("Between fights")


@dataclass
class Phone:
    """What is remembered of a phone while sharing goes on."""

    fates: Fates = field(default_factory=Fates)
    count: int = 0
    """It goes up whenever what they could mean by a tap changes."""
    about: tuple[int, object] | None = None
    """Their character and its situation, when they were last shown it."""
    ended_turn: PublicTurn | None = None
    """The turn that they ended. A hidden foe's turn, or the GM's typing, may be keeping it in view."""
    notice: str = ""
    """What the GM has done to its seat. It is shown until the next tap."""


def _call_for_all(table: Table, view: TableView, name: str = "") -> Call:
    fight = view.fight
    if table.is_between_fights:
        return BETWEEN_FIGHTS
    if fight.ended:
        return Call("The fight is over")
    if view.are_foes_beaten:
        return Call("The foes are beaten")
    if not fight.turn:
        return Call("Get ready")
    if fight.turn == name:
        return Call("Your turn", "yours")
    return (
        Call(f"{fight.turn}'s turn. You are next", "soon")
        if fight.next == name
        else Call(f"{fight.turn}'s turn")
    )


def _with_character(snapshot: Snapshot, character: CharacterView | None) -> Snapshot:
    if character:
        snapshot.name, snapshot.sheet, snapshot.party = character.row.name, character.sheet, character.party
    return snapshot


class Phones:
    """It keeps a `Phone` for each. It only reads the table, the campaign, the seats and the requests."""

    def __init__(self, seating: Seating, requests: Requests, campaign: Campaign) -> None:
        self.seating, self.requests, self.campaign = seating, requests, campaign
        self.table: Table | None = None
        self.by_token: dict[str, Phone] = {}
        self._epoch = secrets.token_hex(4)
        """So that a request from before a restart is stale."""

    def follow(self, table: Table | None) -> None:
        self.table = table
        for phone in self.by_token.values():
            phone.about = phone.ended_turn = None

    def of(self, token: str) -> Phone:
        if token not in self.by_token and len(self.by_token) >= MOST_REMEMBERED:
            idle = (
                each
                for each in self.by_token
                if each not in self.seating.seats and not self.requests.of(each)
            )
            self.by_token.pop(next(idle, ""), None)
        return self.by_token.setdefault(token, Phone())

    def character_of(self, token: str) -> Character | None:
        """In the open fight."""
        seat = self.seating.seats.get(token)
        return seat.character.among(self.table.party()) if seat and self.table else None

    def characters_on_offer(self) -> dict[str, Character]:
        if self.table:
            return self.table.characters_on_offer()
        company = self.campaign.company(None, self.campaign.last_fight())
        return {name: who for name, (who, _) in company.items()}

    # Moments

    def _brought_up_to_date(self, token: str, table: Table, who: Character) -> Phone:
        """Nothing that is secret from them moves its count."""
        phone, own = self.of(token), table.own_view(who.id)
        about = who.id, table.situation(who.id)
        if about != phone.about:
            phone.about = about
            phone.count += 1
        has_turn_back = table.has_turn(who.id) and not (own.is_held_up or self.requests.of(token))
        if has_turn_back or phone.ended_turn != own.table.turn:
            phone.ended_turn = None
        return phone

    def _moment(self, phone: Phone) -> str:
        return f"{self._epoch}.{phone.count}"

    def seated(self, token: str, moment: str, too_late: str) -> tuple[Table, Character, Phone]:
        """Every tap that plays goes through here."""
        if moment and not moment.startswith(self._epoch):
            raise Stale("The GM has restarted the app. Look at the log to see whether it counted.")
        table, who = self.table, self.character_of(token)
        if token not in self.seating.seats:
            raise Refusal("You have no seat.")
        if table is None or who is None:
            raise Stale("The GM has left that fight.")
        phone = self._brought_up_to_date(token, table, who)
        if moment != self._moment(phone):
            raise Stale(too_late)
        return table, who, phone

    def pause(self, token: str, own: OwnView) -> Call | None:
        """Why they can begin nothing new, if they cannot."""
        requests = self.requests.of(token)
        if any(request.action and request.action.is_answer for request in requests):
            return Call("Waiting for the others")
        if own.question:
            return Call("Your roll" if own.question.dice else "Your choice", "yours")
        # An ended turn reads the same whether the GM or a hidden foe holds it up.
        if self.of(token).ended_turn:
            return Call("Your turn is over")
        return Call("Waiting for the GM") if requests or own.is_held_up else None

    def last_asked(self, token: str) -> PlayerAction | None:
        """If it waits, and is theirs to take back or add to."""
        actions = [request.action for request in self.requests.of(token) if request.action]
        return actions[-1] if actions and not (actions[-1].is_answer or actions[-1].ends_turn) else None

    # Snapshots

    def snapshot(self, token: str) -> Snapshot:
        """A television's token is empty."""
        if self.table and (who := self.character_of(token)):
            snapshot = self._players_snapshot(token, self.table, who)
        else:
            snapshot = self._onlookers_snapshot(token)
        if phone := self.by_token.get(token):
            snapshot.fates, snapshot.notice = phone.fates.latest, phone.notice
        return snapshot

    def _as_it_is_now(self, table: Table, view: TableView) -> TableView:
        return self.campaign.afterwards(table, view) if table.has_ended else view

    def _onlookers_snapshot(self, token: str) -> Snapshot:
        table, seat, campaign = self.table, self.seating.seats.get(token), self.campaign
        last = campaign.last_fight() if seat or table is None else None
        if table:
            view: TableView | None = self._as_it_is_now(table, table.view())
            snapshot = Snapshot(_call_for_all(table, table.view()))
        else:
            view, snapshot = (
                campaign.between_fights(seat.character if seat else None, last),
                Snapshot(BETWEEN_FIGHTS),
            )
        if view:
            snapshot.view, snapshot.tones = view.fight, view.tones
        if seat:
            snapshot.seat, snapshot.name, snapshot.number = "seated", seat.name, seat.number
            _with_character(snapshot, campaign.view_of(seat.character, last))
            if table or not snapshot.sheet:
                snapshot.seat, snapshot.call = "absent", Call(f"{snapshot.name} is not in this fight")
        if asking := self.requests.of(token):
            snapshot.seat, snapshot.call = "asked", Call("Waiting for a seat")
            snapshot.waiting, snapshot.number = asking[0].label, asking[0].number
        elif token and snapshot.seat != "seated":
            on_offer = self.characters_on_offer()
            snapshot.characters = list(on_offer)
            snapshot.taken = [name for name, who in on_offer.items() if self.seating.held_for(who)]
        return snapshot

    def _players_snapshot(self, token: str, table: Table, who: Character) -> Snapshot:
        phone, own = self._brought_up_to_date(token, table, who), table.own_view(who.id)
        pause, asked, view = (
            self.pause(token, own),
            self.last_asked(token),
            self._as_it_is_now(table, own.table),
        )
        snapshot = Snapshot(
            pause or _call_for_all(table, own.table, own.name),
            view.fight,
            view.tones,
            "seated",
            self.seating.seats[token].number,
            is_hidden=own.is_hidden,
            moment=self._moment(phone),
            report=table.report(who.id),
        )
        if pause is None:
            snapshot.offers, snapshot.actions = own.offers, table.actions(who.id)
        elif pause.look:
            snapshot.question = own.question
        elif asked:
            snapshot.waiting = ", then ".join(request.label for request in self.requests.of(token))
            snapshot.actions = table.actions(who.id, asked)
        now = self.campaign.view_of(who, table) if table.has_ended else table.character_view(who.id)
        return _with_character(snapshot, now)
