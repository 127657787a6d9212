"""Sheets without their names and wounds, each with what the rules have made of it so far.

Six goblins share one card. A rule that changes a sheet leads from one card to another, and is run only once.
"""

from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from tracker.analysis.outcomes import explore
from tracker.analysis.simulation.urns import Urn, amounts_of
from tracker.analysis.timing import mean_turns
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.scene import Scene
from tracker.model.sheet import Item
from tracker.rules.ask import Ask, Lenient
from tracker.rules.contract.game import Game
from tracker.rules.contract.moves import Move, Purpose
from tracker.rules.fight import Fight
from tracker.rules.rolls import roll_of
from tracker.rules.tags import timeless
from tracker.rules.tracks import harm

OWN, OTHER = 1, 2
"""The ids that a card and its opponent have while a rule is run on them."""
MOST_TURNS = 20
"""Nobody starts what could take longer."""

Change = Callable[[Fight, Ask, Combatant], object]
"""A rule that changes one sheet and rolls nothing. Equal ones share their result."""


class Payment(NamedTuple):
    card: "Card"
    times: int
    """How often the move takes effect."""
    spent: int


class Tick(NamedTuple):
    """What a tag does as its bearer's turn comes."""

    is_damage: bool
    amounts: Urn[int]


class Deck:
    """All the cards of fights that are played by the same rules."""

    def __init__(self, game: Game, rules: dict[str, str], traits: dict[str, str]) -> None:
        self.game, self.rules, self.traits = game, rules, traits
        self.tracks = [name for name, spec in game.tracks.items() if not spec.is_resource]
        """Those that take wounds. A resource stays on the card."""
        self._counters = {
            field.key for kind in game.item_kinds for field in kind.fields if field.is_pool and field.is_minor
        }
        self._cards: dict[tuple[bytes, bool], Card] = {}
        self._stances: dict[bytes, Stance] = {}

    def __len__(self) -> int:
        return len(self._cards)

    def table_for(self, who: Combatant, opponent: Combatant | None = None) -> Fight:
        """A fight of just these, on the first one's turn."""
        everyone = {OWN: who} if opponent is None else {OWN: who, OTHER: replace(opponent, id=OTHER)}
        scene = Scene(round=1, turn=OWN, order=tuple(everyone), rules=self.rules, traits=self.traits)
        return Fight(self.game, scene, everyone)

    def _plain(self, item: Item) -> Item:
        if not (item.targets or item.id) and self._counters.isdisjoint(item.stats):
            return item
        stats = {key: number for key, number in item.stats.items() if key not in self._counters}
        return Item(item.kind, item.name, stats, item.traits)

    def card(self, who: Combatant, is_in_turn: bool = False) -> "Card":
        """With `is_in_turn`, their turn has begun already."""
        tracks = {
            key: track
            if key in self.game.tracks and key not in self.tracks
            else replace(track, lost=0, temp=0)
            for key, track in who.tracks.items()
        }
        items, tags = tuple(map(self._plain, who.items)), tuple(map(timeless, who.tags))
        sheet = Combatant(
            replace(who.sheet, name="", note="", used_up=(), items=items, tracks=tracks, tags=tags), OWN
        )
        key = msgspec.json.encode(sheet), is_in_turn
        if key not in self._cards:
            self._cards[key] = Card(self, sheet, is_in_turn)
        return self._cards[key]

    def stance(self, sheet: Combatant) -> "Stance":
        sheet = replace(sheet, sheet=self.game.tactics.stance(sheet.sheet))
        return self._stances.setdefault(msgspec.json.encode(sheet), Stance(sheet))


class Stance:
    """As much of a card as its blows, and those against it, depend on."""

    def __init__(self, sheet: Combatant) -> None:
        self.sheet = sheet


class Card:
    def __init__(self, deck: Deck, sheet: Combatant, is_in_turn: bool) -> None:
        self.deck, self.sheet, self.is_in_turn = deck, sheet, is_in_turn
        self.stance = deck.stance(sheet)
        table = deck.table_for(sheet)
        self.maxima = [table.track(sheet, name).max for name in deck.tracks]
        self.extra_turns = sheet.stats.get("extra", 0)
        self.loses_turns = any(tag.skip for tag in sheet.tags)
        self.ticks = [
            Tick(is_damage, amounts_of(roll_of(tag.name, dice)))
            for tag in sheet.tags
            for is_damage, dice in ((True, tag.damage), (False, tag.heal))
            if dice
        ]
        self._after: dict[Change, Card] = {}
        self._payments: dict[Move, Urn[Payment] | None] = {}

    def after(self, change: Change) -> "Card":
        if change not in self._after:
            table = self.deck.table_for(self.sheet)
            change(table, Lenient(), self.sheet)
            self._after[change] = self.deck.card(table.combatants[OWN])
        return self._after[change]

    @cached_property
    def fatal(self) -> list[bool]:
        """For each track, whether they are beaten once it is empty."""
        return [self._is_beaten_without(name) for name in self.deck.tracks]

    def _is_beaten_without(self, name: str) -> bool:
        table = self.deck.table_for(self.sheet)
        harm(table, Lenient(), self.sheet, name, table.track(self.sheet, name).max or 1)
        return self.deck.game.is_beaten(table, table.combatants[OWN])

    @cached_property
    def moves(self) -> list[Move]:
        """Whatever is begun must be finished first."""
        moves = self.deck.game.tactics.moves(self.deck.table_for(self.sheet), self.sheet)
        moves = [
            move for move in moves if not move.buildup or (move.buildup.turns() or (0, 0))[1] <= MOST_TURNS
        ]
        return [move for move in moves if move.is_begun][:1] or moves

    def moves_to(self, *purposes: Purpose) -> list[Move]:
        return [move for move in self.moves if move.purpose in purposes]

    def payments(self, move: Move) -> Urn[Payment] | None:
        """Each way that a turn of the move can leave them. None if the rules do not allow it."""
        if move not in self._payments:
            try:
                self._payments[move] = Urn(explore(partial(self._pay, move)).weights)
            except Refusal:
                self._payments[move] = None
        return self._payments[move]

    def _pay(self, move: Move, ask: Ask) -> Payment:
        table, game = self.deck.table_for(self.sheet), self.deck.game
        if not self.is_in_turn:
            game.start_turn(table, ask, self.sheet)
        times = move.pay(table, ask, table.combatants[OWN])
        game.end_turn(table, ask, table.combatants[OWN])
        who = table.combatants[OWN]
        return Payment(self.deck.card(who), times, who.spent)


@lru_cache(maxsize=4096)
def turns_for(move: Move) -> float:
    return (float(mean_turns(move.buildup)) if move.buildup else 1) / move.times
