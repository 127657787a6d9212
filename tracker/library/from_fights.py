"""Making the changes that one step of a fight asks of the library, together or not at all."""

from collections.abc import Iterable
from typing import NamedTuple

from tracker.library.campaign.carrying import Carrier, concerns_library
from tracker.library.service import Library
from tracker.model.library.entries import EntryChange
from tracker.model.text import listing
from tracker.rules.fight import Fight


class FightStep(NamedTuple):
    """An action, an undo or a redo."""

    what: str
    before: Fight
    after: Fight
    entries: tuple[EntryChange, ...]
    """Foes, parties and encounters that it keeps, or takes back. Characters follow from the two fights."""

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


def take_in(library: Library, fight_id: str, fight_name: str, step: FightStep) -> list[str]:
    """Returns what the GM should be told."""
    changes, remarks = _net(step.entries), []
    with library.changing(step.what, fight_name):
        # A character must be there before anything is carried into them, and until it is taken back.
        for change in changes:
            if change.before is None:
                remarks += _make(library, change)
        if concerns_library(step.before, step.after):
            remarks += Carrier(library, fight_id, fight_name, step.before, step.after).carry()
        for change in changes:
            if change.before is not None:
                remarks += _make(library, change)
        removed = library.removed_so_far()
    if removed:
        advice = "redo or `dreamtrack library restore` brings them back"
        remarks.append(f"That takes {listing(removed, 'and', 6)} out of the library; {advice}.")
    return remarks


def agree_with(library: Library, fight_id: str, fight_name: str, fight: Fight) -> None:
    """Make the fight's share in each character just what the fight says, whatever the library holds."""
    opposite = fight.copy()
    opposite.scene.ended = not fight.scene.ended
    if library.refresh().episode(fight_id):
        take_in(
            library, fight_id, fight_name, FightStep("an interrupted action, taken back", opposite, fight, ())
        )


def _make(library: Library, change: EntryChange) -> list[str]:
    """Whatever the GM has done to the entry since is spared."""
    entry = change.entry
    present, namesake = library.by_id(entry.id), library.get(entry.kind, entry.name)
    if present == change.after:
        return []
    if present != change.before or namesake not in (present, None):
        return [f"{entry.name} has changed in the library since, so it was left as it is."]
    if change.after:
        library.put(change.after)
    else:
        library.delete(entry)
    return []
