"""Sheets without their names and wounds, each with all that has been worked out from it so far.

Six goblins share one. A rule that changes a sheet leads from one to another, and is run only once.
"""

from collections.abc import Hashable
from functools import cache, cached_property, lru_cache, partial
from typing import Literal, NamedTuple

import msgspec
from msgspec.structs import replace

from tracker.analysis.odds import chance
from tracker.analysis.outcomes import explore
from tracker.analysis.simulation.distribution import Distribution, mean_amount
from tracker.analysis.simulation.strikes import OTHER, OWN, CombatSheet, Duels, Strike
from tracker.analysis.timing import mean_turns
from tracker.model.combatant import Combatant
from tracker.model.errors import MAX_NUMBER, Refusal
from tracker.model.sheet import Item, Tag
from tracker.rules import tags
from tracker.rules.ask import Ask, Lenient
from tracker.rules.combat.death_save import DeathSave, Result
from tracker.rules.contract.tactics import Move, Purpose
from tracker.rules.fight import Fight
from tracker.rules.sheets.table_fields import is_dead
from tracker.rules.tags import resolved, timeless
from tracker.rules.tracks import harm, set_now
from tracker.rules.turn_loop import SheetRule

MOST_TURNS = 20
"""Nobody starts what could take longer."""

Begun = Literal["", "turn", "interruption"]
"""What they are in the middle of, because play had begun it."""


class Payment(NamedTuple):
    sheet: "SharedSheet"
    times: int
    """How often the move takes effect."""
    spent: int


class RatedAttack(NamedTuple):
    """A move against one opponent."""

    move: Move
    is_free: bool
    """It changes nothing on the sheet, which spares a draw."""
    strikes: list[Strike]
    track: int
    rate: float
    """The mean damage for each turn spent."""


class SharedSheets:
    """All those of fights that are played by the same rules."""

    def __init__(self, duels: Duels) -> None:
        self.duels = duels
        fields = [field for kind in duels.game.item_kinds for field in kind.fields]
        self._counters = {field.key for field in fields if field.is_pool and field.is_minor}
        self.known: dict[tuple[bytes, Begun, Hashable], SharedSheet] = {}

    def _plain(self, item: Item) -> Item:
        stats = {key: number for key, number in item.stats.items() if key not in self._counters}
        is_plain = stats == item.stats and not (item.targets or item.id)
        return item if is_plain else Item(item.kind, item.name, stats, item.traits)

    def of(self, who: Combatant, begun: Begun = "") -> "SharedSheet":
        """What is left of a resource stays on the sheet, and so do wounds that give penalties."""
        resources = self.duels.game.tracks.keys() - self.duels.tracks
        tracks = {
            key: track if key in resources else replace(track, lost=0, temp=0, dice="")
            for key, track in who.tracks.items()
        }
        items, tags = tuple(map(self._plain, who.items)), tuple(map(timeless, who.tags))
        plain = replace(who.sheet, name="", note="", used_up=(), items=items, tracks=tracks, tags=tags)
        penalties = self.duels.game.tactics.wound_penalties(who.sheet)
        key = msgspec.json.encode(plain), begun, penalties
        if key not in self.known:
            if penalties:
                wounded = {key: replace(track, lost=who.tracks[key].lost) for key, track in tracks.items()}
                plain = replace(plain, tracks=wounded)
            self.known[key] = SharedSheet(self, Combatant(plain, OWN), begun)
        return self.known[key]


