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


def _take_back(library: Library, step: journal.Step) -> None:
    library.rewrite(journal.taking_back(library.timeline, step), is_borrowed=step.write.is_borrowed)


def undo(library: Library, name: str = "", again: bool = False) -> Write:
    """Take back the last change, or with `again`, the last undo. With a name, just that entry's."""
    with library.changing("") as writing:
        step = (journal.to_redo if again else journal.to_undo)(library.journal(), _about(library, name))
        if step is None:
            where = f"for {name}" if name else "in this library"
            raise Refusal(f"There is nothing to {'redo' if again else 'undo'} {where}.")
        _take_back(library, step)
        numbers = {"redoes": step.write.undoes} if again else {"undoes": step.number}
        told = {id: replace(step.write.told[id], words=()) for id in step.ids}
        writing.write = replace(writing.write, what=step.write.what, told=told, **numbers)
    return writing.write


def restore(library: Library, name: str = "") -> Entry:
    """Bring back the entry of that name that was deleted last, or with no name, any."""
    with library.changing("restore"):
        gone = [step for step in journal.deletions(library.journal()) if not library.by_id(step.ids[0])]
        by_id = {step.ids[0]: step for step in reversed(gone)}
        names = [step.write.told[step.ids[0]].name for step in gone]
        for step, each in zip(gone, names, strict=True):
            if name.casefold() in ("", each.casefold()):
                if library.get(step.write.told[step.ids[0]].kind, each):
                    raise Refusal(f"The library has a new {each}; rename that one first.")
                if entry := _restored(library, step.ids[0], by_id):
                    return entry
        if name:
            raise unknown("deleted entry", name, list(dict.fromkeys(names)))
        raise Refusal("Nothing has been deleted from this library.")


def _restored(library: Library, id: str, deletions: dict[str, journal.Step]) -> Entry | None:
    """With the party and the characters that it names, if they are gone too."""
    step = deletions.pop(id, None)
    if step and not library.get(step.write.told[id].kind, step.write.told[id].name):
        if deleted := library.timeline.now.get(id):
            library.put(renamed(replace(deleted, is_deleted=False), step.write.told[id].name))
        else:
            _take_back(library, step)  # What brought it in was undone.
    entry = library.by_id(id)
    if entry and step:
        for reference in (*entry.parties, *entry.characters):
            _restored(library, reference.id, deletions)
    return entry


def history(library: Library, name: str = "") -> Iterator[tuple[int, Write]]:
    """Newest first, each with its number; with a name, only that entry's part of each."""
    is_wanted = _about(library.refresh(), name)
    for number, write in library.journal():
        if told := {id: each for id, each in write.told.items() if is_wanted(id)}:
            yield number, replace(write, told=told)
