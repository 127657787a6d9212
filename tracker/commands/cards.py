"""Library cards outside any fight: listing, describing, resting, and editing them with commands."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from tracker.commands import parser
from tracker.commands.from_library import describe_members
from tracker.commands.table import find_command
from tracker.core import roster, sheet
from tracker.core.ask import Lenient
from tracker.core.command import Args
from tracker.core.errors import MAX_COMBATANTS, Refusal
from tracker.core.fields import parse_number
from tracker.core.fight import Fight
from tracker.core.game import Game
from tracker.core.shelf import CREATURE_KINDS, Card, CardChange, Member, Shelf, creature_card, for_library
from tracker.core.state import Combatant
from tracker.core.text import find, listing, loose
from tracker.core.tracks import rested
from tracker.storage.library import Library


def kinds(game: Game) -> list[str]:
    return [
        "encounter",
        "party",
        *CREATURE_KINDS,
        *(kind.name for kind in game.item_kinds if kind.in_library),
    ]


def in_order(game: Game, cards: Iterable[Card]) -> list[Card]:
    rank = {kind: index for index, kind in enumerate(kinds(game))}
    return sorted(cards, key=lambda card: (rank[card.kind], loose(card.name)))


def describe(game: Game, card: Card) -> str:
    if card.item:
        return sheet.item_summary(game.kinds[card.kind], card.item)
    if card.sheet is None:
        return describe_members(card.members) or ", ".join(card.characters)
    who = card.sheet
    tracks = [(spec.label, who.tracks[name]) for name, spec in game.tracks.items() if name in who.tracks]
    figures = [f"{label} {f'{track.now}/' * bool(track.lost)}{track.max}" for label, track in tracks]
    return ", ".join([*figures, *(item.name for item in who.items[:8]), *["…"] * (len(who.items) > 8)])


def as_json(card: Card) -> dict[str, Any]:
    owner = card.sheet or card.item
    found: dict[str, Any] = {"name": card.name, "kind": card.kind, "stats": owner.stats if owner else {}}
    if who := card.sheet:
        found |= {
            "side": who.side,
            "items": [{"kind": i.kind, "name": i.name} | i.stats | i.traits for i in who.items],
        }
        found["tracks"] = {name: {"now": track.now, "max": track.max} for name, track in who.tracks.items()}
    if owner:
        return found | {"traits": owner.traits}
    members = [{"name": member.sheet.name, "count": member.count} for member in card.members]
    return found | {"characters": card.characters, "members": members}


def rest(library: Library, card: Card) -> list[CardChange]:
    """Rest a character, or everyone in a party or an encounter's party."""
    changes = []
    with library.editing():
        for name in card.characters or [card.name]:
            if (before := library.get("character", name)) and before.sheet:
                library.put(after := replace(before, sheet=rested(before.sheet)))
                changes.append(CardChange(after, before))
    if not changes:
        raise Refusal(f"{card.name} has nobody to rest; choose a party or a character.")
    return changes


def names_in(changes: list[CardChange]) -> str:
    return listing((change.after.name for change in changes if change.after), "and")


def save(library: Library, card: Card, instead_of: Card | None = None) -> None:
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


def blank(library: Library, kind: str, name: str) -> Card:
    game = library.game
    if library.get(kind, name):
        raise Refusal(f"The library already has {name}; choose another name.")
    if kind in CREATURE_KINDS:
        who = replace(sheet.new_sheet(game, name), side="pc" if kind == "character" else "foe")
        return creature_card(for_library(game, who, name))
    return Card(kind, name, item=sheet.new_item(game.kinds[kind], name) if kind in game.kinds else None)


def members_text(card: Card) -> str:
    return ", ".join(filter(None, [*card.characters, describe_members(card.members)]))


def with_members(library: Library, card: Card, text: str) -> Card:
    """The party or encounter with those that the text lists: `Wayfarers, 4 goblin, Ogre`."""
    kinds = ("character", "party", "foe") if card.kind == "encounter" else ("character", "party")
    known = {each.key: each for each in library.cards(*kinds)}
    known |= {(own := Card("foe", member.sheet.name, member.sheet)).key: own for member in card.members}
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


def tried(fight: Fight, line: str, shelf: Shelf | None = None) -> Fight:
    """A copy of the fight after a line that edits a sheet. Nothing is logged or saved."""
    command, args = find_command(fight.game, line.partition(" ")[0]), Args(fight.copy(), shelf)
    parser.read(command, line, args)
    assert command.run
    command.run(args.fight, args, Lenient())
    return args.fight
