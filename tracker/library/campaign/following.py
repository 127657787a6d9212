"""Tying a fight's player characters to the library's, and keeping them up to date until it starts."""

from collections.abc import Mapping

from msgspec.structs import replace

from tracker.library.campaign.parties import tie
from tracker.library.campaign.results import gear_brought, is_counted, progress, stretches
from tracker.model.combatant import Combatant, Progress
from tracker.model.errors import MAX_COMBATANTS
from tracker.model.library.entries import Entry
from tracker.model.library.events import Change, Gain, Take
from tracker.model.sheet import Item, Sheet
from tracker.rules import roster, tag_layers, tags
from tracker.rules.ask import Lenient
from tracker.rules.commands.args import Args
from tracker.rules.commands.catalogue import Catalogue, has_died
from tracker.rules.fight import Fight
from tracker.rules.sheets.library_sheet import present_sheet
from tracker.rules.sheets.links import as_a_copy, with_gear_ids
from tracker.rules.sheets.table_fields import is_dead
from tracker.rules.tag_stats import bare, fitted
from tracker.rules.tracks import is_down
from tracker.timeline.applying import applied
from tracker.timeline.differences import between
from tracker.timeline.shortfall import never_received


def from_library(entry: Entry) -> Combatant:
    assert entry.sheet
    return Combatant(entry.sheet, origin=entry.id, base=entry.sheet)


def is_present(fight: Fight, character: Entry) -> bool:
    name = character.name.casefold()
    return any(
        who.origin == character.id or (who.side == "pc" and who.name.casefold() == name)
        for who in fight.roster
    )


def starting_afresh(fight: Fight, who: Combatant, id: str, stamp: str, is_new: bool = False) -> Combatant:
    """They are that library character, and nothing that they have by now is this fight's doing."""
    sheet = as_a_copy(who.sheet) if who.origin not in ("", id) else who.sheet
    who = replace(roster.unlinked(who), sheet=with_gear_ids(sheet, stamp + id), origin=id, is_new=is_new)
    return fight.put(replace(who, base=present_sheet(fight, who)))


def enlisted(fight: Fight, args: Args, who: Combatant) -> Combatant:
    """A player character who was made in this fight, with the id that they will have in the library."""
    id = args.fact(f"id {who.id}", lambda: args.library.newcomers_id(who.name))
    everyone = list(fight.combatants.values())
    if any(other.origin == id and (other.id in fight.scene.order or other.kept) for other in everyone):
        id = f"{id}:{who.id}"
    for other in everyone:
        if other.origin == id:
            fight.put(roster.unlinked(other))
    return starting_afresh(fight, who, id, args.stamp, is_new=True)


def finish_making(fight: Fight) -> None:
    """The fight starts. What a new character has by now is who they are, and not something gained in it."""
    for who in fight.roster:
        if who.is_new and not (who.kept or who.first or any(pause.opens for pause in who.pauses)):
            if who.side == "pc":
                fight.change(who, base=present_sheet(fight, who), gains=(), pauses=())
            else:
                fight.put(roster.unlinked(who))


def with_base(who: Combatant, base: Sheet) -> Combatant:
    """What the library has added to a newcomer must not pass for part of their first sheet."""
    return replace(who, base=base, first=who.first or who.base if who.is_new else None)


def _caught_up(fight: Fight, base: Sheet, new: Sheet, done: Progress, gear: Mapping[str, Item]) -> Progress:
    """The same changes, made to the new sheet. `gear` is what there is for them to take."""

    def on_their_own(change: Change) -> Change:
        return (
            Gain(gear[change.path.name]) if isinstance(change, Take) and change.path.name in gear else change
        )

    sheets = []
    for changes in stretches(fight.game, base, done, gear_brought(fight)):
        new = applied(fight.game, new, map(on_their_own, changes))
        sheets.append(new)
    pauses = [replace(pause, sheet=sheet) for pause, sheet in zip(done.pauses, sheets, strict=False)]
    return Progress(new, done.gains, tuple(pauses))


def _in_play(fight: Fight, who: Combatant, sheet: Sheet) -> Sheet:
    """The library sheet, with what they have for this fight alone."""
    game, own = fight.game, bare(fight.game, sheet)
    passing = [layer for tag in who.tags for layer in tag_layers.layers(tag) if not layer.lasting]
    lasting = [layer for tag in own.tags for layer in tag_layers.layers(tags.placed(fight, who.id, tag))]
    own = replace(
        own,
        side=who.side,
        items=(*own.items, *(item for item in who.items if item.kind not in game.kinds)),
        tags=tag_layers.by_name([*lasting, *passing]),
        tracks={key: replace(each, temp=who.tracks.get(key, each).temp) for key, each in own.tracks.items()},
    )
    return fitted(fight.ruleset, own, sheet)


