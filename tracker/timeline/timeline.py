"""A library's events in order, and what they make of its entries.

The entries are a pure function of the events. Each event's result is remembered, so that changing one works
out again only what depends on it.
"""

from bisect import bisect_left, insort
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from tracker.model.errors import MAX_NAME
from tracker.model.library.entries import Entry, entry_key, renamed
from tracker.model.library.events import Add, Change, Event, Gain, Lose, Part, Set, Take
from tracker.model.sheet import GEAR, THING
from tracker.model.value_paths import ValuePath
from tracker.rules.contract.rules import Rules
from tracker.rules.sheets.outdated import up_to_date
from tracker.timeline.applying import applied_to_entry, item_at
from tracker.timeline.shortfall import within_means

BEGINNING = 1
"""The position of first sheets, which were there before anything happened."""
NAME = ValuePath("own", "name")


class Effect(NamedTuple):
    """What one event did, to each entry that it touched."""

    event: Event
    before: dict[str, Entry | None]
    after: dict[str, Entry]
    is_self_contained: bool
    """Each part depended on nothing but its own entry."""


def _order(event: Event) -> tuple[int, str]:
    return event.position, event.id


def _gear_in(change: Change) -> ValuePath | None:
    """The piece of gear that the change is about, whoever has it by then. Only its owner can lose it."""
    if isinstance(change, Set | Add | Gain | Take) and change.path.part == "item" and change.path.key in GEAR:
        return change.path.subject
    return None


def _reaches_further(part: Part) -> bool:
    """Names and gear are shared, since no two entries can have the same."""
    for change in part.changes:
        if _gear_in(change) or (isinstance(change, Set) and change.path == NAME):
            return True
    return bool(part.whole) or part.is_deleted is not None


def _needs(event: Event, id: str) -> bool:
    """Whether it makes the entry or changes it. Just being in a fight brings nobody into the library."""
    return id in event.parts and (id in event.firsts or event.parts[id] != Part())


