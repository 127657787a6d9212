"""Sheets without their names and wounds, each with what the rules have made of it so far.

Six goblins share one. A rule that changes a sheet leads from one to another, and is run only once.
"""

from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from tracker.analysis.outcomes import explore
from tracker.analysis.simulation.distribution import Distribution
from tracker.analysis.timing import mean_turns
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.scene import Scene
from tracker.model.sheet import Item
from tracker.rules.ask import Ask, Lenient
from tracker.rules.contract.game import Game
from tracker.rules.contract.moves import Move, Purpose
from tracker.rules.fight import Fight
from tracker.rules.tags import timeless
from tracker.rules.tracks import harm

OWN, OTHER = 1, 2
"""The ids that a sheet and its opponent have while a rule is run on them."""
MOST_TURNS = 20
"""Nobody starts what could take longer."""

Change = Callable[[Fight, Ask, Combatant], object]
"""A rule that changes one sheet and rolls nothing. Equal ones share their result."""


class Payment(NamedTuple):
    sheet: "SharedSheet"
    times: int
    """How often the move takes effect."""
    spent: int


class SheetCache:
    """All the sheets of fights that are played by the same rules."""

    def __init__(self, game: Game, rules: dict[str, str], traits: dict[str, str]) -> None:
        self.game, self.rules, self.traits = game, rules, traits
        self.tracks = [name for name, spec in game.tracks.items() if not spec.is_resource]
        """Those that take wounds. A resource stays on the sheet."""
        self._counters = {
            field.key for kind in game.item_kinds for field in kind.fields if field.is_pool and field.is_minor
        }
        self._sheets: dict[tuple[bytes, bool], SharedSheet] = {}
        self._combat_sheets: dict[bytes, CombatSheet] = {}

    def __len__(self) -> int:
        return len(self._sheets)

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

    def shared(self, who: Combatant, is_in_turn: bool = False) -> "SharedSheet":
        """With `is_in_turn`, their turn has begun already."""
        tracks = {
            key: track
            if key in self.game.tracks and key not in self.tracks
            else replace(track, lost=0, temp=0)
            for key, track in who.tracks.items()
        }
        items, tags = tuple(map(self._plain, who.items)), tuple(map(timeless, who.tags))
        plain = Combatant(
            replace(who.sheet, name="", note="", used_up=(), items=items, tracks=tracks, tags=tags), OWN
        )
        key = msgspec.json.encode(plain), is_in_turn
        if key not in self._sheets:
            self._sheets[key] = SharedSheet(self, plain, is_in_turn)
        return self._sheets[key]

    def combat_sheet(self, who: Combatant) -> "CombatSheet":
        who = replace(who, sheet=self.game.tactics.combat_sheet(who.sheet))
        return self._combat_sheets.setdefault(msgspec.json.encode(who), CombatSheet(who))


class CombatSheet:
    """As much of a sheet as its blows, and those against it, depend on."""

    def __init__(self, who: Combatant) -> None:
        self.who = who


class SharedSheet:
    def __init__(self, cache: SheetCache, who: Combatant, is_in_turn: bool) -> None:
        self.cache, self.who, self.is_in_turn = cache, who, is_in_turn
        self.combat = cache.combat_sheet(who)
        table = cache.table_for(who)
        self.maxima = [table.track(who, name).max for name in cache.tracks]
        self.extra_turns = who.stats.get("extra", 0)
        self.loses_turns = any(tag.skip for tag in who.tags)
        self._after: dict[Change, SharedSheet] = {}
        self._payments: dict[Move, Distribution[Payment] | None] = {}

    def after(self, change: Change) -> "SharedSheet":
        if change not in self._after:
            table = self.cache.table_for(self.who)
            change(table, Lenient(), self.who)
            self._after[change] = self.cache.shared(table.combatants[OWN], self.is_in_turn)
        return self._after[change]

    @cached_property
    def between_turns(self) -> "SharedSheet":
        return self.cache.shared(self.after(lambda fight, ask, who: fight.game.end_turn(fight, ask, who)).who)

    @cached_property
    def fatal(self) -> list[bool]:
        """For each track, whether they are beaten once it is empty."""
        return [self._is_beaten_without(name) for name in self.cache.tracks]

    def _is_beaten_without(self, name: str) -> bool:
        table = self.cache.table_for(self.who)
        harm(table, Lenient(), self.who, name, table.track(self.who, name).max or 1)
        return self.cache.game.is_beaten(table, table.combatants[OWN])

    @cached_property
    def moves(self) -> list[Move]:
        """Whatever is begun must be finished first."""
        moves = self.cache.game.tactics.moves(self.cache.table_for(self.who), self.who)
        moves = [
            move for move in moves if not move.buildup or (move.buildup.turns() or (0, 0))[1] <= MOST_TURNS
        ]
        return [move for move in moves if move.is_begun][:1] or moves

    def moves_to(self, *purposes: Purpose) -> list[Move]:
        return [move for move in self.moves if move.purpose in purposes]

    def payments(self, move: Move) -> Distribution[Payment] | None:
        """Each way that a turn of the move can leave them. None if the rules do not allow it."""
        if move not in self._payments:
            try:
                self._payments[move] = Distribution(explore(partial(self._pay, move)).weights)
            except Refusal:
                self._payments[move] = None
        return self._payments[move]

    def _pay(self, move: Move, ask: Ask) -> Payment:
        table, game = self.cache.table_for(self.who), self.cache.game
        if not self.is_in_turn:
            game.start_turn(table, ask, self.who)
        times = move.pay(table, ask, table.combatants[OWN])
        game.end_turn(table, ask, table.combatants[OWN])
        who = table.combatants[OWN]
        return Payment(self.cache.shared(who), times, who.spent)


@lru_cache(maxsize=4096)
def turns_for(move: Move) -> float:
    return (float(mean_turns(move.buildup)) if move.buildup else 1) / move.times
