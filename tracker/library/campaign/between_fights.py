"""Storing what one action between fights has changed, as one event."""

from msgspec.structs import replace

from tracker.library.campaign.results import EventKey, characters, party_results, results_by_event
from tracker.library.service import Library
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.library.entries import creature_entry
from tracker.model.library.events import Part, Set
from tracker.model.scene import PartyHere
from tracker.model.value_paths import ValuePath
from tracker.rules.fight import Fight


def _has_passing_values(who: Combatant) -> bool:
    return who.initiative is not None or who.hidden or any(track.temp for track in who.tracks.values())


def _refuse_what_needs_a_fight(fight: Fight, party: PartyHere) -> None:
    if any(who.side not in ("pc", "event") for who in fight.roster):
        raise Refusal("A party holds only player characters.")
    has_own_rules = fight.scene.rules != fight.game.usual.rules | party.rules | fight.scene.ruled
    if has_own_rules or any(map(_has_passing_values, fight.roster)):
        raise Refusal("That lasts only for one fight, so do it there.")


def _joining_and_leaving(before: Fight, after: Fight) -> list[Set]:
    was, now = ({who.origin: who.name for who in each.roster if who.origin} for each in (before, after))
    return [Set(ValuePath("member", id), now.get(id)) for id in was | now if (id in was) != (id in now)]


def store(library: Library, what: str, before: Fight, after: Fight) -> None:
    after, party = after.copy(), after.scene.party
    assert party
    _refuse_what_needs_a_fight(after, party)
    for who in after.roster:
        # With no fight to end it, every tag lasts.
        after.change_sheet(who, tags=tuple(replace(tag, lasting=True) for tag in who.tags))
    members = _joining_and_leaving(before, after)
    due = results_by_event(after, is_over=True)[EventKey()] | {
        party.id: [*members, *party_results(after, party)]
    }
    with library.changing(what):
        for who in after.roster:
            if who.origin:
                library.refuse_namesake("character", who.name, who.origin)
        if members:
            library.tie_encounters_to(party.id)
        new = [who for who in characters(after) if who.is_new and not library.by_id(who.origin)]
        firsts = {who.origin: creature_entry(who.base, who.origin) for who in new if who.base}
        parts = {id: Part() for id in firsts} | {id: Part(tuple(each)) for id, each in due.items() if each}
        if parts:
            library.happen(parts, firsts)
