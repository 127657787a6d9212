"""From a formula to the roll that it makes, term by term."""

from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from tracker.games.from_file.figures import TARGET, Known
from tracker.model.errors import MAX_DICE, Refusal
from tracker.model.expressions import (
    TOO_MANY_DICE,
    Either,
    Expression,
    Group,
    Pool,
    Values,
    bound,
    groups_of,
    names_in,
    nodes_of,
    sum_of,
    terms_of,
)
from tracker.model.notation import written
from tracker.rules.rolls import Roll, Term, make_roll

BONUS = "bonus"
"""A formula that names it says where bonuses go, as a pool of dice may."""


class Sum(Struct, frozen=True, cache_hash=True):
    """A formula, with the values of its names."""

    step: str
    formula: Expression
    own: Known
    """Those of whoever rolls it."""
    as_known: Known
    """The same, without what secret tags make of them."""
    others: Known = ()
    defends: bool = False
    known_bonus: int | None = None
    """The `BONUS` without secret tags, if one is given."""

    def roll(self, later: Known = ()) -> Roll:
        """`later` has whatever else it names."""
        return _roll(self, later)

    def with_edges(self, edges: Roll, leaning: int = 1) -> Roll:
        """With the terms and the edge of that roll, which has no dice. With -1, a lower roll is better."""
        known_edges = edges.terms if edges.known_terms is None else edges.known_terms
        if BONUS in names_in(self.formula):
            bonus = sum(value for _, value in known_edges)
            roll = replace(self, own=(*self.own, (BONUS, edges.bonus)), known_bonus=bonus).roll()
        elif edges.terms or known_edges:
            roll, more = self.roll(), tuple((label, leaning * value) for label, value in edges.terms)
            known = (*(roll.known_terms or ()), *((label, leaning * value) for label, value in known_edges))
            roll = replace(
                roll, terms=roll.terms + more, known_terms=known, bonus=roll.bonus + leaning * edges.bonus
            )
        else:
            roll = self.roll()
        return replace(roll, edge=edges.edge, known_edge=edges.known_edge, harms_roller=leaning < 0)


def _label(term: Expression) -> str:
    if isinstance(term, str):
        return term.removeprefix(TARGET).removeprefix("weapon.")
    return f"[{written(term)}]" if names_in(term) else ""


def _plain_dice(parts: list[tuple[int, Expression]]) -> tuple[int, ...] | None:
    dice: list[int] = []
    for sign, part in parts:
        if not (isinstance(part, Group) and part.is_plain):
            return None
        dice += [sign * part.sides] * part.count
    return tuple(sorted(dice, key=dice.index))


def _turns_on_a_foe(term: Expression, others: Known) -> bool:
    tests = (node.test for node in nodes_of(term) if isinstance(node, Either))
    return any(name in names_in(test) for test in tests for name, _ in others)


def _as_expected(term: Expression, summed: Sum, every: Values) -> Expression | None:
    """With its pools and ifs settled by the figures that its roller knows. None if that is too many dice."""
    bonus = {} if summed.known_bonus is None else {BONUS: summed.known_bonus}
    try:
        return bound(term, dict(summed.as_known), deciding={**every, **dict(summed.as_known), **bonus})
    except Refusal:
        return None


@lru_cache(maxsize=1024)
def _roll(summed: Sum, later: Known) -> Roll:
    """A roller is shown neither a term nor a figure that is not their own."""
    every: Values = dict(summed.own + summed.others + later)
    as_known: Values = dict(summed.as_known)
    terms: list[Term] = []
    known: list[Term] = []
    dice: list[tuple[int, Expression]] = []
    shown: list[tuple[int, Expression]] = []
    is_partly_unknown = has_secret_dice = False
    by_own_figures = bound(summed.formula, dict(summed.own))
    has_unknown_dice = any(isinstance(node, Pool) for node in nodes_of(by_own_figures))
    for sign, term in terms_of(summed.formula):
        value, seen = bound(term, every), bound(term, as_known, deciding=every)
        expected, turns_on_a_foe = _as_expected(term, summed, every), _turns_on_a_foe(term, summed.others)
        is_partly_unknown |= bool(names_in(seen)) or turns_on_a_foe
        if any(isinstance(node, Group | Pool) for node in nodes_of(term)):
            has_unknown_dice |= turns_on_a_foe
            has_secret_dice |= expected != seen
        if isinstance(value, int):
            terms.append((_label(term), sign * value))
            if isinstance(expected, int) and not turns_on_a_foe:
                known.append((_label(term), sign * expected))
        elif seen != value:
            dice.append((sign, value))
            shown.append((sign, seen))
        else:
            for inner, part in terms_of(value):
                if isinstance(part, int):
                    terms.append(("", sign * inner * part))
                    known.append(terms[-1])
                else:
                    dice.append((sign * inner, part))
                    shown.append(dice[-1])
    thrown, plain = sum_of(dice), _plain_dice(dice)
    every_die = tuple(group.sides for group in groups_of(thrown) for _ in range(group.count))
    if len(every_die) > MAX_DICE:
        raise Refusal(TOO_MANY_DICE)
    roll = make_roll(summed.step, every_die if plain is None else plain, *terms, defends=summed.defends)
    if plain is None:
        roll = replace(
            roll, expression=thrown, written=written(sum_of(shown)), known_expression=sum_of(shown)
        )
    return replace(
        roll,
        known_terms=tuple(term for term in known if term[1]),
        has_unknown_dice=has_unknown_dice,
        has_secret_dice=has_secret_dice,
        is_partly_unknown=is_partly_unknown,
    )
