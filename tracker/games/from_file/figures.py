"""What the names in a formula stand for, on one sheet or in one attack."""

from functools import lru_cache

from tracker.games.from_file.rulebook import Figure, Rulebook
from tracker.model.damage import Part, parts_of
from tracker.model.dice import parse_dice
from tracker.model.errors import Refusal
from tracker.model.expressions import (
    Expression,
    Operation,
    bound,
    groups_of,
    names_in,
    number_of,
    sum_of,
    terms_of,
    within_limits,
)
from tracker.model.sheet import Item, Sheet
from tracker.rules.combat.readiness import readiest_first, run_out

Known = tuple[tuple[str, Expression], ...]
"""Names and their values, in a form that can be hashed."""
TARGET = "target."
BARE_HANDS = Item("weapon", "fist")
"""It has no figures, so it has the defaults."""


def written_on(item: Item, key: str, figure: Figure) -> int | str:
    return item.stats.get(key, item.traits.get(key, figure.default))


def parts_in(book: Rulebook, written: int | str) -> tuple[Part, ...]:
    return parts_of(str(written), book.item_names)


def as_a_formula(book: Rulebook, written: str) -> Expression:
    """All its kinds of damage together."""
    return _as_a_formula(written, book.item_names)


@lru_cache(maxsize=1024)
def _as_a_formula(written: str, names: tuple[str, ...]) -> Expression:
    return sum_of([(1, parse_dice(part.dice, names).as_a_tree()) for part in parts_of(written, names)])


def only_the_dice(formula: Expression) -> Expression:
    return sum_of([term for term in terms_of(formula) if groups_of(term[1])])


class Figures:
    """One sheet's. Each is worked out once, when it is first wanted."""

    def __init__(self, book: Rulebook, sheet: Sheet) -> None:
        self.book, self.sheet = book, sheet
        self._values: dict[str, Expression] = {}

    def __getitem__(self, name: str) -> Expression:
        if name not in self._values:
            self._values[name] = self._worked_out(name)
        return self._values[name]

    def has(self, name: str) -> bool:
        book, stem = self.book, name.partition(".")[0]
        if "." in name:
            return name in book.derived or stem in book.tracks or stem == "armour"
        return name in book.stats or name in book.derived or name in book.pools

    def values_for(self, formula: Expression) -> dict[str, Expression]:
        return {name: self[name] for name in names_in(formula) if self.has(name)}

    def bound(self, formula: Expression) -> Expression:
        return bound(formula, self.values_for(formula))

    def number(self, formula: Expression) -> int:
        return within_limits(number_of(formula, self.values_for(formula)))

    def _worked_out(self, name: str) -> Expression:
        book, stats = self.book, self.sheet.stats
        if name in book.stats:
            return stats.get(name, book.stats[name].default)
        if name in book.pools:
            return stats.get(name, 0)
        if name in book.derived:
            own = stats[name] if name in stats else self.number(book.derived[name])
            return own + sum(by for tag in self.sheet.tags for key, by in tag.stats if key == name)
        stem, _, part = name.partition(".")
        if stem == "weapon":
            return self._of_usual_weapon(part)
        return self._of_armour(part) if stem == "armour" else self._of_track(stem, part)

    def _of_track(self, name: str, part: str) -> int:
        track = self.sheet.tracks.get(name)
        most = track.max if track and track.fixed else max(0, self.number(self.book.tracks[name].maximum))
        lost = min(most, track.lost) if track else 0
        return {"max": most, "lost": lost, "now": most - lost}[part]

    def _of_armour(self, key: str) -> Expression:
        """Each further piece adds what it has beyond no armour at all."""
        figure = self.book.armour[key]
        unarmoured = self._of_figure(figure.default)
        worn = [self._of_figure(written_on(piece, key, figure)) for piece in self.sheet.owned("armour")]
        total = worn[0] if worn else unarmoured
        for piece in worn[1:]:
            more = Operation("-", piece, unarmoured) if isinstance(unarmoured, int) else piece
            total = bound(Operation("+", total, more), {})
        return total

    def _of_usual_weapon(self, name: str) -> Expression:
        """For a defender, who has named none."""
        key = name.removesuffix(".dice")
        usual = readiest_first(self.sheet, self.sheet.owned("weapon"), run_out)[:1] or [BARE_HANDS]
        value = self._of_figure(written_on(usual[0], key, self.book.weapon[key]))
        return value if key == name else only_the_dice(value)

    def _of_figure(self, written: int | str) -> Expression:
        return written if isinstance(written, int) else self.bound(as_a_formula(self.book, written))


class Duel:
    """Those of an attack: the attacker's, the weapon's and the target's."""

    def __init__(self, attacker: Figures, weapon: Item, target: Figures) -> None:
        self.attacker, self.weapon, self.target, self.book = attacker, weapon, target, attacker.book

    def with_weapon(self, formula: Expression, damage: str = "") -> Expression:
        """With the dice and stats that are written on the weapon. `damage` stands in for its own."""
        written: dict[str, Expression] = {}
        for name in names_in(formula):
            kind, _, rest = name.partition(".")
            if kind != "weapon":
                continue
            key = rest.removesuffix(".dice")
            stands_in = bool(damage) and key == "damage"
            value = damage if stands_in else written_on(self.weapon, key, self.book.weapon[key])
            if isinstance(value, str):
                tree = as_a_formula(self.book, value)
                if groups_of(tree) and not (stands_in or self.book.weapon[key].may_have_dice):
                    raise Refusal(f"{self.weapon.name}'s {key} cannot have dice in this fight's rules.")
                written[name] = tree if key == rest else only_the_dice(tree)
        return bound(formula, written) if written else formula

    def of_attacker(self, formula: Expression) -> dict[str, Expression]:
        """Of a formula that has been through `with_weapon`."""
        values = self.attacker.values_for(formula)
        for name in names_in(formula):
            if name.startswith("weapon."):
                key = name.removeprefix("weapon.").removesuffix(".dice")
                values[name] = (
                    0 if name.endswith(".dice") else written_on(self.weapon, key, self.book.weapon[key])
                )
        return values

    def of_target(self, formula: Expression) -> dict[str, Expression]:
        return {
            name: self.target[name.removeprefix(TARGET)]
            for name in names_in(formula)
            if name.startswith(TARGET)
        }

    def bound(self, formula: Expression) -> Expression:
        """All that is left to name is what is rolled."""
        if isinstance(formula, int):
            return formula
        formula = self.with_weapon(formula)
        return bound(formula, self.of_attacker(formula) | self.of_target(formula))
