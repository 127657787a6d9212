"""Reading the journal: which write to undo or redo next, and what was deleted."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from tracker.model.library.events import Event
from tracker.model.library.journal import DELETED, Write
from tracker.timeline.events import withheld_from
from tracker.timeline.timeline import Timeline

NewestFirst = Iterable[tuple[int, Write]]
"""Writes, each with its number."""
Wanted = Callable[[str], bool]
"""It is asked of an entry's id."""


class PastWrite(NamedTuple):
    """An earlier write, to be taken back for some or all of its entries."""

    number: int
    write: Write
    ids: list[str]


def to_undo(journal: NewestFirst, is_wanted: Wanted) -> PastWrite | None:
    """The newest write that still stands. Each entry is undone and redone on its own."""
    is_undone: dict[tuple[int, str], bool] = {}
    for number, write in journal:
        if original := write.undoes or write.redoes:
            for id in write.told:
                is_undone.setdefault((original, id), bool(write.undoes))
        elif ids := [id for id in write.told if is_wanted(id) and not is_undone.get((number, id))]:
            return PastWrite(number, write, ids)
    return None


def to_redo(journal: NewestFirst, is_wanted: Wanted) -> PastWrite | None:
    """The last undo, unless something new has been done since."""
    redone: set[tuple[int, str]] = set()
    for number, write in journal:
        ids = list(filter(is_wanted, write.told))
        if write.redoes:
            redone.update((write.redoes, id) for id in ids)
        elif write.undoes:
            if ids := [id for id in ids if (write.undoes, id) not in redone]:
                return PastWrite(number, write, ids)
        elif ids:
            return None
    return None


def deletions(journal: NewestFirst) -> Iterator[PastWrite]:
    """Each time that an entry left the library, by whatever route."""
    for number, write in journal:
        for id, told in reversed(write.told.items()):
            if told.words == (DELETED,):
                yield PastWrite(number, write, [id])


def taking_back(timeline: Timeline, past: PastWrite) -> list[Event]:
    """The write's events, with those entries' parts as they were before it."""
    write, events = past.write, []
    earlier = {event.id: event for event in write.earlier}
    is_whole = len(past.ids) == len(write.told)
    for written in write.events:
        now, was = (
            timeline.get(written.id) or written,
            earlier.get(written.id, replace(written, parts={}, written=0)),
        )
        ids = was.parts | written.parts if is_whole else past.ids
        ids = [id for id in ids if was.parts.get(id) != written.parts.get(id)]
        wanted = {id: (was if id in ids else now).parts.get(id) for id in was.parts | now.parts}
        parts = {id: part for id, part in wanted.items() if part is not None}
        if parts != now.parts:
            event = was if is_whole and parts == was.parts else now
            withheld = withheld_from(now, parts)
            events.append(
                replace(event, parts=parts, firsts=now.firsts, position=now.position, withheld=withheld)
            )
    # Someone whose sword was taken has no part of their own, so theirs is undone with the taker's.
    return events if events or is_whole else taking_back(timeline, past._replace(ids=list(write.told)))
