"""Making changes to one sheet or one party. A change that no longer has anything to act on does nothing."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from msgspec.structs import replace

from tracker.model.errors import MAX_NUMBER
from tracker.model.fields import Field, split_phrases
from tracker.model.library.entries import Entry, Reference
from tracker.model.library.events import Add, Change, Gain, Lose, Refill, Set, Stock
from tracker.model.sheet import (
    GEAR,
    PLAIN_VALUES,
    THING,
    Item,
    Sheet,
    Tag,
    with_item,
    with_stats,
    without_item,
)
from tracker.model.value_paths import ValuePath
from tracker.rules.conditions import with_condition
from tracker.rules.contract.rules import Rules
from tracker.rules.sheets.items import another
from tracker.rules.sheets.links import linked
from tracker.rules.sheets.resting import rested
from tracker.rules.sheets.table_fields import is_dead
from tracker.rules.sheets.things import with_count
from tracker.rules.tag_stats import bare, fitted

V = TypeVar("V")
RESIZING = ("stat", "tag", "maximum")
"""A change to one of these parts may move a track's maximum."""


def item_at(sheet: Sheet, path: ValuePath) -> Item | None:
    for item in (*sheet.items, *sheet.used_up):
        if item.kind == path.key and item.key == path.name:
            return item
    return None


def _with(values: dict[str, V], key: str, value: V | None) -> dict[str, V]:
    if value is None:
        return {other: each for other, each in values.items() if other != key}
    return values | {key: value}


def _number(change: Set | Add, present: int, field: Field | None) -> int | None:
    if isinstance(change, Set):
        return change.value if isinstance(change.value, int) else None
    low, high = field.bounds if field else (0, MAX_NUMBER)
    return max(low, min(high, present + change.by))


def _text(change: Set | Add) -> str | None:
    return change.value if isinstance(change, Set) and isinstance(change.value, str) else None


def _tag(change: Set | Add) -> Tag | None:
    return change.value if isinstance(change, Set) and isinstance(change.value, Tag) else None


def _with_phrase(phrases: Sequence[str], change: Add) -> list[str]:
    phrase, left = change.path.name, list(phrases)
    for _ in range(min(-change.by, left.count(phrase))):
        left.remove(phrase)
    return left + [phrase] * change.by


def _resized(game: Rules, sheet: Sheet, change: Set | Add) -> Sheet:
    part, key, name, _ = change.path
    if part == "stat":
        field = game.field_names.get(key)
        present = sheet.stats.get(key, sheet.stats.get(field.inherits, 0) if field else 0)
        return replace(sheet, stats=_with(sheet.stats, key, _number(change, present, field)))
    if part == "tag":
        tags = {tag.name.casefold(): tag for tag in sheet.tags}
        return replace(sheet, tags=tuple(_with(tags, name, _tag(change)).values()))
    if key not in sheet.tracks:
        return sheet
    most = _number(change, 0, None)
    track = replace(sheet.tracks[key], max=most or 0, fixed=most is not None)
    return replace(sheet, tracks=sheet.tracks | {key: track})


def _wounded(sheet: Sheet, key: str, by: int) -> Sheet:
    track = sheet.tracks.get(key)
    if track is None or (by < 0 and is_dead(sheet) and not track.now):
        return sheet
    lost = max(0, min(track.max, track.max - track.now + by))
    return replace(sheet, tracks=sheet.tracks | {key: replace(track, lost=lost)})


def _in_order(game: Rules, sheet: Sheet) -> Sheet:
    """The library keeps each kind of item together."""
    kinds = list(game.kinds)
    return replace(sheet, items=tuple(sorted(sheet.items, key=lambda item: kinds.index(item.kind))))


def _gained(game: Rules, sheet: Sheet, item: Item) -> Sheet:
    """Two swords are two, but a spell that is learnt twice is one."""
    old = item_at(sheet, ValuePath("item", item.kind, item.key))
    if old or item.kind in GEAR:
        item = another(without_item(sheet, old) if old else sheet, item)
    return linked(game, _in_order(game, with_item(sheet, item, old)))


def _without(sheet: Sheet, item: Item | None) -> Sheet:
    if item and item.kind == THING:
        return replace(sheet, used_up=tuple(each for each in sheet.used_up if each != item))
    return without_item(sheet, item) if item else sheet


