"""Putting a new character in the party that they fought beside, and taking them out again."""

from msgspec.structs import replace

from tracker.library.service import Library
from tracker.model.library.entries import Entry
from tracker.rules.commands.catalogue import everyone_in
from tracker.rules.fight import Fight


def party_for(library: Library, fight: Fight, id: str) -> Entry | None:
    """The party that was added to the fight, or else the one that is in it whole.

    None if that could be several, or if the character has a party already.
    """
    here = {who.origin for who in fight.roster}
    added, whole = [], []
    for party in library.entries("party"):
        members = {each.id for each in everyone_in(library, party)}
        if id in members:
            return None
        if party.id in fight.scene.parties and members & here:
            added.append(party)
        elif members and members <= here:
            whole.append(party)
    found = added or whole
    return found[0] if len(found) == 1 else None


def join(library: Library, party: Entry, character: Entry) -> None:
    library.put(replace(party, characters=(*party.characters, character.reference)))


def leave(library: Library, party_id: str, id: str) -> None:
    if party := library.by_id(party_id):
        library.put(replace(party, characters=tuple(each for each in party.characters if each.id != id)))
