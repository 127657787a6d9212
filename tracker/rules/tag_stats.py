"""Tags that change stats. A combatant's stats include their tags', so every rule and all odds follow."""

from collections import Counter

from msgspec.structs import replace

from tracker.model import fields
from tracker.model.combatant import Combatant
from tracker.model.fields import Field
from tracker.rules.ask import Ask
from tracker.rules.contract.rules import Rules
from tracker.rules.fight import Fight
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


def bare(game: Rules, who: Combatant) -> Combatant:
    """The combatant with their own stats, as if no tag changed them. Their tracks are not refitted."""
    if not who.shifted:
        return who
    stats = who.stats.copy()
    for key, amount in who.shifted.items():
        field = game.field_names[key]
        stats[key] = max(field.bounds[0], stats.get(key, 0) - amount)
        if not stats[key] and field.default is None and not field.inherits:
            del stats[key]
    return replace(who, stats=stats, shifted={})


def shifted(game: Rules, who: Combatant) -> Combatant:
    """The combatant with their stats as their tags now make them, each within its bounds."""
    who = bare(game, who)
    totals: Counter[str] = Counter()
    for tag in who.tags:
        totals.update(dict(tag.stats))
    if not totals:
        return who
    stats, amounts = who.stats.copy(), {}
    for field in game.fields:
        if field.inherits and field.key not in stats:
            continue
        if amount := totals[field.inherits or field.key]:
            low, high = field.bounds
            own = stats.get(field.key, 0)
            stats[field.key] = max(low, min(high, own + amount))
            amounts[field.key] = stats[field.key] - own
    return replace(who, stats=stats, shifted=amounts)


def spared(who: Combatant, was: Combatant) -> Combatant:
    """A maximum that falls keeps the wounds, but empties no track."""
    tracks = who.tracks.copy()
    for key, track in who.tracks.items():
        if track.max and not track.now and key in was.tracks and was.tracks[key].now:
            tracks[key] = replace(track, lost=track.max - 1)
    return replace(who, tracks=tracks)


def follow_tags(fight: Fight, ask: Ask, who: Combatant) -> None:
    """Their tags have just changed."""
    was = fight.latest(who)
    if was.side == "event":
        return
    who = fight.put(spared(refit(fight, shifted(fight.game, was)), was))
    settle(fight, ask, who)
