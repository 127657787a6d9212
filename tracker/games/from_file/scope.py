"""Which names a formula may use, and whether it is sound. Nothing that passes can fail in a fight."""

import re
from collections.abc import Mapping

from tracker.games.from_file.formulas import depth_of
from tracker.games.from_file.sections import Section
from tracker.model import notation
from tracker.model.dice import MOST_FACES
from tracker.model.errors import MAX_DICE, Refusal
from tracker.model.expressions import (
    ANYTHING,
    COMPARISONS,
    Either,
    Expression,
    Group,
    Operation,
    Pool,
    Span,
    children,
    groups_of,
    names_in,
    nodes_of,
    span_of,
)
from tracker.model.text import brief, unknown

MOST_DEPTH = 30
MOST_LINKS = 10
"""Of derived values, each resting on the next."""
ROLLED = ("roll", "dice", "against")
DEFENCE_ROLL = "defence.roll"
LEFT = "damage"
"""In `wounds` and in concentration, the damage that has got through."""
KEPT_BACK = (*notation.WORDS, *ROLLED, "stat", "bonus", "target", "weapon", "armour", "armor", "spell")
_SPELLINGS = {r"\barmor\.": "armour.", r"\bdefense\.roll\b": DEFENCE_ROLL}


def check_name(name: str, may_have_dots: bool = False) -> None:
    if not notation.NAME.fullmatch(name) or ("." in name and not may_have_dots) or len(name) > 30:
        meant = re.sub(r"\W+", "_", name).lstrip("0123456789_")[:30] or "might"
        raise Refusal(f"A name is one word of up to 30 letters, digits and _, such as {meant}.")
    if notation.DIE.match(name):
        raise Refusal(f"{name} would be read as dice; choose another name.")
    if name.partition(".")[0] in KEPT_BACK or name.endswith((".stat", ".roll")):
        raise Refusal(f"{name} means something else in a formula or a command; choose another name.")


