"""What one fight has changed in a character, and so what they take out of it."""

from typing import NamedTuple

from msgspec.structs import replace

from tracker.library.campaign import sheet_values
from tracker.model.combatant import Combatant
from tracker.model.library.episodes import Held
from tracker.model.places import Amount, Place
from tracker.rules.contract.rules import Rules
from tracker.rules.fight import Fight
from tracker.rules.sheets.library_sheet import to_keep
from tracker.rules.tag_stats import spared

NOT_CARRIED = Place("own", "side")
"""Being charmed for a fight makes nobody a foe for good."""


class Takings(NamedTuple):
    before: Combatant
    after: Combatant
    amounts: dict[Place, int]
    """Changes that add to whatever else has happened to them."""
    overwrites: dict[Place, Held]
    """Values that were set outright."""

    @property
    def places(self) -> list[Place]:
        return [*self.amounts, *self.overwrites]

    def at(self, place: Place) -> tuple[int, bool, Held]:
        return self.amounts.get(place, 0), place in self.overwrites, self.overwrites.get(place)


def present_sheet(fight: Fight, who: Combatant) -> Combatant:
    """Their sheet as it would go into the library now."""
    return to_keep(fight, replace(who, side="pc"), who.name)


def sheet_with_gains(fight: Fight, who: Combatant) -> Combatant:
    """Their present sheet, which still knows what was added to and what was set outright."""
    return replace(present_sheet(fight, who), gains=who.gains)


def between(game: Rules, before: Combatant, after: Combatant, who: Combatant) -> Takings:
    """`after` knows what was gained. `who`, the combatant in the fight, knows what is to be left behind."""
    amounts, overwrites, gains = {}, {}, dict(after.gains)
    for place in sheet_values.differing(game, before, after):
        if place == NOT_CARRIED or place.subject in who.left_behind:
            continue
        by = sheet_values.growth(game, before, after, place)
        if sheet_values.is_amount(game, place) or (by and gains.get(place) == by):
            amounts[place] = by
        else:
            overwrites[place] = sheet_values.held(game, after, place)
    takings = Takings(before, after, amounts, overwrites)
    return _without_what_is_left(game, takings) if who.left_behind else takings


def _without_what_is_left(game: Rules, takings: Takings) -> Takings:
    """Leaving a raised stat behind lowers a maximum, which must not fell someone who is standing."""
    after = spared(applied(Fight.new(game), takings.before, takings), takings.after)
    amounts = takings.amounts.copy()
    for place in amounts:
        if place.part == "lost":
            amounts[place] = sheet_values.growth(game, takings.before, after, place)
    return Takings(takings.before, after, amounts, takings.overwrites)


def applied(fight: Fight, who: Combatant, takings: Takings) -> Combatant:
    like = takings.before, takings.after
    for place, value in takings.overwrites.items():
        who = sheet_values.put(fight, who, place, value, like)
    for place, by in takings.amounts.items():
        who = sheet_values.add(fight, who, Amount(place, by), like)
    return who


def characters(fight: Fight) -> list[Combatant]:
    """Everyone whom the library knows or will know, whether or not they are still in the order."""
    linked = [who for who in fight.combatants.values() if who.base]
    latest = {
        who.origin: who for who in sorted(linked, key=lambda who: (who.id in fight.scene.order, who.id))
    }
    return [
        who
        for who in linked
        if latest[who.origin] is who and (not who.is_new or who.kept or _stays(fight, who))
    ]


def _stays(fight: Fight, who: Combatant) -> bool:
    return who.id in fight.scene.order and (who.side == "pc" or bool(fight.scene.round))


def due(fight: Fight, who: Combatant) -> Takings | None:
    """What the library should have from them: everything once the fight has ended, else what was kept."""
    sheet = sheet_with_gains(fight, who) if fight.scene.ended else who.kept
    return between(fight.game, who.base, sheet, who) if who.base and sheet else None
