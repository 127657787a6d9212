"""Playing one fight to its end, many times over: who acts when, and when tags end."""

from collections.abc import Callable
from functools import lru_cache
from operator import itemgetter
from random import Random

from msgspec.structs import replace

from tracker import games
from tracker.analysis.simulation.best_moves import MoveCache
from tracker.analysis.simulation.choosing import Chooser
from tracker.analysis.simulation.distribution import Distribution, totals_of
from tracker.analysis.simulation.fighters import Fighter, Team
from tracker.analysis.simulation.job import PARTY, Job, party_in
from tracker.analysis.simulation.shared_sheets import SheetCache
from tracker.analysis.simulation.tally import Tally
from tracker.model.combatant import Combatant
from tracker.model.errors import MAX_NUMBER
from tracker.model.sheet import TOP, Sheet, Tag
from tracker.rules import order, tag_layers, tags
from tracker.rules.ask import Ask
from tracker.rules.bosses import extra_turns, uses
from tracker.rules.fight import Fight
from tracker.rules.sheets.resting import rested
from tracker.rules.sheets.sheet import new_sheet
from tracker.rules.tracks import refit

MOST_ROUNDS = 200
MOST_SHEETS = 20_000

Turn = tuple[Fighter, bool]
"""Whose it is, and whether it is their own place in the order and not an extra turn."""


@lru_cache(maxsize=2)
def _move_cache(
    game: str, rules: tuple[tuple[str, str], ...], traits: tuple[tuple[str, str], ...], policy: str
) -> MoveCache:
    return MoveCache(SheetCache(games.load(game), dict(rules), dict(traits)), policy)


def move_cache_for(job: Job) -> MoveCache:
    """Fights by the same rules share one, until it has grown large."""
    key = job.game, tuple(job.scene.rules.items()), tuple(job.scene.traits.items()), job.manner.defence
    if len(_move_cache(*key).sheets) > MOST_SHEETS:
        _move_cache.cache_clear()
    return _move_cache(*key)


def _refill(fight: Fight, _: Ask, __: Combatant) -> None:
    uses.new_round(fight)


def _end_turn(fight: Fight, ask: Ask, who: Combatant) -> None:
    fight.game.end_turn(fight, ask, who)


def _can_take_part(fight: Fight, who: Combatant) -> bool:
    """Someone who is down with their tracks full has been taken out for good."""
    return who.side != "event" and not who.away and not fight.game.is_down(rested(fight.game, who.sheet))


