"""Making and editing sheets from `key=value`, for commands, forms and imports alike."""

from collections.abc import Iterable
from functools import cache

from msgspec.structs import replace

from tracker.model import fields
from tracker.model.combatant import SIDES, Combatant, Track, with_gain
from tracker.model.errors import MAX_ITEMS, MAX_NUMBER, Refusal
from tracker.model.fields import Edit, Field
from tracker.model.places import Place
from tracker.model.text import choose, parse_name, unknown
from tracker.rules.ask import Ask
from tracker.rules.contract.rules import Rules
from tracker.rules.fight import Fight
from tracker.rules.tag_stats import bare, shifted, spared
from tracker.rules.tracks import at, refit

NAME = Field("name", "Name", parse_name)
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
        replace(fields.signed("init", "Initiative", hint="empty: rolled"), aliases=("initiative",)),
        fields.choice("defend", "Defence", ("ask", "best", *game.defences), hint="the standing answer"),
        fields.flag("hidden", "Hidden", "from the players' view"),
        replace(fields.words("note", "Note", "private"), aliases=("notes",)),
    )


@cache
def track_fields(game: Rules) -> tuple[Field, ...]:
    parts = (("", "", "now"), (".max", " maximum", "empty: from the stats"), (".temp", " temporary", ""))
    return tuple(
        fields.number(name + suffix, spec.label + words, section="Tracks", hint=hint)
        for name, spec in game.tracks.items()
        for suffix, words, hint in parts
    )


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


def pool_fields(game: Rules, who: Combatant) -> list[Field]:
    return [_pool_field(game, key) for key in who.stats if is_pool(game, key)]


def field_for(game: Rules, who: Combatant, key: str) -> Field:
    if field := _named(game).get(key):
        return field
    if is_pool(game, key):
        if len(who.stats) >= MAX_ITEMS and key not in who.stats:
            raise Refusal(f"{who.name} has {MAX_ITEMS} stats and pools, which is the limit.")
        return _pool_field(game, key)
    if game.pool_prefix and game.pool_prefix + key.removesuffix(fields.REFILL) in who.stats:
        return _pool_field(game, game.pool_prefix + key)
    advice = f"for a pool of your own, write {game.pool_prefix}{key[:20]}=N." if game.pool_prefix else ""
    raise unknown("key", key, list(_named(game)), advice)


def new_sheet(game: Rules, name: str) -> Combatant:
    stats, traits = fields.defaults(game.fields)
    return Combatant(name, stats=stats, traits=traits)


def read(fight: Fight, who: Combatant, field: Field) -> str:
    """A value as it would be typed. A stat is their own, without their tags."""
    name, _, part = field.key.partition(".")
    if name in fight.game.tracks:
        if who.side == "event":
            return ""
        track = fight.track(who, name)
        if part == "max":
            return str(track.max) if track.fixed else ""
        if part == "temp":
            return str(track.temp or "")
        return str(track.now)
    if field.key == "init":
        return "" if who.initiative is None else str(who.initiative)
    if field in common_fields(fight.game):
        return field.show(getattr(who, field.key))
    return fields.shown(field, bare(fight.game, who).stats, who.traits)


def edit(fight: Fight, who: Combatant, edits: Iterable[Edit]) -> Combatant:
    """The edited combatant. Stats are set first, then maxima, then present values."""
    game, was = fight.game, who
    who = bare(game, who)
    stats, traits = who.stats.copy(), who.traits.copy()
    of_tracks: list[Edit] = []
    for change in edits:
        field = field_for(game, who, change.key)
        if field.section == "Tracks":
            if change.value.strip():
                fields.parse_number(change.value, field.label)
            of_tracks.append(change)
        elif field in common_fields(game):
            who = _edit_common(who, field, change)
        else:
            fields.store(field, change, stats, traits)
            if change.operator != "=" and not field.is_pool:
                who = with_gain(who, Place("stat", field.key), change.applied_to(0))
    who = spared(refit(fight, shifted(game, replace(who, stats=stats, traits=traits))), was)
    if of_tracks and who.side == "event":
        raise Refusal(f"{who.name} is not a creature, so it has no tracks.")
    for change in sorted(of_tracks, key=lambda change: not change.key.endswith(".max")):
        key = game.track_key(fight, who, change.key.partition(".")[0])
        who = refit(fight, replace(who, tracks={**who.tracks, key: edit_track(who.tracks[key], change)}))
        if change.key.endswith(".max"):
            who = spared(who, was)
    return who


def _edit_common(who: Combatant, field: Field, change: Edit) -> Combatant:
    stats = {} if who.initiative is None else {"init": who.initiative}
    traits: dict[str, str] = {}
    fields.store(field, change, stats, traits)
    match field.key:
        case "init":
            return replace(who, initiative=stats.get("init"))
        case "hidden":
            return replace(who, hidden="hidden" in stats)
        case "name":
            return replace(who, name=parse_name(change.value))
        case key:
            return replace(who, **{key: traits.get(key, getattr(Combatant(""), key))})


def edit_track(track: Track, change: Edit) -> Track:
    blank = not change.value.strip()

    def bounded(present: int) -> int:
        return max(0, min(MAX_NUMBER, change.applied_to(present)))

    if change.key.endswith(".max"):
        return replace(track, fixed=False) if blank else replace(track, max=bounded(track.max), fixed=True)
    if change.key.endswith(".temp"):
        return replace(track, temp=0 if blank else bounded(track.temp))
    return at(track, track.max if blank else bounded(track.now))


def is_pool(game: Rules, key: str) -> bool:
    return bool(game.pool_prefix) and key.startswith(game.pool_prefix)


def say_changes(fight: Fight, ask: Ask, was: Combatant, who: Combatant, changed: Iterable[Field]) -> None:
    for field in dict.fromkeys(changed):
        before, after = read(fight, was, field), read(fight, who, field)
        if before != after:
            ask.say("· {} {} → {}", field.label, before or "–", after or "–")
