"""What the players know of one state of the fight. Each part is worked out once, for every screen."""

from functools import cached_property

from tracker.model.combatant import Combatant
from tracker.model.sheet import Track
from tracker.play.gate import Gate
from tracker.players.blind import blind_fight, plain_fight
from tracker.players.fights import public_combatant, public_fight
from tracker.players.last_action import own_offers
from tracker.players.phone_prompter import open_to
from tracker.players.questions import own_question
from tracker.players.reports import Recent, own_report, recent_actions
from tracker.players.sheets import public_purse, public_sheet
from tracker.players.turn_so_far import TurnSoFar, turn_so_far
from tracker.players.visible import VisibleFight, visible_fight
from tracker.public.fight import PublicCombatant
from tracker.public.phone import (
    ASKS_THE_GM,
    ActionButton,
    CharacterView,
    OwnView,
    PartyView,
    Report,
    TableView,
)
from tracker.rules.commands.command import Command
from tracker.rules.contract.rules import Rules
from tracker.rules.fight import Fight
from tracker.views.sheet_rows import track_role


def _tones(game: Rules, who: PublicCombatant) -> dict[str, str]:
    return {
        key: track_role(game.tracks[key], Track(max=track.max, lost=track.max - track.now))
        for key, track in who.tracks.items()
    }


def character_view(
    visible: VisibleFight, blind: Fight, own: Combatant, party: PartyView | None
) -> CharacterView:
    fight = visible.fight
    row = public_combatant(fight, fight.latest(own), visible.names[own.id])
    labels = {key: spec.label for key, spec in fight.game.tracks.items()}
    return CharacterView(row, labels, _tones(fight.game, row), public_sheet(blind, own), party)


def _button_for(command: Command, turn: TurnSoFar) -> ActionButton:
    if command.moves_turn:
        return ActionButton(command.on_phones, command.name, "last")
    if not turn.allows(command):
        return ActionButton(command.on_phones, command.name, "", ASKS_THE_GM)
    return ActionButton(command.on_phones, command.name, "main" if command.leads_on_phones else "")


def buttons_for(commands: list[Command], turn: TurnSoFar) -> list[ActionButton]:
    return [_button_for(command, turn) for command in commands]


class TableKnowledge:
    """The table, as anyone sees it; or with a viewer, as a hidden character's own player does."""

    def __init__(self, opened: Gate, viewer: Combatant | None = None) -> None:
        self._opened, self.visible = opened, visible_fight(opened, viewer)
        fight, names, _ = self.visible
        foes = [who for who in fight.roster if who.side == "foe" and who.id in names]
        shown = public_fight(opened, self.visible)
        tones = {who.name: _tones(opened.game, who) for who in shown.combatants if who.tracks}
        self.view = TableView(
            shown, tones, are_foes_beaten=bool(foes) and not any(map(fight.is_standing, foes))
        )

    @cached_property
    def plain(self) -> Fight:
        return plain_fight(self.visible)

    @cached_property
    def recent(self) -> list[Recent]:
        return recent_actions(self._opened, self.visible)


class OwnKnowledge:
    """One character's part in it."""

    def __init__(self, opened: Gate, own: Combatant, table: TableKnowledge) -> None:
        self._opened, self.own, self.table = opened, own, table
        self.question, self.offers = own_question(opened, own), own_offers(opened, own, table.recent)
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
        return blind_fight(self.table.visible, self.table.plain, self.own)

    @cached_property
    def turn(self) -> TurnSoFar:
        return turn_so_far(self._opened, self.table.visible, self.own)

    @cached_property
    def character(self) -> CharacterView:
        scene = self.table.visible.fight.scene
        party = PartyView(scene.party.name, public_purse(scene.purse)) if scene.party else None
        return character_view(self.table.visible, self.blind, self.own, party)

    @cached_property
    def report(self) -> Report | None:
        table = self.table
        return own_report(self._opened, self.own, table.visible.names, table.recent, bool(self.question))

    @cached_property
    def actions(self) -> list[ActionButton]:
        """An ended fight has only an old copy of them, so nothing is begun in it."""
        return [] if self.blind.scene.ended else buttons_for(open_to(self.blind, self.own), self.turn)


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
