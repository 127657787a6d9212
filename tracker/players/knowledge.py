"""What the players know of one state of the fight. Each part is worked out once, for every screen."""

from functools import cached_property

from tracker.model.combatant import Combatant
from tracker.model.sheet import Track
from tracker.play.gate import Gate
from tracker.players.blind import blind_fight
from tracker.players.fights import public_fight
from tracker.players.last_action import own_offers
from tracker.players.phone_prompter import open_to
from tracker.players.questions import own_question
from tracker.players.sheets import public_sheet
from tracker.players.visible import visible_fight
from tracker.public.fight import PublicFight
from tracker.public.phone import ActionButton, OwnView, PublicSheet, TableView
from tracker.rules.commands.command import Command
from tracker.rules.contract.rules import Rules
from tracker.rules.fight import Fight
from tracker.views.sheet_rows import track_role


def _tones(game: Rules, fight: PublicFight) -> dict[str, dict[str, str]]:
    return {
        who.name: {
            key: track_role(game.tracks[key], Track(max=track.max, lost=track.max - track.now))
            for key, track in who.tracks.items()
        }
        for who in fight.combatants
        if who.tracks
    }


def _button_for(command: Command) -> ActionButton:
    if command.moves_turn:
        return ActionButton(command.on_phones, command.name, "last")
    return ActionButton(command.on_phones, command.name, "main" if command.leads_on_phones else "")


class TableKnowledge:
    """The table, as anyone sees it; or with a viewer, as a hidden character's own player does."""

    def __init__(self, opened: Gate, viewer: Combatant | None = None) -> None:
        self.visible = visible_fight(opened, viewer)
        fight = public_fight(opened, self.visible)
        self.view = TableView(fight, _tones(opened.game, fight))


class OwnKnowledge:
    """One character's part in it."""

    def __init__(self, opened: Gate, own: Combatant, table: TableKnowledge) -> None:
        self.own, self.table = own, table
        self.question, self.offers = own_question(opened, own), own_offers(opened, own)
        question, state = self.question, opened.state
        self.view = OwnView(
            table.view,
            table.visible.names[own.id],
            is_hidden=own.hidden,
            question=question.put if question else None,
            is_asked_early=bool(question and question.is_early),
            is_held_up=bool(state.pending and state.pending.author == own.name),
            offers=list(self.offers),
        )
        asked = question and (question.put, None if question.is_early else (state.draws, state.pending))
        self.situation: object = table.view.turn, asked, self.offers and opened.last
        """All that a tap of theirs depends on. Nothing that is secret from them changes it."""

    @cached_property
    def blind(self) -> Fight:
        return blind_fight(self.table.visible, self.own)

    @cached_property
    def sheet(self) -> PublicSheet:
        return public_sheet(self.blind, self.own)

    @cached_property
    def actions(self) -> list[ActionButton]:
        return [_button_for(command) for command in open_to(self.blind, self.own)]


class Knowledge:
    """It holds until the fight changes, or is renamed."""

    def __init__(self, opened: Gate) -> None:
        self._opened, self._state, self._name = opened, opened.state, opened.name
        self._own: dict[int, OwnKnowledge] = {}

    @property
    def is_stale(self) -> bool:
        return self._opened.state is not self._state or self._opened.name != self._name

    @cached_property
    def table(self) -> TableKnowledge:
        return TableKnowledge(self._opened)

    def of(self, id: int) -> OwnKnowledge:
        if id not in self._own:
            own = self._opened.fight.combatants[id]
            table = TableKnowledge(self._opened, own) if own.hidden else self.table
            self._own[id] = OwnKnowledge(self._opened, own, table)
        return self._own[id]
