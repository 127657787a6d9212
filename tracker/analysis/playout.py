"""Playing one fight to its end, with random dice and simple tactics."""

from collections import Counter
from collections.abc import Sequence
from math import inf
from random import Random

from msgspec import Struct, field
from msgspec.structs import replace

from tracker import games
from tracker.analysis.odds import best_defence, blow_odds, volley_odds
from tracker.analysis.outcomes import NOTHING
from tracker.model.combatant import Combatant, Item
from tracker.model.shapes import thrown, value_of
from tracker.rules import turns
from tracker.rules.ask import Choice, Lenient
from tracker.rules.combat.blow import NO_DEFENCE, Blow
from tracker.rules.commands.args import Args
from tracker.rules.fight import Fight
from tracker.rules.rolls import Roll
from tracker.rules.sheets.things import THING, count_of

MOST_ROUNDS = 200
PARTY = ("pc", "ally")

WayToAttack = tuple[list[Blow], float, str]
"""Blows, their mean damage a turn, and the stored track that they harm."""


class Tally(Struct):
    """Sums over many runs. The counters are by name, for the party."""

    runs: int = 0
    wins: int = 0
    stalemates: int = 0
    rolls: int = 0
    rounds: Counter[int] = field(default_factory=Counter)
    fell: Counter[str] = field(default_factory=Counter)
    taken: Counter[str] = field(default_factory=Counter)
    spent: Counter[str] = field(default_factory=Counter)

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(getattr(self, name) + getattr(other, name) for name in self.__struct_fields__))


class RandomAsk(Lenient):
    def __init__(self, policy: str, seed: str = "") -> None:
        self.policy = policy
        self.random = Random(seed).random
        self.rolls = 0
        self.defences: dict[tuple[Blow, int], str] = {}

    def roll(self, roll: Roll, alike_up_to: int | None = None, alike_from: int | None = None) -> int:
        total, dice = roll.bonus, roll.dice
        if dice:
            self.rolls += 1
            if roll.shape:
                return total + value_of(roll.shape, iter(thrown(roll.shape, self.random)[0]))
            for sides in dice:
                total += int(self.random() * sides) + (1 if sides > 0 else -1)
        return total

    def choose(self, choice: Choice) -> str:
        return choice.options[-1].name

    def defend(self, blow: Blow, opening: int) -> str:
        defence = self.defences.get((blow, opening))
        if defence is None:
            defence = self.defences[blow, opening] = self._decide(blow, opening)
        return defence

    def _decide(self, blow: Blow, opening: int) -> str:
        if self.policy == "never" and NO_DEFENCE in (*blow.weighable(), *blow.unlisted):
            return NO_DEFENCE
        if self.policy == "best" and blow.defence in (*blow.weighable(), *blow.unlisted):
            return blow.defence
        return best_defence(blow, opening, NOTHING, active=self.policy == "always")


def _by_the_odds(blow: Blow) -> Blow:
    """The blow against the best defence, which is what an attacker must plan for."""
    return replace(blow, defence="ask")


