"""Attacks and spells that can be used only so often."""

from msgspec.structs import replace

from tracker.model import fields
from tracker.model.combatant import Combatant
from tracker.model.sheet import Item, Sheet
from tracker.model.text import plural
from tracker.rules.ask import Ask
from tracker.rules.fight import Fight
from tracker.rules.rolls import make_roll

FIELDS = tuple(
    replace(field, section="Limited uses", is_rare=field.key != "recharge")
    for field in (
        fields.number("uses", "Uses", low=1, hint="empty: no limit"),
        fields.choice("per", "Per", ("round", "fight", "rest"), hint="empty: fight"),
        fields.number(
            "recharge", "Recharge", low=2, high=6, hint="once used, it is back on a d6 of this or more"
        ),
        fields.number("used", "Used"),
    )
)


RECHARGE = make_roll("recharge", (6,))


def recharges(item: Item) -> bool:
    return "recharge" in item.stats


def is_limited(item: Item) -> bool:
    return "uses" in item.stats or recharges(item)


def _most(item: Item) -> int:
    """One that recharges has a single use, unless it says otherwise."""
    return item.stats.get("uses", 1)


def _period(item: Item) -> str:
    return item.traits.get("per", "fight")


def is_per_round(item: Item) -> bool:
    return _period(item) == "round"


def _refilled(item: Item) -> Item:
    return replace(item, stats={key: number for key, number in item.stats.items() if key != "used"})


def remaining(item: Item) -> int:
    """Of an item that has a limit."""
    return max(0, _most(item) - item.stats.get("used", 0))


def has_any_left(item: Item) -> bool:
    return not is_limited(item) or remaining(item) > 0


def left(item: Item) -> str:
    uses = _most(item)
    if recharges(item):
        state = f"{remaining(item)} of {uses} left" if uses > 1 else "ready" if remaining(item) else "spent"
        return f"{state}, recharges on {item.stats['recharge']}+"
    when = "until a rest" if _period(item) == "rest" else f"this {_period(item)}"
    return f"{remaining(item)} of {uses} left {when}"


def spend(fight: Fight, ask: Ask, who: Combatant, kind: str, name: str) -> None:
    who = fight.latest(who)
    item = next((item for item in who.owned(kind) if item.name == name and is_limited(item)), None)
    if item is None:
        return
    uses, used = _most(item), item.stats.get("used", 0) + 1
    if used > uses and recharges(item):
        ask.limit(
            f"{who.name}'s {item.name} is spent until it recharges, on {item.stats['recharge']} or more"
        )
    elif used > uses:
        ask.limit(f"{who.name}'s {item.name} has {plural(uses, 'use')} a {_period(item)}, and none is left")
    fight.set_item(who, replace(item, stats=item.stats | {"used": min(used, uses)}))
    if recharges(item) and uses == 1:
        ask.say("· spent until it recharges")
    else:
        ask.say("· use {} of {}", used, uses)


def recharge(fight: Fight, ask: Ask, who: Combatant) -> None:
    """Their turn starts. A spell that is under way is only a copy, and has nothing to regain."""
    for item in who.items:
        if "used" in item.stats and recharges(item) and item.kind in fight.game.kinds:
            needed = item.stats["recharge"]
            ask.about(who)
            if ask.roll(RECHARGE, needed - 1, needed) >= needed:
                fight.set_item(who, _refilled(item))
                ask.say("≥ {}", needed)
                ask.note("{}'s {} is ready again", who, item.name, tone="reminder")
            else:
                ask.say("< {}", needed)
                ask.note("{}'s {} is still spent", who, item.name)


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
