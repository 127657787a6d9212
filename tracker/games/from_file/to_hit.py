"""How an attack in a game from a file lands, once every figure is known."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain

from msgspec import Struct
from msgspec.structs import replace

from tracker.games.from_file.comparing import holds
from tracker.games.from_file.scope import DEFENCE_ROLL
from tracker.model.expressions import (
    COMPARISONS,
    LARGEST,
    Expression,
    Operation,
    Values,
    bound,
    names_in,
    number_of,
    within_limits,
)
from tracker.rules.ask import Ask
from tracker.rules.combat.blow import NO_DEFENCE
from tracker.rules.rolls import Bands, Roll

FUMBLED, AVOIDED, MISSED, GRAZED, HIT, CRITICAL = -2, -1, 0, 1, 2, 3
_WAYS, _PLACE = 4, 2 * LARGEST + 1


def packed(way: int, figures: Sequence[int]) -> int:
    """Each step of a blow hands one number to the next, so the figures that matter go in it as digits."""
    number = 0
    for figure in reversed(figures):
        number = number * _PLACE + within_limits(figure) + LARGEST
    return number * _WAYS + way


def way_of(number: int) -> int:
    """A number for a blow that does not land is packed as for one that does, and then negated."""
    return number % _WAYS if number > 0 else -(-number % _WAYS)


def figures_in(number: int, count: int) -> list[int]:
    return [abs(number) // _WAYS // _PLACE**index % _PLACE - LARGEST for index in range(count)]


def _cuts(test: Expression, name: str) -> set[int] | None:
    """The values of that name at which the test's answer may change, if it only compares it with numbers."""
    if name not in names_in(test):
        return set()
    if isinstance(test, Operation) and test.symbol in COMPARISONS and name in (test.left, test.right):
        other = test.right if test.left == name else test.left
        return {other, other + 1} if isinstance(other, int) else None
    if isinstance(test, Operation) and test.symbol in ("and", "or"):
        left, right = _cuts(test.left, name), _cuts(test.right, name)
        return None if left is None or right is None else left | right
    return None


def _all_cuts(formulas: Iterable[Expression], name: str, shift: int = 0) -> set[int] | None:
    found = [_cuts(formula, name) for formula in formulas]
    return None if None in found else {cut + shift for cuts in found for cut in cuts or ()}


class Guard(Struct, frozen=True, cache_hash=True):
    name: str
    roll: Roll
    avoids: Expression


class ToHit(Struct, frozen=True, cache_hash=True):
    """All that settles how it lands. Its formulas name nothing but what is rolled."""

    roll: Roll | None
    against: Roll | None
    fumbles: Expression
    is_critical: Expression
    hits: Expression
    grazes: Expression
    guards: tuple[Guard, ...]
    can_avoid_a_critical: bool
    margins: tuple[tuple[Expression, ...], ...]
    """For a graze, a hit and a critical: each part of the damage and the soak that rests on the rolls."""
    backlash: tuple[Expression, ...]
    """Whether the attacker is hurt, and then the margins of that. It is empty if they never are."""
    bands: Bands = None

    def rolled(self, total: int, against: int) -> dict[str, Expression]:
        dice = total - self.roll.bonus if self.roll else 0
        return {"roll": total, "dice": dice, "against": against, DEFENCE_ROLL: 0}

    def _way(self, ask: Ask, rolled: Values, is_opposed: bool) -> int:
        if self.fumbles and bound(self.fumbles, rolled):
            ask.say("fumble")
            return FUMBLED
        if self.is_critical and bound(self.is_critical, rolled):
            ask.say("critical")
            return CRITICAL
        if holds(ask, self.hits, rolled, "" if is_opposed else "roll"):
            ask.say("hit")
            return HIT
        ask.say("miss")
        return GRAZED if self.grazes and bound(self.grazes, rolled) else MISSED

    def _degree(self, way: int, rolled: Values) -> int:
        """Its figures are the backlash's, and then the margins of that way of landing."""
        if not (self.backlash or (way > MISSED and self.margins[way - GRAZED])):
            return way
        is_hurt = self.backlash and bound(self.backlash[0], rolled)
        figures = [number_of(each, rolled) if is_hurt else 0 for each in self.backlash]
        if way <= MISSED:
            return -packed(-way, figures)
        return packed(way, figures + [number_of(each, rolled) for each in self.margins[way - GRAZED]])

    def banded(self) -> "ToHit":
        if self.roll is None:
            return self
        tests = [
            self.fumbles,
            self.is_critical,
            self.hits,
            self.grazes,
            *(guard.avoids for guard in self.guards),
        ]
        formulas = [*tests, *self.backlash, *chain(*self.margins)]
        if self.against and not self.against.dice:
            formulas = [bound(each, {"against": self.against.bonus}) for each in formulas]
        of_total, of_dice = _all_cuts(formulas, "roll"), _all_cuts(formulas, "dice", self.roll.bonus)
        return (
            self
            if of_total is None or of_dice is None
            else replace(self, bands=tuple(sorted(of_total | of_dice)))
        )

    def roll_attack(self, ask: Ask) -> int | None:
        """With no defence to come, this is already the degree."""
        total, against = 0, self.against.bonus if self.against else 0
        if self.roll:
            total = ask.roll_in_bands(self.roll, self.bands)
        is_opposed = bool(self.against and (self.against.dice or len(self.against.terms) > 1))
        if self.against and is_opposed:
            against = ask.roll(self.against)
        rolled = self.rolled(total, against)
        way = self._way(ask, rolled, is_opposed) if self.roll else HIT
        if way <= MISSED or not self.guards:
            return self._degree(way, rolled) or None
        return packed(way, (total, against))

    def is_certain(self, attack_total: int) -> bool:
        way = way_of(attack_total)
        return not self.guards or way < HIT or (way == CRITICAL and not self.can_avoid_a_critical)

    def contest(self, ask: Ask, attack_total: int, defence: str) -> int:
        if not self.guards or attack_total < 0:
            return attack_total
        way, rolled = way_of(attack_total), self.rolled(*figures_in(attack_total, 2))
        if defence != NO_DEFENCE and not self.is_certain(attack_total):
            guard = next(each for each in self.guards if each.name == defence)
            rolled[DEFENCE_ROLL] = ask.roll_in_bands(
                guard.roll, _bands_of_a_defence(self, guard, attack_total)
            )
            way = AVOIDED if holds(ask, guard.avoids, rolled, DEFENCE_ROLL) else way
        return self._degree(way, rolled)


@lru_cache(maxsize=256)
def _bands_of_a_defence(to_hit: ToHit, guard: Guard, attack_total: int) -> Bands:
    rolled = to_hit.rolled(*figures_in(attack_total, 2))
    del rolled[DEFENCE_ROLL]
    cuts = _all_cuts([bound(guard.avoids, rolled), *to_hit.backlash, *chain(*to_hit.margins)], DEFENCE_ROLL)
    return None if cuts is None else tuple(sorted(cuts))
