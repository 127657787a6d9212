"""Items' ids, and the links from one to another, such as a bow's to its arrows.

A link holds an id. The trait beside it holds the name, and follows the id, so that rules need only read that.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from tracker.model.fields import Field
from tracker.model.sheet import GEAR, THING, Item, Sheet
from tracker.rules.contract.rules import Rules

FOE = "foe"
"""A link to this kind leads into the library. Any other leads to an item on the same sheet."""


def link_fields(game: Rules, item: Item) -> list[Field]:
    """Those that the item has filled in."""
    return [field for field in game.link_fields.get(item.kind, ()) if field.key in item.traits]


def named_among(items: list[Item], name: str) -> Item | None:
    """Of things, `coins` finds Coin, and `arrow` finds Arrows."""
    by_name, name = {item.name.casefold(): item for item in reversed(items)}, name.casefold()
    if name in by_name or not items or items[0].kind != THING:
        return by_name.get(name)
    return by_name.get(name.removesuffix("s")) or by_name.get(name + "s")


def target_of(sheet: Sheet, item: Item, field: Field) -> Item | None:
    candidates = [each for each in (*sheet.items, *sheet.used_up) if each.kind == field.refers_to]
    by_id = next((each for each in candidates if each.key == item.links.get(field.key)), None)
    return by_id or named_among(candidates, item.traits[field.key])


def pointing_at(item: Item, key: str, id: str, name: str) -> Item:
    return replace(item, links=item.links | {key: id}, traits=item.traits | {key: name})


def _linked(game: Rules, sheet: Sheet, item: Item) -> Item:
    for field in link_fields(game, item):
        if target := target_of(sheet, item, field):
            is_named = named_among([target], item.traits[field.key])
            item = pointing_at(
                item, field.key, target.key, item.traits[field.key] if is_named else target.name
            )
    return item


def linked(game: Rules, sheet: Sheet) -> Sheet:
    """Every link holds the id of what it names, and the present name of what it holds."""
    items = tuple([_linked(game, sheet, item) for item in sheet.items])
    return sheet if items == sheet.items else replace(sheet, items=items)


def users_of(game: Rules, sheet: Sheet, target: Item) -> Iterator[Item]:
    for item in sheet.items:
        if any(target_of(sheet, item, field) == target for field in link_fields(game, item)):
            yield item


def with_gear_ids(sheet: Sheet, prefix: str) -> Sheet:
    """A character's gear can change hands, so each piece needs an id that no other has."""
    items = [
        replace(item, id=f"{prefix}/{item.key}") if item.kind in GEAR and "/" not in item.id else item
        for item in sheet.items
    ]
    return replace(sheet, items=tuple(items))


def as_a_copy(sheet: Sheet) -> Sheet:
    """For someone else, whose gear is alike and not the same."""
    items = [replace(item, id="") if item.id and item.kind in GEAR else item for item in sheet.items]
    return replace(sheet, items=tuple(items))


def with_keys_of(old: Sheet, sheet: Sheet) -> Sheet:
    """A sheet from a file has no ids, so each of its items is taken for its namesake on the old one."""
    keys = {(item.kind, item.name.casefold()): item.key for item in old.items}
    wanted = [item.id or keys.get((item.kind, item.name.casefold()), item.key) for item in sheet.items]
    items = [
        item if item.key == key else replace(item, id=key)
        for item, key in zip(sheet.items, wanted, strict=True)
    ]
    return replace(sheet, items=tuple(items))
