"""Creatures who stay only as long as whatever summoned them. A tag ties the two together."""

from msgspec.structs import replace

from tracker.model.combatant import Combatant
from tracker.model.sheet import Sheet, Source, Tag
from tracker.rules import roster
from tracker.rules.ask import Ask
from tracker.rules.fight import Fight

TAG = "summoned"


def summon(fight: Fight, ask: Ask, caster: Combatant, source: Source, sheet: Sheet) -> None:
    tags = (*sheet.tags, Tag(TAG, source=source))
    sheet = replace(sheet, side="foe" if caster.side == "foe" else "ally", tags=tags)
    roster.add(fight, ask, Combatant(sheet, is_summoned=True))


def has_lapsed(tags: tuple[Tag, ...]) -> bool:
    return TAG not in [tag.name for tag in tags]


def _must_leave(who: Combatant) -> bool:
    return who.is_summoned and has_lapsed(who.tags)


def dismiss(fight: Fight, ask: Ask) -> None:
    """It waits for the end of an action, so that nobody leaves the order while a rule is going through it."""
    if leaving := [who for who in fight.those(_must_leave) if who.id in fight.scene.order]:
        roster.remove(fight, ask, leaving)
