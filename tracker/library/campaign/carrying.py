"""Putting a fight's events in the timeline, replacing them or taking them out: all one operation."""

import time

from msgspec.structs import replace

from tracker.library.campaign.outcome import outcome_of
from tracker.library.campaign.parties import party_here
from tracker.library.campaign.results import EventKey, characters, due_to_party, results_by_event
from tracker.library.service import Library
from tracker.model.combatant import Combatant
from tracker.model.library.entries import creature_entry
from tracker.model.library.events import Add, Event, Part, Stock
from tracker.rules.fight import Fight
from tracker.rules.visibility import known
from tracker.timeline.differences import between_entries
from tracker.timeline.events import minus, opposite, still_withheld
from tracker.timeline.timeline import BEGINNING, Timeline


def concerns_library(before: Fight, after: Fight) -> bool:
    """Whether the step from one state to the other may change a character. It is asked on every key."""
    if before.scene.ended or after.scene.ended:
        return bool(characters(before) or characters(after))
    return _kept(before) != _kept(after)


def _was_kept(who: Combatant) -> bool:
    return who.kept is not None


def _kept(fight: Fight) -> list[object]:
    return [(who.origin, who.base, who.kept, who.left_behind) for who in fight.those(_was_kept)]


def _event_id(id: str, key: EventKey) -> str:
    return id + (f"/{key.opened}" if key.opened else "") + (f"~{key.closed}" if key.closed else "")


def events_of(library: Library, fight: Fight, id: str, name: str) -> list[Event]:
    """In order, with no positions yet: the fight's own, and one for each `keep` before it and rest after."""
    is_over, everyone, events = fight.scene.ended, characters(fight), []
    due = results_by_event(fight, is_over)
    if is_over and (party := party_here(library, fight)) and (changes := due_to_party(fight, party)):
        due[EventKey()][party.id] = changes
    rests = {pause.opens for who in everyone for pause in who.pauses if pause.is_rest and pause.opens}
    new = {who.origin: who.first or who.base for who in everyone if who.is_new}
    seen = known(fight)
    for key, by_entry in due.items():
        firsts = {each: creature_entry(first, each) for each in by_entry if (first := new.pop(each, None))}
        parts = {entry: Part(tuple(changes)) for entry, changes in by_entry.items()}
        event = Event(_event_id(id, key), parts, firsts, fight="" if key.opened in rests else name)
        if key != EventKey():
            event = replace(event, belongs_to=id)
        elif is_over:
            unseen = tuple(who.origin for who in everyone if who not in seen)
            event = replace(event, outcome=outcome_of(fight), unseen=unseen)
        events.append(event)
    return events


def _in_its_position(timeline: Timeline, event: Event) -> Event:
    """Each counts from when it was first due. A `keep` comes before whatever it was split from."""
    old, whole = timeline.get(event.id), timeline.get(event.id.partition("~")[0])
    event = replace(event, firsts=old.firsts | event.firsts) if old else event
    if old and old.when:
        return replace(event, position=old.position, when=old.when)
    if whole and whole.when:
        return replace(event, position=whole.position - 1, when=whole.when)
    is_due = event.outcome or (event.belongs_to and any(part.changes for part in event.parts.values()))
    return replace(event, when=int(time.time()) if is_due or "~" in event.id else 0)


def _withholding(event: Event, old: Event) -> Event:
    parts, withheld = dict(event.parts), dict(old.withheld)
    for id in event.parts.keys() & withheld.keys():
        changes = event.parts[id].changes
        withheld[id] = still_withheld(withheld[id], old.parts.get(id, Part()).changes, changes)
        parts[id] = Part(minus(changes, withheld[id]))
        if not parts[id].changes or (id in event.firsts and id not in old.parts):
            del parts[id]
    return replace(event, parts=parts, withheld=withheld)


def carry(library: Library, id: str, name: str, fight: Fight) -> None:
    """Make the timeline hold just what the fight says. Use it inside `Library.changing`."""
    timeline = library.timeline
    events = {event.id: event for event in events_of(library, fight, id, name)}
    own = timeline.get(id)
    stays_ended = fight.scene.ended and own and (own.outcome or own.withheld)
    for old in timeline.of_fight(id):
        if old.id not in events:
            events[old.id] = Event(old.id, belongs_to=id)
        elif stays_ended and old.withheld:
            events[old.id] = _withholding(events[old.id], old)
    positioned = [
        _in_its_position(timeline, each) for each in events.values() if each.parts or timeline.get(each.id)
    ]
    if not fight.scene.ended and (offset := timeline.get(_offset_id(id))):
        positioned.append(replace(offset, parts={key: _amounts(part) for key, part in offset.parts.items()}))
    if (party := party_here(library, fight)) and party.id in events[id].parts:
        library.tie_encounters_to(party.id)
    library.rewrite(positioned)


def _offset_id(id: str) -> str:
    return f"behind {id}"


def _amounts(part: Part) -> Part:
    return Part(tuple(change for change in part.changes if isinstance(change, Add | Stock)))


def adopt(library: Library, id: str, name: str, fight: Fight, when: int) -> None:
    """For a fight that the sheets already count, though the timeline has no record of it.

    Its events go in before anything else, between two offsets that leave the sheets as they were. From then
    on they can be replaced like any other. Once its end is undone, ending it again brings all that it has.
    """
    events = events_of(library, fight, id, name)
    events = [
        replace(event, position=position, when=when) for position, event in enumerate(events, BEGINNING + 2)
    ]
    ahead = Event(f"ahead of {id}", position=BEGINNING + 1)
    for entry, part in (each for event in events for each in event.parts.items()):
        ahead.parts[entry] = Part(opposite(part.changes) + ahead.parts.get(entry, Part()).changes)
    library.rewrite([ahead, *events])
    effects, parts = library.timeline.effects, {}
    after = {entry: each for event in events for entry, each in effects[event.id].after.items()}
    for entry, was in effects[ahead.id].before.items():
        if was:
            parts[entry] = Part(tuple(between_entries(library.game, after[entry], was)))
    library.rewrite([Event(_offset_id(id), parts, position=events[-1].position + 1)])
