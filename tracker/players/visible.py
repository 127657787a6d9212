"""The fight with no sign of a hidden foe's turn."""

from collections.abc import Collection
from typing import NamedTuple

from tracker.model.combatant import Combatant
from tracker.model.history import Played
from tracker.play.gate import Gate
from tracker.play.history.patches import take_back
from tracker.rules.fight import Fight
from tracker.rules.turns import upcoming
from tracker.rules.visibility import as_known_to, public_names


class VisibleFight(NamedTuple):
    fight: Fight
    names: dict[int, str]
    """Of those who are known."""
    held_back: Collection[int] = ()
    """The actions that passed the turn to a hidden foe, by number. What they did is not shown yet."""


def _last_open_turn(opened: Gate, fight: Fight) -> tuple[int, int, dict[int, Played]] | None:
    """Whose turn the players last saw begin, its round, and each `next` since then, newest first."""
    turn, round, passes = fight.scene.turn, fight.scene.round, {}
    for number, played, _ in opened.log():
        turn, round = played.before.scene.get("turn", turn), played.before.scene.get("round", round)
        if not (round and isinstance(round, int) and isinstance(turn, int | None)):
            return None
        if played.action.line.partition(" ")[0] == "next" and not fight.scene.ended:
            passes[number] = played
        if turn and turn in fight.scene.order and not fight.combatants[turn].hidden:
            return turn, round, passes
    return None


def visible_fight(opened: Gate, viewer: Combatant | None = None) -> VisibleFight:
    """During a hidden foe's turn, the one before seems to go on; at the very start, the next has begun."""
    fight = as_known_to(opened.fight, viewer)
    names = public_names(fight)
    if fight.current is None or not fight.current.hidden:
        return VisibleFight(fight, names)
    shown, passes = fight.copy(), dict[int, Played]()
    scene = shown.scene
    if last := _last_open_turn(opened, fight):
        scene.turn, scene.round, passes = last
    elif first := upcoming(fight, visible_only=True):
        scene.turn, scene.round = first[0].id, first[1]
    else:
        scene.turn = None
    scene.interrupted, scene.resume = (), None
    for played in passes.values():
        take_back(shown, played)
    return VisibleFight(shown, names, passes.keys())
