"""The one notation for dice and formulas, such as `2d6+3` or `(might + 1)d10cs>=8`: reading and writing it.

    formula    = both, then any more after `or`
    both       = comparison, then any more after `and`
    comparison = `not` and a comparison; or a sum, then perhaps another after >=, <=, ==, !=, > or <
    sum        = product, then any more after + or -
    product    = factor, then any more after * or /
    factor     = a factor after + or -; or a value; or dice, which may start with a value as their count
    value      = a number, a name, a formula in brackets, or min, max or if with formulas in brackets

Each line of that is a method of `_Reader`. Nothing here is ever run as code.
"""

import re
from functools import reduce

from msgspec.structs import replace

from tracker.model.errors import Refusal
from tracker.model.expressions import (
    COMPARISONS,
    MOST_KEPT_AMONG,
    TOO_MANY_DICE,
    Either,
    Expression,
    Group,
    Operation,
    Pool,
    group_of,
)
from tracker.model.text import brief

MOST_BRACKETS = 20
FUNCTIONS = ("min", "max", "if")
WORDS = (*FUNCTIONS, "and", "or", "not")

NAME = re.compile(r"[^\W\d]\w*(?:\.\w+)*")
DIE = re.compile(r"d(?:[0-9]{1,9}|%|f(?!\w)|(?=\())")
_NUMBER = re.compile(r"[0-9]{1,9}")
_KEEPING = re.compile(r"(kh|kl|dh|dl|k)([0-9]{0,9})")
_EXPLODING = re.compile(r"!(?!=[^=])")
_COUNTING = re.compile(r"cs\s*(>=|<=|>|<|==?)\s*")
_COMPARING = re.compile(r">=|<=|==?|!=|>|<")
_OR, _AND, _NOT = (re.compile(rf"{word}\b") for word in ("or", "and", "not"))
_SIGN, _TIMES, _OPEN, _CLOSE, _COMMA = map(re.compile, (r"[-+]", r"[*/]", r"\(", r"\)", ","))
_SIGNS = str.maketrans({"−": "-", "–": "-", "×": "*", "÷": "/", "≥": ">=", "≤": "<=", "≠": "!="})


class Unreadable(Refusal):
    """It is not in the notation at all."""


