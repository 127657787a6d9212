"""Reading the journal: which change to undo or redo next, and what was deleted."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from tracker.model.library.entries import EntryChange
from tracker.model.library.journal import Change

NewestFirst = Iterable[tuple[int, Change]]
"""Changes, each with its number."""
Wanted = Callable[[EntryChange], bool]


class Step(NamedTuple):
    """Part or all of an earlier change, to be taken back or made again."""

    number: int
    what: str
    entries: list[EntryChange]


def still_standing(journal: NewestFirst) -> Iterator[tuple[int, Change, list[EntryChange]]]:
    """Each change, with the parts of it that are not undone. Each entry is undone and redone on its own."""
    is_undone: dict[tuple[int, str], bool] = {}
    for number, change in journal:
        if original := change.undoes or change.redoes:
            for part in change.entries:
                is_undone.setdefault((original, part.entry.id), bool(change.undoes))
        else:
            yield (
                number,
                change,
                [part for part in change.entries if not is_undone.get((number, part.entry.id))],
            )


def to_undo(journal: NewestFirst, is_wanted: Wanted) -> Step | None:
    """The newest change that still stands."""
    for number, change, standing in still_standing(journal):
        if parts := list(filter(is_wanted, standing)):
            return Step(number, change.what, [part.reversed() for part in reversed(parts)])
    return None


def to_redo(journal: NewestFirst, is_wanted: Wanted) -> Step | None:
    """The change that was undone last, unless something new has been done since."""
    redone: set[tuple[int, str]] = set()
    for _, change in journal:
        parts = list(filter(is_wanted, change.entries))
        if change.redoes:
            redone.update((change.redoes, part.entry.id) for part in parts)
        elif change.undoes:
            if parts := [part for part in parts if (change.undoes, part.entry.id) not in redone]:
                return Step(change.undoes, change.what, [part.reversed() for part in reversed(parts)])
        elif parts:
            return None
    return None


def deletions(journal: NewestFirst) -> Iterator[EntryChange]:
    """For each entry that left the library, by whatever route, the change that would bring it back."""
    for _, change in journal:
        for part in reversed(change.entries):
            if part.before and not part.after:
                yield part.reversed()
