"""Commands that add, edit and remove combatants."""

import re
from functools import partial

from msgspec.structs import replace

from tracker.language.verbs import gear
from tracker.language.verbs.library import from_entry, removed_namesake
from tracker.language.verbs.table import noted
from tracker.library.campaign.following import is_present
from tracker.model.combatant import Combatant
from tracker.model.errors import MAX_COMBATANTS, Refusal
from tracker.model.fields import Edit, by_name
from tracker.model.library.entries import CREATURE_KINDS, Entry
from tracker.model.sheet import SIDES
from tracker.model.text import brief, parse_name, quote, slip_for, split_number
from tracker.rules import order, roster, tracks
from tracker.rules.ask import Ask
from tracker.rules.combat.aiming import on_side
from tracker.rules.commands.args import Args
from tracker.rules.commands.catalogue import in_any_number
from tracker.rules.commands.command import Command, Param, Pick
from tracker.rules.commands.likelihood import (
    OFTEN,
    SELDOM,
    always,
    if_they,
    of_adding,
)
from tracker.rules.commands.patients import spare_beaten_foes
from tracker.rules.contract.game import Game
from tracker.rules.fight import Fight
from tracker.rules.rolled_health import is_rolled, roll_maxima
from tracker.rules.sheets import editing, sheet
from tracker.rules.sheets.links import (
    as_a_copy,
)
from tracker.rules.sheets.table_fields import TABLE_FIELDS, is_dead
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
        if edit.key in fight.game.tracks and edit.value.strip() and not is_rolled(edit.value):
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


def _settle_newcomer(args: Args) -> None:
    """With no side and no stats, a name that is nearly one from the library is not taken for a new foe."""
    name, named = parse_name(args.text("name")), args.fight.game.field_names
    if "name" not in args.quoted:
        name = args.values["name"] = re.sub("^an? ", "", name)
    stats = [named[edit.key] for edit in args.edits if edit.key in named]
    if stats and all(field.is_flag for field in stats) and _namesake(args, name):
        args.flags.add(gear.FROM_LIBRARY)
    if args.edits or args.flags & {*SIDES} or "name" in args.quoted or args.library.get("foe", name):
        return
    parts = [part.strip() for part in name.split(",")]
    if any(part[:1].isdigit() for part in parts[1:]):
        raise Refusal(
            "A count is for one kind; add each on its own line. A name with a comma goes in quotes."
        )
    for listed in ([name], parts):
        if all(entries := [in_any_number(args.library, each, "foe") for each in listed]):
            args.values["name"] = ", ".join(entry.name for entry in entries if entry)
            return
    for kind in ("party", "encounter", *args.fight.game.kinds):
        if args.library.get(kind, name):
            raise Refusal(f"The library's {name} is for the command {kind}. For someone new, add foe or pc.")
    stem, number = split_number(name)
    if number and (entry := args.library.get("foe", stem)):
        meant: str | None = f"add {number} {quote(entry.name)}"
    else:
        meant = slip_for(name, (entry.name for entry in args.library.entries(*CREATURE_KINDS)))
    if meant and not removed_namesake(args.fight, name):
        raise Refusal(f"The library has no {name}; did you mean {meant}? For someone new, add foe or pc.")


def add(fight: Fight, args: Args, ask: Ask) -> None:
    game, name, count = fight.game, parse_name(args.text("name")), args.number("count", 1, 1, MAX_COMBATANTS)
    sides = [side for side in SIDES if side in args.flags]
    if len(sides) > 1:
        raise Refusal(f"Give one side, not {' and '.join(sides)}.")
    blank = sheet.new_sheet(game, name)
    not_stats = (*sheet.common_fields(game), *sheet.track_fields(game), *TABLE_FIELDS)
    has_stats = any(sheet.field_for(game, blank, edit.key) not in not_stats for edit in args.edits)
    if has_stats and gear.FROM_LIBRARY not in args.flags:
        if args.entry("namesake", partial(_namesake, args, name)):
            ask.say("a new creature, not the library's")
        _join(fight, args, ask, Combatant(blank), count)
    elif sides != ["event"] and (entries := _entries_named(args, name)):
        for entry in entries:
            if entry.sheet and is_dead(entry.sheet) and not is_present(fight, entry):
                ask.limit(f"{entry.name} is dead; revive, on the party's screen, brings them back")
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
    who = editing.edited(fight.ruleset, who, [*sides, *_with_maxima(fight, who, args.edits)])
    if "later" in args.flags:
        who = replace(who, joins=max(1, fight.scene.round) + 1)
    if who.side != "pc":
        who = replace(roster.unlinked(who), sheet=as_a_copy(who.sheet))
    group = order.new_group(fight) if "group" in args.flags else 0
    roll_maxima(fight, ask, roster.add(fight, ask, who, count, group))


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


