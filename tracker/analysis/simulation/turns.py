"""How everyone spends a turn in a playout: the tactics that all games share."""

from functools import lru_cache
from math import ceil, inf
from random import Random

from msgspec.structs import replace

from tracker.analysis.simulation.cards import Card, Change
from tracker.analysis.simulation.repertoire import Way
from tracker.analysis.simulation.seats import Seat, Side
from tracker.analysis.simulation.strikes import Aftermath, Strike
from tracker.analysis.simulation.urns import amounts_of
from tracker.analysis.simulation.worth import is_worth_healing, is_worth_tagging
from tracker.model.sheet import Source, Tag
from tracker.rules.bosses import summons
from tracker.rules.contract.moves import Move
from tracker.rules.rolls import Roll

OPENING_ROUNDS = 2
"""After these, nobody spends a turn on a tag or a summons while they could do harm."""
WASTED = 0.5
"""About how much of a turn the last blow on someone wastes."""
LEAST_THREAT = 0.1
"""So that of several who can do no harm, the one who can be beaten soonest comes first."""


@lru_cache(maxsize=64)
def _spending(stat: str, amount: int) -> Change:
    return lambda fight, _, who: fight.set_stat(who, stat, max(0, who.stats[stat] - amount))


class Turns:
    def __init__(self, foes: Side, is_ruthless: bool, summoned: dict[tuple[int, str], Seat]) -> None:
        self.foes, self.is_ruthless = foes, is_ruthless
        self.summoned = summoned
        """The seat that waits for each summoner's creature."""
        self.random = Random().random
        self.round = 0
        self.draws = 0

    def take(self, seat: Seat) -> None:
        repertoire = seat.repertoire
        if repertoire.has_more_than_harm and self._support(seat):
            return
        target = seat.target
        if target is None or target.is_out or not (ways := repertoire[target.card.stance]):
            target = self._new_target(seat, seat.card)
            if target is None:
                self._hinder_instead(seat)
                return
            ways = repertoire[target.card.stance]
        way = ways[0] if len(ways) == 1 else _soonest(ways, target)
        card = seat.card
        times = self._pay(seat, way.move) if way.payments else 1
        if not times:
            return
        self._strike(seat, way.move, target, way.strikes[0])
        if times > 1 or len(way.strikes) > 1:
            self._go_on(seat, card, way, target, times)

    def _go_on(self, seat: Seat, card: Card, way: Way, first: Seat, times: int) -> None:
        """The turn's blows after the first. `card` is the one that they held before paying."""
        blows = len(way.strikes)
        target: Seat | None = first
        for made in range(1, times * blows):
            if target is None or target.is_out:
                target = self._new_target(seat, card)
            if target is None:
                # It was all paid for at once, but nobody casts at an empty field.
                seat.spent -= way.move.repeat_cost * (times - ceil(made / blows))
                return
            strikes, _ = seat.playbook.strikes(card, way.move, target.card.stance)
            self._strike(seat, way.move, target, strikes[made % blows])

    def _new_target(self, seat: Seat, card: Card) -> Seat | None:
        """Foes spread out, or if ruthless, pick the soonest beaten. The party weighs that against the threat.

        They stay on it until it is beaten.
        """
        repertoire, is_foe, random = seat.playbook[card], seat.side is self.foes, self.random
        spreads = is_foe and not self.is_ruthless
        best, least = None, inf
        for enemy in seat.enemies.seats:
            if enemy.is_out or not (ways := repertoire[enemy.card.stance]):
                continue
            if spreads:
                cost = enemy.attackers + random()
            else:
                way = ways[0] if len(ways) == 1 else _soonest(ways, enemy)
                cost = enemy.left[way.track] / way.rate
                if not is_foe:
                    cost = (cost + WASTED) / (enemy.repertoire.a_round[card.stance] + LEAST_THREAT)
            if cost < least:
                best, least = enemy, cost
        if seat.target:
            seat.target.attackers -= 1
        if best:
            best.attackers += 1
        seat.target = best
        return best

    def _pay(self, seat: Seat, move: Move) -> int:
        payments = seat.card.payments(move)
        assert payments
        self.draws += 1
        card, times, spent = payments.draw(self.random())
        seat.hold(card)
        seat.spent += spent
        return times

    def _strike(self, seat: Seat, move: Move, target: Seat, strike: Strike) -> None:
        self.draws += 1
        damage, aftermath = strike.outcomes.draw(self.random())
        if damage:
            target.harm(strike.track, damage)
        if aftermath:
            self._follow_up(seat, move, target, strike.track, aftermath)

    def _follow_up(self, seat: Seat, move: Move, target: Seat, track: int, aftermath: Aftermath) -> None:
        thought, tag, has_landed, to_attacker, to_gear = aftermath
        if thought:
            spender = target if thought.by_target else seat
            spender.hold(spender.card.after(_spending(thought.stat, thought.amount)))
            spender.spent += thought.counted
        if tag:
            self.inflict(seat, target, tag)
        if has_landed and move.healing:
            seat.heal(0, self.roll(move.healing))
        if to_attacker:
            seat.harm(track, to_attacker)
        if to_gear:
            target.hold(target.card.after(to_gear))

    def roll(self, roll: Roll) -> int:
        self.draws += 1
        return amounts_of(roll).draw(self.random())

    def inflict(self, seat: Seat, bearer: Seat, tag: Tag) -> None:
        """The tag is as an item gives it, with how long it will last in its `round`."""
        if tag.round:
            tag = replace(tag, ends="place", anchor=seat.id, round=self.round + tag.round)
            seat.timers += ((bearer, tag),)
        if tag.source:
            seat.sustains += ((bearer, tag),)
        bearer.gain(tag)

    # Anything but harm

    def _support(self, seat: Seat) -> bool:
        """Whether the turn went on it."""
        repertoire, card = seat.repertoire, seat.card
        if repertoire.begun:
            self._make(seat, repertoire.begun)
            return True
        for move, track in repertoire.cures:
            friend = _worst_hurt(seat, track)
            if friend and is_worth_healing(seat, move, friend, track) and card.payments(move):
                self._make(seat, move)
                return True
        if seat.has_opened or self.round > OPENING_ROUNDS:
            return False
        seat.has_opened = True
        for move in repertoire.openings:
            if self._is_wanted(seat, move) and card.payments(move) and _is_worth_it(seat, move):
                self._make(seat, move)
                return True
        return False

    def _is_wanted(self, seat: Seat, move: Move) -> bool:
        if move.purpose == "summon":
            return (seat.id, move.summons) in self.summoned
        side = seat.side if move.purpose == "help" else seat.enemies
        for other in side.seats:
            if other.tags and move.tag and not other.is_out and other.bears(move.tag.name):
                return False
        return True

    def _hinder_instead(self, seat: Seat) -> None:
        for move in seat.repertoire.openings:
            if move.purpose == "hinder" and self._is_wanted(seat, move) and seat.card.payments(move):
                self._make(seat, move)
                return

    def _make(self, seat: Seat, move: Move) -> None:
        card = seat.card
        if not (card.payments(move) and self._pay(seat, move)):
            return
        if move.purpose == "heal" and move.healing:
            track = card.deck.tracks.index(move.track)
            friend = _worst_hurt(seat, track) or seat
            friend.heal(track, self.roll(move.healing))
            if move.tag:
                self.inflict(seat, friend, move.tag)
        elif move.purpose == "help" and move.tag:
            self.inflict(seat, _bearer(seat, move) or seat, move.tag)
        elif move.purpose == "hinder" and (enemy := _bearer(seat, move)):
            for strike in seat.playbook.strikes(card, move, enemy.card.stance)[0]:
                self._strike(seat, move, enemy, strike)
        elif (creature := self.summoned.get((seat.id, move.summons))) and not creature.is_here:
            creature.come_in()
            self.inflict(seat, creature, Tag(summons.TAG, source=Source(seat.id, move.summons)))


