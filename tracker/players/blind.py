"""The fight as one player may know it. What is worked out from this can give nothing away."""

from msgspec.structs import replace

from tracker.model.combatant import Combatant
from tracker.model.scene import Scene
from tracker.model.sheet import Tag
from tracker.players.sheets import known_sheet
from tracker.players.visible import VisibleFight
from tracker.rules import tags
from tracker.rules.fight import Fight
from tracker.rules.roster import unlinked
from tracker.rules.sheets.sheet import new_sheet
from tracker.rules.tag_layers import all_layers, bears_a_sustained_tag, by_name
from tracker.rules.tracks import refit


def plain_fight(visible: VisibleFight) -> Fight:
    """Everyone whom the players know of, as a name on a plain sheet."""
    real, names = visible.fight, visible.names
    order = tuple(id for id in real.scene.order if id in names)
    scene = Scene(
        round=real.scene.round,
        turn=real.scene.turn,
        order=order,
        ended=real.scene.ended,
        interrupted=tuple(id for id in real.scene.interrupted if id in names),
        rules=real.house_rules,
        traits=real.scene.traits if real.scene.round else {},
        conditions=real.scene.conditions,
        added=real.scene.added,
    )
    fight = Fight(real.game, scene, {})
    plain = refit(fight.ruleset, new_sheet(real.game, ""))
    for who in (real.combatants[id] for id in order):
        tracks = {} if who.side == "event" else plain.tracks
        side = "ally" if who.side == "pc" else who.side
        sheet = replace(plain, name=names[who.id], side=side, tracks=tracks)
        fight.put(Combatant(sheet, who.id, who.label, who.down, away=who.away))
    return fight


def _sustained_by(own: Combatant, bearer: Combatant) -> tuple[Tag, ...]:
    theirs = (tag for tag in all_layers(bearer.tags) if tag.source and tag.source.who == own.id)
    return by_name(Tag(tag.name, source=tag.source) for tag in theirs if not tag.secret)


def blind_fight(visible: VisibleFight, plain: Fight, own: Combatant) -> Fight:
    """The plain fight, with their own sheet in it, and the names of the tags that they sustain."""
    fight, own = plain.copy(), visible.fight.latest(own)
    for who in visible.fight.those(bears_a_sustained_tag):
        if who.id in plain.combatants and (sustained := _sustained_by(own, who)):
            fight.change_sheet(who, tags=sustained)
    sheet = known_sheet(visible.fight.ruleset, own.sheet, visible.names[own.id])
    sheet = replace(sheet, tags=tuple(map(tags.timeless, sheet.tags)))
    fight.put(replace(unlinked(own), sheet=sheet, reminders=()))
    return fight
