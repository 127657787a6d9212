"""A sheet as the library holds it, without what belongs to one fight."""

from msgspec.structs import replace

from tracker.model.combatant import Combatant
from tracker.model.sheet import Sheet
from tracker.rules import tag_layers, tags
from tracker.rules.bosses import uses
from tracker.rules.contract.rules import Rules
from tracker.rules.fight import Fight
from tracker.rules.rolled_health import unrolled
from tracker.rules.sheets.links import as_a_copy
from tracker.rules.sheets.outdated import leftovers
from tracker.rules.sheets.sheet import is_pool
from tracker.rules.sheets.table_fields import brought_to_life
from tracker.rules.tag_stats import bare, fitted


def for_library(game: Rules, sheet: Sheet, hurt: bool = False) -> Sheet:
    """Player characters keep their wounds, and with `hurt` anyone does. The tags must be portable."""
    sheet, items = unrolled(sheet), []
    for kind in game.item_kinds:
        for item in sheet.owned(kind.name):
            item = uses.after_a_fight(item)
            stats = {key: n for key, n in item.stats.items() if game.source or kind.can_hold(key)}
            items.append(replace(item, stats=stats))
    own = bare(game, sheet)
    left = leftovers(game, own)
    kept = {*game.field_names, *left}
    own = replace(
        own,
        stats={key: n for key, n in own.stats.items() if key in kept or is_pool(game, key)},
        traits={key: text for key, text in sheet.traits.items() if key in kept},
        items=tuple(items),
        tracks={},
    )
    if not (hurt or sheet.side == "pc"):
        own = brought_to_life(own)
        sheet = replace(sheet, tracks={key: replace(track, lost=0) for key, track in sheet.tracks.items()})
    keys = (
        set()
        if sheet.side == "event"
        else {*game.maxima(game.usual, own), *(sheet.tracks if game.source else ())}
    )
    tracks = {key: replace(track, temp=0) for key, track in sheet.tracks.items() if key in keys}
    return fitted(game.usual, replace(own, tracks=tracks), sheet)


def to_keep(fight: Fight, who: Combatant) -> Sheet:
    """The sheet of someone in a fight, with only the tags that outlive it."""
    lasting = tuple(tags.portable(fight, who, tag) for tag in tag_layers.lasting(who.sheet))
    return for_library(fight.game, replace(who.sheet, tags=lasting))


def present_sheet(fight: Fight, who: Combatant) -> Sheet:
    """A character's, as it would go into the library now. Being charmed makes nobody a foe for good."""
    return to_keep(fight, replace(who, sheet=replace(who.sheet, side="pc")))


def copy_to_keep(fight: Fight, who: Combatant, name: str) -> Sheet:
    return replace(as_a_copy(to_keep(fight, who)), name=name)


def as_set_up(fight: Fight, who: Combatant, name: str) -> Combatant:
    """A foe for a prepared encounter. Once the fight has begun, wounds and tags are play and not set-up."""
    if fight.scene.round:
        initiative = who.initiative if who.side == "event" else None
        return with_set_up(copy_to_keep(fight, who, name), replace(who, initiative=initiative, joins=0))
    portable = tuple(tags.portable(fight, who, tag) for tag in who.tags)
    return as_member(fight.game, replace(who, sheet=replace(as_a_copy(who.sheet), name=name, tags=portable)))


def as_member(game: Rules, who: Combatant) -> Combatant:
    """With their wounds and temporary points. The tags must be portable."""
    sheet = for_library(game, who.sheet, hurt=True)
    tracks = {
        key: replace(track, temp=who.tracks.get(key, track).temp) for key, track in sheet.tracks.items()
    }
    return with_set_up(replace(sheet, tracks=tracks), who)


def with_set_up(sheet: Sheet, like: Combatant) -> Combatant:
    return Combatant(
        sheet,
        hidden=like.hidden,
        initiative=like.initiative,
        group=like.group,
        joins=like.joins,
        reminders=like.reminders,
    )
