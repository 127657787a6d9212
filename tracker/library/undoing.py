"""The library's undo, redo, restore and history. Each works for all entries, or for one."""

from collections.abc import Iterator

from msgspec.structs import replace

from tracker.library import journal
from tracker.library.service import Library
from tracker.model.errors import Refusal
from tracker.model.library.entries import Entry, renamed
from tracker.model.library.journal import Write
from tracker.model.text import choose, unknown


def _about(library: Library, name: str) -> journal.Wanted:
    """Whether an id is that of an entry of that name: one that has it now, or else one that once did."""
    if not name:
        return lambda _: True
    known = [(entry.name, entry.id) for entry in library.entries()]
    if all(each.casefold() != name.casefold() for each, _ in known):
        known += [(told.name, id) for _, write in library.journal() for id, told in write.told.items()]
        known += [(first.name, id) for event in library.timeline.events for id, first in event.firsts.items()]
    meant = choose(name, list(dict.fromkeys(each for each, _ in known)), "entry").casefold()
    return {id for each, id in known if each.casefold() == meant}.__contains__


def _take_back(library: Library, past: journal.PastWrite) -> None:
    library.rewrite(journal.taking_back(library.timeline, past), is_borrowed=past.write.is_borrowed)


def undo(library: Library, name: str = "", again: bool = False) -> Write:
    """Take back the last change, or with `again`, the last undo. With a name, just that entry's."""
    with library.changing("") as writing:
        past = (journal.to_redo if again else journal.to_undo)(library.journal(), _about(library, name))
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
        gone = [past for past in journal.deletions(library.journal()) if not library.by_id(past.ids[0])]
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


def _restored(library: Library, id: str, deletions: dict[str, journal.PastWrite]) -> Entry | None:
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