def rebased(fight: Fight, who: Combatant, new: Sheet, gear: Mapping[str, Item] = {}) -> Combatant:
    """As if they had come in with the new sheet, and then all had happened as it did."""
    base = who.base or new
    if any(other.name.casefold() == new.name.casefold() for other in fight.roster if other.id != who.id):
        new = replace(new, name=base.name)
    done = _caught_up(fight, base, new, progress(fight, who), gear)
    kept = who.kept and _caught_up(fight, base, new, who.kept, gear)
    sheet = _in_play(fight, who, done.sheet)
    return replace(
        with_base(who, new), sheet=sheet, pauses=done.pauses, kept=kept, down=is_down(fight.game, sheet)
    )


def elsewhere(catalogue: Catalogue, fight_id: str, fight: Fight) -> dict[int, Sheet]:
    """Each character's library sheet, without whatever this fight has put in."""
    entries = catalogue.without(fight_id) if is_counted(fight) else {}
    linked = [who for who in fight.combatants.values() if who.base and who.side != "event"]
    found = ((who.id, entries.get(who.origin, catalogue.by_id(who.origin))) for who in linked)
    return {id: entry.sheet for id, entry in found if entry and entry.sheet}


def mourn(fight: Fight, id: str) -> None:
    """That character would be here, if they were not dead."""
    if id not in fight.scene.mourned:
        fight.scene.mourned += (id,)


def _drop_the_dead(fight: Fight, result: Fight) -> None:
    """Those who have died elsewhere. Whoever was brought in dead is here because the GM wants it."""
    for who in result.roster:
        was = fight.combatants[who.id].base
        if was and who.base and is_dead(who.base) and not is_dead(was):
            roster.remove(result, Lenient(), [who])
            mourn(result, who.origin)


def _admit(fight: Fight, character: Entry) -> None:
    if is_present(fight, character) or len(fight.scene.order) >= MAX_COMBATANTS:
        return
    if has_died(character):
        mourn(fight, character.id)
    else:
        roster.add(fight, Lenient(), roster.returning(fight, character.id) or from_library(character))


def _add_the_revived(fight: Fight, catalogue: Catalogue) -> None:
    mourned, fight.scene.mourned = fight.scene.mourned, ()
    for character in filter(None, map(catalogue.by_id, mourned)):
        _admit(fight, character)


def _add_newcomers(fight: Fight, catalogue: Catalogue) -> None:
    for id, known in fight.scene.parties.items():
        party = catalogue.by_id(id)
        everyone = list(filter(None, map(catalogue.find, party.characters))) if party else []
        newcomers = [character for character in everyone if character.id not in known]
        for character in newcomers:
            _admit(fight, character)
        if newcomers:
            fight.scene.parties = fight.scene.parties | {id: (*known, *(each.id for each in newcomers))}


def _take_off_shortfalls(fight: Fight, result: Fight) -> None:
    """Something that was handed over in preparing the fight may have been spent since."""
    game, changes, sheets = fight.game, {}, {}
    for who in fight.combatants.values():
        if who.base and (new := result.combatants[who.id].base):
            changes[str(who.id)] = between(game, who.base, present_sheet(fight, who))
            sheets[str(who.id)] = new
    if fight.scene.party and result.scene.party:
        changes[""] = between(game, fight.scene.party.purse, fight.scene.purse)
        sheets[""] = result.scene.party.purse
    for id, unpaid in never_received(changes, sheets).items():
        if id:
            who = result.combatants[int(id)]
            result.write(who, applied(game, who.sheet, unpaid))
        else:
            result.scene.purse = applied(game, result.scene.purse, unpaid)


def follows_library(fight: Fight) -> bool:
    scene = fight.scene
    return not (scene.round or scene.ended) and (
        bool(scene.mourned) or any(who.base for who in fight.combatants.values())
    )


def followed(fight: Fight, catalogue: Catalogue, fight_id: str) -> Fight:
    """A fight that has not started, with its party as it is now, and its own edits on top."""
    result, sheets = fight.copy(), elsewhere(catalogue, fight_id, fight)
    for who in fight.combatants.values():
        # Their first sheet in the library is this fight's own doing, from before its end was undone.
        if who.is_new and not who.kept and who.id in sheets and catalogue.was_made_in(who.origin, fight_id):
            del sheets[who.id]
    bases = {id: fight.combatants[id].base or sheet for id, sheet in sheets.items()}
    if sheets != bases:
        had = {id: {item.key for item in base.items} for id, base in bases.items()}
        gear = {item.key: item for id, sheet in sheets.items() for item in sheet.items if item.key in had[id]}
        for id, sheet in sheets.items():
            if sheet != bases[id] or any(item.key not in had[id] for item in fight.combatants[id].items):
                result.put(rebased(fight, fight.combatants[id], sheet, gear))
    if party := fight.scene.party and catalogue.by_id(fight.scene.party.id):
        tie(result, catalogue.identified(party))
    if not result.is_same_as(fight):
        _take_off_shortfalls(fight, result)
    _drop_the_dead(fight, result)
    _add_the_revived(result, catalogue)
    _add_newcomers(result, catalogue)
    return fight if result.is_same_as(fight) else result
