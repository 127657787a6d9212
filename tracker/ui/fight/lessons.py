"""What a demo teaches. Each lesson stays on screen until the history shows that it was really done."""

from itertools import islice
from typing import NamedTuple

from tracker.play.history.replay import CORRECTIONS
from tracker.ui.fight.controls import FightControls

MOST_ACTIONS = 60
"""Whoever has played this many is left in peace."""


class Lesson(NamedTuple):
    verbs: tuple[str, ...]
    """Any of them completes it."""
    text: str


def _lessons(screen: FightControls) -> list[Lesson]:
    keys, fight = screen.keys.key_of, screen.opened.fight
    actor = fight.current.name if fight.current else "someone"
    own = []
    for command in screen.opened.game.commands:
        if command.lesson:
            wait = f"Press {keys['next']} until someone can {command.name}."
            text = wait if screen.why_not(command.name) else f"Press {keys[command.name]} {command.lesson}"
            own.append(Lesson((command.name,), text))
    return [
        Lesson(("attack",), f"Press Enter for {actor}'s menu. Choose attack, then a foe."),
        Lesson(
            ("next",), f"Every sum is in the log. An attack does not end the turn, so press {keys['next']}."
        ),
        *own,
        Lesson(
            CORRECTIONS,
            f"Say that attack was meant for another foe. Press {keys['log']} for the log, and ↑ until "
            "you are on it. Then press t, the other's label, and Enter.",
        ),
        Lesson(
            ("end",),
            f"Play on as you like: {keys['undo']} undoes anything, and {keys['help']} explains every key. "
            f"Then press {keys['end']} to end the fight.",
        ),
    ]


def lesson(screen: FightControls) -> str:
    state = screen.opened.state
    taken = state.past.depth - state.demo
    if not (state.demo and 0 <= taken < MOST_ACTIONS):
        return ""
    done = {played.command.partition(" ")[0] for _, played, _ in islice(screen.opened.log(), taken)}
    lessons = _lessons(screen)
    for number, each in enumerate(lessons, 1):
        if done.isdisjoint(each.verbs):
            return f"Lesson {number} of {len(lessons)}. {each.text}"
    return ""