class SimulatedFight:
    def __init__(self, job: Job) -> None:
        self.fight = fight = job.fight()
        self.scene, self.has_acted = fight.scene, job.has_acted
        self.party, self.foes = Team(), Team()
        self.cache = cache = move_cache_for(job)
        everyone = [*fight.roster, *job.summons.values()]
        self.fighters = {who.id: self._fighter(cache, who) for who in everyone}
        self.top = self._fighter(cache, Combatant(Sheet("", "event"), TOP))
        """It stands for the top of the round, at which some tags end."""
        summoned = {key: self.fighters[creature.id] for key, creature in job.summons.items()}
        self.chooser = Chooser(self.foes, job.manner.is_ruthless, summoned)
        self.absent = [*summoned.values(), self.top]
        self.absent += [self.fighters[who.id] for who in fight.roster if not _can_take_part(fight, who)]
        first_round = max(1, self.scene.round)
        self.latecomers = [
            (self.fighters[who.id], who.joins)
            for who in fight.roster
            if who.joins > first_round and fight.is_standing(who)
        ]
        self.tagged = [
            (self.fighters[who.id], tuple(layer for tag in who.tags for layer in tag_layers.layers(tag)))
            for who in everyone
            if who.tags and who.tracks
        ]
        self.limited = [
            self.fighters[who.id]
            for who in everyone
            if any(i.traits.get("per") == "round" for i in who.items)
        ]
        self.initiatives = self._initiatives(everyone)
        self.reported = [self.fighters[who.id] for who in party_in(fight)]
        self.has_extras = any(
            "extra" in who.stats or any("tag.extra" in item.stats for item in who.items) for who in everyone
        )

    def _fighter(self, cache: MoveCache, who: Combatant) -> Fighter:
        if who.side == "event":
            game = self.fight.game
            stand_in = Combatant(refit(self.fight.setting, new_sheet(game, who.name)), who.id)
            return Fighter(cache, self.fight, stand_in, Team(), Team())
        team, enemies = (self.party, self.foes) if who.side in PARTY else (self.foes, self.party)
        return Fighter(cache, self.fight, who, team, enemies)

    def _initiatives(self, everyone: list[Combatant]) -> list[tuple[Distribution[int], float, list[Fighter]]]:
        """For each one or group: their initiative, a fraction that breaks its ties, and their fighters."""
        fight, groups = self.fight, dict[int, list[Combatant]]()
        for who in everyone:
            groups.setdefault(who.group or -who.id, []).append(who)
        by_ties = sorted(
            groups.values(), key=lambda group: order.rank_of(fight, replace(group[0], initiative=0))
        )
        found = []
        for place, group in enumerate(by_ties):
            given = next((who.initiative for who in group if who.initiative is not None), None)
            roll = None if group[0].side == "event" else fight.game.initiative(fight, group[0])
            if given is None and roll is None:
                given = 0 if group[0].side == "event" else -MAX_NUMBER - group[0].id
            totals = totals_of(roll) if given is None and roll else Distribution({given or 0: 1})
            found.append((totals, place / len(by_ties), [self.fighters[who.id] for who in group]))
        return found

    def run(self, seed: str, runs: int) -> Tally:
        self.chooser.random, self.chooser.draws = Random(seed).random, 0
        tally, reported = Tally(runs), self.reported
        self.cache.seconds_spent = 0
        for fighter in reported:
            fighter.taken = fighter.spent = 0
        for _ in range(runs):
            self._play()
            if not self.foes.standing and self.party.standing:
                tally.wins += 1
            elif self.party.standing:
                tally.stalemates += 1
            tally.rounds[self.chooser.round - max(1, self.scene.round) + 1] += 1
            if fallen := [fighter.name for fighter in reported if fighter.has_fallen]:
                tally.with_a_fall += 1
                for name in fallen:
                    tally.fell[name] += 1
        for fighter in reported:
            tally.taken[fighter.name], tally.spent[fighter.name] = fighter.taken, fighter.spent
        tally.rolls = self.chooser.draws
        return tally

    def _set_up(self) -> None:
        self.party.standing = self.foes.standing = 0
        for fighter in self.fighters.values():
            fighter.reset()
            if not fighter.is_out:
                fighter.team.standing += 1
        self.top.timers = ()
        for fighter in self.absent:
            if not fighter.is_out:
                fighter.team.standing -= 1
            fighter.is_out, fighter.is_here = True, False
        for fighter, _ in self.latecomers:
            fighter.is_out, fighter.is_here = True, False
        for fighter, layers in self.tagged:
            fighter.tags = layers
            for tag in layers:
                if tag.ends:
                    self.fighters.get(tag.anchor, self.top).timers += ((fighter, tag),)
                if tag.source and tag.source.who in self.fighters:
                    self.fighters[tag.source.who].sustains += ((fighter, tag),)

    def _order(self) -> list[Fighter]:
        if self.scene.round:
            return list(self.fighters.values())
        random = self.chooser.random
        rolled = [(totals.draw(random()) + tie, fighters) for totals, tie, fighters in self.initiatives]
        rolled.sort(key=itemgetter(0), reverse=True)
        return [fighter for _, fighters in rolled for fighter in fighters]

    def _with_extras(
        self, fighters: list[Fighter], first: int = 0, taken: tuple[int, ...] = ()
    ) -> list[Turn]:
        """A round's turns from that place on. `taken` says whose extra turns have been had."""
        placed = [(index + 0.5, (fighter, True)) for index, fighter in enumerate(fighters) if index >= first]
        for own, fighter in enumerate(fighters):
            places = extra_turns.places(own, len(fighters), fighter.sheet.extra_turns)
            placed += [(place, (fighter, False)) for place in places[taken.count(fighter.id) :]]
        return [turn for _, turn in sorted(placed, key=itemgetter(0))]

    def _play(self) -> None:
        self._set_up()
        turns, fighters = self.chooser, self._order()
        turns.round = self.scene.round
        if turns.round and self._finish_the_round(fighters):
            return
        usual = [(fighter, True) for fighter in fighters]
        for _ in range(MOST_ROUNDS):
            turns.round += 1
            draws = turns.draws
            if self.top.timers or self.latecomers or self.limited:
                self._begin_round()
            if self._go_round(self._with_extras(fighters) if self.has_extras else usual):
                return
            if turns.draws == draws and not self._is_anything_to_come():
                return

    def _finish_the_round(self, fighters: list[Fighter]) -> bool:
        """The fight was under way. Returns whether it is over."""
        scene = self.scene
        for id in filter(None, (scene.turn, *reversed(scene.interrupted))):
            fighter = self.fighters[id]
            if not (fighter.is_out or (self.has_acted and id == scene.turn) or self._is_over()):
                self.chooser.take(fighter)
            fighter.hold(fighter.sheet.after(_end_turn))
            self._pass_time(fighter, tags.on_leaving)
        rest = self._with_extras(fighters, self.fight.next_index, scene.extras)
        return self._go_round(
            [(fighter, is_own) for fighter, is_own in rest if not (is_own and fighter.id in scene.acted)]
        )

    def _is_over(self) -> bool:
        return not (self.party.standing and self.foes.standing)

    def _go_round(self, places: list[Turn]) -> bool:
        """Returns whether the fight is over."""
        party, foes, take = self.party, self.foes, self.chooser.take
        for fighter, is_own in places:
            if not (party.standing and foes.standing):
                return True
            if fighter.tags or fighter.timers:
                self._turn_with_tags(fighter, is_own)
            elif not fighter.is_out:
                take(fighter)
        return self._is_over()

    def _turn_with_tags(self, fighter: Fighter, is_own: bool) -> None:
        turns = self.chooser
        if is_own:
            if fighter.timers:
                self._pass_time(fighter, lambda tag: tags.on_reaching(tag, turns.round))
            for is_damage, amounts in fighter.sheet.ticks if fighter.is_here else ():
                amount = amounts.draw(turns.random())
                if not is_damage:
                    fighter.heal(0, amount)
                elif amount and not fighter.is_out:
                    turns.draws += 1
                    fighter.harm(0, amount)
        if not (fighter.is_out or fighter.sheet.loses_turns):
            turns.take(fighter)
        if is_own and fighter.timers:
            self._pass_time(fighter, tags.on_leaving)

    def _pass_time(self, anchor: Fighter, what_is_left: Callable[[Tag], Tag | None]) -> None:
        timers, anchor.timers = anchor.timers, ()
        for bearer, tag in timers:
            left = what_is_left(tag)
            if left is None:
                bearer.lose(tag)
                continue
            if left is not tag:
                bearer.tags = tuple(left if each == tag else each for each in bearer.tags)
            anchor.timers += ((bearer, left),)

    def _begin_round(self) -> None:
        round = self.chooser.round
        self._pass_time(self.top, lambda tag: tags.on_reaching(tag, round))
        for fighter, joins in self.latecomers:
            if joins == round:
                fighter.is_out, fighter.is_here = False, True
        for fighter in self.limited:
            fighter.hold(fighter.sheet.after(_refill))

    def _is_anything_to_come(self) -> bool:
        """After a round in which nobody could do a thing."""
        has_timers = any(fighter.timers for fighter in (self.top, *self.fighters.values()))
        return has_timers or any(joins > self.chooser.round for _, joins in self.latecomers)
