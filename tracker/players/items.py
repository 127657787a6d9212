"""Items as their owner's player knows them: under any alias, and with no secret tag."""

import re
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from tracker.model.damage import without_kinds
from tracker.model.sheet import GEAR, THING, Item, Sheet, likeness, with_stats
from tracker.rules.combat.kinds import DEALS
from tracker.rules.sheets.things import find_thing, used_up

Value = TypeVar("Value")


class KnownItem(NamedTuple):
    seen: Item
    real: Item


def is_disguised(item: Item) -> bool:
    return "alias" in item.traits or "tag.secret" in item.stats


def _is_aliased_thing(item: Item) -> bool:
    return item.kind == THING and "alias" in item.traits


def has_unknown_effect(item: Item) -> bool:
    return _is_aliased_thing(item) or "tag.secret" in item.stats


def _without(values: dict[str, Value], keys: tuple[str, ...]) -> dict[str, Value]:
    return {key: value for key, value in values.items() if key.split(".")[0] not in keys}


def _seen(item: Item, name: str) -> Item:
    if _is_aliased_thing(item):
        return Item(THING, name, {"count": item.stats["count"]})
    if not is_disguised(item):
        return item
    has_alias = "alias" in item.traits
    unknown = ("tag", "rounds", "alias", DEALS.key, "save", "price") if has_alias else ("tag", "rounds")
    stats, traits = _without(item.stats, unknown), _without(item.traits, unknown)
    if has_alias and "damage" in traits:
        traits["damage"] = without_kinds(traits["damage"])
    return replace(item, name=name, stats=stats, traits=traits)


def _key(kind: str, name: str) -> tuple[str, str]:
    """No menu offers gear beside another kind, so its names need differ only within its own."""
    return kind if kind in GEAR else "", name.casefold()


def _names(who: Sheet) -> list[str]:
    """An alias that is taken gets a number, as a second Sword does. Only things may share a name."""
    kinds = {_key(item.kind, item.name): item.kind for item in who.items if "alias" not in item.traits}
    names = []
    for item in who.items:
        name, number = item.traits.get("alias", item.name), 1
        while "alias" in item.traits and (taken_by := kinds.get(_key(item.kind, name))):
            if taken_by == item.kind == THING:
                break
            number += 1
            name = f"{item.traits['alias']} {number}"
        kinds.setdefault(_key(item.kind, name), item.kind)
        names.append(name)
    return names


def _piled(first: KnownItem, second: KnownItem) -> KnownItem:
    """Things that look alike are one pile, which passes for the honest one. The first is used first."""
    looks = second.seen if "alias" in first.real.traits and "alias" not in second.real.traits else first.seen
    count = first.seen.stats["count"] + second.seen.stats["count"]
    return KnownItem(with_stats(looks, count=count), first.real if first.real.stats["count"] else second.real)


def _look_alike(one: Item, other: Item) -> bool:
    """As do two that are kept apart only for a secret tag."""
    return one.kind == other.kind and likeness(one) == likeness(other)


def known_items(who: Sheet) -> list[KnownItem]:
    found: dict[tuple[str, str], KnownItem] = {}
    for item, name in zip(who.items, _names(who), strict=True):
        key, known = (item.kind, name.casefold()), KnownItem(_seen(item, name), item)
        if item.kind == THING and (
            twins := [at for at, each in found.items() if _look_alike(each.seen, known.seen)]
        ):
            key = twins[0]
        found[key] = _piled(found[key], known) if key in found else known
    return list(found.values())


def _with_known_ammo(who: Sheet, item: Item) -> Item:
    name = item.traits.get("ammo")
    ammo = (find_thing(who, name) or used_up(who, name)) if name else None
    if name and ammo is None:  # It may have had an alias, and there is nothing left to say so.
        traits = {key: text for key, text in item.traits.items() if key != "ammo"}
        return replace(item, traits=traits, links={})
    if ammo is None or "alias" not in ammo.traits:
        return item
    seen = _names(who)[who.items.index(ammo)] if ammo in who.items else ammo.traits["alias"]
    return replace(item, traits=item.traits | {"ammo": seen}, links={})


def with_known_items(who: Sheet) -> Sheet:
    if not any(is_disguised(item) or "ammo" in item.traits for item in (*who.items, *who.used_up)):
        return who
    items = tuple(_with_known_ammo(who, known.seen) for known in known_items(who))
    last_used = {"used": in_known_words(who, who.traits["used"])} if "used" in who.traits else {}
    return replace(who, items=items, traits=who.traits | last_used)


def in_known_words(who: Sheet, text: str) -> str:
    """With the alias in place of the name of any item of theirs that has one."""
    if not any("alias" in item.traits for item in who.items):
        return text
    pairs = zip(who.items, _names(who), strict=True)
    names = {item.name: name for item, name in sorted(pairs, key=lambda pair: "alias" in pair[0].traits)}
    longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.sub(rf"(?<!\w)(?:{longest_first})(?!\w)", lambda found: names[found[0]], text)
