"""A command's exact odds, in words and as JSON."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import starmap, zip_longest
from time import perf_counter
from typing import Any

from tracker.analysis.deadline import TooSlow, check_the_time, until
from tracker.analysis.forecast import Forecast, histogram, left_on, of_blows, percent, timing_in_words
from tracker.analysis.odds import chance
from tracker.analysis.timing import damage_a_turn, finished_by
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.text import listing
from tracker.play.prospects import Planned
from tracker.rules.combat.blow import Blow
from tracker.rules.fight import Fight

MOST_SECONDS = 4.0
MOST_BITS = 150_000_000
"""Of fractions in one answer. 100d1000 against one target just fits."""


class OddsReport:
    """All the work is done as it is made, so that it either answers whole or refuses."""

    def __init__(self, fight: Fight, planned: Planned) -> None:
        self.game, self.buildup = fight.game, planned.buildup
        self.passes: list[Fraction] = []
        self.attacks: list[tuple[Combatant, int, Forecast]] = []
        """Each target, with the damage that would empty their track."""
        self.damage_a_turn: Fraction | None = None
        try:
            with until(perf_counter() + MOST_SECONDS):
                self._work_out(fight, planned)
        except TooSlow:
            raise Refusal("Those odds would take too long; try fewer targets, or smaller dice.") from None

    def _work_out(self, fight: Fight, planned: Planned) -> None:
        alike: dict[object, Forecast] = {}
        for target, gambles in planned.targets:
            check_the_time()
            if not isinstance(gambles[0], Blow):
                if not gambles[0].is_decisive:
                    raise Refusal("That check has nothing to beat; give target=N or vs=WHO.")
                self.passes.append(chance(gambles[0]))
            blows = tuple(gamble for gamble in gambles if isinstance(gamble, Blow))
            if not blows:
                continue
            left = left_on(fight, target, blows[0])
            if (blows, left) not in alike:
                alike[blows, left] = of_blows(blows, left)
            self.attacks.append((target, left, alike[blows, left]))
            if self.buildup and self.buildup.each_turn:
                self.damage_a_turn = (self.damage_a_turn or 0) + damage_a_turn(blows[0], self.buildup)

    def _attack_json(self, target: Combatant, left: int, forecast: Forecast) -> dict[str, Any]:
        odds = forecast.odds
        empties = str(odds.at_least(left))
        return {
            "target": target.name,
            "damage": {str(amount): str(share) for amount, share in odds.chances().items()},
            "mean": str(odds.mean),
            "down": empties if self.game.falls_when_emptied else "0",
            "empties_track": empties,
            "hit": str(odds.lands),
        } | ({} if forecast.is_exact else {"exact": False})

    def as_json(self) -> dict[str, Any]:
        spreads = [forecast.odds.damage for _, _, forecast in self.attacks]
        if sum(len(weights) * total.bit_length() for weights, total in spreads) > MOST_BITS:
            raise Refusal("That is too many fractions to list; try fewer targets, or leave out --json.")
        checks = [{"pass": str(passes)} for passes in self.passes]
        attacks = starmap(self._attack_json, self.attacks)
        each = [check | attack for check, attack in zip_longest(checks, attacks, fillvalue=dict[str, Any]())]
        found = dict(each[0]) if each else {}
        if self.buildup:
            found["ignites"] = [str(chance) for chance in finished_by(self.buildup)]
        if self.damage_a_turn is not None:
            found["damage_a_turn"] = str(self.damage_a_turn)
        return found | ({"targets": each} if len(each) > 1 else {})

    def paragraphs(self) -> Iterator[tuple[str, list[tuple[str, float]]]]:
        """Each sentence, with any bars that go beneath it. Targets with the same odds share one."""
        if self.buildup:
            words = timing_in_words(self.buildup)
            if self.damage_a_turn is not None:
                words += f" It averages {float(self.damage_a_turn):.1f} damage for each turn spent."
            yield words, []
        for passes in self.passes:
            yield f"{percent(float(passes))} to pass ({passes})", []
        alike: dict[int, list[tuple[Combatant, Forecast]]] = {}
        for target, _, forecast in self.attacks:
            alike.setdefault(id(forecast), []).append((target, forecast))
        for group in alike.values():
            names, forecast = listing((target.name for target, _ in group), "and"), group[0][1]
            yield f"{names}: {forecast.in_words(self.game)}", histogram(forecast.odds.shares(), 20)
