"""Whether a weapon can attack just now, and so which one is used when none is named."""

from collections.abc import Callable

from tracker.model.action import KEEP_WEAPON
from tracker.model.sheet import Item, Sheet
from tracker.rules.bosses import uses
from tracker.rules.commands.args import Args
from tracker.rules.sheets import things

Fault = Callable[[Sheet, Item], str]
"""Why its owner cannot attack with a weapon, in a word or two. Empty if they can."""


def _spent(_: Sheet, weapon: Item) -> str:
    return "" if uses.has_any_left(weapon) else "spent"


def run_out(who: Sheet, weapon: Item) -> str:
    """The faults that every game has. Phones show them, so the ammunition's name is left out."""
    ammo = weapon.traits.get("ammo")
    return _spent(who, weapon) or ("no ammo" if ammo and not things.count_of(who, ammo) else "")


def as_heeded(args: Args, fault: Fault) -> Fault:
    """The faults for which this action passes a weapon over."""
    return _spent if KEEP_WEAPON in args.flags else fault


def marked(name: str, fault: str) -> str:
    return f"{name} ({fault})" if fault else name


def readiest_first(who: Sheet, weapons: list[Item], fault: Fault) -> list[Item]:
    """The one last used, then the others. Any with a fault come last."""
    return sorted(weapons, key=lambda item: (bool(fault(who, item)), item.name != who.traits.get("used")))
