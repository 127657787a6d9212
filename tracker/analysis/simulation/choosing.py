"""How everyone spends a turn in a run: the tactics that all games share."""

from functools import lru_cache
from math import ceil, inf

from tracker.analysis.simulation.distribution import totals_of
from tracker.analysis.simulation.fighters import Fighter
from tracker.analysis.simulation.shared_sheets import RatedAttack, SharedSheet
from tracker.analysis.simulation.simulated_turns import SimulatedTurns
from tracker.analysis.simulation.strikes import Aftermath, Strike
from tracker.analysis.simulation.worth import is_worth_healing, is_worth_tagging
from tracker.rules.contract.tactics import Move
from tracker.rules.turn_loop import SheetRule

OPENING_ROUNDS = 2
"""After these, nobody spends a turn on a tag or a summons while they could do harm."""
WASTED = 0.5
"""About how much of a turn the last blow on someone wastes."""
LEAST_THREAT = 0.1
"""So that of several who can do no harm, the one who can be beaten soonest comes first."""


@lru_cache(maxsize=64)
def _spending(stat: str, amount: int) -> SheetRule:
    return lambda fight, _, who: fight.set_stat(who, stat, max(0, who.stats[stat] - amount))


class Chooser:
    def __init__(self, turns: SimulatedTurns) -> None:
        self.turns, self.is_ruthless = turns, turns.job.manner.is_ruthless

    def take(self, who: Fighter) -> None:
        sheet, target = who.sheet, who.target
        if sheet.has_more_than_harm and self._support(who):
            return
        if target is None or target.is_out or not (attacks := sheet.attacks(target.sheet.combat)):
            target = self._new_target(who, sheet)
            if target is None:
                self._hinder_instead(who)
                return
            attacks = sheet.attacks(target.sheet.combat)
        attack = attacks[0] if len(attacks) == 1 else _soonest(attacks, target)
        times = 1 if attack.is_free else self._pay(who, attack.move)
        if not times:
            return
        self._strike(who, attack.move, target, attack.strikes[0])
        if times > 1 or len(attack.strikes) > 1:
            self._go_on(who, sheet, attack, target, times)
        elif attack.move.targets > 1:
            self._catch_others(who, sheet, attack.move, target)

    def take_between_turns(self, who: Fighter) -> None:
        """Someone else's turn is over."""
        if who.is_out or any(tag.skip for tag in who.tags):
            return
        target = who.target if who.target and not who.target.is_out else self._new_target(who, who.sheet)
        # As an interruption, paying for it starts no turn, and so refills nothing.
        sheet = who.sheet.during("interruption")
        if target and (attack := sheet.attack_between_turns(target.sheet.combat)):
            who.sheet = sheet
            self._pay(who, attack.move)
            self._strike(who, attack.move, target, attack.strikes[0])
            if attack.move.targets > 1:
                self._catch_others(who, sheet, attack.move, target)

    def _catch_others(self, who: Fighter, sheet: SharedSheet, move: Move, first: Fighter) -> None:
        """Nobody has a place on a map, so chance says who else is in the way."""
        others = [enemy for enemy in who.enemies.in_play() if enemy is not first]
        for enemy in sorted(others, key=lambda _: self.turns.random())[: move.targets - 1]:
            self._strike(who, move, enemy, sheet.strikes(move, enemy.sheet.combat)[0])

    def _go_on(
        self, who: Fighter, sheet: SharedSheet, attack: RatedAttack, first: Fighter, times: int
    ) -> None:
        """The turn's blows after the first. `sheet` is the one that they held before paying."""
        blows = len(attack.strikes)
        target: Fighter | None = first
        for made in range(1, times * blows):
            if who.down:
                return
            if target is None or target.is_out:
                target = self._new_target(who, sheet)
            if target is None:
                # It was all paid for at once, but nobody casts at an empty field.
                who.spent -= attack.move.repeat_cost * (times - ceil(made / blows))
                return
            strikes = sheet.strikes(attack.move, target.sheet.combat)
            self._strike(who, attack.move, target, strikes[made % blows])

    def _new_target(self, who: Fighter, sheet: SharedSheet) -> Fighter | None:
        """Foes spread out, or if ruthless, pick the soonest beaten. The party weighs that against the threat.

        They stay on it until it is beaten.
        """
        attacks_on, is_foe, random = sheet.attacks, who.side == "foe", self.turns.random
        spreads = is_foe and not self.is_ruthless
        chosen, least = None, inf
        for enemy in who.enemies.fighters:
            if enemy.is_out or not (attacks := attacks_on(enemy.sheet.combat)):
                continue
            if spreads:
                cost = enemy.attackers + random()
            else:
                attack = attacks[0] if len(attacks) == 1 else _soonest(attacks, enemy)
                cost = enemy.left[attack.track] / attack.rate
                if not is_foe:
                    cost = (cost + WASTED) / (enemy.sheet.a_round(sheet.combat) + LEAST_THREAT)
            if cost < least:
                chosen, least = enemy, cost
        if who.target:
            who.target.attackers -= 1
        if chosen:
            chosen.attackers += 1
        who.target = chosen
        return chosen

    def _pay(self, who: Fighter, move: Move) -> int:
        payments = who.sheet.payments(move)
        assert payments
        who.sheet, times, spent = self.turns.draw(payments)
        if (
            who.sustains
            and move.tag
            and move.tag.source
            and who.sheet.duels.game.tactics.keeps_one_thing_going
        ):
            who.stop_sustaining()
        who.spent += spent
        return times

    def _strike(self, who: Fighter, move: Move, target: Fighter, strike: Strike) -> None:
        self.turns.draws += 1
        damage, aftermath = strike.outcomes.draw(self.turns.random())
        if damage:
            target.harm(strike.track, damage)
            if target.sustains:
                self.turns.distract(target, damage)
        if aftermath:
            self._follow_up(who, move, target, strike.track, aftermath)

    def _follow_up(self, who: Fighter, move: Move, target: Fighter, track: int, aftermath: Aftermath) -> None:
        thought, tag, feeds, to_attacker, to_gear = aftermath
        if thought:
            spender = target if thought.by_target else who
            spender.sheet = spender.sheet.after(_spending(thought.stat, thought.amount))
            spender.spent += thought.counted
        if tag:
            self.turns.inflict(who, target, tag)
        if feeds and move.healing:
            who.heal(0, self.turns.draw(totals_of(move.healing)))
        if to_attacker:
            who.harm(track, to_attacker)
            self.turns.distract(who, to_attacker)
        if to_gear:
            target.sheet = target.sheet.after(to_gear)

    # Anything but harm

    def _support(self, who: Fighter) -> bool:
        """Whether the turn went on it."""
        sheet = who.sheet
        if sheet.moves[0].is_begun:
            self._make(who, sheet.moves[0])
            return True
        for move, track in sheet.cures:
            friend = _worst_hurt(who, track, self.turns.scene.round)
            if friend and is_worth_healing(who, move, friend, track) and sheet.payments(move):
                self._make(who, move)
                return True
        if who.has_opened or self.turns.scene.round > OPENING_ROUNDS:
            return False
        who.has_opened = True
        for move in sheet.openings:
            if self._is_wanted(who, move) and sheet.payments(move) and _is_worth_it(who, move):
                self._make(who, move)
                return True
        return False

    def _is_wanted(self, who: Fighter, move: Move) -> bool:
        if move.purpose == "summon" or not move.tag:
            return (who.id, move.summons) in self.turns.job.summons
        present = (who.team if move.purpose == "help" else who.enemies).in_play()
        return bool(present) and move.tag.name not in [tag.name for other in present for tag in other.tags]

    def _hinder_instead(self, who: Fighter) -> None:
        for move in who.sheet.moves_to("hinder"):
            if self._is_wanted(who, move) and who.sheet.payments(move):
                self._make(who, move)
                return

    def _make(self, who: Fighter, move: Move) -> None:
        sheet = who.sheet
        if not (sheet.payments(move) and self._pay(who, move)):
            return
        if move.purpose == "heal" and move.healing:
            track = sheet.duels.tracks.index(move.track)
            friend = _worst_hurt(who, track, self.turns.scene.round) or who
            friend.heal(track, self.turns.draw(totals_of(move.healing)))
            if move.tag:
                self.turns.inflict(who, friend, move.tag)
        elif move.purpose == "help" and move.tag:
            self.turns.inflict(who, _bearer(who, move) or who, move.tag)
        elif move.purpose == "hinder" and (enemy := _bearer(who, move)):
            for strike in sheet.strikes(move, enemy.sheet.combat):
                self._strike(who, move, enemy, strike)
        elif move.purpose == "summon":
            self.turns.summon(who, move.summons)


