"""A fight as JSON, for the GM's scripts."""

from typing import Any

from tracker import games
from tracker.model.combatant import Combatant
from tracker.play.open_fight import OpenFight
from tracker.play.question import Question
from tracker.rules import tags
from tracker.rules.fight import Fight
from tracker.rules.sheets.table_fields import is_dead


def _combatant_json(fight: Fight, who: Combatant) -> dict[str, Any]:
    is_creature = who.side != "event"
    tracks = {name: fight.track(who, name) for name in fight.game.tracks if is_creature}
    return {
        "name": who.name,
        "label": who.label,
        "side": who.side,
        "initiative": who.initiative,
        "down": who.down,
        "dead": is_dead(who.sheet),
        "hidden": who.hidden,
        "fled": who.away,
        "tracks": {
            n: {"now": t.now, "max": t.max} | ({"temp": t.temp} if t.temp else {}) for n, t in tracks.items()
        },
        "tags": [
            {"name": tag.name}
            | ({"rounds": left} if (left := tags.rounds_left(fight, tag)) else {})
            | ({"secret": True} if tag.secret else {})
            for tag in who.tags
        ],
        "stats": who.stats if is_creature else {},
        "traits": who.traits,
        "items": [
            {"kind": i.kind, "name": i.name} | i.stats | i.traits
            for i in who.items
            if i.kind in fight.game.kinds
        ],
        "defend": who.sheet.defend,
        "note": who.sheet.note,
    } | (games.of(fight).display.extra_json(fight, who) if is_creature else {})


def _question_json(question: Question) -> dict[str, Any]:
    return {
        "kind": "choice" if question.choice else "dice",
        "who": question.who.name if question.who else None,
        "options": question.options,
        "prompt": question.prompt,
    }


def fight_json(opened: OpenFight) -> dict[str, Any]:
    fight, question = opened.fight, opened.question
    return {
        "name": opened.name,
        "game": fight.game.key,
        "round": fight.scene.round,
        "turn": fight.current.name if fight.current else None,
        "ended": fight.scene.ended,
        "question": _question_json(question) if question else None,
        "dice": fight.scene.dice,
        "rules": fight.house_rules,
        "scene": fight.scene.traits,
        "note": fight.scene.note,
        "combatants": [_combatant_json(fight, who) for who in fight.roster],
    }
