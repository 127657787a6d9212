"""Library entries as the tables of a TOML file. What is written reads back identical."""

from collections.abc import Iterable

from tracker.library.exchange.toml_import import Table
from tracker.model.combatant import Combatant
from tracker.model.fields import Field, value_of
from tracker.model.library.entries import Entry
from tracker.model.sheet import PLAIN_VALUES, Item, Sheet, Tag
from tracker.rules import tags
from tracker.rules.contract.rules import Rules
from tracker.rules.sheets import sheet
from tracker.rules.sheets.outdated import leftovers
from tracker.rules.tag_layers import layers
from tracker.rules.tag_stats import bare


def _values(described: Iterable[Field], owner: Sheet | Item) -> Table:
    table: Table = {}
    for field in described:
        value = value_of(field, owner.stats, owner.traits)
        if field.is_flag and (value or field.inferred):
            table[field.key] = bool(value)
        elif value is not None:
            table[field.key] = value if field.show(value).lstrip("+") == str(value) else field.show(value)
    return table


def _item_table(game: Rules, item: Item) -> Table:
    return {"name": item.name} | _values(game.kinds[item.kind].fields_for(item.stats), item)


def _tag_table(tag: Tag) -> Table:
    table: Table = {"name": tag.name}
    if tag.ends == "place":
        table["rounds"] = tag.round - 1
    elif tag.ends:
        table["until"] = tag.ends
    table |= tags.as_values(tag)
    return {key: value for key, value in table.items() if value}


def _sheet_table(game: Rules, who: Combatant) -> Table:
    described = [*game.fields, *sheet.pool_fields(game, who.sheet)]
    table = {"name": who.name, "side": who.side} | _values(described, bare(game, who.sheet))
    tracks = {key: track for key, track in who.tracks.items() if key not in leftovers(game, who.sheet)}
    extras: Table = {
        "hidden": who.hidden,
        "maxima": {key: track.dice or track.max for key, track in tracks.items() if track.fixed},
        "wounds": {key: track.lost for key, track in tracks.items() if track.lost},
        "temporary": {key: track.temp for key, track in tracks.items() if track.temp},
        "group": who.group,
        "later": bool(who.joins),
        "reminder": [{"text": each.text, "below": each.when} for each in who.reminders],
        "tags": [_tag_table(layer) for tag in who.tags for layer in layers(tag)],
    }
    extras |= {kind: [_item_table(game, item) for item in who.owned(kind)] for kind in game.kinds}
    if who.initiative is not None:
        table["init"] = who.initiative
    blank = Sheet(who.name)
    for key in PLAIN_VALUES:
        if getattr(who.sheet, key) != getattr(blank, key):
            table[key] = getattr(who.sheet, key)
    return table | {key: value for key, value in extras.items() if value}


def as_document(game: Rules, entries: Iterable[Entry]) -> Table:
    document: Table = {"game": game.key}
    for entry in entries:
        if entry.sheet:
            table = _sheet_table(game, Combatant(entry.sheet))
        elif entry.item:
            table = _item_table(game, entry.item)
        else:
            members = [
                {"count": member.count} | _sheet_table(game, member.combatant) for member in entry.members
            ]
            parts = {
                "party": [each.name for each in entry.parties],
                "characters": [each.name for each in entry.characters],
                "rules": entry.rules,
                "conditions": [_tag_table(condition) for condition in entry.conditions],
                "purse": [_item_table(game, thing) for thing in entry.purse.items],
                "notes": list(entry.notes),
                "scene": entry.traits,
                "reminder": [{"text": each.text, "round": each.when} for each in entry.reminders],
                "combatant": members,
            }
            table = {"name": entry.name} | {key: value for key, value in parts.items() if value}
        document.setdefault(entry.kind, []).append(table)
    return document
