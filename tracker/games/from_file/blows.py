"""The steps of an attack in a game from a file, once every figure is known."""

from collections.abc import Sequence
from math import prod

from msgspec import Struct

from tracker.games.from_file.comparing import holds
from tracker.games.from_file.scope import DEFENCE_ROLL
from tracker.games.from_file.sums import Sum
from tracker.model.expressions import LARGEST, Expression, Values, bound, number_of, within_limits
from tracker.model.sheet import Tag
from tracker.rules.ask import Ask
from tracker.rules.combat.blow import NO_DEFENCE, Blow
from tracker.rules.combat.kinds import Damage
from tracker.rules.rolls import Roll

FUMBLED, AVOIDED, MISSED, GRAZED, HIT, CRITICAL = -2, -1, 0, 1, 2, 3
_HEADLINES = {
    FUMBLED: "{0} fumbles against {1}",
    AVOIDED: "{1} avoids {0}'s {2}",
    MISSED: "{0} misses {1}",
    GRAZED: "{0}'s {2} grazes {1}",
    HIT: "{0}'s {2} hits {1}",
    CRITICAL: "{0}'s {2} hits {1}, a critical",
}
MOST_WORK = 1_000
_WAYS, _PLACE = 4, 2 * LARGEST + 1


def packed(way: int, figures: Sequence[int]) -> int:
    """Each step of a blow hands one number to the next, so the figures that matter go in it as digits."""
    number = 0
    for figure in reversed(figures):
        number = number * _PLACE + within_limits(figure) + LARGEST
    return number * _WAYS + way


def way_of(number: int) -> int:
    return number % _WAYS if number > 0 else number


def figures_in(number: int, count: int) -> list[int]:
    return [number // _WAYS // _PLACE**index % _PLACE - LARGEST for index in range(count)]


class Guard(Struct, frozen=True):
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

    def _rolled(self, total: int, against: int) -> dict[str, Expression]:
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
        margins = self.margins[way - GRAZED]
        return packed(way, [number_of(margin, rolled) for margin in margins]) if margins else way

    def roll_attack(self, ask: Ask) -> int | None:
        """With no defence to come, this is already the degree."""
        total, against, way = 0, 0, HIT
        if self.roll:
            total = ask.roll(self.roll)
        is_opposed = bool(self.against and (self.against.dice or len(self.against.terms) > 1))
        if self.against:
            against = ask.roll(self.against) if is_opposed else self.against.bonus
        rolled = self._rolled(total, against)
        if self.roll:
            way = self._way(ask, rolled, is_opposed)
        if way <= MISSED:
            return way or None
        return packed(way, (total, against)) if self.guards else self._degree(way, rolled)

    def is_certain(self, attack_total: int) -> bool:
        way = way_of(attack_total)
        return not self.guards or way < HIT or (way == CRITICAL and not self.can_avoid_a_critical)

    def contest(self, ask: Ask, attack_total: int, defence: str) -> int:
        if not self.guards or attack_total == FUMBLED:
            return attack_total
        rolled = self._rolled(*figures_in(attack_total, 2))
        if defence != NO_DEFENCE and not self.is_certain(attack_total):
            guard = next(each for each in self.guards if each.name == defence)
            rolled[DEFENCE_ROLL] = ask.roll(guard.roll)
            if holds(ask, guard.avoids, rolled, DEFENCE_ROLL):
                return AVOIDED
        return self._degree(way_of(attack_total), rolled)


class Harm(Struct, frozen=True, cache_hash=True):
    """What one way of landing does."""

    margins: tuple[str, ...]
    """The names under which its sums know the margins."""
    damage: tuple[Sum, ...]
    """One for each kind."""
    soak: Sum


class Wound(Blow, frozen=True, kw_only=True):
    """A blow that has landed."""

    soaking: Roll | None

    def soak(self, ask: Ask) -> int:
        return ask.roll(self.soaking) if self.soaking else 0

    def wound(self, ask: Ask, degree: int, power: int, soak: int) -> int:
        if self.soaking:
            ask.say("· {} − {} = {}", power, soak, max(0, power - soak))
        return max(0, power - soak)


def _work(roll: Roll) -> int:
    """About how many steps its odds take."""
    least, most = roll.span()
    return (most - least + 1) * (len(roll.dice) if roll.expression else 1)


class Attack(Blow, frozen=True, kw_only=True):
    stages = ("hit", "defend", "damage")
    to_hit: ToHit
    harms: tuple[Harm | None, ...]
    """For a graze, a hit and a critical."""
    kinds: tuple[str, ...]
    fumble_note: str

    def roll_attack(self, ask: Ask) -> int | None:
        return self.to_hit.roll_attack(ask)

    def is_certain(self, attack_total: int) -> bool:
        return self.to_hit.is_certain(attack_total)

    def contest(self, ask: Ask, attack_total: int, defence: str) -> int:
        return self.to_hit.contest(ask, attack_total, defence)

    @property
    def contested(self) -> ToHit:
        return self.to_hit

    def hits(self, degree: int) -> bool:
        return way_of(degree) >= HIT

    def landed(self, degree: int) -> Wound:
        harm = self.harms[way_of(degree) - GRAZED]
        assert harm
        margins = tuple(zip(harm.margins, figures_in(degree, len(harm.margins)), strict=True))
        soak = harm.soak.roll(margins)
        fixed = () if soak.dice else tuple((label or "soak", -value) for label, value in soak.terms)
        return Wound(
            weapon="",
            track=self.track,
            defences=(),
            dealt=None
            if self.harmless
            else Damage(tuple(each.roll(margins) for each in harm.damage), self.kinds),
            soaking=soak if soak.dice and not self.harmless else None,
            damage_bonus=0 if self.harmless else self.damage_bonus,
            offsets=fixed + self.offsets,
            resistances=self.resistances,
            halves=self.halves,
            harmless=self.harmless,
        )

    def is_quick_to_weigh(self) -> bool:
        if not self.to_hit.guards:
            return True
        wound = self.landed(packed(HIT, [0] * len(self.to_hit.margins[HIT - GRAZED])))
        rolls = [*(wound.dealt.rolls if wound.dealt else ()), *filter(None, [wound.soaking])]
        guards = sum(_work(guard.roll) for guard in self.to_hit.guards)
        return guards + prod(map(_work, rolls)) <= MOST_WORK

    def tag_at(self, degree: int) -> Tag | None:
        return self.tag if self.hits(degree) else None

    def told(self, degree: int) -> str:
        return _HEADLINES[way_of(degree)]

    def headline(self, degree: int) -> str:
        note = self.fumble_note.replace("{", "{{").replace("}", "}}") if degree == FUMBLED else ""
        return self.told(degree) + (note and f": {note}")
