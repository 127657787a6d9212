"""What a library holds just now: the GM's own entries, laid over the starter set. It touches no file."""

from collections.abc import Mapping
from itertools import count
from typing import Self

from msgspec.structs import replace

from tracker.library.starters import linking_items, starters
from tracker.model.errors import Refusal
from tracker.model.library.entries import Entry, Reference, entry_key
from tracker.model.library.journal import Ending, Stored
from tracker.model.sheet import Item, Sheet
from tracker.rules.commands.catalogue import linked_to_foes
from tracker.rules.contract.rules import Rules
from tracker.rules.sheets.links import as_a_copy, link_fields, with_gear_ids, with_keys_of
from tracker.timeline.differences import has_a_timeline
from tracker.timeline.events import fingerprint


class Contents:
    """It is a `Catalogue`. The starters are read only when the GM's own entries do not give the answer."""

    def __init__(self, game: Rules) -> None:
        self.game = game
        self._hold(Stored())

    def _hold(self, stored: Stored) -> None:
        self._stored = stored
        self._own_by_key = {entry.key: entry for entry in stored.entries.values()}
        self._by_key: dict[str, Entry] | None = None

    def refresh(self) -> Self:
        return self

    @property
    def by_key(self) -> dict[str, Entry]:
        if self._by_key is None:
            standing = filter(None, map(self.by_id, starters(self.game)))
            self._by_key = {entry.key: entry for entry in standing} | self._own_by_key
        return self._by_key

    def get(self, kind: str, name: str) -> Entry | None:
        key = entry_key(kind, name)
        return self._own_by_key.get(key) or self.by_key.get(key)

    def by_id(self, id: str) -> Entry | None:
        if id in self._stored.withdrawn:
            return None
        return self._stored.entries.get(id) or starters(self.game).get(id)

    def find(self, reference: Reference, kind: str = "character") -> Entry | None:
        return self.by_id(reference.id) or self.get(kind, reference.name)

    def entries(self, *kinds: str) -> list[Entry]:
        return [entry for entry in self.by_key.values() if not kinds or entry.kind in kinds]

    def is_own(self, entry: Entry) -> bool:
        return entry.key in self._own_by_key

    def refuse_namesake(self, kind: str, name: str, id: str) -> None:
        if (namesake := self.get(kind, name)) and namesake.id != id:
            raise Refusal(
                f"The library already has {namesake.name}; choose another name, or rename that one."
            )

    def identified(self, entry: Entry, stamp: str = "") -> Entry:
        """With the present names of all that it refers to. New gear gets ids that start with the stamp."""
        id = entry.id
        if not id:
            namesake = self.get(entry.kind, entry.name)
            mark = fingerprint(entry) if has_a_timeline(entry) else ""
            id = namesake.id if namesake else self.new_id(entry.kind, entry.name, mark)
        sheet, old = entry.sheet and self._with_links(entry.sheet), self.by_id(id)
        if sheet and entry.kind == "character":
            sheet = with_gear_ids(with_keys_of(old.sheet, sheet) if old and old.sheet else sheet, stamp + id)
        elif sheet:
            sheet = as_a_copy(sheet)
        members = [(each, self._with_links(each.combatant.sheet)) for each in entry.members]
        return replace(
            entry,
            id=id,
            sheet=sheet,
            item=entry.item and self._linked(entry.item),
            characters=tuple(self._current(reference, "character") for reference in entry.characters),
            parties=tuple(self._current(reference, "party") for reference in entry.parties),
            members=tuple(
                replace(each, combatant=replace(each.combatant, sheet=own)) for each, own in members
            ),
        )

    def _with_links(self, sheet: Sheet) -> Sheet:
        return replace(sheet, items=tuple([self._linked(item) for item in sheet.items]))

    def _linked(self, item: Item) -> Item:
        """A starter's item is left as it is, so that it goes on naming a starter."""
        if not link_fields(self.game, item) or replace(item, id="") in linking_items(self.game):
            return item
        return linked_to_foes(self, self.game, item)

    def starter_named_by(self, item: Item, key: str) -> Entry | None:
        name = item.traits[key]
        if any((each.name, each.traits.get(key)) == (item.name, name) for each in linking_items(self.game)):
            return starters(self.game).get(entry_key("foe", name))
        return None

    def summoners_of(self, foe: Entry) -> list[Entry]:
        """The entries that link to it, each with that link's id filled in."""

        def items(entry: Entry) -> list[Item]:
            sheets = filter(None, (entry.sheet, *(member.combatant.sheet for member in entry.members)))
            return [*filter(None, [entry.item]), *(item for sheet in sheets for item in sheet.items)]

        linking = [
            each for each in self.entries() if any(link_fields(self.game, item) for item in items(each))
        ]
        linking = [self.identified(each) for each in linking if foe.kind == "foe" and each.id != foe.id]
        return [each for each in linking if any(foe.id in item.links.values() for item in items(each))]

    def _current(self, reference: Reference, kind: str) -> Reference:
        entry = self.find(reference, kind)
        return entry.reference if entry else reference

    def new_id(self, kind: str, name: str, mark: str = "") -> str:
        """The mark tells a character or a party from a namesake that is made on another laptop."""
        key = entry_key(kind, name) + (f":{mark}" if mark else "")
        if self._is_unused(key):
            return key
        return next(id for number in count(2) if self._is_unused(id := f"{key}:{number}"))

    def _is_unused(self, id: str) -> bool:
        return id not in self._stored.withdrawn and self.by_id(id) is None

    def ending(self, fight_id: str) -> Ending | None:
        return self._stored.endings.get(fight_id)

    def without(self, fight_id: str) -> Mapping[str, Entry | None]:
        return {}

    def was_made_in(self, id: str, fight_id: str) -> bool:
        return False

    def newcomers_id(self, name: str) -> str:
        return self.new_id("character", name)

    def _set(self, id: str, entry: Entry | None) -> None:
        """Make the id stand for this entry. With None, it is as if it had never been."""
        stored, old, by_key = self._stored, self.by_id(id), self.by_key
        for names in (by_key, self._own_by_key):
            is_renamed = old and (entry is None or entry.is_deleted or entry.key != old.key)
            if old and is_renamed and names.get(old.key, old).id == id:
                names.pop(old.key, None)
        stored.withdrawn.discard(id)
        if entry and entry.is_deleted:
            stored.withdrawn.add(id)
        elif entry:
            by_key[entry.key] = entry
        if entry and not entry.is_deleted and entry != starters(self.game).get(id):
            stored.entries[id] = self._own_by_key[entry.key] = entry
        elif stored.entries.pop(id, None) and entry and not entry.is_deleted:
            self._own_by_key.pop(entry.key, None)
