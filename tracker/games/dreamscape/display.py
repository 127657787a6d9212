"""A DreamScape sheet as it is shown."""

from typing import Any

from tracker.games.dreamscape.attack import UNARMED, hit_number, weapons
from tracker.games.dreamscape.sheet import STATS, damage_by, pool_name, pools
from tracker.games.dreamscape.spells import active, budgets, panel
from tracker.model.combatant import Combatant
from tracker.model.sheet import Item
from tracker.rules.contract.display import POOLS, Display, Row, TurnPanel
from tracker.rules.fight import Fight
from tracker.rules.sheets.saves import calls_for_a_save, save_in_words


class DreamScapeDisplay(Display):
    rank = "level"
    reference = (
        "Hit: d20 + ACU must reach the weapon's number. Damage is less the offsets.",
        "Evade: beat the better of the attacker's two rolls, or take 4/3 damage.",
        "Spells: invest up to d8 + PER mana a turn; complexities sum to at most COG.",
    )

    def shows_track(self, who: Combatant, name: str) -> bool:
        return name == "hp" or budgets.uses_mana(who)

    def subtitle(self, fight: Fight, who: Combatant) -> str:
        archetype = who.traits.get("archetype", "none")
        parts = [f"level {who.stats['level']}"]
        if archetype != "none":
            parts.append(archetype)
        if "superhuman" in who.stats:
            parts.append("superhuman")
        return " · ".join(parts)

    def stat_rows(self, fight: Fight, who: Combatant) -> list[Row]:
        return [Row("", "  ".join(f"{key.upper()} {who.stats[key]}" for key in STATS))]

    def detail_rows(self, fight: Fight, who: Combatant) -> list[Row]:
        rows = panel.working_rows(fight, who)
        if held := pools(who):
            text = ", ".join(f"{pool_name(key)} {n}" for key, n in held.items())
            rows.append(Row("Pools", text, same_as=POOLS))
        for weapon in weapons(who):
            if weapon.name != UNARMED or not who.owned("weapon"):
                rows.append(_weapon_row(who, weapon))
        rows += [Row(item.name, f"offset {item.stats['offset']}") for item in who.owned("armour")]
        return rows + panel.known_rows(fight, who)

    def turn_panel(self, fight: Fight, who: Combatant, target: Combatant | None) -> TurnPanel | None:
        return panel.turn_panel(fight, who, target)

    def badges(self, fight: Fight, who: Combatant) -> list[str]:
        badges = []
        if active.unfinished(who):
            badges.append("casting")
        if any(item.stats.get("unloaded") for item in who.items):
            badges.append("unloaded")
        return badges

    def extra_json(self, fight: Fight, who: Combatant) -> dict[str, Any]:
        spells = [
            {"name": spell.name, "ignited": "lit" in spell.stats}
            | {key: spell.stats[key] for key in ("invested", "cost", "complexity")}
            for spell in who.owned(active.ACTIVE)
        ]
        return {"allowance": budgets.allowance(fight, who), "spells": spells}


def _weapon_row(who: Combatant, weapon: Item) -> Row:
    amount = damage_by(who, weapon).summary()
    if calls_for_a_save(weapon):
        amount = save_in_words(weapon, amount)
    if left := weapon.stats.get("unloaded"):
        return Row(weapon.name, f"{amount}, reload {left}", tone="warn")
    if calls_for_a_save(weapon):
        return Row(weapon.name, amount)
    ranged = ", ranged" if "ranged" in weapon.stats else ""
    return Row(weapon.name, f"{amount}, hit {hit_number(weapon)}{ranged}")
