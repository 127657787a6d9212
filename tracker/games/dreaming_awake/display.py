"""A Dreaming Awake sheet as it is shown."""

from typing import Any

from tracker.games.dreaming_awake import sheet
from tracker.games.dreaming_awake.quick import QuickValues, total
from tracker.model.combatant import Combatant
from tracker.model.sheet import Item
from tracker.rules.contract.display import Display, Row, stat_grid
from tracker.rules.fight import Fight
from tracker.rules.sheets.items import owned_item
from tracker.rules.sheets.saves import calls_for_a_save, save_in_words


class DreamingAwakeDisplay(Display):
    rank = "shiny"
    reference = (
        "Hit + d6 must reach Parry or Dodge + d6; by 0 or 1 it is a glancing hit.",
        "Damage + d6 against Soak + d6: half the margin comes off Physical.",
        "Shiny: dodges shots, takes out mooks, and wills feats up to its value.",
    )

    def subtitle(self, fight: Fight, who: Combatant) -> str:
        return "mook" if sheet.is_mook(who) else f"Shiny {who.stats['shiny']}"

    def stat_rows(self, fight: Fight, who: Combatant) -> list[Row]:
        keys = (*sheet.PHYSICAL, *sheet.MENTAL)
        words = [f"{sheet.SHORT[key].capitalize()} {who.stats[key]}" for key in keys]
        return stat_grid(words, most_across=len(sheet.PHYSICAL))

    def detail_rows(self, fight: Fight, who: Combatant) -> list[Row]:
        """Things that are carried but not in use are in brackets."""
        things = sorted(gear(who), key=lambda item: item.kind == "armour")
        rows = [Row(" ", "Hit Parry Damage", tone="dim"), *(_item_row(fight, who, item) for item in things)]
        for type in sheet.SKILL_TYPES:
            if skills := sheet.skills_of(who.sheet, type):
                rows.append(
                    Row(type.capitalize(), ", ".join(f"{s.name} {s.stats['rating']}" for s in skills))
                )
        rows += [_usual_row(who, key) for key in ("unarmed", "unarmoured") if key in who.traits]
        if "resonances" in who.traits:
            rows.append(Row("Resonates", who.traits["resonances"]))
        return rows

    def badges(self, fight: Fight, who: Combatant) -> list[str]:
        shiny, willed = who.stats["shiny"], who.stats.get(sheet.WILLED)
        return ([f"✦{shiny}"] if shiny else []) + ([f"next attack {willed:+}"] if willed else [])

    def extra_json(self, fight: Fight, who: Combatant) -> dict[str, Any]:
        quick = {item.name: quick_values(fight, who, item) for item in gear(who)}
        return {"mook": sheet.is_mook(who), "quick": quick}


def quick_values(fight: Fight, who: Combatant, item: Item) -> dict[str, int]:
    magic, quick = "magic" in item.stats, QuickValues(fight, who)
    if item.kind == "armour":
        values = {"dodge": quick.dodge(item), "soak": quick.soak(item)}
    elif "shield" in item.stats or calls_for_a_save(item):
        values = {"parry": quick.parry(item)}
    else:
        values = {"hit": quick.hit(item, magic), "parry": quick.parry(item)}
        values["damage"] = quick.damage(item, magic)
    return {name: total(terms) for name, terms in values.items()}


def gear(who: Combatant) -> list[Item]:
    """What is in use first, with bare hands and no armour standing in where needed."""
    weapons, armour = who.owned("weapon"), who.owned("armour")
    if not sheet.in_hand(who.sheet):
        weapons.append(sheet.UNARMED)
    if not sheet.usable(who.sheet, "armour"):
        armour.append(sheet.NO_ARMOUR)
    return sorted(weapons + armour, key=_is_spare)


def _is_spare(item: Item) -> bool:
    return "held" not in item.stats and item is not sheet.UNARMED and item is not sheet.NO_ARMOUR


def _item_row(fight: Fight, who: Combatant, item: Item) -> Row:
    name = f"{item.name}✦" if item.stats.get("shiny") else item.name
    if "broken" in item.stats:
        return Row(name, "broken", tone="bad")
    values = quick_values(fight, who, item)
    if item.kind == "armour":
        text = f"Dodge {values['dodge']}  Soak {values['soak']}"
    elif calls_for_a_save(item):
        text = save_in_words(item)
    else:
        parry = "–" if item is sheet.UNARMED else values["parry"]
        text = f"{values.get('hit', '–'):>3} {parry:>5} {values.get('damage', '–'):>6}"
        text = f"{text} {item.traits.get('deals', '')}".rstrip()
    return Row(f"({name})" if _is_spare(item) else name, text)


def _usual_row(who: Combatant, key: str) -> Row:
    name = who.traits[key]
    if sheet.is_number(name) or owned_item(who.sheet, "skill", name):
        return Row(key.capitalize(), name)
    return Row(key.capitalize(), f"{name}, which they lack", tone="warn")
