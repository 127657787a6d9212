"""The command for the party's purse, which holds whatever things they keep in common."""

from tracker.language.verbs.gifts import KIND, settle_purse
from tracker.language.verbs.things import name_and_count, note_moved
from tracker.model.errors import Refusal
from tracker.model.sheet import THING, Item, Sheet
from tracker.model.text import unknown
from tracker.rules.ask import Ask
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Command, Param, Pick
from tracker.rules.fight import Fight
from tracker.rules.sheets import things
from tracker.rules.sheets.items import new_item
from tracker.rules.sheets.money import add_to_purse


def held_by(sheet: Sheet, name: str) -> Item:
    thing = things.find_thing(sheet, name)
    if thing is None:
        names = [each.name for each in sheet.owned(THING)]
        raise unknown("thing", name, names, f"{sheet.name} has none.")
    return thing


def purse(fight: Fight, args: Args, ask: Ask) -> None:
    if fight.scene.party is None:  # A correction may have taken the party out.
        raise Refusal("There is no party, so there is no purse.")
    name, given = name_and_count(args)
    count = 1 if given is None else given
    if (
        args.values.keys() >= {"from", "to"}
        or not count
        or (count < 0 and args.values.keys() & {"from", "to"})
    ):
        raise Refusal("Give a count above 0 with one of from= and to=, or any other count with neither.")
    if "from" in args.values:
        for who in args.creatures("from"):
            thing = held_by(who.sheet, name)
            things.add(fight, ask, who, thing, -count)
            add_to_purse(fight, ask, things.heap_for(fight.scene.purse, thing), count)
            note_moved(ask, "{} puts {} in the purse", who, thing, count)
    elif "to" in args.values:
        thing = held_by(fight.scene.purse, name)
        for who in args.creatures("to"):
            add_to_purse(fight, ask, thing, -count)
            things.add(fight, ask, who, things.heap_for(who.sheet, thing), count)
            note_moved(ask, "{} takes {} from the purse", who, thing, count)
    else:
        known = things.find_thing(fight.scene.purse, name) or things.used_up(fight.scene.purse, name)
        entry = None if known else args.entry("name", lambda: args.library.get(THING, name))
        thing = known or (entry.item if entry else None) or new_item(fight.game.kinds[THING], name)
        add_to_purse(fight, ask, thing, count)
        note_moved(ask, "{} gets {}" if count > 0 else "{} parts with {}", "The purse", thing, abs(count))


PURSE = Command(
    "purse",
    "Put things in the party's purse, or take them out",
    purse,
    settle=settle_purse,
    params=(
        Param(
            "name",
            "name",
            prompt="What? For example 30 coin, or -5 coin; add from=WHO or to=WHO",
            choices=lambda args: [Pick(thing.name) for thing in args.fight.scene.purse.items],
        ),
        Param("count", "number", optional=True),
    ),
    options=(Param("from", "who"), Param("to", "who"), KIND),
    group="Things",
)
