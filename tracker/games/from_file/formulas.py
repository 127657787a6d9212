"""Questions about a formula's shape, each answered once."""

from collections.abc import Callable
from functools import lru_cache

from tracker.model.expressions import (
    Either,
    Expression,
    Operation,
    bound,
    children,
    names_in,
    sum_of,
    terms_of,
    with_children,
)
from tracker.model.notation import written


def depth_of(node: Expression) -> int:
    depth, level = 0, [node]
    while level:
        depth, level = depth + 1, [child for each in level for child in children(each)]
    return depth


@lru_cache(maxsize=1024)
def for_stat(node: Expression, stat: str) -> Expression:
    """With that stat's name wherever the formula says `stat`."""
    named = {
        name: name.removesuffix("stat") + stat for name in names_in(node) if name.split(".")[-1] == "stat"
    }
    return bound(node, named)


@lru_cache(maxsize=256)
def leaning(node: Expression, name: str) -> int:
    """1 if more of that value makes the formula greater or its test likelier, -1 if less does, else 0."""
    if not isinstance(node, Operation):
        return 1 if node == name else next(filter(None, (leaning(each, name) for each in children(node))), 0)
    left, right = leaning(node.left, name), leaning(node.right, name)
    if node.symbol == "==":
        return -left if node.right == 0 else 0  # `not` is read as a comparison with 0.
    signs = {"-": (1, -1), ">": (1, -1), ">=": (1, -1), "<": (-1, 1), "<=": (-1, 1), "!=": (0, 0)}
    of_left, of_right = signs.get(node.symbol, (1, 1))
    return of_left * left or of_right * right


def hoisted(node: Expression, fits: Callable[[Expression], bool], found: dict[str, Expression]) -> Expression:
    """With a name in place of each largest part that fits. `found` gains those parts, under their names."""
    if fits(node):
        name = node if isinstance(node, str) else f"[{written(node)}]"
        found[name] = node
        return name
    terms = terms_of(node)
    together = [term for term in terms if fits(term[1])]
    if len(together) > 1:
        others = [(sign, hoisted(term, fits, found)) for sign, term in terms if not fits(term)]
        return sum_of([*others, (1, hoisted(sum_of(together), fits, found))])
    return with_children(node, [hoisted(child, fits, found) for child in children(node)])


@lru_cache(maxsize=256)
def share_of(node: Expression, figure: str) -> Expression:
    """What the formula makes of that figure alone, with nothing else that it adds."""

    def mentions(part: Expression) -> bool:
        return any(name in (figure, f"{figure}.dice") for name in names_in(part))

    if not mentions(node):
        return 0
    if isinstance(node, Either):
        return Either(node.test, share_of(node.then, figure), share_of(node.otherwise, figure))
    if not isinstance(node, Operation):
        return node
    left, right = share_of(node.left, figure), share_of(node.right, figure)
    if node.symbol in ("*", "/"):
        return (
            Operation(node.symbol, left, node.right)
            if mentions(node.left)
            else with_children(node, (node.left, right))
        )
    if node.symbol in ("min", "max") and not (mentions(node.left) and mentions(node.right)):
        return left if mentions(node.left) else right
    return Operation(node.symbol, left, right)
