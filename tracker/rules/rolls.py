"""The rolls that rules make, and what may be typed for one."""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from tracker.model import expressions
from tracker.model.dice import parse_dice, tidy_dice
from tracker.model.errors import Limit, Refusal
from tracker.model.expressions import Expression, Group
from tracker.model.text import brief

_TYPED = re.compile(r"=-?[0-9]{1,7}|-?[0-9]{1,7}(\+-?[0-9]{1,7})*")

AGAIN = " again"
"""It ends the step of the second roll of an edge."""

Term = tuple[str, int]
"""A named part of a sum, such as ("ACU", 4)."""
Bands = tuple[int, ...] | None
"""The totals at which a roll starts to mean something else, in order. With None, each means its own."""


class Roll(Struct, frozen=True, cache_hash=True):
    """One roll that a rule makes: `step` names it, and `bonus` is the sum of its terms."""

    step: str
    dice: tuple[int, ...]
    terms: tuple[Term, ...]
    bonus: int
    defends: bool = False
    expression: Expression | None = None
    """With one, what the dice show is its value."""
    written: str = ""
    """The expression, as it was written."""
    harms_roller: bool = False
    """Whoever rolls it wants it low."""
    edge: int = 0
    """With 1 it is rolled twice and the better counts, and with -1 the worse."""
    known_edge: int = 0
    """What that would be without secret tags. Its roller is asked for two rolls only if they know why."""
    is_secret: bool = False
    """It is the GM's to roll, whoever it is for."""
    pairs_for: int = 0
    """For each of the two rolls of an edge, the `known_edge`."""
    known_terms: tuple[Term, ...] | None = None
    """The terms as its roller knows them, if they rest on more than their own stats."""
    known_expression: Expression | None = None
    """Likewise. It may still name their own stats, or figures that are not theirs."""
    is_partly_unknown: bool = False
    """It rests on a figure that is not its roller's, whatever that comes to."""
    has_unknown_dice: bool = False
    """Even their number, their sides or their mark rests on one."""
    has_secret_dice: bool = False
    """With no secret tag, its roller would have other dice."""

    @property
    def keeps(self) -> int:
        """Of two rolls, 1 for the higher, -1 for the lower, and 0 for the first."""
        return -self.edge if self.harms_roller else self.edge

    def both(self) -> "tuple[Roll, Roll]":
        """The two plain rolls of one that has an edge."""
        once = replace(self, edge=0, known_edge=0, pairs_for=self.known_edge)
        return once, replace(once, step=self.step + AGAIN, is_secret=not self.known_edge)

    @property
    def name(self) -> str:
        return self.written or name_dice(self.dice)

    def span(self) -> tuple[int, int]:
        """The least and the most that the dice can show."""
        if self.expression:
            return expressions.span_of(self.expression)
        return sum(min(1, sides) for sides in self.dice), sum(max(-1, sides) for sides in self.dice)

    def formula(self, shown: str = "") -> str:
        """`d20 + ACU 4`, or with what the dice show, `d20[13] + ACU 4`."""
        thrown = self.name + (f"[{shown}]" if shown else "")
        return (thrown + spell_out(self.terms)).removeprefix(" + ").strip() or "0"

    def summary(self) -> str:
        """`2d6+7`."""
        if not self.dice:
            return str(self.bonus)
        return f"{self.name}{self.bonus:+}" if self.bonus else self.name


def make_roll(step: str, dice: tuple[int, ...], *terms: Term, defends: bool = False) -> Roll:
    kept = tuple([term for term in terms if term[1]])
    return Roll(step, dice, kept, sum([value for _, value in kept]), defends)


@lru_cache(maxsize=256)
def spell_out(terms: tuple[Term, ...]) -> str:
    """` + STR 7 − hide 3`."""
    text = ""
    for label, value in terms:
        sign = "−" if value < 0 else "+"
        text += f" {sign} {label} {abs(value)}" if label else f" {sign} {abs(value)}"
    return text


