"""What a rest gives back: every track, and whatever the GM has marked as refilling."""

from msgspec.structs import replace

from tracker.model.fields import REFILL
from tracker.model.sheet import THING, Item, Sheet
from tracker.rules.bosses import uses
from tracker.rules.contract.rules import Rules
from tracker.rules.sheets.table_fields import is_dead
from tracker.rules.sheets.things import with_count
from tracker.rules.tag_stats import bare, shifted


def refills(game: Rules, sheet: Sheet) -> dict[str, int]:
    """What each pool that is below its mark comes back to."""
    own, short = bare(game, sheet).stats, {}
    for key in own:
        if REFILL in key and own.get(pool := key.removesuffix(REFILL), 0) < own[key]:
            short[pool] = own[key]
    return short


def short_things(sheet: Sheet) -> list[Item]:
    return [
        each
        for each in sheet.items
        if each.kind == THING and each.stats["count"] < each.stats.get("refill", 0)
    ]


def rested(game: Rules, sheet: Sheet) -> Sheet:
    if is_dead(sheet):
        return sheet
    for key, track in sheet.tracks.items():
        if track.lost or track.temp:
            sheet = replace(sheet, tracks=sheet.tracks | {key: replace(track, lost=0, temp=0)})
    if pools := refills(game, sheet):
        own = bare(game, sheet)
        sheet = shifted(game, replace(own, stats=own.stats | pools))
    for thing in short_things(sheet):
        sheet = with_count(sheet, thing, thing.stats["refill"])
    return uses.after_a_rest(sheet)
