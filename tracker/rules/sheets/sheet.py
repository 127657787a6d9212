"""Making and editing sheets from `key=value`, for commands, forms and imports alike."""

from collections.abc import Iterable
from functools import cache, partial

from msgspec.structs import replace

from tracker.model import fields
from tracker.model.errors import MAX_ITEMS, MAX_NUMBER, Refusal
from tracker.model.fields import Edit, Field, Value
from tracker.model.sheet import SIDES, Sheet, Track
from tracker.model.text import choose, parse_name, unknown
from tracker.rules.contract.rules import Rules
from tracker.rules.rolled_health import is_rolled, with_dice
from tracker.rules.ruleset import Ruleset
from tracker.rules.sheets.table_fields import NEWER_THAN_POOLS
from tracker.rules.tag_stats import bare, fitted
from tracker.rules.tracks import at

NAME = Field("name", "Name", parse_name)
INITIATIVE = replace(fields.signed("init", "Initiative", hint="empty: rolled"), aliases=("initiative",))
HIDDEN = fields.flag("hidden", "Hidden", "from the players' view")
"""These two are a combatant's, so a sheet alone has no place for them."""
_SIDE_WORDS = {"player": "pc", "hero": "pc", "character": "pc", "friend": "ally", "friendly": "ally"}
_SIDE_WORDS |= {"enemy": "foe", "monster": "foe", "hostile": "foe", "foes": "foe", "pcs": "pc"}


def _parse_side(word: str) -> str:
    return _SIDE_WORDS.get(word.lower()) or choose(word, SIDES, "side")


@cache
def common_fields(game: Rules) -> tuple[Field, ...]:
    """The values that a combatant has in every game."""
    return (
        NAME,
        Field("side", "Side", _parse_side, choices=SIDES[:3], hint="pc for a player; event for a hazard"),
        INITIATIVE,
        fields.choice("defend", "Defence", ("ask", "best", *game.defences), hint="the standing answer"),
        HIDDEN,
        replace(fields.words("note", "Note", "private"), aliases=("notes",)),
    )


def _parse_maximum(as_a_number: Field, text: str) -> Value:
    return with_dice(Track(0), text).dice if is_rolled(text) else as_a_number.parse(text)


def gives_dice(game: Rules, change: Edit) -> bool:
    """Whether it says what is rolled for a track's maximum, as `hp=2d6` and `hp.max=2d6` both do."""
    return (
        change.key.removesuffix(".max") in game.tracks and change.operator == "=" and is_rolled(change.value)
    )


@cache
def track_fields(game: Rules) -> tuple[Field, ...]:
    described = []
    for name, spec in game.tracks.items():
        most = fields.number(f"{name}.max", f"{spec.label} maximum", hint="or dice; empty: from the stats")
        described += [
            fields.number(name, spec.label, hint="as it is now; the maximum is next"),
            replace(most, parse=partial(_parse_maximum, most)),
            fields.number(f"{name}.temp", f"{spec.label} temporary"),
        ]
    return tuple(replace(field, section="Tracks") for field in described)


@cache
def all_fields(game: Rules) -> tuple[Field, ...]:
    return (*common_fields(game), *game.fields, *track_fields(game))


@cache
def _named(game: Rules) -> dict[str, Field]:
    return fields.by_name(all_fields(game))


def _pool_field(game: Rules, key: str) -> Field:
    pool = key.removesuffix(fields.REFILL)
    field = fields.own_pool(game.pool_prefix, pool)
    return field if key == pool else fields.refill(field)


def pool_fields(game: Rules, sheet: Sheet) -> list[Field]:
    return [_pool_field(game, key) for key in sheet.stats if is_pool(game, key)]


def key_meant(game: Rules, sheet: Sheet, key: str) -> str:
    """A pool that the GM named xp, before every sheet could have that, keeps the name."""
    is_taken = key in NEWER_THAN_POOLS and game.pool_prefix + key in sheet.stats
    return game.pool_prefix + key if is_taken and key not in (*sheet.stats, *sheet.traits) else key


def field_for(game: Rules, sheet: Sheet, key: str) -> Field:
    key = key_meant(game, sheet, key)
    if field := _named(game).get(key):
        return field
    if is_pool(game, key):
        if len(sheet.stats) >= MAX_ITEMS and key not in sheet.stats:
            raise Refusal(f"{sheet.name} has {MAX_ITEMS} stats and pools, which is the limit.")
        return _pool_field(game, key)
    if game.pool_prefix and game.pool_prefix + key.removesuffix(fields.REFILL) in sheet.stats:
        return _pool_field(game, game.pool_prefix + key)
    advice = f"for a pool of your own, write {game.pool_prefix}{key[:20]}=N." if game.pool_prefix else ""
    raise unknown("key", key, list(_named(game)), advice)


