"""What differs between two sheets or two library entries, in words."""

from tracker.library.places import differing, values_of
from tracker.model import fields
from tracker.model.combatant import Combatant, Item
from tracker.model.entries import Entry, EntryChange, describe_members
from tracker.model.fields import split_phrases
from tracker.model.journal import Place
from tracker.rules import sheet
from tracker.rules.contract.rules import ItemKind, Rules
from tracker.rules.fight import Fight
from tracker.rules.items import item_summary, owned_item


def _arrow(label: str, before: object, after: object) -> str:
    return f"{label} {before or '–'} → {after or '–'}"


def _track(game: Rules, key: str, before: Combatant, after: Combatant) -> str:
    label = game.tracks[key].label if key in game.tracks else key.replace(".", " ").title()
    tracks = before.tracks.get(key), after.tracks.get(key)
    return _arrow(label, *(f"{track.now}/{track.max}" if track else "" for track in tracks))


def _item_changes(kind: ItemKind, before: Item, after: Item) -> list[str]:
    changes = [_arrow("name", before.name, after.name)] if before.name != after.name else []
    for field in kind.fields:
        old, new = (fields.shown(field, item.stats, item.traits) for item in (before, after))
        if old != new:
            changes.append(_arrow(field.key, old, new))
    return changes


def _item(kind: ItemKind, before: Item | None, after: Item | None) -> str:
    if before and after:
        return f"{after.name}: {', '.join(_item_changes(kind, before, after))}"
    if after:
        return f"gains {after.name} ({item_summary(kind, after)})"
    return f"loses {before.name}" if before else ""


def describe_place(game: Rules, place: Place, before: Combatant, after: Combatant) -> str:
    """How the sheets differ at one subject: `HP 18/18 → 11/18`, `gains Flame (damage 2d6)`."""
    if place.part in ("lost", "maximum"):
        return _track(game, place.key, before, after)
    if place.part == "item":
        old, new = (owned_item(who, place.key, place.name) for who in (before, after))
        return _item(game.kinds[place.key], old, new)
    field = sheet.field_for(game, after, place.key)
    if place.part == "phrase":
        had, has = (split_phrases(who.traits.get(place.key, "")).count(place.name) for who in (before, after))
        return f"{field.label}: {'gains' if has > had else 'loses'} {place.name}"
    blank = Fight.new(game)
    return _arrow(field.label, sheet.read(blank, before, field), sheet.read(blank, after, field))


def sheet_changes(game: Rules, before: Combatant, after: Combatant) -> list[str]:
    places = differing(values_of(game, before), values_of(game, after))
    subjects = dict.fromkeys(place.subject for place in places)
    return list(dict.fromkeys(describe_place(game, subject, before, after) for subject in subjects))


def _who_is_in(entry: Entry) -> str:
    return ", ".join(
        filter(None, [*(each.name for each in entry.characters), describe_members(entry.members)])
    )


def entry_changes(game: Rules, change: EntryChange) -> list[str]:
    before, after = change.before, change.after
    if before is None or after is None:
        return [f"a new {change.entry.kind}" if after else "deleted"]
    if before.sheet and after.sheet:
        return sheet_changes(game, before.sheet, after.sheet)
    if before.item and after.item:
        return _item_changes(game.kinds[after.kind], before.item, after.item)
    changes = [_arrow("name", before.name, after.name)] if before.name != after.name else []
    if _who_is_in(before) != _who_is_in(after):
        changes.append(_arrow("has", _who_is_in(before), _who_is_in(after)))
    return changes or ["its set-up is changed"]