class Scope:
    def __init__(self) -> None:
        self.sheet: dict[str, Span] = {}
        """The names that any sheet has."""
        self.weapon: set[str] = set()
        self.dicey: set[str] = set()
        """The figures whose default has dice."""
        self.needed_as_numbers: set[str] = set()
        self.check_stats: tuple[str, ...] = ()

    def of_a_sheet(self, *others: str) -> list[str]:
        return [*self.sheet, *others]

    def of_an_attack(self, *others: str) -> list[str]:
        return [
            *self.sheet,
            *self.weapon,
            *(f"target.{name}" for name in (*self.sheet, *self.weapon)),
            *others,
        ]

    def of_a_check(self, *others: str) -> list[str]:
        """`save.stat` is allowed where every stat has its `save.`."""
        stems = {name.rpartition(".")[0] for name in self.sheet if "." in name}
        whole = [stem for stem in stems if all(f"{stem}.{stat}" in self.sheet for stat in self.check_stats)]
        return [*self.sheet, "stat", *(f"{stem}.stat" for stem in sorted(whole)), *others]

    def formula(self, section: Section, key: str, names: list[str], default: str = "0") -> Expression:
        """One that may have dice."""
        text = section.text(key, default).lower()
        text = {"true": "1", "false": "0"}.get(text, text)
        for pattern, meant in _SPELLINGS.items():
            text = re.sub(pattern, meant, text)
        with section.at(key):
            formula = notation.read(text)
            if depth_of(formula) > MOST_DEPTH:
                raise Refusal(
                    f"A formula can go {MOST_DEPTH} steps deep at most; make part of it a derived value."
                )
            for name in names_in(formula):
                if name not in names:
                    raise self._unknown(name, names)
            self._check_dice(formula)
            self._check_divisors(formula)
        return formula

    def number(self, section: Section, key: str, names: list[str], default: str = "0") -> Expression:
        """One that has no dice."""
        formula = self.formula(section, key, names, default)
        with section.at(key):
            self._needs_a_number(formula, "This is worked out and not rolled, so it")
        return formula

    def _unknown(self, name: str, names: list[str]) -> Refusal:
        if f"{name}.now" in names:
            return Refusal(f"{name} is a track; write {name}.now, {name}.lost or {name}.max.")
        if name in self.of_an_attack(*ROLLED, DEFENCE_ROLL, "stat", "bonus"):
            return Refusal(f"{name} is not known at this point, so this formula cannot use it.")
        if name == LEFT and f"weapon.{LEFT}" in names:
            return Refusal(
                f"Write weapon.{LEFT} for the weapon's. Only wounds can use the {LEFT} that was rolled."
            )
        if fuller := [each for each in names if each.endswith(f".{name}")][:1]:
            return Refusal(f"There is no name {brief(name)}; did you mean {fuller[0]}?")
        return unknown("name", name, names)

    def _needs_a_number(self, node: Expression, what: str) -> None:
        for each in nodes_of(node):
            figure = each.removeprefix("target.").removesuffix(".dice") if isinstance(each, str) else ""
            if isinstance(each, Group | Pool) or figure in self.dicey:
                raise Refusal(f"{what} cannot have dice, as {notation.written(each)} is.")
            self.needed_as_numbers.add(figure)

    def _check_is_rolled_once(self, comparison: Expression, formula: Expression) -> None:
        for name in names_in(comparison):
            is_repeated, figure = (
                sum(each == name for each in nodes_of(formula)) > 1,
                name.removeprefix("target."),
            )
            if is_repeated and figure in self.dicey:
                advice = 'To compare one roll several times, use wounds, as in "1 + (damage >= 5)"'
                raise Refusal(f"{name} would be rolled afresh each time that it is named. {advice}.")
            if is_repeated:
                self.needed_as_numbers.add(figure)

    def _check_dice(self, formula: Expression) -> None:
        for node in nodes_of(formula):
            if isinstance(node, Operation) and node.symbol in COMPARISONS:
                self._check_is_rolled_once(node, formula)
            elif isinstance(node, Either):
                self._needs_a_number(node.test, "The test of an if")
            elif isinstance(node, Pool):
                for size in children(node):
                    self._needs_a_number(size, "The number or size of dice")
        groups = groups_of(formula)
        if sum(group.count for group in groups) > MAX_DICE:
            raise Refusal(f"A roll can have up to {MAX_DICE} dice.")
        if sum(group.count * group.sides for group in groups if not group.is_plain) > MOST_FACES:
            raise Refusal(f"Dice that explode, count or are kept can have {MOST_FACES:,} sides between them.")

    def _span(self, name: str) -> Span:
        return self.sheet.get(name.removeprefix("target."), ANYTHING)

    def _check_divisors(self, formula: Expression) -> None:
        """The innermost first, since the span of a division needs a sound divisor."""
        for node in reversed(list(nodes_of(formula))):
            if isinstance(node, Operation) and node.symbol == "/":
                low, high = span_of(node.right, self._span)
                if low == high == 0:
                    raise Refusal("It divides by zero.")
                if low <= 0 <= high:
                    divisor = notation.written(node.right)
                    raise Refusal(f"It divides by {divisor}, which can be zero; write max(1, {divisor}).")


def rests_on(formulas: Mapping[str, Expression], places: Mapping[str, str]) -> dict[str, set[str]]:
    """Every name that each of these rests on, however distantly. It refuses a circle."""
    found: dict[str, set[str]] = {}
    links: dict[str, int] = {}

    def follow(name: str, trail: tuple[str, ...]) -> None:
        if name in trail:
            circle = " → ".join((*trail[trail.index(name) :], name))
            raise Refusal(f"{places[name]}: These refer to each other, so none can be worked out: {circle}.")
        if name in found:
            return
        inner = [each for each in names_in(formulas[name]) if each in formulas]
        for each in inner if len(trail) <= MOST_LINKS else ():
            follow(each, (*trail, name))
        links[name] = 1 + max((links.get(each, MOST_LINKS) for each in inner), default=0)
        if links[name] > MOST_LINKS:
            raise Refusal(f"{places[name]}: Values can rest on one another {MOST_LINKS} deep at most.")
        found[name] = set(names_in(formulas[name])).union(*(found[each] for each in inner))

    for name in formulas:
        follow(name, ())
    return found
