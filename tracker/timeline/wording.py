"""How two sheets or two entries differ, in words."""

from collections.abc import Iterable
from typing import get_args

from msgspec.structs import replace

from tracker.model.fields import split_phrases
from tracker.model.library.entries import Entry, who_is_in
from tracker.model.library.events import Change, Difference, Set, Stock
from tracker.model.library.journal import DELETED, Told
from tracker.model.sheet import THING, Item, Sheet, Tag
from tracker.model.value_paths import PartName, ValuePath
from tracker.rules import conditions, tags
from tracker.rules.contract.rules import ItemKind, Rules
from tracker.rules.fight import Fight
from tracker.rules.sheets import kept_text, sheet
from tracker.rules.sheets.items import arrow, item_changes, item_summary
from tracker.rules.sheets.table_fields import DEAD, is_dead
from tracker.timeline.applying import applied, item_at
from tracker.timeline.differences import between, between_parties


def is_minor(game: Rules, change: Difference) -> bool:
    """Whether it is too small to tell on its own, such as what is in which hand."""
    part, kind, _, key = change.path
    if isinstance(change, Stock):
        return not change.by and "refill" not in change.item.stats
    return part == "item" and any(field.key == key and field.is_minor for field in game.kinds[kind].fields)


def is_private(path: ValuePath) -> bool:
    """Whether it is the GM's own affair, and nothing to read aloud."""
    return path.key == "alias" or path.part == "note" or path[:2] in (("own", "note"), ("own", "defend"))


def subjects_of(changes: Iterable[Difference]) -> list[ValuePath]:
    """Each once, in the order of a sheet."""
    subjects = dict.fromkeys(change.path.subject for change in changes)
    return sorted(subjects, key=lambda subject: get_args(PartName).index(subject.part))


def _item(kind: ItemKind, before: Item | None, after: Item | None) -> str:
    either = after or before
    if either is None:
        return ""
    if kind.name == THING:
        had, has = (str(item.stats["count"]) if item else "0" for item in (before, after))
        if had != has:
            return arrow(either.name, had, has)
    if before and after:
        return f"{after.name}: {', '.join(item_changes(kind, before, after))}"
    if after is None:
        return f"loses {either.name}"
    return f"gains {after.name} ({item_summary(kind, after, minor=False)})"


def _tag(game: Rules, before: Tag | None, after: Tag | None) -> str:
    if after:
        about = tags.describe(Fight.new(game), replace(after, lasting=False))
        return f"{'still' if before else 'is'} {after.name} ({about})"
    return f"no longer {before.name}" if before else ""


def label(game: Rules, path: ValuePath, before: Sheet, after: Sheet) -> str:
    """What the GM would call the subject: `HP`, `STR`, `Flame`."""
    if path.part in ("lost", "maximum"):
        spec = game.tracks.get(path.key)
        name = spec.label if spec else path.key.replace(".", " ").title()
        return name if path.part == "lost" else f"{name} maximum"
    if path.part == "item":
        item = item_at(after, path) or item_at(before, path)
        return item.name if item else path.name
    return path.name or sheet.stored_field(game, path.key, after, before).label


def describe(game: Rules, path: ValuePath, before: Sheet, after: Sheet) -> str:
    """How the sheets differ at one subject: `HP 18/18 → 11/18`, `gains Flame (damage 2d6)`."""
    name, both = label(game, path, before, after), (before, after)
    tracks = [each.tracks.get(path.key) for each in both]
    match path.part:
        case "lost":
            return arrow(name, *(f"{track.now}/{track.max}" if track else "" for track in tracks))
        case "maximum":
            return arrow(name, *(str(track.max) if track else "" for track in tracks))
        case "item":
            return _item(game.kinds[path.key], *(item_at(each, path) for each in both))
        case "tag":
            return _tag(game, *({t.name.casefold(): t for t in each.tags}.get(path.name) for each in both))
    field = sheet.stored_field(game, path.key, after, before)
    if field is DEAD and is_dead(before) != is_dead(after):
        return "dies" if is_dead(after) else "comes back to life"
    if field in kept_text.FIELDS:
        return f"{field.label} reworded"  # They can run to pages.
    if path.part == "phrase":
        had, has = (split_phrases(each.traits.get(path.key, "")).count(name) for each in both)
        return f"{field.label}: {name}" if has > had else f"{field.label}: no longer {name}"
    nothing = "0" if field.is_number and not (field.is_flag or field.inherits or field.is_derived) else ""
    return arrow(name, *(sheet.read(game.usual, each, field) or nothing for each in both))