def _soonest(ways: list[Way], target: Seat) -> Way:
    best, fewest = ways[0], inf
    for way in ways:
        if (turns := target.left[way.track] / way.rate) < fewest:
            best, fewest = way, turns
    return best


def _bearer(seat: Seat, move: Move) -> Seat | None:
    """Whom a move that only applies a tag is for."""
    if move.purpose == "hinder":
        # Of equals, the first is the likeliest to be attacked, and so to fall before the tag tells.
        return max(seat.enemies.in_play()[::-1], key=_first_track, default=None)
    protects = move.tag and (move.tag.offset or move.tag.heal)
    return (min if protects else max)(seat.side.in_play(), key=_first_track, default=None)


def _is_worth_it(seat: Seat, opening: Move) -> bool:
    if opening.purpose == "summon":
        return True
    bearer = _bearer(seat, opening)
    return bool(bearer and opening.tag and is_worth_tagging(seat, opening, opening.tag, bearer))


def _first_track(seat: Seat) -> int:
    return seat.left[0]


def _worst_hurt(seat: Seat, track: int) -> Seat | None:
    """Of their side, among those below half, standing or not."""
    worst = None
    for friend in seat.side.seats:
        left = friend.left[track]
        if (
            2 * left < friend.card.maxima[track]
            and friend.is_here
            and (not worst or left < worst.left[track])
        ):
            worst = friend
    return worst