class Timeline:
    def __init__(self, game: Rules, starters: Mapping[str, Entry]) -> None:
        """A starter's name is taken even while nothing has happened to it."""
        self.game, self._starters = game, starters
        self.events: list[Event] = []
        self.effects: dict[str, Effect] = {}
        self.now: dict[str, Entry] = {}
        """Every entry that an event has touched, deleted or not."""
        self._bearers: dict[str, set[str]] = {}
        """For the key of each name, the ids of all who have ever had it."""
        self._mentions: dict[str, list[Event]] = {}
        """For each entry, the events that have a part or a first sheet for it, in order."""

    def get(self, id: str) -> Event | None:
        return self.effects[id].event if id in self.effects else None

    def of_fight(self, id: str) -> list[Event]:
        return [event for event in self.events if id in (event.id, event.belongs_to)]

    def making(self, id: str) -> Event | None:
        """The event that gives the entry its start: the last to offer one by the time that it is needed.

        One that was taken out still does, since later events may need it. A party that is made after a fight
        has its start after that fight's part in it.
        """
        found, is_needed = None, False
        for event in self._mentions.get(id, ()):
            found = event if id in event.firsts else found
            is_needed = is_needed or _needs(event, id)
            if found and is_needed:
                return found
        return None

    def bearers(self, key: str) -> list[Entry]:
        """Those who have that name, or once had it."""
        found = (self.now.get(id) for id in sorted(self._bearers.get(key, ())))
        return [entry for entry in found if entry and not entry.is_deleted]

    def put(self, events: Iterable[Event]) -> set[str]:
        """Put each in, in place of any other version of it. Returns the entries that may now differ."""
        new = {event.id: event for event in events}
        old = list(filter(None, map(self.get, new)))
        if not new:
            return set()
        offered = {event.id: (event.firsts, event.position) for event in old}
        made = {
            id
            for event in new.values()
            if (event.firsts, event.position) != offered.get(event.id)
            for id in event.firsts
        }
        remade = (event for id in made for event in self._mentions.get(id, ()) if id in event.parts)
        start = bisect_left(self.events, min(map(_order, (*new.values(), *old, *remade))), key=_order)
        for event in reversed(self.events[start:]):
            self._take_back(self.effects[event.id])
        for event in old:
            for holding in self._lists_for(event):
                del holding[bisect_left(holding, _order(event), key=_order)]
        for event in new.values():
            for holding in self._lists_for(event):
                insort(holding, event, key=_order)
        moved = {
            id for was in old if was.position != new[was.id].position for id in self.effects[was.id].after
        }
        return self._play_on(start, old, moved | made)

    def _lists_for(self, event: Event) -> list[list[Event]]:
        return [self.events, *(self._mentions.setdefault(id, []) for id in {*event.parts, *event.firsts})]

    def _play_on(self, start: int, replaced: list[Event], unsettled: set[str]) -> set[str]:
        """An event has the result that it had, unless it is new or depends on an entry that now differs.

        `unsettled` have a new start, or an event that has moved. They may differ however alike they look.
        """
        differing = unsettled | {id for event in replaced for id in self.effects[event.id].after}
        touched = differing.copy()
        for event in self.events[start:]:
            was = self.effects.get(event.id)
            is_same = was is not None and was.event is event
            if (
                was
                and is_same
                and (differing.isdisjoint(was.after) if was.is_self_contained else not differing)
            ):
                self.now.update(was.after)
                continue
            effect = self.effects[event.id] = self._happen(event, was)
            differing.update(effect.after, was.after if was else ())
            touched.update(effect.after, was.after if was else ())
            if was and is_same:
                differing -= {id for id, entry in was.after.items() if self.now.get(id) is entry} - unsettled
        return touched

    def _take_back(self, effect: Effect) -> None:
        for id, entry in effect.before.items():
            if entry:
                self.now[id] = entry
            else:
                del self.now[id]

    def _happen(self, event: Event, was: Effect | None) -> Effect:
        before: dict[str, Entry | None] = {}
        parts = within_means(event.parts, self.now)
        is_self_contained = parts is event.parts
        known = was.event.parts if was and was.is_self_contained else {}
        for id, part in parts.items():
            entry, is_known = self.now.get(id), known.get(id) is part
            if was and is_known and was.before[id] is entry:
                self._hold(id, was.after[id], before)
            elif entry and (is_known or not _reaches_further(part)):
                self._hold(id, applied_to_entry(self.game, entry, part.changes), before)
            else:
                is_self_contained = False
                if entry is None and _needs(event, id) and (making := self.making(id)):
                    entry = up_to_date(self.game, making.firsts[id])
                if entry:
                    self._happen_among_others(id, entry, part, before)
        for id in before:
            # An equal result is given as the old one, so that later events see that nothing has changed.
            if was and was.after.get(id) == self.now[id]:
                self.now[id] = was.after[id]
        return Effect(event, before, {id: self.now[id] for id in before}, is_self_contained)

    def _hold(self, id: str, entry: Entry, before: dict[str, Entry | None]) -> None:
        before.setdefault(id, self.now.get(id))
        self.now[id] = entry

    def _happen_among_others(
        self, id: str, entry: Entry, part: Part, before: dict[str, Entry | None]
    ) -> None:
        is_deleted = entry.is_deleted if part.is_deleted is None else part.is_deleted
        self._bearers.setdefault(entry.key, set()).add(id)
        self._hold(
            id,
            replace(up_to_date(self.game, part.whole) if part.whole else entry, is_deleted=is_deleted),
            before,
        )
        own: list[Change] = []
        for change in part.changes:
            if gear := _gear_in(change):
                self._change_gear(id, gear, change, before)
            elif isinstance(change, Lose) and change.path.key != THING:
                # At once, so that its name is free for whatever takes its place.
                self._change(id, [change], before)
            else:
                own.append(change)
        self._change(id, own, before)
        if not is_deleted:
            self._hold(id, self._named_freely(self.now[id]), before)

    def _change(self, id: str, changes: list[Change], before: dict[str, Entry | None]) -> None:
        self._hold(id, applied_to_entry(self.game, self.now[id], changes), before)

    def _change_gear(self, id: str, gear: ValuePath, change: Change, before: dict[str, Entry | None]) -> None:
        characters = [entry for entry in self.now.values() if entry.kind == "character"]
        owners = {each.id: item for each in characters if each.sheet and (item := item_at(each.sheet, gear))}
        for owner in owners:
            if not isinstance(change, Gain | Take):
                self._change(owner, [change], before)
            elif owner != id:
                self._change(owner, [Lose(gear)], before)
        if isinstance(change, Gain):
            self._change(id, [change], before)
        elif isinstance(change, Take) and owners and id not in owners:
            self._change(id, [Gain(next(iter(owners.values())))], before)

    def _is_taken(self, key: str, by: str) -> bool:
        if key in self._starters and key != by and key not in self.now:
            return True
        return any(entry.key == key and entry.id != by for entry in self.bearers(key))

    def _named_freely(self, entry: Entry) -> Entry:
        """Whoever had a name first keeps it, and the other gets a number."""
        name, number = entry.name, 1
        while self._is_taken(entry_key(entry.kind, name), entry.id):
            number += 1
            name = f"{entry.name[: MAX_NAME - 5]} {number}"
        self._bearers.setdefault(entry_key(entry.kind, name), set()).add(entry.id)
        return entry if name == entry.name else renamed(entry, name)