def sheet_changes(game: Rules, before: Sheet, after: Sheet) -> list[str]:
    changes = [
        each
        for each in between(game, before, after)
        if not (isinstance(each, Stock) and is_minor(game, each))
    ]
    words = [arrow("Side", before.side, after.side)] if before.side != after.side else []
    for key, track in after.tracks.items():
        if key in before.tracks and (was := before.tracks[key].dice) != track.dice:
            words.append(arrow(f"{label(game, ValuePath('lost', key), before, after)} dice", was, track.dice))
    return words + [describe(game, subject, before, after) for subject in subjects_of(changes)]


def describe_party(game: Rules, path: ValuePath, before: Entry, after: Entry) -> str:
    match path.part:
        case "member":
            joined = next((each for each in after.characters if path.key in (each.id, each.name)), None)
            left = next((each for each in before.characters if path.key in (each.id, each.name)), None)
            return f"{joined.name} joins" if joined else f"{left.name if left else 'someone'} leaves"
        case "rule":
            return arrow(
                path.key, *((game.usual.rules | each.rules).get(path.key) for each in (before, after))
            )
        case "condition":
            condition = tags.condition_named(after.conditions, path.key)
            return f"condition {path.key}: {conditions.in_words(game, condition) if condition else 'removed'}"
        case "note":
            return f"note: {path.name}" if path.name in after.notes else f"note cleared: {path.name}"
        case "item":
            return f"purse: {describe(game, path, before.purse, after.purse)}"
    return arrow("name", before.name, after.name)


def party_changes(game: Rules, before: Entry, after: Entry) -> list[str]:
    subjects = subjects_of(between_parties(game, before, after))
    return [describe_party(game, subject, before, after) for subject in subjects]


def _entry_changes(game: Rules, before: Entry | None, after: Entry | None) -> list[str]:
    if before is None or after is None:
        return [f"a new {after.kind}" if after else DELETED]
    if before.sheet and after.sheet:
        return sheet_changes(game, before.sheet, after.sheet)
    if before.item and after.item:
        return item_changes(game.kinds[after.kind], before.item, after.item)
    if after.kind == "party":
        return party_changes(game, before, after)
    changes = [arrow("name", before.name, after.name)] if before.name != after.name else []
    if who_is_in(before) != who_is_in(after):
        changes.append(arrow("has", who_is_in(before), who_is_in(after)))
    return changes or ["its set-up is changed"]


def told(game: Rules, before: Entry | None, after: Entry | None) -> Told:
    """For the journal. None is an entry that does not exist."""
    entry = after or before
    assert entry
    return Told(entry.name, entry.kind, tuple(_entry_changes(game, before, after)) if before != after else ())


def displaced(game: Rules, base: Sheet, met: Sheet, changes: tuple[Change, ...]) -> dict[ValuePath, str]:
    """Where the changes set a value that something else had made another of since `base`, what that was."""
    ours = [change for change in changes if isinstance(change, Set) and not is_minor(game, change)]
    theirs = {change.path for change in between(game, base, met)} if ours else set()
    clashes = [
        each for each in ours if each.path in theirs and between(game, met, applied(game, met, [each]))
    ]
    return {each.path.subject: describe(game, each.path.subject, base, met) for each in clashes}
