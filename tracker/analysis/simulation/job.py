"""A fight to simulate, with all that a worker needs to play it."""

from collections.abc import Iterable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from tracker import games
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.scene import Scene
from tracker.model.sheet import Item, Sheet, Side
from tracker.rules.commands.catalogue import Catalogue, foe_named
from tracker.rules.fight import Fight
from tracker.rules.roster import unlinked
from tracker.rules.sheets.table_fields import is_dead
from tracker.rules.tracks import refit
from tracker.rules.turn_loop import anyone_can_act

PARTY = ("pc", "ally")
POLICIES = ("best", "never", "always")


class Manner(Struct, frozen=True):
    """How everyone plays."""

    defence: str = "best"
    """One of `POLICIES`."""
    is_ruthless: bool = False
    """The foes gang up, where they would otherwise spread out."""


USUAL = Manner()


class Job(Struct, frozen=True):
    game: tuple[str, str]
    """Its key and its source."""
    scene: Scene
    combatants: dict[int, Combatant]
    summons: dict[tuple[int, str], Combatant]
    """What may be summoned, by the summoner's id and its name."""
    manner: Manner
    has_acted: bool = False
    """Whoever's turn it is has used it already."""

    def fight(self) -> Fight:
        return Fight(games.made_from(*self.game), self.scene, self.combatants)


def party_in(fight: Fight) -> list[Combatant]:
    return [who for who in fight.roster if who.side in PARTY and not (who.away or is_dead(who.sheet))]


def _check_sides(fight: Fight) -> None:
    if not party_in(fight):
        raise Refusal("A simulation needs two sides; add a pc or an ally first.")
    if not any(who.side == "foe" and not who.away for who in fight.roster):
        raise Refusal("A simulation needs two sides; add a foe first.")
    if not anyone_can_act(fight.scene, fight.combatants):
        raise Refusal("Everyone is down, so there is nothing to simulate.")


Summoned = tuple[str, str]
"""A creature's name and library id. A starter's spell has no id, and may mean another of that name."""


def _summons(who: Sheet) -> dict[Summoned, Item]:
    spells = (item for item in who.items if "summons" in item.traits)
    return {(spell.traits["summons"], spell.links.get("summons", "")): spell for spell in spells}


def summonable(library: Catalogue, everyone: Iterable[Sheet]) -> dict[Summoned, Sheet]:
    """The library's sheet for each creature that any of them can summon."""
    spells = {key: spell for who in everyone for key, spell in _summons(who).items()}
    if spells:
        library.refresh()
    entries = {key: foe_named(library, spell, "summons") for key, spell in spells.items()}
    return {key: entry.sheet for key, entry in entries.items() if entry and entry.sheet}


def job_for(fight: Fight, creatures: Mapping[Summoned, Sheet], manner: Manner) -> Job:
    """`creatures` is from `summonable`."""
    _check_sides(fight)
    for obstacle in filter(None, (games.of(fight).tactics.obstacle(who.sheet) for who in fight.roster)):
        raise Refusal(obstacle)
    summons: dict[tuple[int, str], Combatant] = {}
    for who in fight.roster:
        for name, link in _summons(who.sheet):
            if creature := creatures.get((name, link)):
                id = fight.scene.added + len(summons) + 1
                side: Side = "foe" if who.side == "foe" else "ally"
                summons[who.id, name] = Combatant(
                    replace(refit(fight.ruleset, creature), side=side), id, is_summoned=True
                )
    present = {who.id: unlinked(who) for who in fight.roster}
    return Job((fight.game.key, fight.game.source), fight.scene, present, summons, manner)
