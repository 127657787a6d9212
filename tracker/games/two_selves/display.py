"""A Two Selves sheet as it is shown."""

from typing import Any

from tracker.games.two_selves import rolls, sheet
from tracker.games.two_selves.sheet import ARENAS, SKILLS
from tracker.model.combatant import Combatant
from tracker.rules.contract.display import Display, Row
from tracker.rules.fight import Fight


class TwoSelvesDisplay(Display):
    reference = (
        "Roll: attribute + quality pips, 3 to a d6, plus a skill. Beat the target.",
        "Attack: against dodge or resist; half the difference comes off that track.",
        "An empty track is a Setback: a die less a roll. Only you take them out.",
    )

    def subtitle(self, fight: Fight, who: Combatant) -> str:
        if not sheet.has_dream_self(who):
            return ""
        return "Dream Self" if sheet.in_dream(fight) else "Waking Self"

    def stat_rows(self, fight: Fight, who: Combatant) -> list[Row]:
        dreaming = sheet.in_dream(fight)
        rows = []
        for name, arena in ARENAS.items():
            qualities = [f"{q[:3].title()} {n}" for q in arena[:3] if (n := sheet.pips(who, q, dreaming))]
            dice = sheet.show_pips(sheet.pips(who, name, dreaming))
            rows.append(Row(name.title(), " ".join([dice, *qualities])))
        return rows

    def detail_rows(self, fight: Fight, who: Combatant) -> list[Row]:
        rows = []
        if empty := sheet.setbacks(fight, who):
            penalty = int(fight.house_rule("setback")) * len(empty)
            rows.append(Row("Setback", f"−{penalty} pips on rolls", tone="bad"))
        if who.stats["dreamstuff"]:
            rows.append(Row("Dreamstuff", str(who.stats["dreamstuff"]), tone="mana"))
        for item in who.owned("weapon"):
            used_with = item.traits.get("skill", rolls.arena_of(item))
            rows.append(Row(item.name, f"{item.stats['damage']:+} {used_with}"))
        rows += [Row(item.name, f"offset {item.stats['offset']}") for item in who.owned("armour")]
        if "consequences" in who.traits:
            rows.append(Row("Suffers", who.traits["consequences"], tone="warn"))
        if skills := [f"{sheet.title(key)} {who.stats[key]}" for key in SKILLS if who.stats.get(key)]:
            rows.append(Row("Skills", ", ".join(skills)))
        if "backgrounds" in who.traits:
            rows.append(Row("Story", who.traits["backgrounds"]))
        return rows

    def badges(self, fight: Fight, who: Combatant) -> list[str]:
        return ["Setback"] if sheet.setbacks(fight, who) else []

    def setting(self, fight: Fight) -> str:
        return "dream world" if sheet.in_dream(fight) else "waking world"

    def extra_json(self, fight: Fight, who: Combatant) -> dict[str, Any]:
        return {"setbacks": sheet.setbacks(fight, who), "dreamstuff": who.stats["dreamstuff"]}
