"""A sheet as the library holds it, without what belongs to one fight."""

from msgspec.structs import replace

from tracker.model.combatant import Combatant
from tracker.rules import tag_layers, tags
from tracker.rules.bosses import uses
from tracker.rules.contract.rules import Rules
from tracker.rules.fight import Fight
from tracker.rules.sheets.sheet import is_pool
from tracker.rules.tag_stats import bare, shifted, spared
from tracker.rules.tracks import refit


def for_library(game: Rules, who: Combatant, name: str, hurt: bool = False) -> Combatant:
    """Player characters keep their wounds, and with `hurt` anyone does. The tags must be portable."""
    own = bare(game, who)
    items = []
    for kind in game.item_kinds:
        for item in who.owned(kind.name):
            keys = {field.key for field in kind.fields_for(item.stats)}
            item = uses.after_a_fight(item)
            items.append(replace(item, stats={key: n for key, n in item.stats.items() if key in keys}))
    sheet = Combatant(
        name,
        side=who.side,
        stats={key: n for key, n in own.stats.items() if key in game.field_names or is_pool(game, key)},
        traits={key: text for key, text in who.traits.items() if key in game.field_names},
        items=tuple(items),
        tags=who.tags,
        defend=who.defend,
        note=who.note,
    )
    sheet = refit(Fight.new(game), shifted(game, sheet))
    tracks = {}
    for key, track in sheet.tracks.items():
        had = who.tracks.get(key, track)
        tracks[key] = replace(
            had if had.fixed else track, temp=0, lost=had.lost if hurt or who.side == "pc" else 0
        )
    return spared(replace(sheet, tracks=tracks), who)


def to_keep(fight: Fight, who: Combatant, name: str) -> Combatant:
    """Someone in a fight, with only the tags that outlive it."""
    lasting = tuple(tags.portable(fight, who, tag) for tag in tag_layers.lasting(who))
    return for_library(fight.game, replace(who, tags=lasting), name)


def as_set_up(fight: Fight, who: Combatant, name: str) -> Combatant:
    """A foe for a prepared encounter. Once the fight has begun, wounds and tags are play and not set-up."""
    if fight.scene.round:
        initiative = who.initiative if who.side == "event" else None
        return replace(
            to_keep(fight, who, name),
            hidden=who.hidden,
            group=who.group,
            initiative=initiative,
            reminders=who.reminders,
        )
    portable = tuple(tags.portable(fight, who, tag) for tag in who.tags)
    return with_set_up(for_library(fight.game, replace(who, tags=portable), name, hurt=True), who)


def with_set_up(sheet: Combatant, like: Combatant) -> Combatant:
    """What only an encounter's members have."""
    tracks = {
        key: replace(track, temp=like.tracks.get(key, track).temp) for key, track in sheet.tracks.items()
    }
    return replace(
        sheet,
        tracks=tracks,
        hidden=like.hidden,
        initiative=like.initiative,
        group=like.group,
        joins=like.joins,
        reminders=like.reminders,
    )
