"""Tying a fight's player characters to the library's, and keeping them up to date until it starts."""

from msgspec.structs import replace

from tracker.library.campaign import sheet_values
from tracker.library.campaign.shares import without_this_fight
from tracker.library.campaign.takings import Takings, applied, between, present_sheet, sheet_with_gains
from tracker.model.combatant import Combatant
from tracker.model.errors import MAX_COMBATANTS
from tracker.model.library.entries import Entry
from tracker.rules import roster, tags
from tracker.rules.ask import Lenient
from tracker.rules.commands.catalogue import Catalogue, Draft
from tracker.rules.fight import Fight


def from_library(entry: Entry) -> Combatant:
    assert entry.sheet
    return replace(entry.sheet, origin=entry.id, base=entry.sheet)


def is_present(fight: Fight, character: Entry) -> bool:
    name = character.name.casefold()
    return any(
        who.origin == character.id or (who.side == "pc" and who.name.casefold() == name)
        for who in fight.roster
    )


def enlisted(fight: Fight, catalogue: Catalogue, who: Combatant) -> Combatant:
    """A player character who was made in this fight, with the id that they will have in the library."""
    id = catalogue.new_id("character", who.name)
    if any(
        other.origin == id and (other.id in fight.scene.order or other.kept)
        for other in fight.combatants.values()
    ):
        id = f"{id}:{who.id}"
    for other in list(fight.combatants.values()):
        if other.origin == id:
            fight.change(other, origin="", base=None, is_new=False)
    return fight.change(who, origin=id, is_new=True, base=present_sheet(fight, who), gains=())


def enlist(fight: Fight, draft: Draft) -> None:
    for who in fight.roster:
        if who.side == "pc" and not who.origin:
            enlisted(fight, draft.catalogue, who)


def finish_making(fight: Fight, draft: Draft) -> None:
    """The fight starts. What a new character has by now is who they are, and not something gained in it."""
    for who in fight.roster:
        if not who.is_new or who.kept or draft.catalogue.by_id(who.origin):
            continue
        if who.side == "pc":
            fight.change(who, base=present_sheet(fight, who), gains=())
        else:
            fight.change(who, origin="", base=None, is_new=False, gains=())


def _caught_up(fight: Fight, who: Combatant, old: Combatant, new: Combatant, own: Takings) -> Combatant:
    """`who`, with whatever has happened between `old` and `new`. What this fight has set stays."""
    news = between(fight.game, old, new, Combatant(""))
    overwrites = {place: value for place, value in news.overwrites.items() if place not in own.overwrites}
    amounts = news.amounts.copy()
    for place in own.amounts.keys() & overwrites.keys():
        del overwrites[place]
        amounts[place] = sheet_values.growth(fight.game, old, new, place)
    return applied(fight, who, Takings(old, new, amounts, overwrites))


def rebased(fight: Fight, who: Combatant, base: Combatant, new: Combatant) -> Combatant:
    game, as_edited = fight.game, replace(who, left_behind=())
    if any(other.name.casefold() == new.name.casefold() for other in fight.roster if other.id != who.id):
        new = replace(new, name=base.name)
    kept = who.kept and _caught_up(
        Fight.new(game), who.kept, base, new, between(game, base, who.kept, as_edited)
    )
    who = _caught_up(fight, who, base, new, between(game, base, sheet_with_gains(fight, who), as_edited))
    down = who.side != "event" and game.is_down(who)
    return replace(game.tidy(who), base=new, kept=kept, down=down)


def _add_newcomers(fight: Fight, catalogue: Catalogue) -> None:
    for id, known in fight.scene.parties.items():
        party = catalogue.by_id(id)
        everyone = list(filter(None, map(catalogue.find, party.characters))) if party else []
        newcomers = [character for character in everyone if character.id not in known]
        for character in newcomers:
            if not is_present(fight, character) and len(fight.scene.order) < MAX_COMBATANTS:
                roster.add(fight, Lenient(), from_library(character))
        if newcomers:
            fight.scene.parties = fight.scene.parties | {id: (*known, *(each.id for each in newcomers))}


def follows_library(fight: Fight) -> bool:
    scene = fight.scene
    return not (scene.round or scene.ended) and any(who.base for who in fight.combatants.values())


def followed(fight: Fight, catalogue: Catalogue, fight_id: str) -> Fight:
    """A fight that has not started, with its characters as they are now, and its own edits on top."""
    result = fight.copy()
    for who in fight.combatants.values():
        new = without_this_fight(catalogue, fight_id, fight, who) if who.base else None
        if who.base and new and new != who.base and who.side != "event":
            caught_up = rebased(result, who, who.base, new)
            result.put(
                replace(caught_up, tags=tuple(tags.placed(result, who.id, tag) for tag in caught_up.tags))
            )
    _add_newcomers(result, catalogue)
    return fight if result.is_same_as(fight) else result
