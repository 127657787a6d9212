"""A Two Selves sheet as it is shown."""

from typing import Any

from tracker.games.two_selves import attack, sheet
from tracker.games.two_selves.sheet import ARENAS, SKILLS
from tracker.model.combatant import Combatant
from tracker.model.fields import Field
from tracker.model.sheet import Item
from tracker.rules.contract.display import OTHER_SELF, Display, Row
from tracker.rules.fight import Fight
from tracker.rules.sheets.saves import calls_for_a_save, save_in_words
from tracker.rules.sheets.things import effect_in_words


class TwoSelvesDisplay(Display):
    reference = (
        "Roll: attribute + quality pips, 3 to a d6, plus a skill. Beat the target.",
        "Attack: against dodge or resist; half the difference comes off that track.",
        "An empty track is a Setback: a die less a roll. Only you take them out.",
    )

    def subtitle(self, fight: Fight, who: Combatant) -> str:
        if not sheet.has_two_selves(fight.ruleset, who.sheet):
            return ""
        return "Dream Self" if sheet.in_dream(fight.ruleset) else "Waking Self"

    def stat_rows(self, fight: Fight, who: Combatant) -> list[Row]:
        dreaming = sheet.in_dream(fight.ruleset)
        dice = {name: sheet.show_pips(sheet.pips(who.sheet, name, dreaming)) for name in ARENAS}
        width, rows = max(map(len, dice.values())), []
        for name, arena in ARENAS.items():
            qualities = [
                f"{q[:3].title()} {n}" for q in arena[:3] if (n := sheet.pips(who.sheet, q, dreaming))
            ]
            rows.append(Row(name.title(), " ".join([dice[name].ljust(width), *qualities]).rstrip()))
        return rows

    def detail_rows(self, fight: Fight, who: Combatant) -> list[Row]:
        rows = []
        if empty := sheet.setbacks(fight, who):
            penalty = int(fight.house_rule("setback")) * len(empty)
            rows.append(Row("Setback", f"−{penalty} pips on rolls", tone="bad"))
        other = sheet.other_selfs_tracks(fight, who)
        if wounds := [f"{name.title()} {t.now}/{t.max}" for name, t in other.items() if t.lost]:
            label = "Awake" if sheet.in_dream(fight.ruleset) else "In dreams"
            rows.append(Row(label, ", ".join(wounds), tone="warn", same_as=OTHER_SELF))
        if who.stats["dreamstuff"]:
            rows.append(Row("Dreamstuff", str(who.stats["dreamstuff"]), tone="mana"))
        rows += [_ability_row(fight, ability) for ability in who.owned("ability")]
        rows += map(_weapon_row, who.owned("weapon"))
        rows += [Row(item.name, f"offset {item.stats['offset']}") for item in who.owned("armour")]
        if "consequences" in who.traits:
            rows.append(Row("Suffers", who.traits["consequences"], tone="warn"))
        if skills := [f"{sheet.title(key)} {who.stats[key]}" for key in SKILLS if who.stats.get(key)]:
            rows.append(Row("Skills", ", ".join(skills)))
        if "backgrounds" in who.traits:
            rows.append(Row("Backgrounds", who.traits["backgrounds"]))
        return rows

    def traits_for(self, field: Field) -> dict[str, str]:
        worlds = {"Waking Self": "waking", "Dream Self": "dream"}
        return {"world": worlds[field.section]} if field.section in worlds else {}

    def selves(self, fight: Fight, who: Combatant) -> list[dict[str, str]]:
        has_two = sheet.has_two_selves(fight.ruleset, who.sheet)
        return [{"world": "waking"}, {"world": "dream"}] if has_two else []

    def badges(self, fight: Fight, who: Combatant) -> list[str]:
        badges = ["Setback"] if sheet.setbacks(fight, who) else []
        if any(not track.now for track in sheet.other_selfs_tracks(fight, who).values()):
            badges.append("Waking Setback" if sheet.in_dream(fight.ruleset) else "Dream Setback")
        return badges

    def scene_label(self, fight: Fight) -> str:
        return "dream world" if sheet.in_dream(fight.ruleset) else "waking world"

    def extra_json(self, fight: Fight, who: Combatant) -> dict[str, Any]:
        other = sheet.other_selfs_tracks(fight, who)
        return {
            "setbacks": sheet.setbacks(fight, who),
            "dreamstuff": who.stats["dreamstuff"],
            "other_self": {name: {"now": track.now, "max": track.max} for name, track in other.items()},
        }


def _weapon_row(weapon: Item) -> Row:
    if calls_for_a_save(weapon):
        return Row(weapon.name, save_in_words(weapon))
    used_with = weapon.traits.get("skill", attack.arena_of(weapon))
    kind = f", {weapon.traits['deals']}" if "deals" in weapon.traits else ""
    return Row(weapon.name, f"{weapon.stats['damage']:+} {used_with}{kind}")


def _ability_row(fight: Fight, ability: Item) -> Row:
    text = " · ".join(filter(None, (f"cost {ability.stats['cost']}", effect_in_words(fight, ability))))
    return Row(ability.name, text, tone="mana" if sheet.in_dream(fight.ruleset) else "dim")