@lru_cache(maxsize=256)
def name_dice(dice: tuple[int, ...]) -> str:
    parts = []
    for sides in dict.fromkeys(dice):
        count = dice.count(sides)
        parts.append(f"{'−' if sides < 0 else '+'}{count if count > 1 else ''}d{abs(sides)}")
    return "".join(parts).removeprefix("+")


def roll_of(step: str, text: str, stats: Mapping[str, int] | None = None) -> Roll:
    """The roll for an expression, which may name any of those stats."""
    stats = stats or {}
    parsed = parse_dice(text, tuple(stats))
    if parsed.expression is None:
        named = [(key.upper(), sign * stats[key]) for sign, key in parsed.stats]
        return make_roll(step, parsed.dice, *named, ("", parsed.constant))
    expression = expressions.bound(parsed.expression, stats)
    if not parsed.dice:
        return make_roll(step, (), ("", expressions.span_of(expression)[0]))
    written = tidy_dice(text, tuple(stats))
    return Roll(
        step, parsed.dice, (), 0, expression=expression, written=written, known_expression=parsed.expression
    )


def tidy_typed(text: str) -> str:
    """Spaces between numbers separate dice, as `+` does. Any others mean nothing."""
    return "".join(re.sub(r"(?<=[0-9])\s+(?=-?[0-9])", "+", text).lower().replace("−", "-").split())


def check_typed(text: str) -> None:
    if text != "roll" and not _TYPED.fullmatch(text):
        raise Refusal(
            f"{brief(text)} is not a roll; give what the dice show (13 or 6+5+1), a total (=17), or roll."
        )


def read_typed(text: str, roll: Roll, any_total: bool = False) -> tuple[int, ...]:
    """What the dice show, from `13`, `6+5+1` or `=17`: each face, their sum, or each group of dice."""
    check_typed(text)
    (low, high), name = roll.span(), roll.name
    if text.startswith("="):
        shown = int(text[1:]) - roll.bonus
        if not any_total and not low <= shown <= high:
            totals = f"{low + roll.bonus} to {high + roll.bonus}"
            raise Limit(f"{roll.formula()} totals {totals}, not {text[1:]}")
        return (shown,)
    faces = [int(face) for face in text.split("+")]
    if roll.expression:
        return _read_groups(faces, roll.expression, name)
    if len(faces) == 1:
        if not low <= faces[0] <= high:
            raise Refusal(f"{name} cannot show {faces[0]}; give {low} to {high}, or =N for a finished total.")
        return (faces[0],)
    if len(faces) != len(roll.dice):
        raise Refusal(f"{name} does not have {len(faces)} dice; give each die or their sum, with no bonus.")
    for face, sides in zip(faces, roll.dice, strict=True):
        if not 1 <= face <= abs(sides):
            raise Refusal(f"A d{abs(sides)} cannot show {face}; give 1 to {abs(sides)}.")
    return tuple(face if sides > 0 else -face for face, sides in zip(faces, roll.dice, strict=True))


def _read_groups(numbers: list[int], expression: Expression, name: str) -> tuple[int, ...]:
    """What each group of the dice comes to. That is what was typed, or else each die was."""
    groups, left = expressions.groups_of(expression), iter(numbers)
    is_by_group = len(numbers) == len(groups)
    if not is_by_group and len(numbers) != sum(group.count for group in groups):
        raise Refusal(f"Give each die of {name}, or what each kind comes to, or =N for a finished total.")

    def shows(group: Group) -> int:
        taken = list(islice(left, 1 if is_by_group else group.count))
        low, high = group.span() if is_by_group else (group.shows()[0], group.shows()[-1])
        if not all(low <= number <= high for number in taken):
            raise Refusal(
                f"The dice of {name} cannot show that; give {low} to {high}, or =N for a finished total."
            )
        return taken[0] if is_by_group else group.kept(taken)

    return tuple(map(shows, groups))
