"""What a rest gives back: every track, and whatever the GM has marked as refilling."""

from msgspec.structs import replace

from tracker.model.combatant import Combatant, Item
from tracker.model.fields import REFILL
from tracker.rules.bosses import uses
from tracker.rules.contract.rules import Rules
from tracker.rules.sheets.things import THING, with_count
from tracker.rules.tag_stats import bare, shifted


def refills(game: Rules, who: Combatant) -> dict[str, int]:
    """What each pool that is below its mark comes back to."""
    marks = {key.removesuffix(REFILL): mark for key, mark in who.stats.items() if key.endswith(REFILL)}
    own = bare(game, who).stats
    return {key: mark for key, mark in marks.items() if own.get(key, 0) < mark}


def short_things(who: Combatant) -> list[Item]:
    return [thing for thing in who.owned(THING) if thing.stats["count"] < thing.stats.get("refill", 0)]


def rested(game: Rules, who: Combatant) -> Combatant:
    tracks = {key: replace(track, lost=0, temp=0) for key, track in who.tracks.items()}
    own = bare(game, who)
    who = shifted(game, replace(own, tracks=tracks, stats=own.stats | refills(game, who)))
    for thing in short_things(who):
        who = with_count(who, thing, thing.stats["refill"])
    return uses.after_a_rest(who)
