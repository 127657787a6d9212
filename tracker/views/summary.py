"""A fight in figures: who dealt what, and how each ended."""

from tracker.model.combatant import Combatant
from tracker.rules.fight import Fight


def _outcome(fight: Fight, who: Combatant) -> str:
    game, parts = fight.game, []
    if who.down:
        parts.append("down")
    elif who.falls:
        parts.append(game.emptied_word if game.is_beaten(fight, who) else f"{game.emptied_word}, recovered")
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
    for who in sorted(fight.combatants.values(), key=lambda who: (who.side == "foe", who.id)):
        if who.side != "event":
            row = [who.name, str(who.dealt), str(who.taken)]
            if spent_label:
                row.append(str(who.spent))
            rows.append([*row, _outcome(fight, who)])
    return rows
