"""How two sheets differ, in words."""

from collections.abc import Collection, Iterable

from msgspec.structs import replace

from tracker.library.campaign.sheet_values import amount_at, differing, held, is_minor, put
from tracker.model.combatant import Combatant, Item
from tracker.model.library.episodes import Held, Overwrite, Whole
from tracker.model.places import Place
from tracker.rules import tags
from tracker.rules.contract.rules import ItemKind, Rules
from tracker.rules.fight import Fight
from tracker.rules.sheets import sheet
from tracker.rules.sheets.items import arrow, item_changes, item_summary, owned_item
from tracker.rules.sheets.things import THING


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
    figures = [field for field in kind.fields if not field.is_minor]
    return f"gains {after.name} ({item_summary(replace(kind, fields=tuple(figures)), after)})"


def _tag(game: Rules, before: Held, after: Held) -> str:
    if isinstance(after, Whole) and after.tag:
        about = tags.describe(Fight.new(game), replace(after.tag, lasting=False))
        return f"{'still' if before else 'is'} {after.tag.name} ({about})"
    return f"no longer {before.tag.name}" if isinstance(before, Whole) and before.tag else ""


def label(game: Rules, place: Place, before: Combatant, after: Combatant) -> str:
    """What the GM would call the subject: `HP`, `STR`, `Flame`."""
    if place.part in ("lost", "maximum"):
        name = (
            game.tracks[place.key].label if place.key in game.tracks else place.key.replace(".", " ").title()
        )
        return name if place.part == "lost" else f"{name} maximum"
    if place.part == "item":
        item = owned_item(after, place.key, place.name) or owned_item(before, place.key, place.name)
        return item.name if item else place.name
    return place.name or sheet.field_for(game, after, place.key).label


def is_private(place: Place) -> bool:
    """Whether it is the GM's own affair, and nothing to tell the players."""
    return place.key == "alias" or (place.part == "own" and place.key in ("note", "defend"))


def describe_place(game: Rules, place: Place, before: Combatant, after: Combatant) -> str:
    """How the sheets differ at one subject: `HP 18/18 → 11/18`, `gains Flame (damage 2d6)`."""
    name = label(game, place, before, after)
    if place.part in ("lost", "maximum"):
        tracks = before.tracks.get(place.key), after.tracks.get(place.key)
        if place.part == "maximum":
            return arrow(name, *(str(track.max) if track else "" for track in tracks))
        return arrow(name, *(f"{track.now}/{track.max}" if track else "" for track in tracks))
    if place.part == "item":
        old, new = (owned_item(who, place.key, place.name) for who in (before, after))
        return _item(game.kinds[place.key], old, new)
    if place.part == "tag":
        return _tag(game, held(game, before, place), held(game, after, place))
    field = sheet.field_for(game, after, place.key)
    if place.part == "phrase":
        has_gained = amount_at(game, after, place) > amount_at(game, before, place)
        return f"{field.label}: {name}" if has_gained else f"{field.label}: no longer {name}"
    blank, nothing = Fight.new(game), "0" if field.is_number and not (field.is_flag or field.inherits) else ""
    return arrow(
        name, sheet.read(blank, before, field) or nothing, sheet.read(blank, after, field) or nothing
    )


def _described(game: Rules, places: Iterable[Place], before: Combatant, after: Combatant) -> list[str]:
    subjects = dict.fromkeys(place.subject for place in places)
    return [describe_place(game, subject, before, after) for subject in subjects]


def _shows(track: str, before: Combatant, after: Combatant) -> bool:
    """Whether the figures differ. Wounds past the maximum do not show in them."""
    old, new = before.tracks.get(track), after.tracks.get(track)
    return not (old and new) or (old.now, old.max) != (new.now, new.max)


def sheet_changes(game: Rules, before: Combatant, after: Combatant) -> list[str]:
    return _described(game, differing(game, before, after), before, after)


def public_changes(
    game: Rules, before: Combatant, after: Combatant, among: Collection[Place] | None = None
) -> list[str]:
    """Those that are fit to tell the players."""
    places = [
        place for place in differing(game, before, after) if not (is_private(place) or is_minor(game, place))
    ]
    secret = {tag.name.casefold() for tag in (*before.tags, *after.tags) if tag.secret}
    places = [place for place in places if place.part != "tag" or place.name not in secret]
    places = [place for place in places if place.part != "lost" or _shows(place.key, before, after)]
    return _described(game, [place for place in places if among is None or place in among], before, after)


def displaced(game: Rules, base: Combatant, overwrite: Overwrite) -> str:
    """What something else had made of a value before this fight set it. Empty if nothing had touched it."""
    place = overwrite.place
    if (
        overwrite.is_withdrawn
        or is_minor(game, place)
        or overwrite.before in (overwrite.after, held(game, base, place))
    ):
        return ""
    return describe_place(
        game, place.subject, base, put(Fight.new(game), base, place, overwrite.before, [base])
    )
