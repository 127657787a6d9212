"""Making the events that lead to a given entry."""

import zlib
from collections.abc import Iterable, Mapping
from itertools import pairwise

import msgspec
from msgspec.structs import replace

from tracker.model.library.entries import Entry
from tracker.model.library.events import Add, Change, Event, Part, Stock
from tracker.model.value_paths import ValuePath
from tracker.rules.contract.rules import Rules
from tracker.timeline.differences import between_entries, has_a_timeline
from tracker.timeline.timeline import BEGINNING, Timeline


def fingerprint(value: object) -> str:
    """The same on every laptop, so that what both work out alike is one event."""
    return f"{zlib.crc32(msgspec.json.encode(value, order='sorted')):08x}"


def beginning(entry: Entry) -> Event:
    """For an entry that was there before anything happened to it, as a starter is."""
    return Event(f"first {entry.id} {fingerprint(entry)}", {entry.id: Part()}, {entry.id: entry}, BEGINNING)


def is_reordered(old: Entry, new: Entry) -> bool:
    """Whether a character's items are in an order that no differences would lead to, as a file's may be."""
    if not (old.sheet and new.sheet):
        return False
    rank = {(item.kind, item.key): index for index, item in enumerate(old.sheet.items)}
    ranks = [(item.kind, rank.get((item.kind, item.key), len(rank))) for item in new.sheet.items]
    return any(kind == other and one > two for (kind, one), (other, two) in pairwise(ranks))


def part_for(game: Rules, now: Entry, wanted: Entry | None) -> Part:
    """A character or a party gets the differences, which count beside other changes. The rest is set."""
    if wanted is None:
        return Part(is_deleted=True)
    is_deleted = False if now.is_deleted else None
    if has_a_timeline(now, wanted):
        return Part(tuple(between_entries(game, now, wanted)), is_deleted=is_deleted)
    return Part(whole=wanted, is_deleted=is_deleted)


def catch_up(
    timeline: Timeline, wanted: Mapping[str, Entry | None], starters: Mapping[str, Entry]
) -> list[Event]:
    """Put in what makes the timeline arrive at these entries, where its events do not account for them."""
    unknown = [id for id, entry in wanted.items() if id not in timeline.now and entry != starters.get(id)]
    firsts = [beginning(wanted[id] or starters[id]) for id in unknown]
    timeline.put(firsts)
    parts = {}
    for id, entry in wanted.items():
        if (now := timeline.now.get(id)) and entry != (None if now.is_deleted else now):
            parts[id] = part_for(timeline.game, now, entry)
    parts = {id: part for id, part in parts.items() if part != Part()}
    if not parts:
        return firsts
    position = timeline.events[-1].position + 1
    found = Event(f"found {fingerprint((position, parts))}", parts, position=position)
    timeline.put([found])
    return [*firsts, found]


def opposite(changes: Iterable[Change]) -> tuple[Change, ...]:
    """What takes back the amounts among them."""
    return tuple(replace(change, by=-change.by) for change in changes if isinstance(change, Add | Stock))


def minus(changes: Iterable[Change], others: Iterable[Change]) -> tuple[Change, ...]:
    """Amounts at one path are added up, less the others'. Any other change goes if the others have it."""
    others, left, amounts = list(others), list[Change](), dict[ValuePath, Add | Stock]()
    for change in changes:
        if isinstance(change, Add | Stock):
            so_far = amounts[change.path].by if change.path in amounts else 0
            amounts[change.path] = replace(change, by=so_far + change.by)
        elif change not in others:
            left.append(change)
    for path, change in amounts.items():
        by = change.by - sum(
            each.by for each in others if isinstance(each, Add | Stock) and each.path == path
        )
        left += [replace(change, by=by)] if by else []
    return tuple(left)


def withheld_from(event: Event, parts: Mapping[str, Part]) -> dict[str, tuple[Change, ...]]:
    """What a fight has done, and these parts leave out."""
    if not (event.outcome or event.belongs_to):
        return {}
    withheld = {}
    for id in event.withheld | event.parts:
        had = (*event.withheld.get(id, ()), *event.parts.get(id, Part()).changes)
        if (gone := minus(had, parts.get(id, Part()).changes)) or id not in parts:
            withheld[id] = gone
    return withheld


def still_withheld(
    withheld: tuple[Change, ...], counted: tuple[Change, ...], now: tuple[Change, ...]
) -> tuple[Change, ...]:
    """An amount that the fight has itself taken back since is not to be taken off a second time."""
    since = minus((*now, *opposite(withheld), *opposite(counted)), ())
    moves = {each.path: each.by for each in since if isinstance(each, Add | Stock)}
    left = []
    for change in withheld:
        if isinstance(change, Add | Stock) and (move := moves.get(change.path, 0)) * change.by < 0:
            change = replace(change, by=change.by + move if abs(move) < abs(change.by) else 0)
        left.append(change)
    return tuple(left)
