"""Attacks and spells that can be used only so often."""

from msgspec.structs import replace

from tracker.model import fields
from tracker.model.combatant import Combatant
from tracker.model.sheet import Item, Sheet
from tracker.model.text import plural
from tracker.rules.ask import Ask
from tracker.rules.fight import Fight

FIELDS = tuple(
    replace(field, section="Limited uses", is_rare=True)
    for field in (
        fields.number("uses", "Uses", low=1, hint="empty: no limit"),
        fields.choice("per", "Per", ("round", "fight", "rest"), hint="empty: fight"),
        fields.number("used", "Used"),
    )
)


def _period(item: Item) -> str:
    return item.traits.get("per", "fight")


def is_per_round(item: Item) -> bool:
    return _period(item) == "round"


def _refilled(item: Item) -> Item:
    return replace(item, stats={key: number for key, number in item.stats.items() if key != "used"})


def remaining(item: Item) -> int:
    """Of an item that has a limit."""
    return max(0, item.stats["uses"] - item.stats.get("used", 0))


def has_any_left(item: Item) -> bool:
    return "uses" not in item.stats or remaining(item) > 0


def left(item: Item) -> str:
    uses = item.stats["uses"]
    when = "until a rest" if _period(item) == "rest" else f"this {_period(item)}"
    return f"{remaining(item)} of {uses} left {when}"


def spend(fight: Fight, ask: Ask, who: Combatant, kind: str, name: str) -> None:
    who = fight.latest(who)
    item = next((item for item in who.owned(kind) if item.name == name and "uses" in item.stats), None)
    if item is None:
        return
    uses, used = item.stats["uses"], item.stats.get("used", 0) + 1
    if used > uses:
        ask.limit(f"{who.name}'s {item.name} has {plural(uses, 'use')} a {_period(item)}, and none is left")
    fight.set_item(who, replace(item, stats=item.stats | {"used": min(used, uses)}))
    ask.say("· use {} of {}", used, uses)


def new_round(fight: Fight, _: Ask, who: Combatant) -> None:
    for item in who.items:
        if "used" in item.stats and is_per_round(item):
            fight.set_item(who, _refilled(item))


def after_a_fight(item: Item) -> Item:
    return _refilled(item) if "used" in item.stats and _period(item) != "rest" else item


def after_a_rest(sheet: Sheet) -> Sheet:
    if not [item for item in sheet.items if "used" in item.stats]:
        return sheet
    return replace(sheet, items=tuple(map(_refilled, sheet.items)))
