"""Tags that change stats. A combatant's stats include their tags', so every rule and all odds follow."""

from collections import Counter

from msgspec.structs import replace

from tracker.model import fields
from tracker.model.combatant import Combatant
from tracker.model.errors import MAX_NUMBER
from tracker.model.fields import Field
from tracker.model.sheet import Sheet, Track
from tracker.rules.ask import Ask
from tracker.rules.contract.rules import Rules
from tracker.rules.fight import Fight
from tracker.rules.ruleset import Ruleset
from tracker.rules.tracks import refit, settle


def _changeable(game: Rules) -> list[Field]:
    numbers = [field for field in game.fields if field.is_number and not field.is_flag]
    return [field for field in numbers if not field.inherits and not field.key.endswith(fields.REFILL)]


def described(game: Rules, prefix: str = "") -> tuple[Field, ...]:
    """A field for what a tag adds to each stat."""
    return tuple(
        replace(
            fields.signed(prefix + field.key, f"Adds to {field.label}"),
            aliases=tuple(prefix + alias for alias in field.aliases),
            section="Tag it applies",
            is_rare=True,
        )
        for field in _changeable(game)
    )


def bare(game: Rules, sheet: Sheet) -> Sheet:
    """With its own stats, as if no tag changed them. Its tracks are not refitted."""
    if not sheet.shifted:
        return sheet
    stats = sheet.stats.copy()
    for key, amount in sheet.shifted.items():
        field = game.field_names.get(key)
        stats[key] = max(field.bounds[0] if field else -MAX_NUMBER, stats.get(key, 0) - amount)
        if field and not stats[key] and field.default is None and not field.inherits:
            del stats[key]
    return replace(sheet, stats=stats, shifted={})


def shifted(game: Rules, sheet: Sheet) -> Sheet:
    """With its stats as its tags now make them, each within its bounds."""
    sheet = bare(game, sheet)
    if not any(tag.stats for tag in sheet.tags):
        return sheet
    totals: Counter[str] = Counter()
    for tag in sheet.tags:
        totals.update(dict(tag.stats))
    stats, amounts = sheet.stats.copy(), {}
    for field in game.fields:
        if field.is_derived or (field.inherits and field.key not in stats):
            continue
        if amount := totals[field.inherits or field.key]:
            low, high = field.bounds
            own = stats.get(field.key, 0)
            stats[field.key] = max(low, min(high, own + amount))
            amounts[field.key] = stats[field.key] - own
    return replace(sheet, stats=stats, shifted=amounts)


def spared(game: Rules, key: str, track: Track, was: Track) -> Track:
    """A new maximum keeps the wounds, but it neither empties a track nor lifts anyone from 0."""
    if was.now:
        return replace(track, lost=track.max - 1) if track.max and not track.now else track
    is_wound = key not in game.tracks or not game.tracks[key].is_resource
    return replace(track, lost=track.max) if was.lost and is_wound else track


def fitted(ruleset: Ruleset, sheet: Sheet, was: Sheet) -> Sheet:
    """Its stats or tags have changed since it `was`, and all that depends on them follows."""
    game = ruleset.game
    sheet = refit(ruleset, shifted(game, sheet))
    tracks = {
        key: spared(game, key, track, was.tracks.get(key, track)) for key, track in sheet.tracks.items()
    }
    return replace(sheet, tracks=tracks)


def follow_tags(fight: Fight, ask: Ask, who: Combatant) -> None:
    """Their tags have just changed."""
    was = fight.latest(who).sheet
    if was.side != "event":
        settle(fight, ask, fight.write(who, fitted(fight.ruleset, was, was)))