class _Reader:
    def __init__(self, text: str) -> None:
        self.text, self.at, self.depth = text, 0, 0

    def touching(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """What comes next with no space before it, if that fits."""
        if found := pattern.match(self.text, self.at):
            self.at = found.end()
        return found

    def take(self, pattern: re.Pattern[str]) -> str:
        """What comes next, if that fits."""
        start = self.at + self.text.startswith(" ", self.at)
        if found := pattern.match(self.text, start):
            self.at = found.end()
        return found[0] if found else ""

    def lacks(self, wanted: str) -> Unreadable:
        rest = self.text[self.at :].strip()
        return Unreadable(f"{wanted} should come {f'before {brief(rest, 20)}' if rest else 'at the end'}.")

    def formula(self) -> Expression:
        left = self.both()
        while self.take(_OR):
            left = Operation("or", left, self.both())
        return left

    def both(self) -> Expression:
        left = self.comparison()
        while self.take(_AND):
            left = Operation("and", left, self.comparison())
        return left

    def comparison(self) -> Expression:
        if self.take(_NOT):
            return Operation("==", self.comparison(), 0)
        left = self.sum()
        if symbol := self.take(_COMPARING):
            left = Operation(symbol if symbol in COMPARISONS else "==", left, self.sum())
            if self.take(_COMPARING):
                raise Unreadable("Write two comparisons with `and` between them.")
        return left

    def sum(self) -> Expression:
        left = self.product()
        while symbol := self.take(_SIGN):
            left = Operation(symbol, left, self.product())
        return left

    def product(self) -> Expression:
        left = self.factor()
        while symbol := self.take(_TIMES):
            left = Operation(symbol, left, self.factor())
        return left

    def factor(self) -> Expression:
        if sign := self.take(_SIGN):
            return self.factor() if sign == "+" else Operation("-", 0, self.factor())
        if die := self.take(DIE):
            return self.dice(1, die)
        value = self.value()
        counted = self.touching(DIE)
        return self.dice(value, counted[0]) if counted else value

    def value(self) -> Expression:
        if number := self.take(_NUMBER):
            if self.text.startswith(".", self.at):
                raise Unreadable("Numbers are whole. For a half, write /2.")
            return int(number)
        name = self.take(NAME)
        if name == "not":
            raise Unreadable("Here `not` and its test go in brackets, as in 2 + (not armed).")
        if name and name not in FUNCTIONS:
            if self.text.startswith("(", self.at):
                raise Unreadable(f"There is no function {brief(name)}; there are min, max and if.")
            return name
        if not self.take(_OPEN):
            raise self.lacks("An opening bracket" if name else "A number, a name or dice")
        return _called(name, self.bracketed(several=bool(name)))

    def bracketed(self, several: bool) -> list[Expression]:
        self.depth += 1
        if self.depth > MOST_BRACKETS:
            raise Unreadable(f"Brackets can go {MOST_BRACKETS} deep at most.")
        inside = [self.formula()]
        while several and self.take(_COMMA):
            inside.append(self.formula())
        if not self.take(_CLOSE):
            raise self.lacks("A closing bracket")
        self.depth -= 1
        return inside

    def dice(self, count: Expression, die: str) -> Expression:
        sides = self.value() if die == "d" else {"d%": 100, "df": 3}.get(die) or int(die[1:])
        pool = Pool(count, sides, is_fate=die == "df")
        if pool.is_fate:
            return _sized(pool)
        pool = replace(pool, explodes=bool(self.touching(_EXPLODING)))
        if counting := self.touching(_COUNTING):
            pool = replace(
                pool, counts=counting[1] if counting[1] in COMPARISONS else "==", mark=self.value()
            )
        elif keeping := self.touching(_KEEPING):
            pool = replace(
                pool, keeping="kh" if keeping[1] == "k" else keeping[1], number=int(keeping[2] or 1)
            )
        return _sized(pool)


def _called(name: str, inside: list[Expression]) -> Expression:
    if name == "if":
        if len(inside) != 3:
            raise Unreadable("Write if(TEST, THEN, OTHERWISE), with all three.")
        return Either(*inside)
    if name and len(inside) < 2:
        raise Unreadable(f"Write {name}(A, B), with at least two.")
    return reduce(lambda left, right: Operation(name, left, right), inside)


def _sized(pool: Pool) -> Expression:
    """Dice that are written out in full must be some dice."""
    count, sides, mark = pool.count, pool.sides, pool.mark
    if not (isinstance(count, int) and isinstance(sides, int) and isinstance(mark, int)):
        return pool
    if not (count and sides):
        raise Refusal(TOO_MANY_DICE)
    if pool.explodes and sides == 1:
        raise Unreadable("A die of one side would explode for ever.")
    kept = pool.number if pool.keeping.startswith("k") else count - pool.number
    if pool.keeping and not 1 <= kept <= count <= MOST_KEPT_AMONG:
        raise Refusal(
            f"{written(pool)} must keep at least one of its dice, and can have up to {MOST_KEPT_AMONG}."
        )
    return group_of(pool, count, sides, mark)


def read(text: str) -> Expression:
    reader = _Reader(" ".join(text.lower().translate(_SIGNS).replace("=>", ">=").replace("=<", "<=").split()))
    try:
        expression = reader.formula()
    except RecursionError:
        raise Unreadable("It has too many signs in a row.") from None
    if reader.take(DIE):
        raise Unreadable(
            "Write the number of dice just before the d, in brackets if it is a name: (might)d6."
        )
    if reader.at < len(reader.text):
        raise reader.lacks("A sign such as + or >=")
    return expression


_LEVELS = {"or": 1, "and": 2, **dict.fromkeys(COMPARISONS, 3), "+": 4, "-": 4, "*": 5, "/": 5}


def _as_a_pool(group: Group) -> Pool:
    keeping = "" if group.keep == group.count else "kh" if group.highest else "kl"
    return Pool(
        group.count, group.sides, group.mark, group.counts, group.explodes, group.is_fate, keeping, group.keep
    )


def _written_dice(pool: Pool) -> str:
    def figure(node: Expression) -> str:
        return str(node) if isinstance(node, int) else f"({written(node)})"

    dice = f"{'' if pool.count == 1 else figure(pool.count)}d{'F' if pool.is_fate else figure(pool.sides)}"
    dice += "!" if pool.explodes else ""
    dice += f"cs{pool.counts}{figure(pool.mark)}" if pool.counts else ""
    return dice + (f"{pool.keeping}{pool.number}" if pool.keeping else "")


def written(node: Expression, within: int = 0) -> str:
    """As it would be typed. `within` is how tightly its surroundings bind."""
    if isinstance(node, int | str):
        return str(node)
    if isinstance(node, Group | Pool):
        return _written_dice(_as_a_pool(node) if isinstance(node, Group) else node)
    if isinstance(node, Either):
        return f"if({written(node.test)}, {written(node.then)}, {written(node.otherwise)})"
    if node.symbol in FUNCTIONS:
        return f"{node.symbol}({written(node.left)}, {written(node.right)})"
    level = _LEVELS[node.symbol]
    symbol = node.symbol if node.symbol in "*/" else f" {node.symbol} "
    left = written(node.left, level + (node.symbol in COMPARISONS))
    text = left + symbol + written(node.right, level + 1)
    if node.symbol == "-" and node.left == 0:
        text = "-" + written(node.right, max(_LEVELS.values()) + 1)
    return f"({text})" if level < within else text
