"""Commands that add, edit and remove combatants and their things."""

import re
from collections.abc import Collection
from functools import partial

from msgspec.structs import replace

from tracker.language.verbs.library import from_entry, removed_namesake
from tracker.model.combatant import Combatant
from tracker.model.errors import MAX_COMBATANTS, Refusal
from tracker.model.fields import Edit
from tracker.model.library.entries import CREATURE_KINDS, Entry
from tracker.model.sheet import GEAR, SIDES, THING, Item, Sheet
from tracker.model.text import parse_name
from tracker.rules import order, roster, tracks
from tracker.rules.ask import Ask
from tracker.rules.commands.args import Args
from tracker.rules.commands.catalogue import foe_named
from tracker.rules.commands.command import Command, Param, Pick, fixed
from tracker.rules.contract.game import Game
from tracker.rules.contract.rules import ItemKind
from tracker.rules.fight import Fight
from tracker.rules.sheets import editing, sheet
from tracker.rules.sheets.items import another, item_summary, new_item, owned_item
from tracker.rules.sheets.links import (
    FOE,
    as_a_copy,
    link_fields,
    pointing_at,
    target_of,
    users_of,
    with_gear_ids,
)
from tracker.rules.sheets.table_fields import TABLE_FIELDS
from tracker.rules.visibility import fix_numbers


def _namesake(args: Args, name: str) -> Entry | None:
    try:
        return args.library.get("foe", name)
    except Refusal:
        return None  # Someone with stats can be added even when the library cannot be read.


def _with_maxima(fight: Fight, who: Combatant, edits: list[Edit]) -> list[Edit]:
    """For a newcomer, `hp=30` means 30 of 30. A library character's maximum is their own."""
    keys = {edit.key for edit in edits}
    maxima = [
        Edit(f"{edit.key}.max", edit.value)
        for edit in edits
        if edit.key in fight.game.tracks and edit.operator == "=" and f"{edit.key}.max" not in keys
    ]
    return edits if who.origin else [*(edit for edit in maxima if edit.value != "0"), *edits]


def _say_if_capped(fight: Fight, ask: Ask, was: Combatant, who: Combatant, edits: list[Edit]) -> None:
    for edit in edits:
        if edit.key in fight.game.tracks and edit.value.strip():
            wanted, most = edit.applied_to(fight.track(was, edit.key).now), fight.track(who, edit.key).max
            if wanted > most:
                label = fight.game.tracks[edit.key].label
                ask.say(
                    "· {} stops at its maximum of {}; {}.max={} raises that", label, most, edit.key, wanted
                )


def _entries_named(args: Args, name: str) -> list[Entry]:
    """The library's creature of that name, or else one for each name between its commas."""
    if entry := args.entry("name", lambda: args.library.get("foe", name)):
        return [entry]
    parts = [part.strip() for part in name.split(",") if part.strip()] if "," in name else []
    entries = [args.entry(f"name {part}", partial(args.library.get, "foe", part)) for part in parts]
    return list(filter(None, entries)) if all(entries) else []


def add(fight: Fight, args: Args, ask: Ask) -> None:
    game, name, count = fight.game, parse_name(args.text("name")), args.number("count", 1, 1, MAX_COMBATANTS)
    sides = [side for side in SIDES if side in args.flags]
    if len(sides) > 1:
        raise Refusal(f"Give one side, not {' and '.join(sides)}.")
    blank = sheet.new_sheet(game, name)
    not_stats = (*sheet.common_fields(game), *sheet.track_fields(game), *TABLE_FIELDS)
    has_stats = any(sheet.field_for(game, blank, edit.key) not in not_stats for edit in args.edits)
    if has_stats:
        if args.entry("namesake", partial(_namesake, args, name)):
            ask.say("a new creature, not the library's")
        _join(fight, args, ask, Combatant(blank), count)
    elif sides != ["event"] and (entries := _entries_named(args, name)):
        for entry in entries:
            _join(fight, args, ask, from_entry(fight, entry, alone=count == 1), count)
    elif count == 1 and (made_here := removed_namesake(fight, name)):
        _join(fight, args, ask, made_here, count)
    else:
        if not (sides or any(edit.key == "side" for edit in args.edits)):
            ask.say("not in the library, so a foe with plain stats; set side=pc for a player character")
        elif sides != ["event"]:
            ask.say("not in the library, so with plain stats")
        _join(fight, args, ask, Combatant(blank), count)


def _join(fight: Fight, args: Args, ask: Ask, who: Combatant, count: int) -> None:
    sides = [Edit("side", side) for side in SIDES if side in args.flags]
    who = editing.edited(fight.setting, who, [*sides, *_with_maxima(fight, who, args.edits)])
    if "later" in args.flags:
        who = replace(who, joins=max(1, fight.scene.round) + 1)
    if who.side != "pc":
        who = replace(roster.unlinked(who), sheet=as_a_copy(who.sheet))
    roster.add(fight, ask, who, count, group=order.new_group(fight) if "group" in args.flags else 0)


