"""The entries that every library begins with."""

from functools import cache

from msgspec.structs import replace

from tracker import games
from tracker.model.library.entries import Entry, Reference, entry_key
from tracker.model.sheet import Item, Sheet, without_stat
from tracker.rules.contract.rules import Rules
from tracker.rules.sheets.links import FOE, link_fields, with_gear_ids
from tracker.rules.sheets.money import PRICE


def _unpriced(character: Sheet) -> Sheet:
    """Stored timelines begin from these sheets, so they never change. Gear sells at the library's price."""
    return replace(character, items=tuple(without_stat(item, PRICE.key) for item in character.items))


@cache
def starters(game: Rules) -> dict[str, Entry]:
    """By id, which for a starter is the key of its name, and so the same in every library."""
    from tracker.library.exchange.toml_import import read_toml

    text = games.starter_text(game)
    found: dict[str, Entry] = {}
    if not text:
        return found
    for entry in read_toml(game, text, {}):
        characters = tuple(
            Reference(each.name, entry_key("character", each.name)) for each in entry.characters
        )
        parties = tuple(Reference(each.name, entry_key("party", each.name)) for each in entry.parties)
        sheet = entry.sheet
        if sheet and entry.kind == "character":
            sheet = with_gear_ids(_unpriced(sheet), entry.key)
        found[entry.key] = replace(entry, id=entry.key, sheet=sheet, characters=characters, parties=parties)
    return found


@cache
def linking_items(game: Rules) -> list[Item]:
    """The starters' items that name a foe, such as a spell that summons one."""
    items = [
        item
        for entry in starters(game).values()
        for item in (entry.sheet.items if entry.sheet else filter(None, [entry.item]))
    ]
    return [item for item in items if any(field.refers_to == FOE for field in link_fields(game, item))]
