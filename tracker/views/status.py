"""Where a fight stands, and each combatant in it, in a few words."""

from collections.abc import Sequence

from tracker import games
from tracker.model.combatant import Combatant
from tracker.model.log import LogLine
from tracker.model.text import plural
from tracker.rules import tags
from tracker.rules.dying import is_dying
from tracker.rules.fight import Fight
from tracker.rules.tracks import fallen_word


def status(fight: Fight) -> str:
    scene = fight.scene
    if scene.ended:
        return f"Ended after {plural(scene.round, 'round')}"
    if not scene.round:
        return "Not started"
    turn = "extra turn" if scene.resume is not None and scene.extras[-1:] == (scene.turn,) else "turn"
    return f"Round {scene.round}" + (f" · {fight.current.name}'s {turn}" if fight.current else "")


def turn_beginning(fight: Fight, lines: Sequence[LogLine]) -> tuple[str, int] | None:
    """If an unfinished action has begun someone's turn: the status that it will lead to, and whose turn."""
    turns = [line for line in lines if line.tone == "turn"]
    if not turns:
        return None
    round = fight.scene.round + len([line for line in lines if line.tone == "round"])
    return f"Round {round} · {turns[-1].head}", turns[-1].who[0]


def badges(fight: Fight, who: Combatant) -> list[str]:
    """Everything worth a word beside a name in the order."""
    scene = fight.scene
    states = (
        (fallen_word(who), who.down and not is_dying(fight, who)),
        ("fled", who.away),
        ("next round", who.joins > max(1, scene.round)),
        ("holding", who.id in scene.holding),
        ("interrupted", who.id in scene.interrupted),
        ("hidden", who.hidden),
    )
    own = [] if who.side == "event" else games.of(fight).display.badges(fight, who)
    return [word for word, applies in states if applies] + own + [tags.badge(fight, tag) for tag in who.tags]
