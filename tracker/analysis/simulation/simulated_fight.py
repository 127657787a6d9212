"""Playing one fight to its end, many times over."""

from contextlib import suppress
from functools import lru_cache
from random import Random

from tracker import games
from tracker.analysis.simulation.choosing import Chooser
from tracker.analysis.simulation.fighters import Fighter, Team
from tracker.analysis.simulation.job import PARTY, Job, party_in
from tracker.analysis.simulation.shared_sheets import SharedSheets
from tracker.analysis.simulation.simulated_turns import SimulatedTurns, Stalemate
from tracker.analysis.simulation.strikes import Duels
from tracker.analysis.simulation.tally import Tally
from tracker.model.sheet import Tag

MOST_SHEETS = 20_000
"""Fights by the same rules share their sheets, until there are this many."""

Pairs = tuple[tuple[str, str], ...]


@lru_cache(maxsize=2)
def _sheets(
    game: tuple[str, str], rules: Pairs, traits: Pairs, policy: str, conditions: tuple[Tag, ...]
) -> SharedSheets:
    return SharedSheets(Duels(games.made_from(*game), dict(rules), dict(traits), policy, conditions))


class SimulatedFight:
    def __init__(self, job: Job) -> None:
        rules, traits = tuple(job.scene.rules.items()), tuple(job.scene.traits.items())
        key = job.game, rules, traits, job.manner.defence, job.scene.conditions
        if len(_sheets(*key).known) > MOST_SHEETS:
            _sheets.cache_clear()
        self.job, self.sheets = job, _sheets(*key)
        self.party, self.foes = Team(), Team()
        self.fighters: dict[int, Fighter] = {}
        fight, fighters = job.fight(), self.fighters
        for who in (*fight.roster, *job.summons.values()):
            teams = (self.party, self.foes) if who.side in PARTY else (self.foes, self.party)
            fighters[who.id] = Fighter(self.sheets, fight, who, *teams)
        self.reported = {who.name: fighters[who.id] for who in party_in(fight)}
        self.turns = SimulatedTurns(job, fighters)
        self.chooser = Chooser(self.turns)
        self._between_turns = [who for who in fighters.values() if who.sheet.between_turns]
        self._standing = set(self.party.in_play()), set(self.foes.in_play())

    def run(self, seed: str, runs: int) -> Tally:
        self.turns.random, self.turns.draws = Random(seed).random, 0
        tally, reported = Tally(runs), self.reported
        self.sheets.duels.seconds_spent = 0
        for who in reported.values():
            who.taken = who.spent = 0
        for _ in range(runs):
            tally.rounds[self._play() - max(1, self.job.scene.round) + 1] += 1
            if not self.foes.standing and self.party.standing:
                tally.wins += 1
            elif self.party.standing:
                tally.stalemates += 1
            if fallen := [name for name, who in reported.items() if who.has_fallen]:
                tally.with_a_fall += 1
                for name in fallen:
                    tally.fell[name] += 1
        for name, who in reported.items():
            tally.taken[name], tally.spent[name] = who.taken, who.spent
        tally.rolls = self.turns.draws
        return tally

    def _play(self) -> int:
        """Returns the last round."""
        party, foes, turns, fighters = self.party, self.foes, self.turns, self.fighters
        for who in fighters.values():
            who.reset()
        party.standing, foes.standing = map(set.copy, self._standing)
        has_acted, take = self.job.has_acted, self.chooser.take
        with suppress(Stalemate):
            turns.begin()
            scene = turns.scene
            while party.standing and foes.standing:
                if scene.turn and not (has_acted or (who := fighters[scene.turn]).is_out):
                    take(who)
                has_acted = False
                for boss in self._between_turns:
                    if boss.id != scene.turn:
                        self.chooser.take_between_turns(boss)
                if turns.summoned:
                    turns.dismiss()
                if party.standing and foes.standing:
                    turns.end_turn()
                if turns.summoned:
                    turns.dismiss()
        return turns.scene.round
