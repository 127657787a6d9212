"""Whose fight it is. A party brings its house rules and its purse, and takes them away again."""

from tracker.model.library.entries import Entry
from tracker.model.scene import EMPTY_PURSE, PartyHere
from tracker.model.sheet import Tag
from tracker.rules import conditions
from tracker.rules.ask import Lenient
from tracker.rules.commands.catalogue import Catalogue, everyone_in, living_in
from tracker.rules.fight import Fight
from tracker.rules.tracks import refit_all
from tracker.timeline.applying import applied
from tracker.timeline.differences import between, changed_by_name


def party_for(library: Catalogue, fight: Fight) -> Entry | None:
    """The first that was added to the fight, or else the only one that all of its characters belong to."""
    if added := next(iter(fight.scene.parties), None):
        party = library.by_id(added)
        return party and library.identified(party)
    here = {who.origin for who in fight.roster if who.origin and not who.is_new}
    parties = library.entries("party") if here else []
    theirs = [each for each in parties if here <= {member.id for member in everyone_in(library, each)}]
    whole = [each for each in theirs if len(living_in(library, each)) == len(here)]
    found = whole or theirs
    return library.identified(found[0]) if len(found) == 1 else None


def as_here(party: Entry) -> PartyHere:
    return PartyHere(
        party.id,
        party.name,
        tuple(each.id for each in party.characters),
        party.rules,
        party.purse,
        conditions=party.conditions,
    )


def _caught_up(here: tuple[Tag, ...], was: tuple[Tag, ...], party: Entry) -> tuple[Tag, ...]:
    """The party's conditions, with what this fight has changed of those that it took."""
    result = party.conditions
    for name, condition in changed_by_name(was, here).items():
        result = conditions.with_condition(result, name, condition)
    return result


def tie(fight: Fight, party: Entry) -> dict[str, str]:
    """Make it that party's fight, or catch up with the party. Returns the house rules that change."""
    game, scene, old = fight.game, fight.scene, fight.scene.party
    spent = between(game, old.purse if old else EMPTY_PURSE, scene.purse)
    if old == as_here(party) or (old and old.id != party.id and spent):
        return {}
    was, now = game.usual.rules | (old.rules if old else {}), game.usual.rules | party.rules
    # A rule that is not as the party last had it was set by this fight, or by its encounter.
    theirs = [key for key in was if key not in scene.ruled and fight.house_rule(key) == was[key]]
    rules = {key: now[key] for key in theirs if now[key] != was[key]}
    scene.party, scene.purse = as_here(party), applied(game, party.purse, spent)
    if rules:
        scene.rules = scene.rules | rules
        refit_all(fight)
    conditions.redefine(fight, Lenient(), _caught_up(scene.conditions, old.conditions if old else (), party))
    return rules


def party_here(library: Catalogue, fight: Fight) -> PartyHere | None:
    """A fight that was tied to none is judged by who is in it."""
    if tied := fight.scene.party:
        return tied if library.by_id(tied.id) else None
    party = party_for(library, fight)
    if party is None:
        return None
    newcomers = {who.origin for who in fight.roster if who.is_new}
    return PartyHere(
        party.id, party.name, tuple(each.id for each in party.characters if each.id not in newcomers)
    )
