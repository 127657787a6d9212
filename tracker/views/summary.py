"""A fight in figures: who dealt what, and how each ended."""

from tracker.rules.fight import Fight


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
