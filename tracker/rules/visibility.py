"""Whom the players know of, and by what names. Everything that is shown to them starts from here."""

from itertools import count

from tracker.model.combatant import Combatant
from tracker.model.scene import Scene
from tracker.model.text import split_number
from tracker.rules.fight import Fight

MOST_BY_HAND = 20
"""A number up to this is taken for a copy's, whoever wrote it. Unit 101 is a name."""


def is_known(fight: Fight, who: Combatant) -> bool:
    """Until the start, the players know only of themselves."""
    return not who.hidden and (bool(fight.scene.round) or who.side == "pc")


def as_known_to(fight: Fight, viewer: Combatant | None) -> Fight:
    """Nobody is hidden from their own player."""
    if viewer and viewer.hidden:
        fight = fight.copy()
        fight.change(viewer, hidden=False)
    return fight


def known(fight: Fight) -> list[Combatant]:
    """In the order that they were seen. Someone who was removed before the start was never met."""
    present = set(fight.scene.order)
    met = [who for who in fight.combatants.values() if who.id in present or who.seen]
    return sorted((who for who in met if is_known(fight, who)), key=lambda who: who.seen)


def kind_of(fight: Fight, who: Combatant) -> str:
    """Their alias, or their name without a copy's number."""
    if alias := who.traits.get("alias"):
        return alias
    stem, number = split_number(who.name)
    highest = max(MOST_BY_HAND, fight.scene.copies.get(stem.casefold(), 0))
    return stem if number and number <= highest and who.side != "pc" else who.name


def public_names(fight: Fight) -> dict[int, str]:
    """Copies are numbered in the order that they were seen, so that no gap gives one away."""
    alike: dict[str, list[Combatant]] = {}
    for who in known(fight):
        alike.setdefault(kind_of(fight, who), []).append(who)
    seen_as, names = fight.scene.seen_as, {}
    kept = {(id, name.rpartition(" ")[0]): name for name, id in seen_as.items() if name not in alike}
    numbered = {stem for _, stem in kept}
    for stem, copies in alike.items():
        if len(copies) == 1 and stem not in numbered:
            names[copies[0].id] = stem
            continue
        # A copy who has joined the party keeps their number, so the rest go round it.
        in_turn = (f"{stem} {number}" for number in count(1))
        free = (name for name in in_turn if name not in alike and name not in seen_as)
        for who in copies:
            names[who.id] = kept.get((who.id, stem)) or next(free)
    return names


def _naming(who: Combatant) -> object:
    return who.name, who.traits.get("alias"), who.side, who.hidden, who.seen


def _scenes_naming(scene: Scene) -> object:
    return bool(scene.round), scene.order, scene.copies, scene.seen_as


def has_same_names(was: Fight, now: Fight) -> bool:
    """Whether `public_names` is sure to be as it was. This is far quicker to find out."""
    old, new = was.combatants, now.combatants
    if _scenes_naming(was.scene) != _scenes_naming(now.scene) or list(old) != list(new):
        return False
    changed = [(old[id], who) for id, who in new.items() if who is not old[id]]
    return all(_naming(before) == _naming(after) for before, after in changed)


def fix_numbers(fight: Fight) -> None:
    """Call it before someone may leave or join a set of copies, so that the others keep their numbers."""
    names = public_names(fight).items()
    numbered = {name: id for id, name in names if name != kind_of(fight, fight.combatants[id])}
    fight.scene.seen_as = fight.scene.seen_as | numbered


def shows_figures(fight: Fight, who: Combatant) -> bool:
    return who.side == "pc" or fight.scene.numbers
