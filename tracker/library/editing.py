"""Changing library entries outside any fight: making, copying, deleting and resting."""

from collections.abc import Callable

from msgspec.structs import replace

from tracker.library.service import Library
from tracker.model.errors import Refusal
from tracker.model.library.entries import (
    CREATURE_KINDS,
    Entry,
    creature_entry,
    renamed,
)
from tracker.model.library.events import Part, Refill
from tracker.model.text import find, listing
from tracker.rules.commands.catalogue import Catalogue, everyone_in, has_died
from tracker.rules.contract.rules import Rules
from tracker.rules.sheets.items import new_item
from tracker.rules.sheets.library_sheet import for_library
from tracker.rules.sheets.links import as_a_copy
from tracker.rules.sheets.sheet import new_sheet


def kinds(game: Rules) -> list[str]:
    gear = [kind.name for kind in game.item_kinds if kind.in_library]
    return ["encounter", "party", *CREATURE_KINDS, *gear]


def characters_in(library: Catalogue, entry: Entry) -> list[Entry]:
    """A character alone, or those of a party or an encounter who are still in the library."""
    if entry.kind == "character":
        return list(filter(None, [library.by_id(entry.id)]))
    return list(filter(None, map(library.find, everyone_in(library, entry))))


def find_party(library: Catalogue, name: str) -> Entry:
    parties = library.entries("party")
    return parties[find(name, [party.name for party in parties], "party")]


def rest(library: Library, entry: Entry) -> list[str]:
    """Rest a character, or everyone in a party or an encounter's party, and return their names."""
    with library.changing("rest"):
        resting = [each for each in characters_in(library, entry) if not has_died(each)]
        if not resting:
            raise Refusal("There is nobody to rest; choose a party or a living character.")
        library.happen({character.id: Part((Refill(),)) for character in resting})
    return [character.name for character in resting]


def _require_free(library: Library, kind: str, name: str) -> None:
    if library.get(kind, name):
        raise Refusal(f"The library already has {name}; choose another name.")


def add(library: Library, entry: Entry, what: str = "new") -> Entry:
    with library.changing(what):
        _require_free(library, entry.kind, entry.name)
        return library.put(replace(entry, id="", sheet=entry.sheet and as_a_copy(entry.sheet)))


def edit(library: Library, id: str, change: Callable[[Entry], Entry]) -> Entry:
    """The change is made to the entry as it is by then, so that another window's work is kept."""
    with library.changing("edit"):
        entry = library.by_id(id)
        if entry is None:
            raise Refusal("That entry has just been deleted in another window.")
        return library.put(change(entry))


def delete(library: Library, entry: Entry) -> str:
    """Returns a sentence about whatever is left naming it, if anything is."""
    with library.changing("delete"):
        naming = library.summoners_of(entry)
        for group in library.entries("party", "encounter"):
            if any(each.id == entry.id for each in (*group.characters, *group.parties)):
                naming.append(group)
        library.delete(entry)
    return f"It is still named by {listing((each.name for each in naming), 'and', 4)}." if naming else ""


def copy(library: Library, entry: Entry, name: str) -> Entry:
    return add(library, renamed(entry, name), "copy")


def blank(library: Library, kind: str, name: str) -> Entry:
    game = library.game
    _require_free(library, kind, name)
    if kind in CREATURE_KINDS:
        who = replace(new_sheet(game, name), side="pc" if kind == "character" else "foe")
        return creature_entry(for_library(game, who))
    return Entry(kind, name, item=new_item(game.kinds[kind], name) if kind in game.kinds else None)