def _tracks_to_roll(args: Args) -> list[str]:
    return [edit.key.removesuffix(".max") for edit in args.edits if sheet.gives_dice(args.fight.game, edit)]


def _roll_new_dice(fight: Fight, args: Args, ask: Ask, who: Combatant) -> None:
    keys = {fight.game.track_key(fight.ruleset, who.sheet, name) for name in _tracks_to_roll(args)}
    roll_maxima(fight, ask, [who], but=who.tracks.keys() - keys)


def _settle_values(args: Args) -> None:
    game = args.fight.game
    gear.refuse_signs(args.edits, by_name(sheet.all_fields(game)))
    if any(edit.key in game.tracks and edit.operator == "+=" for edit in args.edits):
        spare_beaten_foes(args)


def set_values(fight: Fight, args: Args, ask: Ask) -> None:
    if not args.edits:
        raise Refusal(f"Say what to set, as in {fight.game.fields[0].key}+=1 or {fight.game.first_track}=5.")
    if any(edit.key in ("name", "alias", "side", "hidden") for edit in args.edits):
        fix_numbers(fight)
    for named in args.many():
        was = fight.latest(named)
        who = editing.edited(fight.ruleset, was, args.edits)
        touched = [sheet.field_for(fight.game, who.sheet, edit.key) for edit in args.edits]
        notes = [field for field in touched if field.key == "note"]
        others = [field for field in touched if field.key != "note"]
        _store(fight, ask, was, who)
        if others:
            changed = [*others, *sheet.track_fields(fight.game)]
            settled = [field for field in changed if field.key not in _tracks_to_roll(args)]
            editing.say_changes(fight, ask, was, who, settled)
            _say_if_capped(fight, ask, was, who, args.edits)
            ask.note("{} is edited", was)
        if notes:
            editing.say_changes(fight, ask, was, who, notes)
            ask.note("{} is edited", was, private=True)
        _roll_new_dice(fight, args, ask, fight.latest(who))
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
        ask.note("Note on {}", fight.change_sheet(who, note=noted(args, ask, who.sheet.note)), private=True)


def _needs_text(args: Args) -> None:
    if "text" not in args.values:
        raise Refusal(
            f'Write the note after the name. To clear one, write set {quote(args.text("who"))} note="".'
        )


def _note_question(args: Args) -> str:
    written = next((who.sheet.note for who in args.many() if who.sheet.note), "")
    return f"Add to your note: {brief(written, 60)}" if written else "Your note"


def _who_joins(args: Args) -> str:
    if args.fight.scene.between_fights:
        return "Who joins? Type a new name, or choose a character from the library"
    return "Who joins? For example 4 goblin, or a new name"


def _addable(args: Args) -> list[Pick]:
    """A party takes in no foe, so Bo must not be completed to Bog Witch there."""
    if args.fight.scene.between_fights:
        entries = args.library.entries("character")
    else:
        entries = args.library.entries(*CREATURE_KINDS, "party", "encounter")
        if any(on_side(args.fight, False)):
            entries.sort(key=lambda entry: entry.kind != "foe")
    return [Pick(entry.name, entry.kind, verb="" if entry.sheet else entry.kind) for entry in entries]


def commands(game: Game) -> tuple[Command, ...]:
    def who(prompt: str) -> Param:
        return Param("who", "who", prompt=prompt)

    return (
        Command(
            "add",
            "Add from the library, or with stats",
            add,
            settle=_settle_newcomer,
            params=(
                Param("count", "number", optional=True),
                Param(
                    "name",
                    "name",
                    prompt=_who_joins,
                    choices=_addable,
                    may_hold="number",
                ),
            ),
            flags=(*SIDES, "later", "group"),
            fields=sheet.all_fields(game),
            open_keys=True,
            key="+",
            group="Sheets",
            repeatable=True,
            likely=of_adding,
        ),
        Command(
            "set",
            "Change a stat, track or defence",
            set_values,
            settle=_settle_values,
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
            likely=always(SELDOM),
        ),
        *gear.commands(game),
        Command(
            "note",
            "Add to your private note on someone",
            note,
            settle=_needs_text,
            params=(who("A note on whom?"), Param("text", "text", optional=True, prompt=_note_question)),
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
            likely=if_they(lambda who: not who.hidden, SELDOM),
        ),
        Command(
            "reveal",
            "Show in the players' view",
            partial(_set_hidden, hidden=False),
            params=(who("Reveal whom?"),),
            key="]",
            group="Sheets",
            needs_fight=True,
            likely=if_they(lambda who: who.hidden, OFTEN),
        ),
    )