class SharedSheet:
    def __init__(self, sheets: SharedSheets, who: Combatant, begun: Begun) -> None:
        self.sheets, self.duels, self.who, self.begun = sheets, sheets.duels, who, begun
        self.combat = self.duels.combat_sheet(who)
        table = self.duels.table_for(who)
        self.maxima = [table.track(who, name).max for name in self.duels.tracks]
        self.after = cache(partial(self._changed, ask=Lenient()))
        """For a rule that rolls nothing."""
        self.outcomes, self.payments = cache(self._outcomes), cache(self._payments)
        self.during = cache(partial(sheets.of, who))
        self.attacks, self.a_round = cache(self._attacks), cache(self._a_round)
        self.attack_between_turns = cache(self._attack_between_turns)
        self.feels_wounds = bool(self.duels.game.tactics.wound_penalties(who.sheet))
        self.wounded, self.chance_to_concentrate = cache(self._wounded), cache(self._chance_to_concentrate)

    # What the rules make of it

    def _changed(self, rule: SheetRule, ask: Ask) -> "SharedSheet":
        table = self.duels.table_for(self.who)
        rule(table, ask, self.who)
        return self.sheets.of(table.combatants[OWN], self.begun)

    def _outcomes(self, rule: SheetRule) -> "Distribution[SharedSheet]":
        return Distribution(explore(partial(self._changed, rule)).weights)

    def _wounded(self, *left: int) -> "SharedSheet":
        table = self.duels.table_for(self.who)
        for name, now in zip(self.duels.tracks, left, strict=True):
            set_now(table, self.who, name, now)
        return self.sheets.of(table.combatants[OWN], self.begun)

    @cached_property
    def _emptied(self) -> list[Fight]:
        """For each track, a fight of them alone once it, and no other, has been emptied."""
        tables = []
        for name in self.duels.tracks:
            tables.append(table := self.duels.table_for(self.who))
            for each in self.duels.tracks:
                who = set_now(table, self.who, each, MAX_NUMBER)
            harm(table, Lenient(), who, name, table.track(who, name).max or 1)
        return tables

    @cached_property
    def fatal(self) -> list[bool]:
        """For each track, whether they are beaten once it is empty."""
        return [table.game.is_beaten(table, table.combatants[OWN]) for table in self._emptied]

    @cached_property
    def deadly(self) -> list[bool]:
        """For each track, whether they are then beyond healing."""
        return [is_dead(table.combatants[OWN].sheet) for table in self._emptied]

    @cached_property
    def death_saves(self) -> list[tuple[DeathSave, Distribution[Result]] | None]:
        """For each track, what they roll once it is empty, and how that can go."""
        saves = (table.game.death_save(table, table.combatants[OWN]) for table in self._emptied)
        return [(save, Distribution(explore(save.result).weights)) if save else None for save in saves]

    def _chance_to_concentrate(self, damage: int) -> float:
        check = self.duels.game.concentration(self.duels.table_for(self.who), self.who, damage)
        return float(chance(check)) if check else 1

    def _payments(self, move: Move) -> Distribution[Payment] | None:
        """Each way that a turn of the move can leave them. None if the rules do not allow it."""
        try:
            return Distribution(explore(partial(self._pay, move)).weights)
        except Refusal:
            return None

    def _pay(self, move: Move, ask: Ask) -> Payment:
        table = self.duels.table_for(self.who)
        if self.begun == "interruption":
            table.scene.interrupted = (OTHER,)
        elif not self.begun:
            table.game.start_turn(table, ask, self.who)
        times = move.pay(table, ask, table.combatants[OWN])
        table.game.end_turn(table, ask, table.combatants[OWN])
        who = table.combatants[OWN]
        return Payment(self.sheets.of(who), times, who.spent)

    # What it does best

    @cached_property
    def moves(self) -> list[Move]:
        """Whatever is begun must be finished first."""
        moves = self.duels.game.tactics.moves(self.duels.table_for(self.who), self.who)
        for move in moves:
            move.tag = move.tag and resolved(self.duels.conditions + self.duels.game.conditions, move.tag)
        moves = [
            move for move in moves if not move.buildup or (move.buildup.turns() or (0, 0))[1] <= MOST_TURNS
        ]
        return [move for move in moves if move.is_begun][:1] or moves

    def moves_to(self, *purposes: Purpose) -> list[Move]:
        """On their own turn."""
        return [move for move in self.moves if move.purpose in purposes and not move.cost_between_turns]

    @cached_property
    def between_turns(self) -> list[Move]:
        return [move for move in self.moves if move.cost_between_turns]

    @cached_property
    def has_more_than_harm(self) -> bool:
        return any(move.purpose != "harm" for move in self.moves)

    @cached_property
    def cures(self) -> list[tuple[Move, int]]:
        """Each with the track that it heals. The quickest is first."""
        cures = [move for move in self.moves_to("heal") if move.track in self.duels.tracks]
        cures.sort(key=lambda move: mean_amount(move.healing) / turns_for(move), reverse=True)
        return [(move, self.duels.tracks.index(move.track)) for move in cures]

    @cached_property
    def openings(self) -> list[Move]:
        return self.moves_to("summon") + self.moves_to("hinder", "help")

    def _attacks(self, target: CombatSheet) -> list[RatedAttack]:
        """The best against each of that opponent's tracks, and the best of all first."""
        rates, best = {}, dict[int, RatedAttack]()
        for move in self.moves_to("harm"):
            if strikes := self.strikes(move, target):
                mean = sum([strike.mean for strike in strikes]) * move.targets
                rates[move] = mean / (strikes[0].turns * turns_for(move))
        for move in sorted(rates, key=rates.__getitem__, reverse=True):
            strikes = self.strikes(move, target)
            track = strikes[0].track
            if (rates[move] or move.is_begun) and track not in best and (payments := self.payments(move)):
                is_free = payments.outcomes == [Payment(self, 1, 0)]
                best[track] = RatedAttack(move, is_free, strikes, track, rates[move] or 0.01)
        return list(best.values())

    def _attack_between_turns(self, target: CombatSheet) -> RatedAttack | None:
        """Of those that they can pay for, the one that does the most for its cost."""
        attacks = []
        for move in self.between_turns:
            if (strikes := self.strikes(move, target)) and self.payments(move):
                rate = strikes[0].mean * move.targets / move.cost_between_turns
                attacks.append(RatedAttack(move, False, strikes, strikes[0].track, rate))
        return max(attacks, key=lambda attack: attack.rate, default=None)

    def rate(self, target: CombatSheet) -> float:
        """The most damage for each turn spent that they can do to that opponent."""
        attacks = self.attacks(target)
        return attacks[0].rate if attacks else 0

    def _a_round(self, target: CombatSheet) -> float:
        """Their mean damage to that opponent in a whole round."""
        if any(tag.skip for tag in self.who.tags):
            return 0
        return (1 + self.who.stats.get("extra", 0)) * self.rate(target)

    def strikes(self, move: Move, target: CombatSheet) -> list[Strike]:
        return self.duels.strikes(self.who, self.combat, move, target)


@lru_cache(maxsize=4096)
def turns_for(move: Move) -> float:
    return (float(mean_turns(move.buildup)) if move.buildup else 1) / move.times


@lru_cache(maxsize=1024)
def damage_each_turn(sheet: SharedSheet, name: str, damage: str) -> Distribution[int]:
    return Distribution(
        explore(lambda ask: tags.damage_to(ask, sheet.who.sheet, Tag(name, damage=damage))).weights
    )
