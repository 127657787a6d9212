"""How many ways some dice have of coming to each value."""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from math import comb
from operator import add

from tracker.analysis.deadline import check_the_time
from tracker.model.expressions import ARITHMETIC, Expression, Group, Operation, number_of

Ways = dict[int, int]


def _of_one_die(group: Group) -> Ways:
    sides, throws = group.sides, group.most_throws
    if not group.explodes:
        return Counter(map(group.worth, group.shows()))
    ways: Ways = Counter()
    for explosions in range(throws):
        throws_left = throws - explosions - 1
        weight = sides**throws_left
        for face in range(1, sides if throws_left else sides + 1):
            ways[group.worth(explosions * sides + face)] += weight
    return ways


def combined(combine: Callable[[int, int], int], left: Ways, right: Ways) -> Ways:
    ways: Ways = {}
    for one, weight in left.items():
        check_the_time()
        for other, times in right.items():
            value = combine(one, other)
            ways[value] = ways.get(value, 0) + weight * times
    return ways


def _of_the_kept(group: Group, die: Ways) -> Ways:
    """Value by value from the most wanted, counting how many of the dice show each."""
    ways: Counter[int] = Counter()
    states, worse = Counter({(0, 0): 1}), sum(die.values())
    for value, times in sorted(die.items(), reverse=group.highest):
        check_the_time()
        worse -= times
        later: Counter[tuple[int, int]] = Counter()
        for (placed, total), weight in states.items():
            left = group.count - placed
            for more in range(left + 1):
                these = weight * comb(left, more) * times**more
                if placed + more < group.keep:
                    later[placed + more, total + more * value] += these
                else:
                    ways[total + (group.keep - placed) * value] += these * worse ** (left - more)
        states = later
    return +ways


@lru_cache(maxsize=256)
def ways_of(node: Expression) -> Ways:
    if isinstance(node, Operation):
        return combined(ARITHMETIC[node.symbol], ways_of(node.left), ways_of(node.right))
    if not isinstance(node, Group):
        return {number_of(node, {}): 1}
    ways = die = _of_one_die(node)
    if node.keep < node.count:
        return _of_the_kept(node, die)
    for _ in range(node.count - 1):
        ways = combined(add, ways, die)
    return ways