def _store(fight: Fight, ask: Ask, was: Combatant, who: Combatant) -> None:
    """Put an edited combatant back, with all that follows from the edit."""
    name = who.name.casefold()
    if name != was.name.casefold() and any(name == other.name.casefold() for other in fight.roster):
        raise Refusal(f"There is already a {who.name} in the fight; choose another name.")
    if was.hidden and not who.hidden:
        who = replace(who, seen=roster.sighting(fight))
    fight.put(who)
    if who.initiative != was.initiative and fight.scene.round:
        order.insert(fight, fight.change(who, group=0))


def set_values(fight: Fight, args: Args, ask: Ask) -> None:
    if not args.edits:
        raise Refusal(f"Say what to set, as in {fight.game.fields[0].key}+=1 or {fight.game.first_track}=5.")
    if any(edit.key in ("name", "alias", "side", "hidden") for edit in args.edits):
        fix_numbers(fight)
    for named in args.many():
        was = fight.latest(named)
        who = editing.edited(fight.setting, was, args.edits)
        touched = [sheet.field_for(fight.game, who.sheet, edit.key) for edit in args.edits]
        notes = [field for field in touched if field.key == "note"]
        others = [field for field in touched if field.key != "note"]
        _store(fight, ask, was, who)
        if others:
            editing.say_changes(fight, ask, was, who, [*others, *sheet.track_fields(fight.game)])
            _say_if_capped(fight, ask, was, who, args.edits)
            ask.note("{} is edited", was)
        if notes:
            editing.say_changes(fight, ask, was, who, notes)
            ask.note("{} is edited", was, private=True)
        if who.side == "event":
            fight.game.leaves_play(fight, ask, fight.latest(who))
        tracks.settle(fight, ask, fight.latest(who))


def _set_hidden(fight: Fight, args: Args, ask: Ask, *, hidden: bool) -> None:
    fix_numbers(fight)
    for who in args.many():
        _store(fight, ask, who, replace(who, hidden=hidden))
        ask.note("{} is hidden" if hidden else "{} appears", fight.latest(who), public=who.hidden)


def note(fight: Fight, args: Args, ask: Ask) -> None:
    for who in args.many():
        ask.say("{}", args.text("text", "cleared"))
        ask.note("Note on {}", fight.change_sheet(who, note=args.text("text")), private=True)


def _without_figure(kind: ItemKind, who: Sheet, name: str) -> tuple[str, str]:
    """`Crowbar 2` ends in a figure. `Glock 17` does not, and nor does `Sabre 2` for someone with a Sabre."""
    stem, _, last = name.rpartition(" ")
    is_a_copy = owned_item(who, kind.name, name) or (last.isdigit() and owned_item(who, kind.name, stem))
    return (stem, last) if stem and re.fullmatch("[+-]?[0-9]", last) and not is_a_copy else (name, "")


def item_meant(kind: ItemKind, args: Args, who: Sheet) -> tuple[Item, list[Edit]]:
    """The library's item of that name if no figures are given, else a plain one; and the figures."""
    name = parse_name(args.text("name"))
    edits = [Edit(key, args.text(key)) for key in kind.positional if key in args.values] + args.edits
    if kind.in_library and not edits:
        entry = args.entry("name", lambda: args.library.get(kind.name, name))
        if entry and entry.item:
            return (another(who, entry.item) if kind.repeats else entry.item), edits
    if kind.figure and all(edit.key != kind.figure for edit in edits):
        stem, figure = _without_figure(kind, who, name)
        if figure:
            return new_item(kind, stem), [Edit(kind.figure, figure), *edits]
    return new_item(kind, name), edits


def _give(kind: ItemKind, fight: Fight, args: Args, ask: Ask) -> None:
    for who in args.creatures():
        like, edits = item_meant(kind, args, who.sheet)
        is_new = owned_item(who.sheet, kind.name, like.name) is None
        who, item = editing.equipped(fight, ask, who, like, edits)
        if who.origin and is_new and kind.name in GEAR:
            who = replace(who, sheet=with_gear_ids(who.sheet, args.stamp + who.origin))
        ask.say("{}", item_summary(kind, item))
        ask.note("{} gets {}" if is_new else "{}'s {} changes", fight.put(who), item.name)
        _check_links(args, ask, who, item, {edit.key for edit in edits} if not is_new else item.traits.keys())


