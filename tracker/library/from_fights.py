"""Making the changes that a fight's actions, and their undoing, ask of the library."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec.structs import replace

from tracker.library.carrying import carry_over
from tracker.library.service import Library
from tracker.model.entries import Entry, EntryChange


def apply_changes(library: Library, changes: Iterable[EntryChange]) -> list[str]:
    """Make the changes, sparing whatever the GM has done to those entries since. Returns remarks."""
    remarks = []
    for change in changes:
        entry = change.entry
        present, namesake = library.by_id(entry.id), library.get(entry.kind, entry.name)
        if present == change.after:
            continue
        if present == change.before and namesake in (present, None):
            if change.after:
                library.put(change.after)
            else:
                library.delete(entry)
        elif merged := _with_same_wounds(library, present, change):
            library.put(merged)
        else:
            remarks.append(f"{entry.name} has changed in the library since, so it was left as it is.")
    return remarks


def _with_same_wounds(library: Library, present: Entry | None, change: EntryChange) -> Entry | None:
    """The entry with the change's wounds, if it was edited meanwhile but neither hurt nor healed."""
    old, new = (entry.sheet if entry else None for entry in (change.before, change.after))
    if not (present and present.sheet and old and new):
        return None
    game = library.game
    if carry_over(game, new, old) != new or carry_over(game, old, present.sheet) != present.sheet:
        return None
    return replace(present, sheet=carry_over(game, new, present.sheet))
