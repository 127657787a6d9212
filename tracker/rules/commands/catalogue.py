"""What a command may ask of the library."""

from collections.abc import Mapping
from typing import Protocol

from tracker.model.library.entries import Entry, EntryChange, Reference, entry_key
from tracker.model.sheet import Item
from tracker.model.text import find, spellings
from tracker.rules.contract.rules import Rules
from tracker.rules.sheets.links import FOE, link_fields, pointing_at
from tracker.rules.sheets.table_fields import is_dead


class Catalogue(Protocol):
    def refresh(self) -> object:
        """Catch up with what other windows have written."""

    def get(self, kind: str, name: str) -> Entry | None: ...

    def by_id(self, id: str) -> Entry | None: ...

    def find(self, reference: Reference, kind: str = "character") -> Entry | None: ...

    def starter_named_by(self, item: Item, key: str) -> Entry | None:
        """If this is an item from the starter set, the foe that it names there."""

    def without(self, fight_id: str) -> Mapping[str, Entry | None]:
        """The entries that the fight has a part in, as they would be without it."""

    def was_made_in(self, id: str, fight_id: str) -> bool: ...

    def newcomers_id(self, name: str) -> str:
        """It comes from the name, so someone who is new to two prepared fights is one person in both."""

    def entries(self, *kinds: str) -> list[Entry]: ...

    def is_own(self, entry: Entry) -> bool:
        """Whether the GM made or changed it."""

    def identified(self, entry: Entry, stamp: str = "") -> Entry:
        """The entry as it would be stored: with its namesake's id or a new one, unless it has its own."""


class Draft:
    """The library as one action sees it. It is read when first asked, and changes are held back."""

    def __init__(self, catalogue: Catalogue, fight_id: str = "") -> None:
        self.fight_id = fight_id
        self._catalogue = catalogue
        self._is_fresh = False
        self.changes: dict[str, EntryChange] = {}

    @property
    def catalogue(self) -> Catalogue:
        if not self._is_fresh:
            self._catalogue.refresh()
            self._is_fresh = True
        return self._catalogue

    def put(self, entry: Entry) -> Entry:
        before = self.catalogue.by_id(entry.id)
        if before != entry:
            self.changes[entry.id] = EntryChange(before, entry)
        return entry


def entry_named(catalogue: Catalogue, kind: str, word: str) -> Entry:
    entries = catalogue.entries(kind)
    return entries[find(word, [entry.name for entry in entries], kind)]


def everyone_in(catalogue: Catalogue, entry: Entry) -> list[Reference]:
    """A party's characters, or an encounter's with those of its parties, under their present names."""
    parties = filter(None, (catalogue.find(reference, "party") for reference in entry.parties))
    everyone = []
    for reference in (*(each for party in parties for each in party.characters), *entry.characters):
        character = catalogue.find(reference)
        everyone.append(character.reference if character else reference)
    return list(dict.fromkeys(everyone))


def has_died(character: Entry | None) -> bool:
    return bool(character and character.sheet and is_dead(character.sheet))


def living_in(catalogue: Catalogue, entry: Entry) -> list[Reference]:
    """A party is whole without its dead."""
    return [each for each in everyone_in(catalogue, entry) if not has_died(catalogue.find(each))]


def character_names(catalogue: Catalogue, entry: Entry) -> list[str]:
    return [reference.name for reference in everyone_in(catalogue, entry)]


def foe_named(catalogue: Catalogue, item: Item, key: str) -> Entry | None:
    """The foe that the item's trait names. Until the GM links it anew, a starter's names a starter."""
    starter = None if key in item.links else catalogue.starter_named_by(item, key)
    return starter or _present_foe(catalogue, item, key)


def _present_foe(catalogue: Catalogue, item: Item, key: str) -> Entry | None:
    """An id is made from a first name, so it may know an old one too."""
    name = item.traits[key]
    found = catalogue.find(Reference(name, item.links.get(key, "")), "foe")
    found = found or catalogue.by_id(entry_key("foe", name))
    return found if found and found.kind == "foe" else None


def linked_to_foes(catalogue: Catalogue, game: Rules, item: Item) -> Item:
    """With the id and the present name of any foe that it names."""
    for field in link_fields(game, item):
        if field.refers_to == FOE and (foe := _present_foe(catalogue, item, field.key)):
            item = pointing_at(item, field.key, foe.id, foe.name)
    return item


def in_any_number(catalogue: Catalogue, name: str, *kinds: str) -> Entry | None:
    """The entry of one of those kinds, named in the singular or the plural."""
    entries = (catalogue.get(kind, spelling) for spelling in spellings(name) for kind in kinds)
    return next(filter(None, entries), None)
