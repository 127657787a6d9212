"""Playing one fight to its end, many times over: who acts when, and when tags end."""

from collections.abc import Callable
from functools import lru_cache
from operator import itemgetter
from random import Random

from msgspec.structs import replace

from tracker import games
from tracker.analysis.simulation.cards import Deck
from tracker.analysis.simulation.job import PARTY, Job, party_in
from tracker.analysis.simulation.repertoire import Playbook
from tracker.analysis.simulation.seats import Seat, Side
from tracker.analysis.simulation.tally import Tally
from tracker.analysis.simulation.turns import Turns
from tracker.analysis.simulation.urns import Urn, totals_of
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
MOST_CARDS = 20_000

Turn = tuple[Seat, bool]
"""Whose it is, and whether it is their own place in the order and not an extra turn."""


@lru_cache(maxsize=2)
def _playbook(
    game: str, rules: tuple[tuple[str, str], ...], traits: tuple[tuple[str, str], ...], policy: str
) -> Playbook:
    return Playbook(Deck(games.load(game), dict(rules), dict(traits)), policy)


def playbook_for(job: Job) -> Playbook:
    """Fights by the same rules share one, until it has grown large."""
    key = job.game, tuple(job.scene.rules.items()), tuple(job.scene.traits.items()), job.manner.defence
    if len(_playbook(*key).deck) > MOST_CARDS:
        _playbook.cache_clear()
    return _playbook(*key)


def _refill(fight: Fight, _: Ask, __: Combatant) -> None:
    uses.new_round(fight)


def _end_turn(fight: Fight, ask: Ask, who: Combatant) -> None:
    fight.game.end_turn(fight, ask, who)


def _can_take_part(fight: Fight, who: Combatant) -> bool:
    """Someone who is down with their tracks full has been taken out for good."""
    return who.side != "event" and not who.away and not fight.game.is_down(rested(fight.game, who.sheet))


