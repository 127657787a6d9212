"""Changing library entries outside any fight: making, copying, deleting, resting, and listing members."""

import re
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from tracker.library.service import Library
from tracker.model.combatant import Combatant
from tracker.model.errors import MAX_COMBATANTS, Refusal
from tracker.model.fields import parse_number
from tracker.model.library.entries import CREATURE_KINDS, Entry, Member, Reference, creature_entry, renamed
from tracker.model.library.events import Part, Refill
from tracker.model.text import find, listing
from tracker.rules.commands.catalogue import Catalogue, everyone_in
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


def rest(library: Library, entry: Entry) -> list[str]:
    """Rest a character, or everyone in a party or an encounter's party, and return their names."""
    with library.changing("rest"):
        resting = characters_in(library, entry)
        if not resting:
            raise Refusal("There is nobody to rest; choose a party or a character.")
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


def _listed(text: str, names: list[str]) -> Iterator[tuple[str, str, bool]]:
    """Each count and name, and whether `later` follows. A whole name may hold a number or a comma."""
    whole = {name.casefold() for name in names}
    with_commas = [re.escape(name) for name in sorted(names, key=len, reverse=True) if "," in name]
    for part in re.findall(f"(?i)(?:{'|'.join([*with_commas, '[^,]'])})+", text):
        count, name, is_later = "1", part.strip(), False
        if name.casefold() not in whole and name.endswith(" later"):
            name, is_later = name.removesuffix(" later"), True
        first, _, rest = name.partition(" ")
        if name.casefold() not in whole and first.isdigit() and rest:
            count, name = first, rest
        if name:
            yield count, name, is_later


def with_members(library: Library, entry: Entry, text: str) -> Entry:
    """The party or encounter with those that the GM typed: `Wayfarers, 4 goblin, Ogre later`."""
    is_encounter = entry.kind == "encounter"
    what = "foe" if is_encounter else "character"
    by_key = {each.key: each for each in library.entries("character", "party", what)}
    for member in entry.members:
        own = Entry("foe", member.combatant.name, member.combatant.sheet)
        by_key[own.key] = own
    known = list(by_key.values())
    unclaimed = list(entry.members)
    characters: list[Reference] = []
    parties = []
    members = []
    names = [each.name for each in known]
    for count, name, is_later in _listed(text, names):
        found = known[find(name, names, what)]
        if found.sheet and found.kind == "foe":
            # Namesakes that the GM tuned or hid keep their own sheets, in the order that they are listed.
            had = next(
                (member for member in unclaimed if member.combatant.name == found.name),
                Member(Combatant(found.sheet)),
            )
            unclaimed = [member for member in unclaimed if member is not had]
            who = replace(had.combatant, joins=(had.combatant.joins or 2) if is_later else 0)
            members.append(Member(who, parse_number(count, "The count", 1, MAX_COMBATANTS)))
        elif found.kind == "party" and is_encounter:
            parties.append(found.reference)
        else:
            characters += library.identified(found).characters or [found.reference]
    if not (members if is_encounter else characters):
        raise Refusal(f"Name at least one {what} from the library.")
    return replace(
        entry,
        characters=tuple(dict.fromkeys(characters)),
        parties=tuple(dict.fromkeys(parties)),
        members=tuple(members),
    )
