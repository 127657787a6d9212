"""More than one turn a round. The extra ones are spread evenly round the order."""

from math import ceil

from msgspec.structs import replace

from tracker.model import fields
from tracker.model.combatant import Combatant
from tracker.rules.fight import Fight

FIELD = replace(
    fields.number("extra", "Extra turns", high=9, hint="each round", section="At the table"), is_rare=True
)


def anyone_has_them(fight: Fight) -> bool:
    return any("extra" in who.stats for who in fight.combatants.values())


def places(own: int, count: int, extra: int) -> list[int]:
    """The places before which they take them, given their own among that many."""
    return sorted((own + ceil(n * count / (extra + 1)) - 1) % count + 1 for n in range(1, extra + 1))


def due(fight: Fight, index: int) -> Combatant | None:
    """Whoever is owed an extra turn before that place in the order, which may be its end."""
    scene, count = fight.scene, len(fight.scene.order)
    for own, who in enumerate(fight.roster):
        extra = who.stats.get("extra", 0)
        if not extra or who.down or who.away or who.joins > scene.round or any(tag.skip for tag in who.tags):
            continue
        if len([place for place in places(own, count, extra) if place <= index]) > scene.extras.count(who.id):
            return who
    return None
