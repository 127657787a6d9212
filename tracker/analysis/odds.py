"""The exact odds of a blow or a check, and the best defence, from the steps that play runs."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache, partial, reduce
from operator import add
from typing import NamedTuple

from msgspec.structs import replace

from tracker.analysis.outcomes import NOTHING, Known, Spread, explore, mix
from tracker.analysis.ways import combined
from tracker.rules.ask import Ask, Gamble
from tracker.rules.combat.blow import DEFENCE, NO_DEFENCE, Blow, Contest

_NOUGHT = Spread({0: 1}, 1)


class Odds(NamedTuple):
    damage: Spread[int]
    lands: Fraction

    @property
    def mean(self) -> Fraction:
        return Fraction(_weighted_sum(self.damage), self.damage.total)

    def at_least(self, amount: int) -> Fraction:
        enough = sum(weight for dealt, weight in self.damage.weights.items() if dealt >= amount)
        return Fraction(enough, self.damage.total)

    def shares(self) -> dict[int, float]:
        return {dealt: weight / self.damage.total for dealt, weight in self.damage.weights.items()}

    def chances(self) -> dict[int, Fraction]:
        return {
            dealt: Fraction(weight, self.damage.total)
            for dealt, weight in sorted(self.damage.weights.items())
        }


def _weighted_sum(spread: Spread[int]) -> int:
    return sum([amount * weight for amount, weight in spread.weights.items()])


def mean_of(rule: Callable[[Ask], int], known: Known = NOTHING) -> Fraction:
    spread = explore(rule, known)
    return Fraction(_weighted_sum(spread), spread.total)


@lru_cache(maxsize=4096)
def _degrees(contested: Contest, attack_total: int, defence: str, known: Known) -> Spread[int]:
    return explore(lambda ask: contested.contest(ask, attack_total, defence), known)


def degrees(blow: Blow, attack_total: int, defence: str, known: Known) -> Spread[int]:
    return _degrees(blow.contested, attack_total, defence, known)


def _misses(weights: dict[int, int]) -> int:
    return sum([weight for degree, weight in weights.items() if degree <= 0])


def _added(one: Spread[int], other: Spread[int]) -> Spread[int]:
    return Spread(combined(add, one.weights, other.weights), one.total * other.total)


def _damage(blow: Blow, degree: int, ask: Ask) -> int:
    return blow.damage(ask, degree, blow.power(ask), blow.soak(ask))


@lru_cache(maxsize=512)
def wounds(blow: Blow, degree: int, known: Known) -> tuple[Spread[int], float]:
    """The damage of a blow that lands this way, and its mean."""
    if degree <= 0 or blow.harmless:
        return _NOUGHT, 0.0
    blow = blow.landed(degree)
    if blow.dealt and len(blow.dealt.rolls) > 1 and not (blow.resistances or known):
        blow = replace(blow, dealt=blow.dealt.as_one())
    parts = [blow] if known else blow.kind_by_kind()
    spread = reduce(_added, [explore(partial(_damage, part, degree), known) for part in parts])
    return spread, _weighted_sum(spread) / spread.total


def _cost(blow: Blow, attack_total: int, defence: str, known: Known) -> tuple[float, float, bool]:
    """What the defender wants least of: damage, then being hit at all, then rolling dice for nothing."""
    weights, total = degrees(blow, attack_total, defence, known)
    mean = sum([weight / total * wounds(blow, degree, known)[1] for degree, weight in weights.items()])
    # Rounded so that two defences with the same exact mean tie, whatever floating point makes of them.
    return round(mean, 10), round(1 - _misses(weights) / total, 12), defence != NO_DEFENCE


@lru_cache(maxsize=512)
def best_defence(blow: Blow, attack_total: int, known: Known = NOTHING, active: bool = False) -> str:
    """The defence with the least mean damage. With `active`, one that is not just taking it, if any is."""
    options = blow.weighable()
    if active:
        options = [option for option in options if option != NO_DEFENCE] or options
    if len(options) == 1:
        return options[0]
    return min(options, key=lambda option: _cost(blow, attack_total, option, known))


def always_lands(blow: Blow, attack_total: int) -> bool:
    """Whether no defence that dice decide can avoid it."""
    spreads = (degrees(blow, attack_total, defence, NOTHING) for defence in blow.weighable())
    return not any(_misses(spread.weights) for spread in spreads)


@lru_cache(maxsize=128)
def blow_odds(blow: Blow, known: Known = NOTHING) -> Odds:
    """The defence is the one already chosen, else the one that the blow names, else the best."""
    chosen = str(dict(known).get(DEFENCE, blow.defence))
    known = frozenset(answer for answer in known if answer[0] != DEFENCE)

    # In play, a standing `best` is chosen from the attack total alone, whatever has been rolled since.
    seen = NOTHING if chosen == "best" else known

    def after(attack_total: int | None) -> Spread[int]:
        if attack_total is None:
            return _NOUGHT
        defence = best_defence(blow, attack_total, seen) if chosen in ("ask", "best") else chosen
        return degrees(blow, attack_total, defence, known)

    attack_totals = explore(blow.roll_attack, known)
    weights, total = mix(
        [(weight, after(score)) for score, weight in attack_totals.weights.items()], attack_totals.total
    )
    damage = mix([(weight, wounds(blow, degree, known)[0]) for degree, weight in weights.items()], total)
    return Odds(damage, Fraction(sum([n for degree, n in weights.items() if blow.hits(degree)]), total))


def volley_odds(blows: Sequence[Blow]) -> Odds:
    """Several blows at one target: their damage adds up, and any one landing counts."""
    odds = blow_odds(blows[0])
    for more in map(blow_odds, blows[1:]):
        odds = Odds(_added(odds.damage, more.damage), 1 - (1 - odds.lands) * (1 - more.lands))
    return odds


@lru_cache(maxsize=256)
def chance(gamble: Gamble, known: Known = NOTHING) -> Fraction:
    weights, total = explore(gamble.succeeds, known)
    return Fraction(weights.get(True, 0), total)
