"""An attack in a game from a file as a blow, and the damage that it does."""

from math import prod

from msgspec import Struct
from msgspec.structs import replace

from tracker.games.from_file.scope import LEFT
from tracker.games.from_file.sums import Sum
from tracker.games.from_file.to_hit import (
    AVOIDED,
    CRITICAL,
    FUMBLED,
    GRAZED,
    HIT,
    MISSED,
    ToHit,
    figures_in,
    packed,
    way_of,
)
from tracker.model.expressions import Expression, bound, number_of
from tracker.model.notation import written
from tracker.model.sheet import Tag
from tracker.rules.ask import Ask
from tracker.rules.combat.blow import Blow, less_offsets
from tracker.rules.combat.kinds import Damage
from tracker.rules.rolls import Roll, Term

_HEADLINES = {
    FUMBLED: "{0} fumbles against {1}",
    AVOIDED: "{1} avoids {0}'s {2}",
    MISSED: "{0} misses {1}",
    GRAZED: "{0}'s {2} grazes {1}",
    HIT: "{0}'s {2} hits {1}",
    CRITICAL: "{0}'s {2} hits {1}, a critical",
}
MOST_WORK = 1_000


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
    fixed_soak: tuple[Term, ...]
    wounds: Expression

    def soak(self, ask: Ask) -> int:
        return ask.roll(self.soaking) if self.soaking else 0

    def kind_by_kind(self) -> list[Blow]:
        is_taken_whole = (
            self.soaking or self.fixed_soak or self.offsets or self.damage_bonus or self.halves != 2
        )
        if is_taken_whole or self.wounds != LEFT or not (self.dealt and self.resistances):
            return [self]
        if any(roll.span()[0] + roll.bonus < 0 for roll in self.dealt.rolls):
            return [self]
        kinds = zip(self.dealt.rolls, self.resistances, strict=True)
        return [
            replace(self, dealt=Damage((roll,), taken[:1]), resistances=(taken,)) for roll, taken in kinds
        ]

    def wound(self, ask: Ask, degree: int, power: int, soak: int) -> int:
        if self.soaking:
            ask.say("· {} − {} = {}", power, soak, max(0, power - soak))
        left = max(0, power - soak)
        if self.fixed_soak and left:
            left = less_offsets(ask, left, self.fixed_soak)
        if self.wounds == LEFT:
            return left
        wounds = max(0, number_of(self.wounds, {LEFT: left}))
        ask.say("· wounds {} = {}", written(bound(self.wounds, {LEFT: str(left)})), wounds)
        return wounds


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
    wounds: Expression
    recoil: Harm | None
    """What the attacker may suffer."""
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
        skipped = len(self.to_hit.backlash)
        margins = tuple(
            zip(harm.margins, figures_in(degree, skipped + len(harm.margins))[skipped:], strict=True)
        )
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
            fixed_soak=fixed,
            wounds=self.wounds,
            offsets=self.offsets,
            resistances=self.resistances,
            halves=self.halves,
            harmless=self.harmless,
        )

    def backlash(self, degree: int) -> Roll | None:
        if self.recoil is None:
            return None
        is_hurt, *figures = figures_in(degree, len(self.to_hit.backlash))
        return (
            self.recoil.damage[0].roll(tuple(zip(self.recoil.margins, figures, strict=True)))
            if is_hurt
            else None
        )

    def is_quick_to_weigh(self) -> bool:
        if not self.to_hit.guards:
            return True
        wound = self.landed(
            packed(HIT, [0] * len((*self.to_hit.backlash, *self.to_hit.margins[HIT - GRAZED])))
        )
        rolls = [*(wound.dealt.rolls if wound.dealt else ()), *filter(None, [wound.soaking])]
        guards = sum(_work(guard.roll) for guard in self.to_hit.guards)
        return guards + prod(map(_work, rolls)) <= MOST_WORK

    def tag_at(self, degree: int) -> Tag | None:
        return self.tag if self.hits(degree) else None

    def told(self, degree: int) -> str:
        return _HEADLINES[way_of(degree)]

    def headline(self, degree: int) -> str:
        note = self.fumble_note.replace("{", "{{").replace("}", "}}") if way_of(degree) == FUMBLED else ""
        return self.told(degree) + (note and f": {note}")
