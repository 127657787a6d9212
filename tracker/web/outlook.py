"""What follows from one state of the fight. Each part is worked out once, however many screens want it."""

from functools import cached_property

from tracker.model.combatant import Combatant
from tracker.play.gate import Gate
from tracker.rules.fight import Fight
from tracker.views.players import as_it_seems, players_view
from tracker.web import moves
from tracker.web.aftermath import own_offers
from tracker.web.blind import blind_fight
from tracker.web.moves import Move
from tracker.web.questions import own_question
from tracker.web.snapshots import Sheet, sheet_of, tones_of


class Outlook:
    """The table, as anyone sees it; or with a viewer, as a hidden character's own player does."""

    def __init__(self, opened: Gate, viewer: Combatant | None = None) -> None:
        self.seeming = as_it_seems(opened, viewer)
        self.view = players_view(opened, self.seeming)
        self.tones = tones_of(opened.game, self.view)
        self.turn: object = self.view.round, self.view.turn, self.view.ended


class OwnOutlook:
    """One character's part in it."""

    def __init__(self, opened: Gate, own: Combatant, table: Outlook) -> None:
        self.opened, self.own, self.table = opened, own, table
        self.question, self.offers = own_question(opened, own), own_offers(opened, own)

    @cached_property
    def blind(self) -> Fight:
        return blind_fight(self.table.seeming, self.own)

    @cached_property
    def sheet(self) -> Sheet:
        return sheet_of(self.blind, self.own)

    @cached_property
    def moves(self) -> list[Move]:
        return [Move(command.on_phones, command.name) for command in moves.open_to(self.blind, self.own)]


class Outlooks:
    """They are kept until the fight changes, or is renamed."""

    def __init__(self) -> None:
        self._state: object = None
        self._name = ""
        self._table: Outlook | None = None
        self._own: dict[int, OwnOutlook] = {}

    def _forget_if_stale(self, opened: Gate) -> None:
        if opened.state is not self._state or opened.name != self._name:
            self._state, self._name, self._table, self._own = opened.state, opened.name, None, {}

    def of_the_table(self, opened: Gate) -> Outlook:
        self._forget_if_stale(opened)
        if self._table is None:
            self._table = Outlook(opened)
        return self._table

    def of(self, opened: Gate, own: Combatant) -> OwnOutlook:
        self._forget_if_stale(opened)
        if own.id not in self._own:
            table = Outlook(opened, own) if own.hidden else self.of_the_table(opened)
            self._own[own.id] = OwnOutlook(opened, own, table)
        return self._own[own.id]
