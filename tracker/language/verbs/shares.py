"""Dividing a heap into equal whole shares, for `split` and `loot`."""

from tracker.model.combatant import Combatant
from tracker.model.sheet import Item
from tracker.model.text import listing
from tracker.rules.ask import Ask
from tracker.rules.fight import Fight
from tracker.rules.sheets import things
from tracker.rules.sheets.money import add_to_purse, has_the_purse
from tracker.rules.sheets.table_fields import public_name


def note_shares(ask: Ask, takers: list[Combatant], count: int, name: str, seen_as: str = "") -> None:
    """The players are told no names, since some who share may be hidden from them."""
    ask.note("{} shared out to {}", f"{count:,} {name}", listing((who.name for who in takers), "and", 5))
    if all(who.side == "pc" and not who.hidden for who in takers):
        ask.tell("{} shared out, {} each", f"{count:,} {seen_as or name}", f"{count // len(takers):,}")


def share_out(fight: Fight, ask: Ask, thing: Item, count: int, takers: list[Combatant]) -> None:
    """What is left over goes to the purse, or where there is none, to the first of them."""
    each, rest = divmod(count, len(takers))
    goes_to_purse = any(has_the_purse(fight, who) for who in takers)
    ask.say("· {:,} each", each)
    if rest and goes_to_purse:
        ask.say("· {} left over", rest)
        add_to_purse(fight, ask, things.heap_for(fight.scene.purse, thing), rest)
    elif rest:
        ask.say("· with no purse, {} keeps the {} left over", takers[0].name, rest)
    for who in takers:
        sheet = fight.latest(who).sheet
        heap = things.heap_for(sheet, thing)
        if share := each + (rest if who is takers[0] and not goes_to_purse else 0):
            fight.write(who, things.with_count(sheet, heap, things.count_of(sheet, heap.name) + share))
    note_shares(ask, takers, count, thing.name, public_name(thing))
