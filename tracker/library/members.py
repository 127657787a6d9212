"""Who is in a party or an encounter, as the GM types it: `Wayfarers, 4 goblin, Ogre later`."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from tracker.library.contents import Contents
from tracker.model.combatant import Combatant
from tracker.model.errors import MAX_COMBATANTS, Refusal
from tracker.model.fields import parse_number
from tracker.model.library.entries import Entry, Member, Reference
from tracker.model.text import find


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


def with_members(library: Contents, entry: Entry, text: str) -> Entry:
    """The party or encounter with those that the text lists."""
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
