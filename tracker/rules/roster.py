"""Joining and leaving a fight: names, labels and places."""

from msgspec.structs import replace

from tracker.model.combatant import Combatant
from tracker.model.errors import MAX_COMBATANTS, MAX_NAME, Refusal
from tracker.model.text import split_number
from tracker.rules import order, turns
from tracker.rules.ask import Ask
from tracker.rules.fight import Fight
from tracker.rules.tracks import refit

LABELS = "123456789abcdefghijklmnoprstvwxyz"
"""No `u` or `q`, which undo and quit."""
_ALL_LABELS = (*LABELS, *(f"0{a}" for a in LABELS), *(f"00{a}{b}" for a in LABELS[:14] for b in LABELS))
REMEMBERED = 40
"""How many of the removed stay on record, for the summary and the players' log."""


def _names(fight: Fight, sheet: Combatant, count: int) -> list[str]:
    """A lone one keeps the plain name. After that, numbers only go up."""
    scene, name = fight.scene, sheet.name
    taken = {who.name.casefold() for who in fight.roster}
    stem, number = split_number(name)
    is_copy = number is not None and stem.casefold() in scene.copies
    if count == 1 and name.casefold() not in taken:
        if is_copy:
            highest = max(number or 0, scene.copies[stem.casefold()])
            scene.copies = scene.copies | {stem.casefold(): highest}
            return [name]
        if sheet.side == "pc" or name.casefold() not in scene.copies:
            scene.copies = {name.casefold(): 1} | scene.copies
            return [name]
    stem = stem if is_copy else name[: MAX_NAME - 7].rstrip()
    highest = scene.copies.get(stem.casefold(), 1 if stem.casefold() in taken else 0)
    names: list[str] = []
    while len(names) < count:
        highest += 1
        if f"{stem} {highest}".casefold() not in taken:
            names.append(f"{stem} {highest}")
    scene.copies = scene.copies | {stem.casefold(): highest}
    return names


def _label(id: int, in_use: set[str]) -> str:
    """Single keys come round again only when all have been used. When none is free, longer ones start with 0.

    No label is the start of another, so each can be typed with no Enter.
    """
    if id <= len(LABELS):
        return LABELS[id - 1]
    return next(label for label in _ALL_LABELS if label not in in_use)


def sighting(fight: Fight) -> int:
    fight.scene.sightings += 1
    return fight.scene.sightings


def add(fight: Fight, ask: Ask, sheet: Combatant, count: int = 1, grouped: bool = False) -> list[Combatant]:
    scene = fight.scene
    if len(scene.order) + count > MAX_COMBATANTS:
        raise Refusal(f"A fight holds at most {MAX_COMBATANTS} combatants, and this has {len(scene.order)}.")
    sheet = replace(refit(fight, sheet), group=order.new_group(fight) if grouped else 0)
    down = sheet.side != "event" and fight.game.is_down(sheet)
    labels = {who.label for who in fight.roster}
    added = []
    for name in _names(fight, sheet, count):
        id = ask.new_id(scene.added)
        scene.added = max(scene.added, id)
        label = _label(id, labels)
        labels.add(label)
        seen = 0 if sheet.hidden else sighting(fight)
        who = fight.put(replace(sheet, id=id, name=name, label=label, seen=seen, down=down))
        ask.note("{} joins next round" if who.joins else "{} joins", who, public=bool(scene.round))
        added.append(who)
    if not scene.round:
        scene.order += tuple(who.id for who in added)
        return added
    order.roll_initiative(fight, ask, added)
    for who in added:
        order.insert(fight, who)
    return added


def remove(fight: Fight, ask: Ask, leaving: list[Combatant]) -> None:
    for who in leaving:
        ask.note("{} is removed", who)
    turns.withdraw(fight, ask, leaving)
    for who in leaving:
        turns.strike_off(fight, who)
        fight.change(who, items=(), tags=(), note="")
    present = set(fight.scene.order)
    for id in sorted(fight.combatants.keys() - present)[:-REMEMBERED]:
        del fight.combatants[id]