def _check_links(args: Args, ask: Ask, who: Combatant, item: Item, keys: Collection[str]) -> None:
    """Say now if it names something that is not there, and not when it is needed."""
    game = args.fight.game
    for field in link_fields(game, item):
        name = item.traits[field.key]
        if field.key not in keys or field.refers_to not in (FOE, THING):
            continue
        if field.refers_to == THING and not target_of(who.sheet, item, field):
            ask.note("{} has no {} for {} yet", who, name, item.name, tone="warn")
        elif field.refers_to == FOE:
            if foe := args.entry(f"{field.key} {name}", partial(foe_named, args.library, item, field.key)):
                args.fight.set_item(who, pointing_at(item, field.key, foe.id, foe.name))
            else:
                ask.note("The library has no foe {} for {} yet", name, item.name, tone="warn")


def _things(args: Args) -> list[Item]:
    kinds = args.fight.game.kinds
    return [
        item for item in args.one().items if item.kind in kinds and args.text("kind", item.kind) == item.kind
    ]


def discard(fight: Fight, args: Args, ask: Ask) -> None:
    who = args.creature()
    item = args.item("name", who, _things(args), "thing to discard")
    ask.note("{} loses {}", fight.drop_item(who, item), item.name)
    for user in users_of(fight.game, who.sheet, item):
        ask.note("{}'s {} still needs {}", who, user.name, item.name, tone="warn")
    fight.game.discarded(fight, ask, who, item)


def _addable(args: Args) -> list[Pick]:
    entries = args.library.entries(*reversed(CREATURE_KINDS), "party", "encounter")
    return [Pick(entry.name, entry.kind, verb="" if entry.sheet else entry.kind) for entry in entries]


def _with_article(noun: str) -> str:
    if noun == "armour":
        return noun
    return f"an {noun}" if noun[0] in "aeiou" else f"a {noun}"


def _item_command(kind: ItemKind) -> Command:
    def known(args: Args) -> list[Pick]:
        owned = [item for who in args.many() for item in who.owned(kind.name)]
        in_library = [entry.item for entry in args.library.entries(kind.name) if entry.item]
        return [Pick(item.name, item_summary(kind, item)) for item in (*owned, *in_library)]

    by_key = {field.key: field for field in kind.fields}
    positional = [
        Param(
            key,
            "number" if by_key[key].is_number else "word",
            optional=True,
            choices=fixed(*by_key[key].choices),
        )
        for key in kind.positional
    ]
    return Command(
        kind.name,
        f"Give or change {_with_article(kind.name)}",
        partial(_give, kind),
        params=(
            Param("who", "who", prompt=f"Whose {kind.name}?"),
            Param("name", "name", prompt=f"Which? For example {kind.example}", choices=known),
            *positional,
        ),
        fields=(sheet.NAME, *kind.fields),
        pool_prefix=kind.pool_prefix,
        group="Sheets",
        aliases=kind.aliases,
    )


def commands(game: Game) -> tuple[Command, ...]:
    def who(prompt: str) -> Param:
        return Param("who", "who", prompt=prompt)

    return (
        Command(
            "add",
            "Add from the library, or with stats",
            add,
            params=(
                Param("count", "number", optional=True),
                Param(
                    "name", "name", prompt="Who joins? For example 4 goblin, or a new name", choices=_addable
                ),
            ),
            flags=(*SIDES, "later", "group"),
            fields=sheet.all_fields(game),
            open_keys=True,
            key="+",
            group="Sheets",
            repeatable=True,
        ),
        Command(
            "set",
            "Change a stat, track or defence",
            set_values,
            params=(who("Change whom?"),),
            fields=sheet.all_fields(game),
            rest=f"What changes? Such as {game.fields[0].key}+=1, {game.first_track}.temp=5 or defend=best",
            open_keys=True,
            key="S",
            group="Sheets",
        ),
        Command(
            "remove",
            "Take someone out of the list",
            lambda fight, args, ask: roster.remove(fight, ask, args.many()),
            params=(who("Remove whom?"),),
            key="-",
            group="Sheets",
        ),
        *(_item_command(kind) for kind in game.item_kinds if kind.name != THING),
        Command(
            "discard",
            "Take a thing off a sheet",
            discard,
            params=(
                Param("who", "one", prompt="Whose?"),
                Param(
                    "name",
                    "name",
                    prompt="Discard what?",
                    choices=lambda args: [Pick(i.name, i.kind) for i in _things(args)],
                    menu="always",
                ),
            ),
            options=(Param("kind", choices=fixed(*game.kinds)),),
            group="Sheets",
        ),
        Command(
            "note",
            "A private note on someone",
            note,
            params=(who("A note on whom?"), Param("text", "text", optional=True, prompt="Your note")),
            key="N",
            group="Sheets",
        ),
        Command(
            "hide",
            "Hide from the players' view",
            partial(_set_hidden, hidden=True),
            params=(who("Hide whom?"),),
            key="[",
            group="Sheets",
            needs_fight=True,
        ),
        Command(
            "reveal",
            "Show in the players' view",
            partial(_set_hidden, hidden=False),
            params=(who("Reveal whom?"),),
            key="]",
            group="Sheets",
            needs_fight=True,
        ),
    )
