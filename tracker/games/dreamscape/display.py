"""A DreamScape sheet as it is shown."""

from typing import Any

from tracker.games.dreamscape import magic
from tracker.games.dreamscape.attack import UNARMED, hit_number, weapons
from tracker.games.dreamscape.sheet import POOL_PREFIX, STATS, expression_roll, pools, spell_summary
from tracker.model.combatant import Combatant, Item
from tracker.rules.contract.display import Display, Row
from tracker.rules.fight import Fight


class DreamScapeDisplay(Display):
    reference = (
        "Hit: d20 + ACU must reach the weapon's number. Damage is less the offsets.",
        "Evade: beat the better of the attacker's two rolls, or take 4/3 damage.",
        "Spells: invest up to d8 + PER mana a turn; complexities sum to at most COG.",
    )

    def shows_track(self, who: Combatant, name: str) -> bool:
        return name == "hp" or any(item.kind == "spell" for item in who.items)

    def subtitle(self, fight: Fight, who: Combatant) -> str:
        archetype = who.traits.get("archetype", "none")
        parts = [] if archetype == "none" else [archetype]
        parts.append(f"level {who.stats['level']}")
        if "superhuman" in who.stats:
            parts.append("superhuman")
        return " · ".join(parts)

    def stat_rows(self, fight: Fight, who: Combatant) -> list[Row]:
        return [Row("", "  ".join(f"{key.upper()} {who.stats[key]}" for key in STATS))]

    def detail_rows(self, fight: Fight, who: Combatant) -> list[Row]:
        rows = _magic_rows(fight, who)
        if held := pools(who):
            rows.append(
                Row("Pools", ", ".join(f"{key.removeprefix(POOL_PREFIX)} {n}" for key, n in held.items()))
            )
        for weapon in weapons(who):
            if weapon.name != UNARMED or not who.owned("weapon"):
                rows.append(_weapon_row(who, weapon))
        rows += [Row(item.name, f"offset {item.stats['offset']}") for item in who.owned("armour")]
        return rows + [Row(spell.name, spell_summary(spell)) for spell in who.owned("spell")]

    def badges(self, fight: Fight, who: Combatant) -> list[str]:
        badges = []
        if any(magic.needed(spell) for spell in who.owned(magic.ACTIVE)):
            badges.append("casting")
        if any(item.stats.get("unloaded") for item in who.items):
            badges.append("unloaded")
        return badges

    def extra_json(self, fight: Fight, who: Combatant) -> dict[str, Any]:
        spells = [
            {"name": spell.name, "ignited": "lit" in spell.stats}
            | {key: spell.stats[key] for key in ("invested", "cost", "complexity")}
            for spell in who.owned(magic.ACTIVE)
        ]
        return {"allowance": magic.allowance(fight, who), "spells": spells}


def _weapon_row(who: Combatant, weapon: Item) -> Row:
    damage = expression_roll("damage", weapon.traits["damage"], who)
    amount = damage.summary()
    if left := weapon.stats.get("unloaded"):
        return Row(weapon.name, f"{amount}, reload {left}", tone="warn")
    ranged = ", ranged" if "ranged" in weapon.stats else ""
    return Row(weapon.name, f"{amount}, hit {hit_number(weapon)}{ranged}")


def _magic_rows(fight: Fight, who: Combatant) -> list[Row]:
    active = who.owned(magic.ACTIVE)
    if not active and not who.owned("spell"):
        return []
    rows = []
    left = magic.allowance(fight, who)
    if left is not None:
        rows.append(Row("Allowance", f"{left} left", (left, 8 + who.stats["per"]), "mana"))
    used, limit = magic.complexity_used(who), magic.complexity_limit(fight, who)
    rows.append(Row("Complexity", f"{used}/{limit}", (used, limit), "bad" if used > limit else "mana"))
    for spell in active:
        rows += _spell_rows(fight, who, spell, left or 0)
    return rows


def _spell_rows(fight: Fight, who: Combatant, spell: Item, allowance: int) -> list[Row]:
    if "lit" in spell.stats:
        return [Row(spell.name, "sustained", tone="mana")]
    invested, cost = spell.stats["invested"], spell.stats["cost"]
    at = ",".join(target.label for target in magic.targets(fight, spell))
    aim = f" → {at}" if at else ""
    progress = Row(spell.name, f"{invested}/{cost}{aim}", (invested, cost), "mana")
    needed, mp = magic.needed(spell), who.tracks["mp"].now
    if needed > mp:
        return [progress, Row("", f"  cannot afford: {needed - mp} MP short", tone="bad")]
    if needed <= allowance:
        return [progress, Row("", "  can ignite this turn", tone="good")]
    chance = magic.IgnitesNextTurn(magic.allowance_roll(who.stats["per"]), mp - allowance, needed - allowance)
    return [progress, Row("", "  ignites next turn:", chance=chance)]
