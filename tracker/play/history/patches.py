"""The difference between two states of a fight, and applying one."""

from typing import Any, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, astuple

from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.history import Fields, Patch, Played
from tracker.model.scene import Scene
from tracker.model.sheet import Sheet
from tracker.rules.fight import Fight

Saved = TypeVar("Saved", Combatant, Scene)


def _changed(old: Struct, new: Struct) -> tuple[Fields, Fields]:
    pairs = zip(old.__struct_fields__, astuple(old), astuple(new), strict=True)
    differing = [(name, a, b) for name, a, b in pairs if a is not b and a != b]
    before, after = {name: a for name, a, _ in differing}, {name: b for name, _, b in differing}
    if "sheet" in after:
        before["sheet"], after["sheet"] = _changed(before["sheet"], after["sheet"])
    return before, after


def difference(old: Fight, new: Fight) -> tuple[Patch, Patch]:
    """The patches that lead back to `old` and on to `new`."""
    before: dict[int, Fields | None] = {}
    after: dict[int, Fields | None] = {}
    for id, who in new.combatants.items():
        was = old.combatants.get(id)
        if was is None:
            before[id], after[id] = None, msgspec.to_builtins(who)
        elif was is not who and was != who:
            before[id], after[id] = _changed(was, who)
    for id in old.combatants.keys() - new.combatants.keys():
        before[id], after[id] = msgspec.to_builtins(old.combatants[id]), None
    scene_before, scene_after = _changed(old.scene, new.scene)
    return Patch(scene_before, before), Patch(scene_after, after)


def _patched(kind: type[Saved], old: Saved | None, fields: Fields) -> Saved:
    try:
        if isinstance(old, Combatant) and isinstance(fields.get("sheet"), dict):
            fields = fields | {"sheet": asdict(old.sheet) | fields["sheet"]}
        return msgspec.convert((asdict(old) if old else {}) | fields, kind)
    except msgspec.ValidationError as fault:
        raise Refusal(f"That part of the history is damaged ({fault}).") from None


def apply(fight: Fight, patch: Patch) -> None:
    if patch.scene:
        fight.scene = _patched(Scene, fight.scene, patch.scene)
    for id, fields in patch.combatants.items():
        if fields is None:
            fight.forget(id)
        else:
            fight.put(_patched(Combatant, fight.combatants.get(id), fields))


def _taken_back(now: Any, before: Any, after: Any) -> Any:
    """None stands for a key that is not there."""
    if now == after:
        return before
    if not all(isinstance(each, dict) for each in (now, before, after)):
        return now
    merged = {key: _taken_back(now.get(key), before.get(key), after.get(key)) for key in before | now}
    return {key: value for key, value in merged.items() if value is not None}


def _keyed(who: Combatant) -> Fields:
    sheet = asdict(who.sheet) | {"tags": {tag.name: tag for tag in who.tags}}
    return asdict(who) | {"sheet": sheet}


def take_back(fight: Fight, played: Played) -> None:
    """Undo what an earlier action did to the combatants, but for whatever has changed again since."""
    for id, old in played.before.combatants.items():
        who, new = fight.combatants.get(id), played.after.combatants[id]
        if who and old and new:
            before, after = (_keyed(_patched(Combatant, who, fields)) for fields in (old, new))
            fields = _taken_back(_keyed(who), before, after)
            sheet = Sheet(**fields["sheet"] | {"tags": tuple(fields["sheet"]["tags"].values())})
            fight.put(Combatant(**fields | {"sheet": sheet}))
