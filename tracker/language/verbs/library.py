"""Commands that bring parties and encounters from the library into a fight."""

from collections import Counter

from msgspec.structs import replace

from tracker.library.campaign.following import from_library, is_present, mourn, rebased
from tracker.library.campaign.results import gear_brought
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.library.entries import Entry, Member, Reference, describe_members
from tracker.rules import order, roster
from tracker.rules.ask import Ask
from tracker.rules.commands.args import Args
from tracker.rules.commands.catalogue import character_names, entry_named, has_died
from tracker.rules.commands.command import Command, Param, Pick
from tracker.rules.commands.likelihood import (
    while_a_side_is_missing,
)
from tracker.rules.fight import Fight
from tracker.rules.rolled_health import roll_maxima
from tracker.rules.sheets.links import as_a_copy
from tracker.rules.tracks import refit_all


def from_entry(fight: Fight, entry: Entry, alone: bool = True) -> Combatant:
    """Whom to add. A character is one person, so they can be in a fight only once."""
    assert entry.sheet
    if entry.kind != "character" or not alone:
        return Combatant(as_a_copy(entry.sheet))
    if is_present(fight, entry):
        raise Refusal(f"{entry.name} is already in the fight.")
    brought = gear_brought(fight)
    who = roster.returning(fight, entry.id)
    if who is None or who.base is None:
        return from_library(entry)
    is_counted = who.kept or fight.scene.ended
    return who if is_counted or who.base == entry.sheet else rebased(fight, who, entry.sheet, brought)


def removed_namesake(fight: Fight, name: str) -> Combatant | None:
    """A character of that name who was removed, though the library does not know them by it."""
    for who in fight.combatants.values():
        if who.origin and who.id not in fight.scene.order and who.name.casefold() == name.casefold():
            return roster.returning(fight, who.origin)
    return None


def _entry_named(args: Args, kind: str) -> Entry:
    entry = args.entry("name", lambda: entry_named(args.library, kind, args.text("name")))
    assert entry
    return entry


def _look_up(args: Args, kind: str, reference: Reference) -> Entry | None:
    return args.entry(f"{kind} {reference.name}", lambda: args.library.find(reference, kind))


def _add_characters(fight: Fight, args: Args, ask: Ask, characters: tuple[Reference, ...]) -> None:
    """Those who are here already stay as they are, wounds and all."""
    for reference in characters:
        entry = _look_up(args, "character", reference)
        if entry is None:
            ask.note("{} is no longer in the library", reference.name, tone="reminder")
        elif is_present(fight, entry):
            continue
        elif has_died(entry):
            mourn(fight, entry.id)
            ask.note("{} is dead, and stays out", entry.name, tone="reminder")
        else:
            roster.add(fight, ask, from_entry(fight, entry))


def _add_party(fight: Fight, args: Args, ask: Ask, entry: Entry) -> None:
    _add_characters(fight, args, ask, entry.characters)
    known = [_look_up(args, "character", reference) for reference in entry.characters]
    fight.scene.parties = fight.scene.parties | {entry.id: tuple(each.id for each in known if each)}


def _add_members(fight: Fight, args: Args, ask: Ask, members: tuple[Member, ...]) -> None:
    scene, groups = fight.scene, {0: 0}
    counts: Counter[str] = Counter()
    for member in members:
        counts[member.combatant.name.casefold()] += member.count
    # Copies that differ are still numbered from 1.
    present = {who.name.casefold() for who in fight.roster}
    repeated = [name for name, count in counts.items() if count > 1 and name not in present]
    scene.copies = dict.fromkeys(repeated, 0) | scene.copies
    for who, count in ((member.combatant, member.count) for member in members):
        if who.group not in groups:
            groups[who.group] = order.new_group(fight)
        joins = max(1, scene.round) + 1 if "later" in args.flags or who.joins else 0
        hidden = who.hidden or "hidden" in args.flags
        added = roster.add(fight, ask, replace(who, joins=joins, hidden=hidden), count, groups[who.group])
        roll_maxima(fight, ask, added)


def party(fight: Fight, args: Args, ask: Ask) -> None:
    entry = _entry_named(args, "party")
    characters = [_look_up(args, "character", reference) for reference in entry.characters]
    if all(character and is_present(fight, character) for character in characters):
        raise Refusal(f"Everyone in {entry.name} is already in the fight.")
    if all(character and (has_died(character) or is_present(fight, character)) for character in characters):
        raise Refusal(f"Everyone in {entry.name} is dead, or already in the fight.")
    _add_party(fight, args, ask, entry)


def encounter(fight: Fight, args: Args, ask: Ask) -> None:
    entry, scene = _entry_named(args, "encounter"), fight.scene
    if not scene.round:
        scene.rules, scene.traits = scene.rules | entry.rules, scene.traits | entry.traits
        refit_all(fight)
        if not any(who.side == "pc" for who in fight.roster):
            for reference in entry.parties:
                if found := _look_up(args, "party", reference):
                    _add_party(fight, args, ask, found)
                else:
                    ask.note("{} is no longer in the library", reference.name, tone="reminder")
            _add_characters(fight, args, ask, entry.characters)
    _add_members(fight, args, ask, entry.members)
    # In a fight that is under way, its rounds count from this one.
    since = max(0, scene.round - 1)
    scene.reminders += tuple(replace(reminder, when=reminder.when + since) for reminder in entry.reminders)


def _line_up(args: Args, entry: Entry) -> str:
    return describe_members(entry.members) or ", ".join(character_names(args.library, entry))


def _named(kind: str) -> Param:
    def choices(args: Args) -> list[Pick]:
        own_first = sorted(args.library.entries(kind), key=args.library.is_own, reverse=True)
        return [Pick(entry.name, _line_up(args, entry)) for entry in own_first]

    return Param("name", "name", may_hold="number", prompt=f"Which {kind}?", choices=choices, menu="always")


COMMANDS = (
    Command(
        "party",
        "Add a whole party",
        party,
        params=(_named("party"),),
        key="P",
        group="Library",
        needs_fight=True,
        likely=while_a_side_is_missing(is_foe=False),
    ),
    Command(
        "encounter",
        "Add a prepared encounter; in mid-fight, as reinforcements",
        encounter,
        params=(_named("encounter"),),
        likely=while_a_side_is_missing(is_foe=True),
        flags=("later", "hidden"),
        group="Library",
        needs_fight=True,
    ),
)
