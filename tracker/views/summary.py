"""A fight in figures: who dealt what, and how each ended."""

from collections import Counter

from tracker.model.combatant import Combatant
from tracker.model.text import split_number
from tracker.rules.dying import is_dying
from tracker.rules.fight import Fight
from tracker.rules.tracks import fallen_word


def _outcome(fight: Fight, who: Combatant) -> str:
    game, parts = fight.game, []
    if who.down:
        parts.append("dying" if is_dying(fight, who) else fallen_word(who))
    elif game.is_beaten(fight, who):
        parts.append(game.emptied_word)
    elif who.falls:
        parts.append(f"{game.emptied_word}, recovered")
    if who.id not in fight.scene.order:
        parts.append("removed")
    elif who.away:
        parts.append("fled")
    return ", ".join(parts)


def summary(fight: Fight) -> list[list[str]]:
    """A table: its header, then everyone who took part, the party first."""
    spent_label = fight.game.spent_label
    header = ["Name", "Dealt", "Taken"]
    if spent_label:
        header.append(f"{spent_label} spent")
    rows = [[*header, "Outcome"]]
    for who in _took_part(fight):
        row = [who.name, str(who.dealt), str(who.taken)]
        if spent_label:
            row.append(str(who.spent))
        rows.append([*row, _outcome(fight, who)])
    return rows


def short_summary(fight: Fight) -> list[list[str]]:
    """The summary with one row for each kind of foe."""
    header, *rows = summary(fight)
    everyone = _took_part(fight)
    kinds: dict[str, list[list[str]]] = {}
    for who, row in zip(everyone, rows, strict=True):
        kinds.setdefault(split_number(who.name)[0] if who.side == "foe" else f"@{who.id}", []).append(row)
    rows = [alike[0] if len(alike) == 1 else _added_up(stem, alike) for stem, alike in kinds.items()]
    return [header, *rows]


def _added_up(stem: str, rows: list[list[str]]) -> list[str]:
    _, *figures, outcomes = zip(*rows, strict=True)
    counted = [f"{count} {outcome}" for outcome, count in Counter(filter(None, outcomes)).items()]
    return [f"{stem} ×{len(rows)}", *(str(sum(map(int, column))) for column in figures), "; ".join(counted)]


def _took_part(fight: Fight) -> list[Combatant]:
    """Not someone who was removed before the start, or whom death kept out."""
    present = set(fight.scene.order)
    creatures = [
        who
        for who in fight.combatants.values()
        if who.side != "event" and (who.id in present or who.seen or who.dealt or who.taken)
    ]
    return sorted(creatures, key=lambda who: (who.side == "foe", who.id))
