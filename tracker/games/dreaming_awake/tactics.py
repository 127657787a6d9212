"""How the simulator plays Dreaming Awake: the usual way, minding what is in each hand."""

from tracker.games.dreaming_awake import sheet
from tracker.model.combatant import Combatant
from tracker.rules.contract.tactics import Tactics


class DreamingAwakeTactics(Tactics):
    def posture(self, who: Combatant) -> tuple[str, ...]:
        return tuple(item.name for item in sheet.usable(who, "weapon"))
