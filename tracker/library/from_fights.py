"""Making the changes that one step of a fight asks of the library, together or not at all."""

import os
import time
from collections.abc import Iterable
from typing import NamedTuple

from tracker.library.campaign.carrying import adopt, carry, concerns_library
from tracker.library.campaign.remarks import remarks_on
from tracker.library.campaign.results import characters, is_counted
from tracker.library.service import Library
from tracker.model.library.entries import Entry, EntryChange
from tracker.model.library.journal import IMPORT
from tracker.model.text import listing
from tracker.rules.fight import Fight
from tracker.timeline.applying import applied_to_entry
from tracker.timeline.differences import between_entries, has_a_timeline

COUNTED = "counted-"


class FightStep(NamedTuple):
    """An action, an undo or a redo."""

    what: str
    before: Fight
    after: Fight
    entries: tuple[EntryChange, ...]
    """Foes, parties and encounters that it keeps, or takes back. Characters follow from the two fights."""
    played: int = 0
    """When the fight was last saved."""

    def reversed(self) -> "FightStep":
        entries = tuple(change.reversed() for change in reversed(self.entries))
        return FightStep(f"taking back {self.what}", self.after, self.before, entries)


def _net(changes: Iterable[EntryChange]) -> list[EntryChange]:
    """One change for each entry, from how it first was to how it ends."""
    net: dict[str, EntryChange] = {}
    for change in changes:
        id = change.entry.id
        net[id] = EntryChange(net.get(id, change).before, change.after)
    return [change for change in net.values() if change.before != change.after]


def _as_it_stands(library: Library, change: EntryChange) -> EntryChange:
    """A change to a party or a character is made to them as they are now, so that what came since stays."""
    before, after, present = change.before, change.after, library.by_id(change.entry.id)
    if present and before and after and has_a_timeline(before, after, present):
        changes = between_entries(library.game, before, after)
        return EntryChange(None, applied_to_entry(library.game, present, changes))
    return change


def _is_alike(library: Library, one: Entry, other: Entry) -> bool:
    return one == other or (has_a_timeline(one, other) and not between_entries(library.game, one, other))


def _make(library: Library, change: EntryChange) -> list[str]:
    """Whatever the GM has done to the entry since is spared."""
    entry = change.entry
    present, namesake = library.by_id(entry.id), library.get(entry.kind, entry.name)
    if present == change.after:
        return []
    has_changed = change.before and not (present and _is_alike(library, present, change.before))
    if has_changed or namesake not in (present, None):
        return [f"{entry.name} has changed in the library since, so it was left as it is."]
    if change.after:
        library.put(change.after)
    else:
        library.delete(entry)
    return []


def new_fight_id(fight: Fight) -> str:
    """One that is due already, with no id, was counted by a library that kept no record. Its id says so."""
    return (COUNTED if is_counted(fight) else "") + os.urandom(8).hex()


def _were_imported(library: Library, fight: Fight) -> bool:
    """A fight from elsewhere, whose characters came here in a file, has its results in that file."""
    ids = {who.origin for who in characters(fight)}
    imports = (write for _, write in library.journal() if write.what.startswith(IMPORT))
    return any(ids & write.told.keys() for write in imports)


def _adopt_if_counted(library: Library, id: str, name: str, fight: Fight, when: int) -> None:
    if not is_counted(fight) or library.refresh().timeline.get(id):
        return
    if id.startswith(COUNTED) or library.lacks_history() or _were_imported(library, fight):
        with library.changing("", name, is_told=False):
            adopt(library, id, name, fight, when)


def take_in(library: Library, fight_id: str, fight_name: str, step: FightStep) -> list[str]:
    """Returns what the GM should be told."""
    _adopt_if_counted(library, fight_id, fight_name, step.before, step.played)
    with library.changing(step.what, fight_name) as writing:
        changes, remarks = _net(step.entries), []
        later = [_as_it_stands(library, change) for change in changes if change.before]
        # An entry must be there before anything is carried into it, and until that is taken back.
        for change in changes:
            if change.before is None and not library.by_id(change.entry.id):
                remarks += _make(library, change)
        if concerns_library(step.before, step.after):
            old = library.timeline.get(fight_id)
            members = {party.id: {each.id for each in party.characters} for party in library.entries("party")}
            carry(library, fight_id, fight_name, step.after)
            remarks += remarks_on(library, step.after, fight_id, old, members)
        for change in later:
            remarks += _make(library, change)
        removed = [entry.name for id, entry in writing.was.items() if entry and not library.by_id(id)]
    if removed:
        advice = "redo or `dreamtrack library restore` brings them back"
        remarks.append(f"That takes {listing(removed, 'and', 6)} out of the library; {advice}.")
    return remarks


def agree_with(library: Library, fight_id: str, fight_name: str, fight: Fight, what: str) -> None:
    """Make the fight's events just what the fight says, whatever the library holds."""
    if fight_id:
        _adopt_if_counted(library, fight_id, fight_name, fight, int(time.time()))
        with library.changing(what, fight_name):
            carry(library, fight_id, fight_name, fight)
