"""Library cards outside any fight: listing, describing, resting, and editing them with commands."""

from msgspec.structs import replace

from tracker.language import parser
from tracker.language.vocabulary import find_command
from tracker.library.service import Library
from tracker.model.combatant import Combatant
from tracker.model.entries import CREATURE_KINDS, Entry, EntryChange, Member, creature_entry, describe_members
from tracker.model.errors import MAX_COMBATANTS, Refusal
from tracker.model.fields import parse_number
from tracker.model.text import find, listing
from tracker.rules import roster, sheet
from tracker.rules.ask import Lenient
from tracker.rules.commands.args import Args
from tracker.rules.commands.catalogue import Catalogue
from tracker.rules.contract.game import Game
from tracker.rules.fight import Fight
from tracker.rules.sheet import for_library
from tracker.rules.tracks import rested


def kinds(game: Game) -> list[str]:
    return [
        "encounter",
        "party",
        *CREATURE_KINDS,
        *(kind.name for kind in game.item_kinds if kind.in_library),
    ]


def rest(library: Library, card: Entry) -> list[EntryChange]:
    """Rest a character, or everyone in a party or an encounter's party."""
    changes = []
    with library.editing():
        for name in card.characters or [card.name]:
            if (before := library.get("character", name)) and before.sheet:
                library.put(after := replace(before, sheet=rested(before.sheet)))
                changes.append(EntryChange(after, before))
    if not changes:
        raise Refusal(f"{card.name} has nobody to rest; choose a party or a character.")
    return changes


def names_in(changes: list[EntryChange]) -> str:
    return listing((change.after.name for change in changes if change.after), "and")


def save(library: Library, card: Entry, instead_of: Entry | None = None) -> None:
    """Store a new or edited card. Parties and encounters follow a character's new name."""
    with library.editing():
        is_moved = instead_of is None or instead_of.key != card.key
        if is_moved and library.get(card.kind, card.name):
            raise Refusal(f"The library already has {card.name}; choose another name.")
        if instead_of and library.get(instead_of.kind, instead_of.name) not in (instead_of, None):
            raise Refusal(
                f"{instead_of.name} was just changed in another window; press Esc and open it again."
            )
        if instead_of and is_moved:
            library.forget(instead_of)
            for group in library.cards("party", "encounter") if card.sheet else ():
                names = tuple(
                    card.name if n.casefold() == instead_of.name.casefold() else n for n in group.characters
                )
                library.put(replace(group, characters=names))
        library.put(card)


def blank(library: Library, kind: str, name: str) -> Entry:
    game = library.game
    if library.get(kind, name):
        raise Refusal(f"The library already has {name}; choose another name.")
    if kind in CREATURE_KINDS:
        who = replace(sheet.new_sheet(game, name), side="pc" if kind == "character" else "foe")
        return creature_entry(for_library(game, who, name))
    return Entry(kind, name, item=sheet.new_item(game.kinds[kind], name) if kind in game.kinds else None)


def members_text(card: Entry) -> str:
    return ", ".join(filter(None, [*card.characters, describe_members(card.members)]))


def with_members(library: Library, card: Entry, text: str) -> Entry:
    """The party or encounter with those that the text lists: `Wayfarers, 4 goblin, Ogre`."""
    kinds = ("character", "party", "foe") if card.kind == "encounter" else ("character", "party")
    known = {each.key: each for each in library.cards(*kinds)}
    known |= {(own := Entry("foe", member.sheet.name, member.sheet)).key: own for member in card.members}
    unclaimed = list(card.members)
    characters: list[str] = []
    members = []
    for part in filter(None, map(str.strip, text.split(","))):
        count, _, name = part.partition(" ")
        count, name = (count, name) if count.isdigit() and name else ("1", part)
        found = list(known.values())[
            find(name, [each.name for each in known.values()], kinds[0] if card.kind == "party" else "foe")
        ]
        if found.sheet and found.kind == "foe":
            # Namesakes that the GM tuned or hid keep their own sheets, in the order that they are listed.
            had = next((member for member in unclaimed if member.sheet.name == found.name), None)
            unclaimed = [member for member in unclaimed if member is not had]
            members.append(
                Member(had.sheet if had else found.sheet, parse_number(count, "The count", 1, MAX_COMBATANTS))
            )
        else:
            characters += found.characters or [found.name]
    if not (members if card.kind == "encounter" else characters):
        raise Refusal(
            f"Name at least one {'foe' if card.kind == 'encounter' else 'character'} from the library."
        )
    return replace(card, characters=tuple(dict.fromkeys(characters)), members=tuple(members))


def alone(game: Game, who: Combatant) -> Fight:
    """A fight of one, labelled 1, in which a library sheet can be shown and edited like any other."""
    fight = Fight.new(game)
    roster.add(fight, Lenient(), who)
    return fight


def tried(fight: Fight, line: str, shelf: Catalogue | None = None) -> Fight:
    """A copy of the fight after a line that edits a sheet. Nothing is logged or saved."""
    command, args = find_command(fight.game, line.partition(" ")[0]), Args(fight.copy(), shelf)
    parser.read(command, line, args)
    assert command.run
    command.run(args.fight, args, Lenient())
    return args.fight