def stored_field(game: Rules, key: str, *sheets: Sheet) -> Field:
    """For a key that is on one of these sheets, though it may be from another version of the game's file."""
    if game.source and key not in _named(game):
        is_number = any(key in sheet.stats for sheet in sheets)
        return fields.signed(key, key) if is_number else fields.words(key, key)
    return field_for(game, sheets[0], key)


def new_sheet(game: Rules, name: str) -> Sheet:
    stats, traits = fields.defaults(game.fields)
    return Sheet(name, stats=stats, traits=traits)


def read(ruleset: Ruleset, sheet: Sheet, field: Field) -> str:
    """A value as it would be typed. A stat is its own, without its tags."""
    name, _, part = field.key.partition(".")
    if name in ruleset.game.tracks:
        if sheet.side == "event":
            return ""
        track = ruleset.track(sheet, name)
        if part == "max":
            return track.dice or (str(track.max) if track.fixed else "")
        if part == "temp":
            return str(track.temp or "")
        return str(track.now)
    if field in common_fields(ruleset.game):
        return "" if field in (INITIATIVE, HIDDEN) else field.show(getattr(sheet, field.key))
    return fields.shown(field, bare(ruleset.game, sheet).stats, sheet.traits)


def edit(ruleset: Ruleset, sheet: Sheet, edits: Iterable[Edit]) -> Sheet:
    """Stats are set first, then maxima, then present values."""
    game, was = ruleset.game, sheet
    sheet = bare(game, sheet)
    stats, traits = sheet.stats.copy(), sheet.traits.copy()
    of_tracks: list[Edit] = []
    for change in edits:
        field = field_for(game, sheet, change.key)
        if gives_dice(game, change):
            of_tracks.append(Edit(change.key.removesuffix(".max") + ".max", change.value))
        elif field.section == "Tracks":
            if change.value.strip():
                fields.parse_number(change.value, field.label)
            of_tracks.append(change)
        elif field in common_fields(game):
            sheet = _edit_common(sheet, field, change)
        else:
            fields.store(field, change, stats, traits)
    sheet = fitted(ruleset, replace(sheet, stats=stats, traits=traits), was)
    maxima = {change for change in of_tracks if change.key.endswith(".max")}
    for dice in (change for change in maxima if is_rolled(change.value)):
        if any(other.key == dice.key and other != dice for other in maxima):
            raise Refusal(f"Give {dice.key} either dice or a number, and only once.")
    if of_tracks and sheet.side == "event":
        raise Refusal(f"{sheet.name} is not a creature, so it has no tracks.")
    for change in sorted(of_tracks, key=lambda change: not change.key.endswith(".max")):
        key = game.track_key(ruleset, sheet, change.key.partition(".")[0])
        sheet = replace(sheet, tracks={**sheet.tracks, key: edit_track(sheet.tracks[key], change)})
        if change.key.endswith(".max"):
            sheet = fitted(ruleset, sheet, was)
    return sheet


def _edit_common(sheet: Sheet, field: Field, change: Edit) -> Sheet:
    stats = {field.key: getattr(sheet, field.key, 0)} if field.is_number else {}
    traits: dict[str, str] = {}
    fields.store(field, change, stats, traits)
    if field in (INITIATIVE, HIDDEN):
        return sheet
    if field is NAME:
        return replace(sheet, name=parse_name(change.value))
    value, blank = fields.value_of(field, stats, traits), getattr(Sheet(""), field.key)
    return replace(sheet, **{field.key: blank if value is None else value})


def edit_track(track: Track, change: Edit) -> Track:
    blank = not change.value.strip()

    def bounded(present: int) -> int:
        return max(0, min(MAX_NUMBER, change.applied_to(present)))

    if is_rolled(change.value):
        return with_dice(track, change.value)
    if change.key.endswith(".max"):
        track = replace(track, dice="")
        return replace(track, fixed=False) if blank else replace(track, max=bounded(track.max), fixed=True)
    if change.key.endswith(".temp"):
        return replace(track, temp=0 if blank else bounded(track.temp))
    return at(track, track.max if blank else bounded(track.now))


def is_pool(game: Rules, key: str) -> bool:
    return bool(game.pool_prefix) and key.startswith(game.pool_prefix)
