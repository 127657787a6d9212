"""Making a formula's test, and saying how it went."""

from tracker.model.expressions import ARITHMETIC, Expression, Operation, Values, bound, number_of
from tracker.rules.ask import Ask

_SIGNS = {">=": "<≥", "<=": ">≤", ">": "≤>", "<": "≥<", "==": "≠=", "!=": "=≠"}
"""For each comparison, what is so if it fails, and if it holds."""


def holds(ask: Ask, test: Expression, rolled: Values, last: str = "roll") -> bool:
    """`last` names the total that the log has just shown, and need not show again."""
    if not (isinstance(test, Operation) and test.symbol in _SIGNS):
        return bool(bound(test, rolled))
    left, right = number_of(test.left, rolled), number_of(test.right, rolled)
    is_so = bool(ARITHMETIC[test.symbol](left, right))
    if test.left != last:
        ask.say("· {}", left)
    ask.say("{} {}", _SIGNS[test.symbol][is_so], right)
    return is_so
