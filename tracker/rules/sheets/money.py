"""The party's money: what it is called, what things cost in it, and whose pays."""

import re

from msgspec.structs import replace

from tracker.model import fields
from tracker.model.amounts import is_amount
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.fields import Field
from tracker.model.sheet import THING, Item, Sheet
from tracker.model.text import brief, parse_name, quote
from tracker.rules.ask import Ask
from tracker.rules.fight import Fight
from tracker.rules.sheets import things

METALS = {"gold": "gp", "silver": "sp", "copper": "cp", "platinum": "pp"}
OTHER_MONEY = ("coin", "credit", "crown", "dollar", "euro", "pound", "cash", "money", "$", "£", "€", "¥")


def metal_of(name: str) -> str | None:
    """`gold`, for gp, gold pieces and the like."""
    for metal, short in METALS.items():
        if re.fullmatch(f"{short}|{metal}( pieces?| coins?)?|pieces? of {metal}", name.casefold()):
            return metal
    return None


def _parse_money(text: str) -> str:
    name = parse_name(text)
    if is_amount(name.split()[0]):
        raise Refusal(f"Money is the name of a thing, such as gold, and {brief(name)} is an amount.")
    return name


MONEY = Field("money", "What prices are paid in", _parse_money, "coin", hint="coin, or any other thing")
PRICE = replace(fields.number("price", "Price", hint="for one"), is_minor=True)


def money_name(fight: Fight) -> str:
    return fight.house_rule(MONEY.key)


def money_of(fight: Fight, sheet: Sheet) -> int:
    return things.count_of(sheet, money_name(fight))


def is_money(fight: Fight, item: Item) -> bool:
    return things.find_thing(Sheet("", items=(item,)), money_name(fight)) is not None


def as_a_thing(fight: Fight) -> Item:
    return Item(THING, money_name(fight), {"count": 0})


def has_the_purse(fight: Fight, who: Combatant) -> bool:
    return fight.scene.party is not None and who.side == "pc"


def add_to_purse(fight: Fight, ask: Ask, like: Item, count: int) -> None:
    fight.scene.purse = things.with_more(ask, fight.scene.purse, like, count, "purse")


def _of_other_money(fight: Fight, who: Combatant) -> str:
    """A word about the largest heap that looks like money, but is not what prices are in."""
    purse = fight.scene.purse.items if has_the_purse(fight, who) else ()
    heaps = [
        thing
        for thing in (*who.owned(THING), *purse)
        if (metal_of(thing.name) or thing.name.casefold().removesuffix("s") in OTHER_MONEY)
        and not is_money(fight, thing)
    ]
    if not heaps:
        return ""
    heap = max(heaps, key=lambda thing: thing.stats["count"])
    command = f"rule money {quote(heap.name)}"
    return f"; to spend the {heap.stats['count']:,} {heap.name}, first give the command {command}"


def pay(fight: Fight, ask: Ask, who: Combatant, cost: int, what: str) -> None:
    """Their own money goes first, and the purse makes up the rest. Forced, it takes what there is."""
    money, own = as_a_thing(fight), money_of(fight, fight.latest(who).sheet)
    common = money_of(fight, fight.scene.purse) if has_the_purse(fight, who) else 0
    if cost > own + common:
        in_purse = f" and the purse has {common:,}" if has_the_purse(fight, who) else ""
        advice = _of_other_money(fight, who)
        ask.limit(f"{what} costs {cost:,} {money.name}, but {who.name} has {own:,}{in_purse}{advice}")
    if from_own := min(cost, own):
        label = f"own {money.name}"
        fight.write(who, things.with_more(ask, fight.latest(who).sheet, money, -from_own, label))
    if from_purse := min(cost - from_own, common):
        add_to_purse(fight, ask, money, -from_purse)