def _stocked(sheet: Sheet, change: Stock) -> Sheet:
    key, items = change.item.key, sheet.items
    for index, thing in enumerate(items):
        if thing.kind == THING and thing.key == key:
            count = thing.stats["count"] + change.by
            if 0 < count <= MAX_NUMBER:
                return replace(
                    sheet, items=(*items[:index], with_stats(thing, count=count), *items[index + 1 :])
                )
            return with_count(sheet, thing, count)
    thing = another(sheet, item_at(sheet, change.path) or change.item)
    return with_count(sheet, thing, change.by) if change.by > 0 or thing.name == change.item.name else sheet


def _with_figure(game: Rules, sheet: Sheet, change: Set | Add) -> Sheet:
    sheet, key = linked(game, sheet), change.path.field
    old = item_at(sheet, change.path)
    if old is None:
        return sheet
    item = replace(old, id=old.key)
    if key == "name":
        item = another(without_item(sheet, old), replace(item, name=_text(change) or old.name))
    else:
        field = next((each for each in game.kinds[old.kind].fields if each.key == key), None)
        stats = _with(old.stats, key, _number(change, old.stats.get(key, 0), field))
        links = _with(old.links, key, (isinstance(change, Set) and change.link) or None)
        item = replace(item, stats=stats, traits=_with(old.traits, key, _text(change)), links=links)
    if old in sheet.used_up:
        sheet = replace(sheet, used_up=tuple(item if each == old else each for each in sheet.used_up))
        item = another(sheet, item)
    else:
        sheet = with_item(sheet, item, old)
    return linked(game, with_count(sheet, item, item.stats["count"]) if item.kind == THING else sheet)


def _with_plain_value(sheet: Sheet, key: str, value: Any) -> Sheet:
    fits = key in PLAIN_VALUES and type(value) is type(getattr(sheet, key))
    return replace(sheet, **{key: value}) if fits else sheet


def _changed(game: Rules, sheet: Sheet, change: Change) -> Sheet:
    if isinstance(change, Add) and change.path.part == "lost":
        return _wounded(sheet, change.path.key, change.by)
    if isinstance(change, Refill):
        return game.tidy(rested(game, sheet))
    if isinstance(change, Stock):
        return _stocked(sheet, change)
    if isinstance(change, Gain):
        return game.tidy(_gained(game, sheet, change.item))
    if isinstance(change, Lose):
        return _without(sheet, item_at(sheet, change.path))
    if not isinstance(change, Set | Add):
        return sheet  # Gear is taken from someone else, and only the timeline knows who has it.
    part, key, _, _ = change.path
    if part == "item":
        return game.tidy(_with_figure(game, sheet, change))
    if part == "phrase" and isinstance(change, Add):
        phrases = _with_phrase(split_phrases(sheet.traits.get(key, "")), change)
        return replace(sheet, traits=_with(sheet.traits, key, "; ".join(phrases) or None))
    if part == "own":
        return _with_plain_value(sheet, key, change.value if isinstance(change, Set) else None)
    return replace(sheet, traits=_with(sheet.traits, key, _text(change)))


def applied(game: Rules, sheet: Sheet, changes: Iterable[Change]) -> Sheet:
    """The sheet is one as the library holds it, and so is the result."""
    fitted_last = sheet
    for change in changes:
        if isinstance(change, (Set, Add)) and change.path.part in RESIZING:
            sheet = _resized(game, bare(game, sheet), change)
            continue
        if sheet is not fitted_last:
            sheet = fitted(game.usual, sheet, fitted_last)
        sheet = fitted_last = _changed(game, sheet, change)
    return sheet if sheet is fitted_last else fitted(game.usual, sheet, fitted_last)


def _party_changed(game: Rules, party: Entry, change: Change) -> Entry:
    if not isinstance(change, Set | Add) or change.path.part == "item":
        return replace(party, purse=_changed(game, party.purse, change))
    part, key, text = change.path.part, change.path.key, _text(change)
    if part == "member":
        members = {each.id or each.name: each for each in party.characters}
        member = members.get(key, Reference(text, "" if key == text else key)) if text else None
        return replace(party, characters=tuple(_with(members, key, member).values()))
    if part == "rule":
        is_usual = text == game.usual.rules.get(key)
        return replace(party, rules=_with(party.rules, key, None if is_usual else text))
    if part == "condition":
        return replace(party, conditions=with_condition(party.conditions, key, _tag(change)))
    if isinstance(change, Add):
        return replace(party, notes=tuple(_with_phrase(party.notes, change)))
    return replace(party, name=text or party.name)


def applied_to_entry(game: Rules, entry: Entry, changes: Iterable[Change]) -> Entry:
    if entry.sheet:
        sheet = applied(game, entry.sheet, changes)
        return replace(entry, name=sheet.name, sheet=sheet)
    for change in changes:
        entry = _party_changed(game, entry, change)
    return entry