def _soonest(attacks: list[RatedAttack], target: Fighter) -> RatedAttack:
    chosen, fewest = attacks[0], inf
    for attack in attacks:
        if (turns := target.left[attack.track] / attack.rate) < fewest:
            chosen, fewest = attack, turns
    return chosen


def _bearer(who: Fighter, move: Move) -> Fighter | None:
    """Whom a move that only applies a tag is for."""
    if move.purpose == "hinder":
        # Of equals, the first is the likeliest to be attacked, and so to fall before the tag tells.
        return max(who.enemies.in_play()[::-1], key=_first_track, default=None)
    protects = move.tag and (move.tag.offset or move.tag.heal)
    return (min if protects else max)(who.team.in_play(), key=_first_track, default=None)


def _is_worth_it(who: Fighter, opening: Move) -> bool:
    if opening.purpose == "summon":
        return True
    bearer = _bearer(who, opening)
    return bool(bearer and opening.tag and is_worth_tagging(who, opening, opening.tag, bearer))


def _first_track(who: Fighter) -> int:
    return who.left[0]


def _worst_hurt(who: Fighter, track: int, round: int) -> Fighter | None:
    """Of their side, among those who are here and below half, standing or not."""
    worst, least = None, inf
    for friend in who.team.fighters:
        left = friend.left[track]
        is_hurt = 2 * left < friend.sheet.maxima[track]
        if is_hurt and left < least and not friend.away and friend.joins <= round:
            worst, least = friend, left
    return worst
