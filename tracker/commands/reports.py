"""A fight as JSON, as a summary, and as a log to read or to publish."""

import re
from collections.abc import Iterator
from typing import Any

from tracker.commands.session import Session
from tracker.core import tags
from tracker.core.fight import Fight
from tracker.core.history import Entry, Line
from tracker.core.state import Combatant
from tracker.core.text import plural


def status(fight: Fight) -> str:
    scene = fight.scene
    if scene.ended:
        return f"Ended after {plural(scene.round, 'round')}"
    if not scene.round:
        return "Not started"
    return f"Round {scene.round}" + (f" · {fight.current.name}'s turn" if fight.current else "")


def badges(fight: Fight, who: Combatant) -> list[str]:
    """Everything worth a word beside a name in the order."""
    scene = fight.scene
    states = (
        ("down", who.down),
        ("fled", who.away),
        ("next round", who.joins > max(1, scene.round)),
        ("holding", who.id in scene.holding),
        ("interrupted", who.id in scene.interrupted),
        ("hidden", who.hidden),
    )
    own = [] if who.side == "event" else fight.game.badges(fight, who)
    return [word for word, applies in states if applies] + own + [tags.badge(fight, tag) for tag in who.tags]


def _combatant_json(fight: Fight, who: Combatant) -> dict[str, Any]:
    is_creature = who.side != "event"
    tracks = {name: fight.track(who, name) for name in fight.game.tracks if is_creature}
    return {
        "name": who.name,
        "label": who.label,
        "side": who.side,
        "initiative": who.initiative,
        "down": who.down,
        "hidden": who.hidden,
        "fled": who.away,
        "tracks": {
            n: {"now": t.now, "max": t.max} | ({"temp": t.temp} if t.temp else {}) for n, t in tracks.items()
        },
        "tags": [
            {"name": tag.name} | ({"rounds": left} if (left := tags.rounds_left(fight, tag)) else {})
            for tag in who.tags
        ],
        "stats": who.stats if is_creature else {},
        "traits": who.traits,
        "items": [
            {"kind": i.kind, "name": i.name} | i.stats | i.traits
            for i in who.items
            if i.kind in fight.game.kinds
        ],
        "defend": who.defend,
        "note": who.note,
    } | (fight.game.extra_json(fight, who) if is_creature else {})


def fight_json(session: Session) -> dict[str, Any]:
    fight, question = session.fight, session.question
    return {
        "name": session.name,
        "game": fight.game.key,
        "round": fight.scene.round,
        "turn": fight.current.name if fight.current else None,
        "ended": fight.scene.ended,
        "question": question
        and {
            "kind": "choice" if question.choice else "dice",
            "who": question.who.name if question.who else None,
            "options": question.options,
            "prompt": question.prompt,
        },
        "dice": fight.scene.dice,
        "rules": fight.scene.rules,
        "scene": fight.scene.traits,
        "note": fight.scene.note,
        "combatants": [_combatant_json(fight, who) for who in fight.roster],
    }


def summary(fight: Fight) -> list[list[str]]:
    """A table: its header, then everyone who took part, the party first."""
    game = fight.game
    spends = bool(game.spent_label)
    rows = [["Name", "Dealt", "Taken", *[f"{game.spent_label} spent"] * spends, "Outcome"]]
    for who in sorted(fight.combatants.values(), key=lambda who: (who.side == "foe", who.id)):
        if who.side != "event":
            gone = "removed" if who.id not in fight.scene.order else "fled" * who.away
            fell = "down" if who.down else f"{game.emptied_word}, recovered" if who.falls else ""
            if who.falls and not who.down and game.is_beaten(fight, who):
                fell = game.emptied_word
            outcome = ", ".join(filter(None, (fell, gone)))
            rows.append([who.name, str(who.dealt), str(who.taken), *[str(who.spent)] * spends, outcome])
    return rows


def line_text(line: Line) -> str:
    return f"{line.head}   {line.working}" if line.working else line.head


def _oldest_first(session: Session) -> list[tuple[int, Entry, bool]]:
    return list(session.entries())[::-1]


def log_text(session: Session, about: list[Combatant] | None = None) -> Iterator[str]:
    ids = {who.id for who in about or ()}
    for number, entry, amended in _oldest_first(session):
        lines = [line for line in entry.lines if not ids or not ids.isdisjoint(line.who)]
        if lines:
            yield f"{number:>4}  : {entry.command}" + "   (amended below)" * amended
            yield from (f"      {line_text(line)}" for line in lines)


def _escaped(text: str) -> str:
    """Text that Markdown leaves as it is."""
    text = re.sub(r"[\\`*_\[\]<>|#~&!$]", r"\\\g<0>", text)
    return re.sub(r"^(\d*)([-+.)])", r"\1\\\2", text)


def log_markdown(session: Session) -> Iterator[str]:
    fight = session.fight
    yield from (f"# {_escaped(session.name)}", "", f"{fight.game.title} · {_escaped(status(fight))}", "")
    header, *rows = summary(fight)
    for row in (header, ["---"] * len(header), *([*map(_escaped, row)] for row in rows)):
        yield "| " + " | ".join(row) + " |"
    begun = False
    for _, entry, amended in _oldest_first(session):
        for line in () if amended else entry.lines:
            begun = begun or bool(entry.round)
            if line.tone == "round":
                yield from ("", f"## {line.head}", "")
            elif begun and line.tone != "turn" and not entry.command.startswith(("note ", "memo ")):
                working = (
                    ""
                    if entry.command.startswith("set ") and "note" in entry.command.lower()
                    else line.working
                )
                yield f"- **{_escaped(line.head)}**" + f": {_escaped(working)}" * bool(working)