class Playout:
    def __init__(self, job: Job) -> None:
        self.fight = fight = job.fight()
        self.scene, self.has_acted = fight.scene, job.has_acted
        self.party, self.foes = Side(), Side()
        self.playbook = playbook = playbook_for(job)
        everyone = [*fight.roster, *job.summons.values()]
        self.seats = {who.id: self._seat(playbook, who) for who in everyone}
        self.top = self._seat(playbook, Combatant(Sheet("", "event"), TOP))
        """It stands for the top of the round, at which some tags end."""
        summoned = {key: self.seats[creature.id] for key, creature in job.summons.items()}
        self.turns = Turns(self.foes, job.manner.is_ruthless, summoned)
        self.absent = [*summoned.values(), self.top]
        self.absent += [self.seats[who.id] for who in fight.roster if not _can_take_part(fight, who)]
        first_round = max(1, self.scene.round)
        self.latecomers = [
            (self.seats[who.id], who.joins)
            for who in fight.roster
            if who.joins > first_round and fight.is_standing(who)
        ]
        self.tagged = [
            (self.seats[who.id], tuple(layer for tag in who.tags for layer in tag_layers.layers(tag)))
            for who in everyone
            if who.tags and who.tracks
        ]
        self.limited = [
            self.seats[who.id] for who in everyone if any(i.traits.get("per") == "round" for i in who.items)
        ]
        self.initiatives = self._initiatives(everyone)
        self.reported = [self.seats[who.id] for who in party_in(fight)]
        self.has_extras = any(
            "extra" in who.stats or any("tag.extra" in item.stats for item in who.items) for who in everyone
        )

    def _seat(self, playbook: Playbook, who: Combatant) -> Seat:
        if who.side == "event":
            game = self.fight.game
            stand_in = Combatant(refit(self.fight.ruleset, new_sheet(game, who.name)), who.id)
            return Seat(playbook, self.fight, stand_in, Side(), Side())
        side, enemies = (self.party, self.foes) if who.side in PARTY else (self.foes, self.party)
        return Seat(playbook, self.fight, who, side, enemies)

    def _initiatives(self, everyone: list[Combatant]) -> list[tuple[Urn[int], float, list[Seat]]]:
        """For each one or group: their initiative, a fraction that breaks its ties, and their seats."""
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
            urn = totals_of(roll) if given is None and roll else Urn({given or 0: 1})
            found.append((urn, place / len(by_ties), [self.seats[who.id] for who in group]))
        return found

    def run(self, seed: str, runs: int) -> Tally:
        self.turns.random, self.turns.draws = Random(seed).random, 0
        tally, reported = Tally(runs), self.reported
        self.playbook.seconds_spent = 0
        for seat in reported:
            seat.taken = seat.spent = 0
        for _ in range(runs):
            self._play()
            if not self.foes.standing and self.party.standing:
                tally.wins += 1
            elif self.party.standing:
                tally.stalemates += 1
            tally.rounds[self.turns.round - max(1, self.scene.round) + 1] += 1
            if fallen := [seat.name for seat in reported if seat.has_fallen]:
                tally.with_a_fall += 1
                for name in fallen:
                    tally.fell[name] += 1
        for seat in reported:
            tally.taken[seat.name], tally.spent[seat.name] = seat.taken, seat.spent
        tally.rolls = self.turns.draws
        return tally

    def _set_up(self) -> None:
        self.party.standing = self.foes.standing = 0
        for seat in self.seats.values():
            seat.reset()
            if not seat.is_out:
                seat.side.standing += 1
        self.top.timers = ()
        for seat in self.absent:
            if not seat.is_out:
                seat.side.standing -= 1
            seat.is_out, seat.is_here = True, False
        for seat, _ in self.latecomers:
            seat.is_out, seat.is_here = True, False
        for seat, layers in self.tagged:
            seat.tags = layers
            for tag in layers:
                if tag.ends:
                    self.seats.get(tag.anchor, self.top).timers += ((seat, tag),)
                if tag.source and tag.source.who in self.seats:
                    self.seats[tag.source.who].sustains += ((seat, tag),)

    def _order(self) -> list[Seat]:
        if self.scene.round:
            return list(self.seats.values())
        random = self.turns.random
        rolled = [(urn.draw(random()) + tie, seats) for urn, tie, seats in self.initiatives]
        rolled.sort(key=itemgetter(0), reverse=True)
        return [seat for _, seats in rolled for seat in seats]

    def _with_extras(self, seats: list[Seat], first: int = 0, taken: tuple[int, ...] = ()) -> list[Turn]:
        """A round's turns from that place on. `taken` says whose extra turns have been had."""
        placed = [(index + 0.5, (seat, True)) for index, seat in enumerate(seats) if index >= first]
        for own, seat in enumerate(seats):
            places = extra_turns.places(own, len(seats), seat.card.extra_turns)
            placed += [(place, (seat, False)) for place in places[taken.count(seat.id) :]]
        return [turn for _, turn in sorted(placed, key=itemgetter(0))]

    def _play(self) -> None:
        self._set_up()
        turns, seats = self.turns, self._order()
        turns.round = self.scene.round
        if turns.round and self._finish_the_round(seats):
            return
        usual = [(seat, True) for seat in seats]
        for _ in range(MOST_ROUNDS):
            turns.round += 1
            draws = turns.draws
            if self.top.timers or self.latecomers or self.limited:
                self._begin_round()
            if self._go_round(self._with_extras(seats) if self.has_extras else usual):
                return
            if turns.draws == draws and not self._is_anything_to_come():
                return

    def _finish_the_round(self, seats: list[Seat]) -> bool:
        """The fight was under way. Returns whether it is over."""
        scene = self.scene
        for id in filter(None, (scene.turn, *reversed(scene.interrupted))):
            seat = self.seats[id]
            if not (seat.is_out or (self.has_acted and id == scene.turn) or self._is_over()):
                self.turns.take(seat)
            seat.hold(seat.card.after(_end_turn))
            self._pass_time(seat, tags.on_leaving)
        rest = self._with_extras(seats, self.fight.next_index, scene.extras)
        return self._go_round(
            [(seat, is_own) for seat, is_own in rest if not (is_own and seat.id in scene.acted)]
        )

    def _is_over(self) -> bool:
        return not (self.party.standing and self.foes.standing)

    def _go_round(self, places: list[Turn]) -> bool:
        """Returns whether the fight is over."""
        party, foes, take = self.party, self.foes, self.turns.take
        for seat, is_own in places:
            if not (party.standing and foes.standing):
                return True
            if seat.tags or seat.timers:
                self._turn_with_tags(seat, is_own)
            elif not seat.is_out:
                take(seat)
        return self._is_over()

    def _turn_with_tags(self, seat: Seat, is_own: bool) -> None:
        turns = self.turns
        if is_own:
            if seat.timers:
                self._pass_time(seat, lambda tag: tags.on_reaching(tag, turns.round))
            for is_damage, amounts in seat.card.ticks if seat.is_here else ():
                amount = amounts.draw(turns.random())
                if not is_damage:
                    seat.heal(0, amount)
                elif amount and not seat.is_out:
                    turns.draws += 1
                    seat.harm(0, amount)
        if not (seat.is_out or seat.card.loses_turns):
            turns.take(seat)
        if is_own and seat.timers:
            self._pass_time(seat, tags.on_leaving)

    def _pass_time(self, anchor: Seat, what_is_left: Callable[[Tag], Tag | None]) -> None:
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
        round = self.turns.round
        self._pass_time(self.top, lambda tag: tags.on_reaching(tag, round))
        for seat, joins in self.latecomers:
            if joins == round:
                seat.is_out, seat.is_here = False, True
        for seat in self.limited:
            seat.hold(seat.card.after(_refill))

    def _is_anything_to_come(self) -> bool:
        """After a round in which nobody could do a thing."""
        has_timers = any(seat.timers for seat in (self.top, *self.seats.values()))
        return has_timers or any(joins > self.turns.round for _, joins in self.latecomers)
