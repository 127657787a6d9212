"""How a fight came out, in a sentence that gives away no hidden foe."""

from collections import Counter

from tracker.model.combatant import Combatant
from tracker.model.text import listing, plural
from tracker.rules.fight import Fight
from tracker.rules.visibility import kind_of, known


def _foes_in_words(fight: Fight, foes: list[Combatant]) -> str:
    kinds = Counter(kind_of(fight, who) for who in foes)
    return listing((name if count == 1 else f"{name} ×{count}" for name, count in kinds.items()), "and", 6)


def outcome_of(fight: Fight) -> str:
    seen = [who for who in known(fight) if who.side != "event"]
    foes, party = [who for who in seen if who.side == "foe"], [who for who in seen if who.side != "foe"]
    if not fight.scene.round:
        return "No blows were struck."
    after = f"after {plural(fight.scene.round, 'round')}"
    against = f" against {_foes_in_words(fight, foes)}" if foes else ""
    party, foes_left = ([who for who in side if who.id not in fight.scene.fallen] for side in (party, foes))
    party_stands, foes_stand = any(map(fight.is_standing, party)), any(map(fight.is_standing, foes_left))
    if not foes or party_stands == foes_stand:
        return f"The fight{against} ended {after}."
    if party_stands:
        return f"The party won{against}, {after}."
    if any(who.away and not fight.game.is_beaten(fight, who) for who in party):
        return f"The party fled the fight{against}, {after}."
    return f"The party lost{against}, {after}."
