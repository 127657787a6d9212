"""An attack in d20 and in each example game, with its damage written out afresh in icepool's terms."""

from collections.abc import Callable
from typing import NamedTuple

import icepool
from icepool import Die, d, highest

from tracker import games


def game_called(key):
    """One that comes with the app, or an example."""
    if key in games.examples():
        return games.from_text(key, games.examples()[key].read_text(encoding="utf-8"))
    return games.load(key)


class Duel(NamedTuple):
    game: str
    script: str
    line: str
    damage: Callable[[], Die]


def d20():
    def after(die):
        if die == 20:
            return 2 @ d(8) + 3
        return d(8) + 3 if die > 1 and die + 5 >= 15 else 0

    return d(20).map(after)


def d20_with_two_kinds():
    def after(die):
        times = 2 if die == 20 else 1
        return times @ d(8) + 3 + (2 * times) @ d(6) // 2 if die + 5 >= 15 else 0

    return highest(d(20), d(20)).map(after)


def lantern():
    def after(dice):
        roll = dice + 3
        if roll < 9:
            return 0
        damage = 2 * d(6) if dice == 12 else d(6) + (roll - 9) // 2
        return (2 @ d(6) + 2 > roll).if_else(0, (damage - 1).clip(0, None))

    return (2 @ d(6)).map(after)


def fog():
    critical, plain = (
        (2 @ d(6) + 1 - 2).clip(0, None),
        (d(100) <= 30).if_else(0, (d(6) + 1 - 2).clip(0, None)),
    )
    return d(100).map(lambda roll: critical if roll <= 6 else plain if roll <= 65 else 0)


def neon():
    success = d(10) >= 8
    soak = 5 @ success
    return (9 @ success).map(lambda roll: (roll + 2 - soak).clip(0, None) if roll else 0)


def tides():
    fate = 4 @ Die([-1, 0, 1])
    return icepool.map(
        lambda roll, against: max(0, roll - against + 2 - 1) if roll >= against else 0, fate + 3, fate + 1
    )


def dust():
    six, eight = d(6).explode(depth=10), d(8).explode(depth=8)
    plain, raised = ((damage - 3).clip(0, None) for damage in (six + six, six + six + six))
    return (highest(eight, six) - 1).map(lambda roll: raised if roll >= 9 else plain if roll >= 5 else 0)


def barrow():
    return (d(10) - 2).clip(0, None)


def _duel(game, attacker, weapon, armour, damage, line="", target="", more=""):
    script = f"add A pc {attacker}\nweapon A Arm {weapon}\nadd B foe {target}\n{more}\n"
    return Duel(game, script + (armour and f"armour B Hide {armour}"), f"attack B by=A {line}", damage)


_KINDS = 'hit=5 damage="1d8+3 slashing + 2d6 fire"'
DUELS = {
    "d20": _duel("d20", "", "hit=5 damage=1d8+3", "", d20, target="ac=15"),
    "d20, with advantage and a resistance": _duel(
        "d20", "", _KINDS, "", d20_with_two_kinds, "advantage", "ac=15 resist=fire"
    ),
    "2d6, dodged": _duel("lantern", "", "hit=1", "soak=1", lantern, "defend=dodge"),
    "percentile, dodged": _duel("fog", "brawl=65", "damage=1d6+1", "points=2", fog, "defend=dodge"),
    "a pool, soaked": _duel("neon", "combat=4", "accuracy=1 damage=2", "plating=3", neon),
    "Fate dice, opposed": _duel("tides", "fight=3", "rating=2", "rating=1", tides),
    "exploding dice, wounded": _duel(
        "dust", "fighting=8", "damage=1d6!", "padding=1", dust, more="damage A 4"
    ),
    "no roll to hit": _duel("barrow", "", "damage=1d10", "protection=2", barrow),
}
