"""Reading, writing and comparing sheets one value at a time."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from msgspec.structs import replace

from tracker.model.combatant import Combatant, Item, Tag, Track, with_item, without_item
from tracker.model.errors import MAX_NUMBER
from tracker.model.fields import REFILL, Field, split_phrases
from tracker.model.library.episodes import Held, Whole
from tracker.model.places import Amount, Place
from tracker.rules.contract.rules import Rules
from tracker.rules.fight import Fight
from tracker.rules.sheets.items import owned_item
from tracker.rules.sheets.sheet import is_pool
from tracker.rules.sheets.things import THING, find_thing
from tracker.rules.tag_stats import bare, shifted
from tracker.rules.tracks import refit

OWN = ("name", "side", "defend", "note")


def _item_field(game: Rules, place: Place) -> Field | None:
    kind = game.kinds.get(place.key)
    described = kind.fields_for([place.field]) if kind else ()
    return next((field for field in described if field.key == place.field), None)


def is_amount(game: Rules, place: Place) -> bool:
    """Whether changes there add up: wounds, pools, phrases, and what an item counts."""
    if place.part == "stat":
        field = game.field_names.get(place.key)
        return field.is_pool if field else not place.key.endswith(REFILL)
    if place.part == "item":
        described = _item_field(game, place)
        return described is not None and described.is_pool
    return place.part in ("lost", "phrase")


def is_minor(game: Rules, place: Place) -> bool:
    """Whether it is too small to tell on its own, such as what is in which hand."""
    described = _item_field(game, place) if place.part == "item" else None
    return described is not None and described.is_minor


def _tag(who: Combatant, name: str) -> Tag | None:
    return next((tag for tag in who.tags if tag.lasting and tag.name.casefold() == name), None)


def _item_at(who: Combatant, place: Place) -> Item | None:
    """One fight's coin is another's coins."""
    return find_thing(who, place.name) if place.key == THING else owned_item(who, place.key, place.name)


def full_at(who: Combatant, place: Place) -> int | None:
    """What a rest makes of the value there, if it touches it."""
    if place.part == "lost":
        return 0
    if place.part == "stat":
        return who.stats.get(place.key + REFILL)
    item = _item_at(who, place) if (place.key, place.field) == (THING, "count") else None
    return item.stats.get("refill") if item else None


def held(game: Rules, who: Combatant, place: Place) -> Held:
    match place.part:
        case "own":
            return str(getattr(who, place.key))
        case "lost":
            return who.tracks[place.key].lost if place.key in who.tracks else 0
        case "maximum":
            track = who.tracks.get(place.key)
            return track.max if track and track.fixed else None
        case "stat":
            return bare(game, who).stats.get(place.key)
        case "trait":
            return who.traits.get(place.key)
        case "phrase":
            return split_phrases(who.traits.get(place.key, "")).count(place.name)
        case "tag":
            tag = _tag(who, place.name)
            return Whole(tag=tag) if tag else None
    item = _item_at(who, place)
    if item is None or not place.field:
        return Whole(item=item) if item else None
    if place.field == "name":
        return item.name
    return item.stats.get(place.field, item.traits.get(place.field))


def amount_at(game: Rules, who: Combatant, place: Place) -> int:
    value = held(game, who, place)
    return value if isinstance(value, int) else 0


def growth(game: Rules, before: Combatant, after: Combatant, place: Place) -> int:
    return amount_at(game, after, place) - amount_at(game, before, place)


def still_holds(game: Rules, who: Combatant, place: Place, value: Held) -> bool:
    """An item is the same one whatever play has done to it since, such as putting it away."""
    now = held(game, who, place)
    if isinstance(now, Whole) and now.item and isinstance(value, Whole) and value.item:
        return _as_written(game, now.item) == _as_written(game, value.item)
    return now == value


def _as_written(game: Rules, item: Item) -> Item:
    minor = {field.key for field in game.kinds[item.kind].fields if field.is_minor}
    return replace(item, stats={key: n for key, n in item.stats.items() if key not in minor})


def _item_places(one: Combatant, other: Combatant) -> Iterator[Place]:
    for item in (*one.items, *other.items):
        if item in one.items and item in other.items:
            continue
        subject = Place("item", item.kind, item.name.casefold())
        if owned_item(one, item.kind, item.name) and owned_item(other, item.kind, item.name):
            yield from (subject._replace(field=field) for field in ("name", *item.stats, *item.traits))
        elif item.kind == THING:
            yield from (subject._replace(field=field) for field in ("count", "refill"))
        else:
            yield subject


def _is_on_the_sheet(game: Rules, place: Place) -> bool:
    return place.key in game.kinds and (place.field in ("", "name") or _item_field(game, place) is not None)


def differing(game: Rules, one: Combatant, other: Combatant) -> list[Place]:
    """Each place at which two library sheets differ. An item that only one has is a single place."""
    places = [Place("own", key) for key in OWN]
    for key in one.tracks | other.tracks:
        places += [Place("lost", key), Place("maximum", key)]
    ours, theirs = bare(game, one).stats, bare(game, other).stats
    places += [
        Place("stat", key)
        for key in one.stats | other.stats
        if ours.get(key) != theirs.get(key) and (key in game.field_names or is_pool(game, key))
    ]
    for key, text in (*one.traits.items(), *other.traits.items()):
        if key not in game.field_names:
            continue
        if game.field_names[key].is_list:
            places += [Place("phrase", key, phrase) for phrase in split_phrases(text)]
        else:
            places.append(Place("trait", key))
    places += [place for place in _item_places(one, other) if _is_on_the_sheet(game, place)]
    places += [Place("tag", "", tag.name.casefold()) for tag in (*one.tags, *other.tags)]

    def differs(place: Place) -> bool:
        if is_amount(game, place):
            return amount_at(game, one, place) != amount_at(game, other, place)
        return held(game, one, place) != held(game, other, place)

    return list(filter(differs, dict.fromkeys(places)))


V = TypeVar("V")


def _with(values: dict[str, V], key: str, value: V | None) -> dict[str, V]:
    if value is None:
        return {other: each for other, each in values.items() if other != key}
    return values | {key: value}


def _with_item(who: Combatant, item: Item, like: Sequence[Combatant]) -> Combatant:
    """Something that comes back takes its old place, since the first weapon is the usual one."""
    if owned_item(who, item.kind, item.name):
        return with_item(who, item)
    items = list(with_item(who, item).items)
    earlier = [each.name for each in like[0].items if each.kind == item.kind]
    if item.name in earlier:
        later = earlier[earlier.index(item.name) + 1 :]
        index = next((n for n, each in enumerate(items) if each.kind == item.kind and each.name in later), -1)
        items.insert(index if index >= 0 else len(items) - 1, items.pop())
    return replace(who, items=tuple(items))


def _put_item(who: Combatant, place: Place, value: Held, like: Sequence[Combatant]) -> Combatant:
    item = _item_at(who, place)
    if isinstance(value, Whole):
        return _with_item(who, value.item, like) if value.item else who
    if item is None and place.key == THING and value:
        source = next(filter(None, (owned_item(each, THING, place.name) for each in like)), None)
        if source:
            item = replace(source, stats=_with(source.stats, "refill", None) | {"count": 0})
    if item is None:
        return who
    if not place.field:
        return without_item(who, item)
    if place.field == "name":
        return with_item(who, replace(item, name=str(value)))
    stats = _with(item.stats, place.field, value if isinstance(value, int) else None)
    traits = _with(item.traits, place.field, value if isinstance(value, str) else None)
    item = replace(item, stats=stats, traits=traits)
    if item.kind == THING and not (stats["count"] or stats.get("refill")):
        return without_item(who, item)
    return _with_item(who, item, like)


def _put_phrase(who: Combatant, place: Place, count: int) -> Combatant:
    phrases = split_phrases(who.traits.get(place.key, ""))
    while phrases.count(place.name) > count:
        phrases.remove(place.name)
    phrases += [place.name] * (count - phrases.count(place.name))
    return replace(who, traits=_with(who.traits, place.key, "; ".join(phrases) or None))


def _put(who: Combatant, place: Place, value: Held, like: Sequence[Combatant]) -> Combatant:
    number = value if isinstance(value, int) else None
    track = who.tracks.get(place.key, Track(0))
    match place.part:
        case "own":
            changes: dict[str, Any] = {place.key: value}
            return replace(who, **changes)
        case "lost":
            return replace(who, tracks=who.tracks | {place.key: replace(track, lost=number or 0)})
        case "maximum":
            track = replace(track, max=number or 0, fixed=number is not None)
            return replace(who, tracks=who.tracks | {place.key: track})
        case "stat":
            return replace(who, stats=_with(who.stats, place.key, number))
        case "trait":
            return replace(who, traits=_with(who.traits, place.key, None if value is None else str(value)))
        case "phrase":
            return _put_phrase(who, place, number or 0)
        case "tag":
            tags = [tag for tag in who.tags if tag.name.casefold() != place.name]
            if isinstance(value, Whole) and value.tag:
                tags.append(value.tag)
            return replace(who, tags=tuple(tags))
    return _put_item(who, place, value, like)


def put(fight: Fight, who: Combatant, place: Place, value: Held, like: Sequence[Combatant]) -> Combatant:
    """`like` holds other versions of the sheet, the earliest first, which a thing can be copied from."""
    game = fight.game
    return refit(fight, shifted(game, _put(bare(game, who), place, value, like)))


def add(fight: Fight, who: Combatant, amount: Amount, like: Sequence[Combatant]) -> Combatant:
    """As much of the amount as the place can take."""
    game, place = fight.game, amount.place
    low, high = 0, MAX_NUMBER
    if place.part == "stat" and place.key in game.field_names:
        low, high = game.field_names[place.key].bounds
    elif place.part == "item" and (described := _item_field(game, place)):
        low, high = described.bounds
    was = amount_at(game, who, place)
    full = full_at(who, place) if place.part != "lost" else None
    if full and all(amount_at(game, each, place) <= full for each in like):
        high = max(was, full)  # Two fights that each refill it do not overfill it.
    total = max(low, min(high, was + amount.by))
    if total == was:
        return who
    is_unset = place.part == "stat" and not total and held(game, like[0], place) is None
    return put(fight, who, place, None if is_unset else total, like)
