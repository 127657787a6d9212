"""The library's undo, redo, restore and history. Each works for all entries, or for one."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from tracker.library.service import Library
from tracker.model.errors import Refusal
from tracker.model.library.entries import Entry, renamed
from tracker.model.library.events import Event
from tracker.model.library.journal import DELETED, Write
from tracker.model.text import choose, unknown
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


def _to_undo(journal: NewestFirst, is_wanted: Wanted) -> PastWrite | None:
    """The newest write that still stands. Each entry is undone and redone on its own."""
    is_undone: dict[tuple[int, str], bool] = {}
    for number, write in journal:
        if original := write.undoes or write.redoes:
            for id in write.told:
                is_undone.setdefault((original, id), bool(write.undoes))
        elif ids := [id for id in write.told if is_wanted(id) and not is_undone.get((number, id))]:
            return PastWrite(number, write, ids)
    return None


def _to_redo(journal: NewestFirst, is_wanted: Wanted) -> PastWrite | None:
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


def _deletions(journal: NewestFirst) -> Iterator[PastWrite]:
    """Each time that an entry left the library, by whatever route."""
    for number, write in journal:
        for id, told in reversed(write.told.items()):
            if told.words == (DELETED,):
                yield PastWrite(number, write, [id])


def _taking_back(timeline: Timeline, past: PastWrite) -> list[Event]:
    """The write's events, with those entries' parts as they were before it."""
    write, events = past.write, []
    earlier = {event.id: event for event in write.earlier}
    is_whole = len(past.ids) == len(write.told)
    for written in write.events:
        now = timeline.get(written.id) or written
        was = earlier.get(written.id, replace(written, parts={}, written=0))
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
    return events if events or is_whole else _taking_back(timeline, past._replace(ids=list(write.told)))


def _about(library: Library, name: str) -> Wanted:
    """Whether an id is that of an entry of that name: one that has it now, or else one that once did."""
    if not name:
        return lambda _: True
    known = [(entry.name, entry.id) for entry in library.entries()]
    if all(each.casefold() != name.casefold() for each, _ in known):
        known += [(told.name, id) for _, write in library.journal() for id, told in write.told.items()]
        known += [(first.name, id) for event in library.timeline.events for id, first in event.firsts.items()]
    meant = choose(name, list(dict.fromkeys(each for each, _ in known)), "entry").casefold()
    return {id for each, id in known if each.casefold() == meant}.__contains__


def _take_back(library: Library, past: PastWrite) -> None:
    library.rewrite(_taking_back(library.timeline, past), is_borrowed=past.write.is_borrowed)


def undo(library: Library, name: str = "", again: bool = False) -> Write:
    """Take back the last change, or with `again`, the last undo. With a name, just that entry's."""
    with library.changing("") as writing:
        past = (_to_redo if again else _to_undo)(library.journal(), _about(library, name))
        if past is None:
            where = f"for {name}" if name else "in this library"
            raise Refusal(f"There is nothing to {'redo' if again else 'undo'} {where}.")
        _take_back(library, past)
        numbers = {"redoes": past.write.undoes} if again else {"undoes": past.number}
        told = {id: replace(past.write.told[id], words=()) for id in past.ids}
        writing.write = replace(writing.write, what=past.write.what, told=told, **numbers)
    return writing.write


def restore(library: Library, name: str = "") -> Entry:
    """Bring back the entry of that name that was deleted last, or with no name, any."""
    with library.changing("restore"):
        gone = [past for past in _deletions(library.journal()) if not library.by_id(past.ids[0])]
        by_id = {past.ids[0]: past for past in reversed(gone)}
        names = [past.write.told[past.ids[0]].name for past in gone]
        for past, each in zip(gone, names, strict=True):
            if name.casefold() in ("", each.casefold()):
                if library.get(past.write.told[past.ids[0]].kind, each):
                    raise Refusal(f"The library has a new {each}; rename that one first.")
                if entry := _restored(library, past.ids[0], by_id):
                    return entry
        if name:
            raise unknown("deleted entry", name, list(dict.fromkeys(names)))
        raise Refusal("Nothing has been deleted from this library.")


def _restored(library: Library, id: str, deletions: dict[str, PastWrite]) -> Entry | None:
    """With the party and the characters that it names, if they are gone too."""
    past = deletions.pop(id, None)
    if past and not library.get(past.write.told[id].kind, past.write.told[id].name):
        if deleted := library.timeline.now.get(id):
            library.put(renamed(replace(deleted, is_deleted=False), past.write.told[id].name))
        else:
            _take_back(library, past)  # What brought it in was undone.
    entry = library.by_id(id)
    if entry and past:
        for reference in (*entry.parties, *entry.characters):
            _restored(library, reference.id, deletions)
    return entry


def history(library: Library, name: str = "") -> Iterator[tuple[int, Write]]:
    """Newest first, each with its number; with a name, only that entry's part of each."""
    is_wanted = _about(library.refresh(), name)
    for number, write in library.journal():
        if told := {id: each for id, each in write.told.items() if is_wanted(id)}:
            yield number, replace(write, told=told)
