"""Nobody hands over what they no longer have: what one is short of, the others gain that much less of."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from tracker.model.library.entries import Entry
from tracker.model.library.events import Change, Part, Refill, Stock
from tracker.model.sheet import Sheet
from tracker.timeline.applying import item_at


def _shortfalls(sheet: Sheet, changes: Sequence[Change]) -> Counter[str]:
    """By the thing's id. After a rest there is no telling how many they have."""
    left = Counter[str]()
    for change in changes:
        if isinstance(change, Refill):
            break
        if isinstance(change, Stock):
            if change.item.key not in left and (thing := item_at(sheet, change.path)):
                left[thing.key] = thing.stats["count"]
            left[change.item.key] += change.by
    return -left


def never_received(
    changes: Mapping[str, Sequence[Change]], sheets: Mapping[str, Sheet]
) -> dict[str, list[Stock]]:
    """For each who gains a thing that another is short of, what takes that many off again."""
    short, unpaid = Counter[str](), dict[str, list[Stock]]()
    for id, sheet in sheets.items():
        short += _shortfalls(sheet, changes[id])
    for id, own in changes.items():
        for gain in own:
            if isinstance(gain, Stock) and (count := min(gain.by, short[gain.item.key])) > 0:
                short[gain.item.key] -= count
                unpaid.setdefault(id, []).append(replace(gain, by=-count))
    return unpaid


def within_means(parts: dict[str, Part], entries: Mapping[str, Entry]) -> dict[str, Part]:
    """The very same parts, unless someone is short."""
    spending = {
        id: entry.sheet or entry.purse
        for id, part in parts.items()
        for change in part.changes
        if isinstance(change, Stock) and change.by < 0 and (entry := entries.get(id))
    }
    unpaid = never_received({id: part.changes for id, part in parts.items()}, spending) if spending else {}
    if not unpaid:
        return parts
    return {id: replace(part, changes=(*part.changes, *unpaid.get(id, ()))) for id, part in parts.items()}