class Playout:
    """Plays a fight many times over. It is also the `Plan` that a game's tactics consult."""

    def __init__(self, start: Fight, policy: str) -> None:
        self.start = self.fight = start
        self.game = games.of(start)
        self.ask = RandomAsk(policy)
        present = [who for who in start.roster if who.side != "event" and not who.away]
        self.party = [who.id for who in present if who.side in PARTY]
        self.foes = [who.id for who in present if who.side not in PARTY]
        self.enemies: list[Combatant] = []
        self.busy = False
        self._stances: dict[int, tuple[object, object, int]] = {}
        self._stance_numbers: dict[object, int] = {}
        self._ways: dict[tuple[int, int], list[WayToAttack]] = {}
        self._item_blows: dict[object, tuple[Blow, float]] = {}

    def run(self, seed: str, runs: int) -> Tally:
        self.ask.random, self.ask.rolls = Random(seed).random, 0
        tally, before = Tally(runs), self.start.combatants
        for _ in range(runs):
            won = self._play()
            if won:
                tally.wins += 1
            elif won is None:
                tally.stalemates += 1
            tally.rounds[self.fight.scene.round - max(1, self.start.scene.round) + 1] += 1
            for id in self.party:
                who, was = self.fight.combatants[id], before[id]
                if who is not was:
                    tally.taken[who.name] += who.taken - was.taken
                    tally.spent[who.name] += who.spent - was.spent
                if who.falls > was.falls or self.fight.game.is_beaten(self.fight, who):
                    tally.fell[who.name] += 1
        tally.rolls = self.ask.rolls
        return tally

    def _play(self) -> bool | None:
        """Whether the party wins. None is a stalemate."""
        fight = self.fight = self.start.copy()
        ask, scene, game, combatants = self.ask, fight.scene, self.game, fight.combatants
        beaten = game.is_beaten
        if not scene.round:
            turns.start(fight, ask)
        elif scene.turn is None:
            turns.next_turn(fight, ask)
        round, last_round = scene.round, scene.round + MOST_ROUNDS
        toll: int | None = None
        opening_round, self.busy = max(1, self.start.scene.round), True
        while scene.turn is not None or self._wait_for_a_turn(last_round):
            who = combatants[scene.turn or 0]
            for_party = who.side in PARTY
            if who.side != "event" and not who.away and who.joins <= round and not beaten(fight, who):
                enemies = self._standing(self.foes if for_party else self.party)
                self.enemies = [e for e in enemies if e.joins <= round] if round <= opening_round else enemies
                if self.enemies:
                    game.tactics.take_turn(fight, ask, who, self)
                if not self._any_standing(enemies):
                    return for_party
            elif not self._any_standing(self.friends(who)):
                return not for_party and bool(self._standing(self.party))
            turns.end_turn(fight, ask)
            if scene.round != round:
                round, was = scene.round, toll
                toll = None if self.busy else self._toll()
                self.busy = False
                if round >= last_round or (toll is not None and toll == was):
                    break
        return None

    def _wait_for_a_turn(self, last_round: int) -> bool:
        """While everyone is losing their turns."""
        scene = self.fight.scene
        while scene.turn is None and scene.round < last_round and turns.anyone_can_act(self.fight):
            turns.end_turn(self.fight, self.ask)
        return scene.turn is not None

    def _any_standing(self, everyone: list[Combatant]) -> bool:
        fight = self.fight
        for who in everyone:  # noqa: SIM110 (a loop is twice as quick here as a generator)
            if not fight.game.is_beaten(fight, fight.combatants[who.id]):
                return True
        return False

    def _standing(self, ids: list[int]) -> list[Combatant]:
        fight = self.fight
        beaten, combatants = fight.game.is_beaten, fight.combatants
        return [who for id in ids if not (who := combatants[id]).down and not beaten(fight, who)]

    def _toll(self) -> int | None:
        """A sum that stands still only when nobody is hurt or spends. None while a tag has yet to end."""
        everyone = self.fight.roster
        if any(tag.ends for who in everyone for tag in who.tags):
            return None
        return sum(who.taken + who.spent for who in everyone)

    def _stance(self, who: Combatant) -> int:
        """A number that stays the same for as long as this combatant's blows do."""
        items, tags, number = self._stances.get(who.id, (None, None, 0))
        if items is not who.items or tags is not who.tags:
            effects = [(tag.name, tag.bonus, tag.offset) for tag in who.tags if tag.bonus or tag.offset]
            in_stock = [thing.name for thing in who.owned(THING) if thing.stats["count"]]
            key = (who.id, self.game.tactics.posture(who), *effects, *who.shifted.items(), *in_stock)
            number = self._stance_numbers.setdefault(key, len(self._stance_numbers))
            self._stances[who.id] = who.items, who.tags, number
        return number

    def _ways_to_attack(self, who: Combatant, target: Combatant) -> list[WayToAttack]:
        """The best way against each of the target's tracks."""
        fight, game = self.fight, self.game
        best: dict[str, WayToAttack] = {}
        for variant in sorted(game.combat.attack_variants(fight, who), key=lambda variant: variant.name):
            blows = game.combat.blows(variant.apply(Args(fight)), self.ask, who, target)
            if any(blow.ammo and not count_of(who, blow.ammo) for blow in blows):
                continue
            rate = float(volley_odds([_by_the_odds(blow) for blow in blows]).mean) / blows[0].turns
            track = game.track_key(fight, target, blows[0].track)
            if rate > (best[track][1] if track in best else 0):
                best[track] = blows, rate, track
        return list(best.values())

    def attack(self, who: Combatant) -> tuple[Combatant, Sequence[Blow], float] | None:
        """Whoever can be beaten in the fewest turns, which finishes off the wounded."""
        choice, fewest, stance = None, inf, self._stance(who)
        for target in self.enemies:
            key = stance, self._stance(target)
            ways = self._ways.get(key)
            if ways is None:
                ways = self._ways[key] = self._ways_to_attack(who, target)
            for blows, rate, name in ways:
                track = target.tracks[name]
                needed = (track.max - track.lost + track.temp) / rate
                if needed < fewest:
                    choice, fewest = (target, blows, rate), needed
        if choice:
            self.busy = True
        return choice

    def enemy(self, who: Combatant) -> Combatant:
        track = self.fight.game.first_track
        return min(self.enemies, key=lambda enemy: self.fight.track(enemy, track).now)

    def friends(self, who: Combatant) -> list[Combatant]:
        return [self.fight.combatants[id] for id in (self.party if who.side in PARTY else self.foes)]

    def weigh(self, who: Combatant, target: Combatant, item: Item) -> tuple[Blow, float]:
        key = self._stance(who), self._stance(target), target.down, item.name, *item.traits.values()
        key += (item.targets, *item.stats.values())
        if key not in self._item_blows:
            blow = self.game.tactics.item_blow(Args(self.fight), self.ask, who, target, item)
            self._item_blows[key] = blow, float(blow_odds(_by_the_odds(blow)).mean)
        return self._item_blows[key]
