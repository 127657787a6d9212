"""Whom a player may aim at, with what, and at how many."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from tracker import games
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.sheet import Sheet
from tracker.model.text import listing
from tracker.rules.bosses import uses
from tracker.rules.combat.aiming import are_enemies
from tracker.rules.combat.blow import Blow
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Command, Variant
from tracker.rules.fight import Fight
from tracker.rules.sheets.things import count_of


class Reach(NamedTuple):
    """Of one way to do something."""

    hands: list[str]
    """The weapon of each blow, if there are several. Each has a target of its own."""
    is_area: bool
    """It may have any number of them."""
    note: str


def candidates(blind: Fight, own: Combatant, is_hostile: bool) -> list[Combatant]:
    """The likeliest first."""
    present = [who for who in blind.roster if who.tracks and not who.away]
    if is_hostile:
        present = [who for who in present if who.id != own.id and not who.down]
    return sorted(present, key=lambda who: (are_enemies(own, who) != is_hostile, who.id != own.id))


def has_only_friends_left(blind: Fight, own: Combatant) -> bool:
    """A brawl among friends never had any enemies."""
    enemies = [who for who in blind.roster if who.tracks and are_enemies(own, who)]
    return bool(enemies) and all(who.down or who.away for who in enemies)


def _costs(sheet: Sheet, blows: Sequence[Blow]) -> list[str]:
    weapons = [item for item in sheet.owned("weapon") if any(blow.weapon == item.name for blow in blows)]
    costs = [f"{count_of(sheet, blow.ammo)} {blow.ammo} left" for blow in blows if blow.ammo]
    return [*dict.fromkeys(costs), *(uses.left(item) for item in weapons if uses.is_limited(item))]


def reach_of(command: Command, args: Args, variant: Variant | None, own: Combatant, at: Combatant) -> Reach:
    blows: Sequence[Blow] = ()
    if command.preview:
        with suppress(Refusal):
            blows = command.preview(variant.apply(args) if variant else args, at)
    hands = [blow.weapon for blow in blows] if len(blows) > 1 else []
    is_named = variant is not None and all(hand in variant.name for hand in hands)
    notes = [listing(hands, "and")] if hands and not is_named else []
    sheet, combat = args.fight.latest(own).sheet, games.of(args.fight).combat
    is_area = len(blows) == 1 and any(
        item.name == blows[0].weapon and combat.is_area(item) for item in sheet.items
    )
    return Reach(hands, is_area, " · ".join([*notes, *_costs(sheet, blows)]))
