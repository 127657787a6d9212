"""Combining two libraries: each takes the events that it lacks, and both then have the same timeline."""

from typing import NamedTuple

from msgspec.structs import replace

from tracker.library.service import Library
from tracker.model.library.entries import Entry, renamed
from tracker.model.library.events import Event, Part
from tracker.model.text import suffixed
from tracker.rules.sheets.links import as_a_copy
from tracker.timeline.differences import has_a_timeline
from tracker.timeline.events import fingerprint
from tracker.timeline.timeline import BEGINNING, Timeline
from tracker.timeline.wording import told

MERGE = "combine with"


class Merged(NamedTuple):
    added: list[str]
    updated: list[str]
    remarks: list[str]
    is_ahead: bool
    """We have something that they lack."""


def _rank(event: Event) -> tuple[int, bool, str]:
    """One that was taken out by undoing a merge has no stamp, and must lose even to another with none."""
    return event.written, bool(event.parts), fingerprint(event)


def _news(timeline: Timeline, to: Timeline) -> list[Event]:
    """Of two versions of one event, both sides choose the same."""
    versions = ((event, to.get(event.id)) for event in timeline.events)
    return [
        event
        for event, theirs in versions
        if theirs is None or (event != theirs and _rank(event) > _rank(theirs))
    ]


def _set_outright(events: list[Event]) -> set[str]:
    """The entries that these make or replace whole."""
    return {id for event in events for id, part in event.parts.items() if part.whole or id in event.firsts}


def _is_different(library: Library, one: Entry | None, other: Entry | None) -> bool:
    """Apart from the ids of their gear."""
    one, other = (each and replace(each, sheet=each.sheet and as_a_copy(each.sheet)) for each in (one, other))
    return bool(one and other and one != other and told(library.game, one, other).words)


def _rivals(ours: Library, theirs: Library, ids: set[str]) -> list[tuple[Entry, Entry]]:
    """Those that cannot be combined: two new sheets for one foe, or two characters who only share a name."""
    rivals = []
    for id in sorted(ids):
        our, their = ours.by_id(id), theirs.by_id(id)
        makings = (each.timeline.making(id) for each in (ours, theirs))
        firsts = [making.firsts[id] if making else None for making in makings]
        is_one = our and has_a_timeline(our) and not _is_different(ours, *firsts)
        if our and their and not is_one and _is_different(ours, our, their):
            rivals.append((our, their))
    return rivals


def _keep_both(library: Library, our: Entry, their: Entry, suffix: str) -> str:
    id = f"{their.id}:{fingerprint(their)}"
    copy = renamed(their, suffixed(their.name, suffix))
    copy = library.identified(replace(copy, id=id, sheet=copy.sheet and as_a_copy(copy.sheet)))
    library.rewrite([Event(f"both {id}", {our.id: Part(whole=our), id: Part()}, {id: copy})])
    remark = f"{our.name} has changed in both, so the other is now {(library.by_id(id) or copy).name}."
    return remark + (" Each goes on from the sheet that they have now." if has_a_timeline(our) else "")


def merge(ours: Library, theirs: Library, source: str, suffix: str) -> Merged:
    """It is one change, which undo takes back. An entry of theirs that is kept apart gets the suffix."""
    with ours.changing(f"{MERGE} {source}") as writing:
        incoming, outgoing = _news(theirs.timeline, ours.timeline), _news(ours.timeline, theirs.timeline)
        rivals = _rivals(ours, theirs, _set_outright(incoming) & _set_outright(outgoing))
        ours.rewrite(incoming, is_borrowed=True)
        changed = [(was, now) for id, was in writing.was.items() if (now := ours.by_id(id)) and now != was]
        changed = [(was, now) for was, now in changed if all(now.id != our.id for our, _ in rivals)]
        remarks = [
            f"{was.name} is now called {now.name}." for was, now in changed if was and was.name != now.name
        ]
        remarks += [_keep_both(ours, our, their, suffix) for our, their in rivals]
    added, updated = ([now.name for was, now in changed if bool(was) == is_old] for is_old in (False, True))
    return Merged(added, updated, remarks, any(event.position > BEGINNING for event in outgoing))
