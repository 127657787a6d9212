"""The fight with no sign of a hidden foe's turn."""

from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.history import Patch, Played
from tracker.model.scene import Scene
from tracker.model.sheet import TOP
from tracker.play.gate import Gate
from tracker.play.history.patches import apply, take_back
from tracker.rules.fight import Fight
from tracker.rules.turns import upcoming
from tracker.rules.visibility import as_known_to, public_names

PROGRESS = ("round", "turn", "resume", "interrupted", "acted", "extras", "surprised")
"""The fields of a scene that say how far the round has got."""


class VisibleFight(NamedTuple):
    fight: Fight
    names: dict[int, str]
    """Of those who are known."""
    held_back: Collection[int] = ()
    """The actions that passed the turn to a hidden foe, by number. What they did is not shown yet."""


def passes_turn(played: Played) -> bool:
    """It goes by what happened, whatever the command. A boss can pass the turn to themselves."""
    return "turn" in played.before.scene or any(line.tone == "turn" for line in played.lines)


def _scene_with(fight: Fight, patch: Patch, keys: Collection[str]) -> Scene:
    patched = Fight(fight.game, fight.scene, {})
    apply(patched, Patch({key: value for key, value in patch.scene.items() if key in keys}))
    return patched.scene


def _order_without(fight: Fight, played: Played) -> tuple[int, ...]:
    """The order before that action, but for those who have joined or left it since."""
    now = fight.scene.order
    before, after = (_scene_with(fight, patch, ["order"]).order for patch in (played.before, played.after))
    if before == after:
        return now
    order = [id for id in before if id in now or (id not in after and id in fight.combatants)]
    index = 0
    for id in now:
        if id not in order:
            order.insert(index, id)
        if id != fight.scene.turn:  # Whoever passed the turn may have moved, so nobody is placed by them.
            index = order.index(id) + 1
    return tuple(order)


def _at_last_open_turn(opened: Gate, fight: Fight) -> tuple[Fight, list[int]] | None:
    """Wound back to the last turn that the players saw begin; and the actions that passed it on since."""
    shown, held_back = fight.copy(), []
    for number, played, _ in opened.log():
        scene = shown.scene = _scene_with(shown, played.before, PROGRESS)
        if not scene.round:
            return None
        if passes_turn(played) and not scene.ended:
            held_back.append(number)
            take_back(shown, played)
            scene.order = _order_without(shown, played)
        if scene.turn in scene.order and not shown.combatants[scene.turn].hidden:
            scene.interrupted = tuple(id for id in scene.interrupted if id in scene.order)
            if scene.resume not in (TOP, *scene.order):
                scene.resume = None
            return shown, held_back
    return None


def _at_next_open_turn(fight: Fight) -> Fight:
    shown = fight.copy()
    scene = shown.scene
    scene.turn, scene.interrupted, scene.resume = None, (), None
    if first := upcoming(fight, visible_only=True):
        scene.turn, scene.round = first[0].id, first[1]
    return shown


def visible_fight(opened: Gate, viewer: Combatant | None = None) -> VisibleFight:
    """During a hidden foe's turn, the one before seems to go on; at the very start, the next has begun."""
    fight = as_known_to(opened.fight, viewer)
    names = public_names(fight)
    if fight.current is None or not fight.current.hidden:
        return VisibleFight(fight, names)
    with suppress(Refusal):  # Damaged history is as good as none.
        if last := _at_last_open_turn(opened, fight):
            shown, held_back = last
            return VisibleFight(shown, names, held_back)
    return VisibleFight(_at_next_open_turn(fight), names)
