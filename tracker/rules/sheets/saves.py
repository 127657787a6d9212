"""What an item says of the save that it calls for. `combat/saving.py` plays it out."""

from tracker.model.damage import Part, parts_of, written
from tracker.model.sheet import Item

USUAL_TARGET = 10
SAID_WITH_IT = ("save", "save.target", "save.damage", "save.half", "damage", "deals", "hit", "aim", "tag")
"""The fields that `save_in_words` tells of, or that a save leaves without a use."""


def calls_for_a_save(item: Item) -> bool:
    return "save" in item.traits


def save_target(item: Item) -> int:
    return item.stats.get("save.target", USUAL_TARGET)


def save_damage(item: Item) -> str:
    """Dice that name no kind have the item's own."""
    if "save.damage" not in item.traits:
        return ""
    parts = parts_of(item.traits["save.damage"])
    return written([Part(dice, kind or item.traits.get("deals", "")) for dice, kind in parts])


def save_in_words(item: Item, damage: str = "", tag: str = "", has_target: bool = True) -> str:
    """`ACU 14 or 2d6 fire, half on a pass`. `damage` and `tag` stand in for what is written on it."""
    stat = item.traits["save"]
    damage = damage or save_damage(item) or item.traits.get("damage", "")
    damage = "" if damage == "0" else damage
    suffered = " and ".join(filter(None, (damage, tag or item.traits.get("tag")))) or "nothing"
    half = ", half on a pass" if damage and "save.half" in item.stats else ""
    target = f" {save_target(item)}" if has_target else ""
    return f"{stat.upper() if len(stat) <= 3 else stat.capitalize()}{target} or {suffered}{half}"
