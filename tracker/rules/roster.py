"""Joining and leaving a fight: names, labels and places."""

from msgspec.structs import replace

from tracker.model.combatant import Combatant
from tracker.model.errors import MAX_COMBATANTS, MAX_NAME, Refusal
from tracker.model.sheet import Sheet
from tracker.model.text import split_number
from tracker.rules import conditions, order, tag_layers, tags
from tracker.rules.ask import Ask
from tracker.rules.fight import Fight
from tracker.rules.played_turns import PlayedTurns
from tracker.rules.sheets.pools import foes_worth_xp, xp_worth
from tracker.rules.tag_stats import fitted
from tracker.rules.tracks import is_down, refit
from tracker.rules.visibility import fix_numbers

LABELS = "123456789abcdefghijklmnoprstvwxyz"
"""No `u` or `q`, which undo and quit."""
_ALL_LABELS = (*LABELS, *(f"0{a}" for a in LABELS), *(f"00{a}{b}" for a in LABELS[:14] for b in LABELS))
REMEMBERED = 40
"""How many of the removed stay on record, for the summary and the log. Library characters all do."""


def _names(fight: Fight, sheet: Sheet, count: int) -> list[str]:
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


def add(fight: Fight, ask: Ask, like: Combatant, count: int = 1, group: int = 0) -> list[Combatant]:
    scene = fight.scene
    if len(scene.order) + count > MAX_COMBATANTS:
        raise Refusal(f"A fight holds at most {MAX_COMBATANTS} combatants, and this has {len(scene.order)}.")
    sheet = refit(fight.ruleset, like.sheet)
    down = is_down(fight.game, sheet)
    labels = {who.label for who in fight.roster}
    added = []
    for name in _names(fight, sheet, count):
        id = ask.new_id(scene.added)
        scene.added = max(scene.added, id)
        label = _label(id, labels)
        labels.add(label)
        seen = 0 if like.hidden else sighting(fight)
        own = replace(sheet, name=name, tags=tuple(tags.placed(fight, id, tag) for tag in sheet.tags))
        who = replace(like, sheet=own, id=id, label=label, seen=seen, down=down, group=group)
        if like.base and name != sheet.name:
            # A number that tells them from a namesake in this fight is no new name.
            who = replace(who, base=replace(like.base, name=name))
        fight.put(who)
        ask.note("{} joins next round" if who.joins else "{} joins", who, public=bool(scene.round))
        if who.tags and not who.base:
            conditions.follow(fight, ask, who)
        added.append(fight.latest(who))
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
    turns = PlayedTurns(fight, ask)
    turns.withdraw(leaving)
    for who in leaving:
        turns.strike_off(who.id)
        if not fight.scene.round:
            fight.change(who, seen=0)
        if who.base:
            sheet = fight.latest(who).sheet
            lasting = tuple(tags.portable(fight, who, tag) for tag in tag_layers.lasting(sheet))
            fight.write(who, fitted(fight.ruleset, replace(sheet, tags=lasting), sheet))
        else:
            fight.change_sheet(who, items=(), tags=(), note="")
    present = set(fight.scene.order)
    gone = [id for id, who in fight.combatants.items() if id not in present and not who.base]
    if len(gone) > REMEMBERED:
        fix_numbers(fight)
        _forget(fight, sorted(gone)[:-REMEMBERED])


def _forget(fight: Fight, ids: list[int]) -> None:
    fight.scene.xp_off_record += sum(xp_worth(fight, who) for who in foes_worth_xp(fight) if who.id in ids)
    for id in ids:
        fight.forget(id)


def unlinked(who: Combatant) -> Combatant:
    """No library character, so nothing that happens to them carries over."""
    return replace(
        who, origin="", is_new=False, first=None, base=None, gains=(), pauses=(), kept=None, left_behind=()
    )


def returning(fight: Fight, origin: str) -> Combatant | None:
    """A character who was removed from this fight, ready to be added again just as they left."""
    for who in reversed(list(fight.combatants.values())):
        if who.origin == origin and who.id not in fight.scene.order:
            fight.change_sheet(fight.put(unlinked(who)), items=(), tags=(), note="")
            return replace(who, away=False, initiative=None, joins=0, dealt=0, taken=0, spent=0, falls=0)
    return None
