"""A fight as JSON, for the GM's scripts."""

from typing import Any

from tracker import games
from tracker.model.combatant import Combatant
from tracker.play.open_fight import OpenFight
from tracker.play.question import Question
from tracker.rules import tags
from tracker.rules.combat.kinds import RESISTANCES, listed
from tracker.rules.fight import Fight
from tracker.rules.sheets.pools import xp_on_offer
from tracker.rules.sheets.table_fields import is_dead
from tracker.views.json_parts import item_json, tag_json, track_json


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
        "tracks": {name: track_json(track) for name, track in tracks.items()},
        "tags": [
            tag_json(tag) | ({"rounds": left} if (left := tags.rounds_left(fight, tag)) else {})
            for tag in who.tags
        ],
        **{key: list(dict.fromkeys(listed(who.sheet, key))) for key in RESISTANCES},
        "stats": who.stats if is_creature else {},
        "traits": who.traits,
        "items": [item_json(item) for item in who.items if item.kind in fight.game.kinds],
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
        "conditions": [tag_json(condition) for condition in fight.scene.conditions],
        "purse": [item_json(thing) for thing in fight.scene.purse.items],
        "xp_to_share": xp_on_offer(fight),
        "scene": fight.scene.traits,
        "note": fight.scene.note,
        "combatants": [_combatant_json(fight, who) for who in fight.roster],
    }
