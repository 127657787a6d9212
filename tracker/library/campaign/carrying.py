"""Putting a fight's events in the timeline, replacing them or taking them out: all one operation."""

import time

from msgspec.structs import replace

from tracker.library.campaign.outcome import outcome_of
from tracker.library.campaign.parties import party_here
from tracker.library.campaign.takings import characters, due_to_party, takings
from tracker.library.service import Library
from tracker.model.library.entries import creature_entry
from tracker.model.library.events import Add, Event, Part, Stock
from tracker.rules.fight import Fight
from tracker.timeline.differences import between_entries
from tracker.timeline.events import minus, opposite
from tracker.timeline.timeline import BEGINNING


def concerns_library(before: Fight, after: Fight) -> bool:
    """Whether the step from one state to the other may change a character. It is asked on every key."""
    if before.scene.ended or after.scene.ended:
        return bool(characters(before) or characters(after))
    return _kept(before) != _kept(after)


def _kept(fight: Fight) -> list[object]:
    return [
        (who.origin, who.base, who.kept, who.left_behind) for who in fight.combatants.values() if who.kept
    ]


def events_of(library: Library, fight: Fight, id: str, name: str) -> list[Event]:
    """The fight's own event, and one for each rest since its end. They have no places yet."""
    is_over = fight.scene.ended
    due = takings(fight, is_over)
    if is_over and (party := party_here(library, fight)) and (changes := due_to_party(fight, party)):
        due[""][party.id] = changes
    own, *rests = (
        Event(f"{id}/{rest}", {entry: Part(tuple(changes)) for entry, changes in by_entry.items()})
        for rest, by_entry in due.items()
    )
    new = [who for who in characters(fight) if who.is_new and who.origin in own.parts]
    firsts = {who.origin: creature_entry(who.base, who.origin) for who in new if who.base}
    return [
        replace(own, id=id, firsts=firsts, fight=name, outcome=outcome_of(fight) if is_over else ""),
        *rests,
    ]


def _in_its_place(event: Event, old: Event | None) -> Event:
    """A fight counts from when it first ended. Until then, what is kept from it counts from now."""
    event = replace(event, firsts=old.firsts | event.firsts) if old else event
    if old and old.when:
        return replace(event, place=old.place, when=old.when)
    return replace(event, when=int(time.time()) if event.outcome or not event.fight else 0)


def _withholding(event: Event, old: Event) -> Event:
    parts, withheld = {}, old.withheld
    for id, part in event.parts.items():
        changes = minus(part.changes, withheld[id]) if id in withheld else part.changes
        is_unmade = id in event.firsts and id not in old.parts
        if id not in withheld or (changes and not is_unmade):
            parts[id] = Part(changes)
    return replace(event, parts=parts, withheld=withheld)


def carry(library: Library, id: str, name: str, fight: Fight) -> None:
    """Make the timeline hold just what the fight says. Use it inside `Library.changing`."""
    timeline, events = library.timeline, events_of(library, fight, id, name)
    own, old = events[0], timeline.get(id)
    if old and own.outcome and old.withheld:
        events[0] = _withholding(own, old)
    wanted = {event.id for event in events}
    events += [
        Event(other) for other in timeline.effects if other.startswith(f"{id}/") and other not in wanted
    ]
    if not fight.scene.ended and (offset := timeline.get(_offset_id(id))):
        events.append(replace(offset, parts={key: _amounts(part) for key, part in offset.parts.items()}))
    if own.parts and (party := party_here(library, fight)) and party.id in own.parts:
        library.tie_encounters_to(party.id)
    placed = [event if event.place else _in_its_place(event, timeline.get(event.id)) for event in events]
    library.rewrite([event for event in placed if event.parts or timeline.get(event.id)])


def _offset_id(id: str) -> str:
    return f"behind {id}"


def _amounts(part: Part) -> Part:
    return Part(tuple(change for change in part.changes if isinstance(change, Add | Stock)))


def adopt(library: Library, id: str, name: str, fight: Fight, when: int) -> None:
    """For a fight that the sheets already count, though the timeline has no record of it.

    Its event goes in before anything else, between two offsets that leave the sheets as they were. From then
    on it can be replaced like any other. Once its end is undone, ending it again brings all that it has.
    """
    event = replace(events_of(library, fight, id, name)[0], place=BEGINNING + 2, when=when)
    ahead = {entry: Part(opposite(part.changes)) for entry, part in event.parts.items()}
    library.rewrite([Event(f"ahead of {id}", ahead, place=BEGINNING + 1), event])
    effects, parts = library.timeline.effects, {}
    for entry, was in effects[f"ahead of {id}"].before.items():
        if was:
            parts[entry] = Part(tuple(between_entries(library.game, effects[id].after[entry], was)))
    library.rewrite([Event(_offset_id(id), parts, place=BEGINNING + 3)])
