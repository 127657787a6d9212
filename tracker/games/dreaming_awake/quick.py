"""The quick values: the five sums to which only a die is left to add."""

from collections.abc import Mapping

from tracker.games.dreaming_awake import sheet
from tracker.games.dreaming_awake.sheet import SKILL_TYPES, UNARMED, attribute
from tracker.model.combatant import Combatant
from tracker.model.sheet import Item
from tracker.rules.fight import Fight
from tracker.rules.rolls import Term


def total(terms: list[Term]) -> int:
    return sum(value for _, value in terms)


class QuickValues:
    def __init__(self, fight: Fight, who: Combatant, named: Mapping[str, str] | None = None) -> None:
        """`named` holds skills, by type, that are used this once in place of the usual ones."""
        self.fight, self.who, self.named = fight, who, named or {}

    def _usual_life_skill(self, item: Item) -> str:
        if item.kind == "armour":
            return self.who.traits.get("unarmoured", "")
        return self.who.traits.get("unarmed", "") if item is UNARMED else ""

    def _skills(self, item: Item, is_trained: bool = True) -> list[Term]:
        who, names = self.who, {}
        if is_trained:
            names = {"life": self._usual_life_skill(item)} | item.traits
        names = {**names, **self.named}
        terms = [sheet.skill(who, type, names[type]) for type in SKILL_TYPES if names.get(type)]
        sections = {skill.name: skill.traits["type"] for skill in who.owned("skill")}
        used = [sections[name] for name, _ in terms if name in sections]
        if len(set(used)) < len(used) and self.fight.house_rule("skills") == "better":
            return [max(terms, key=lambda term: term[1])]
        return terms

    def hit(self, weapon: Item, magic: bool = False) -> list[Term]:
        who, trained = self.who, self._skills(weapon)
        if len(sheet.in_hand(who.sheet)) > 1 and "held" in weapon.stats:
            dual = (s.stats["rating"] for s in who.owned("skill") if s.name.lower().startswith("dual weapon"))
            cap = next(dual, 0)
            if total(trained) > cap:
                trained = [("Dual Weapons cap", cap)]
        return [attribute(who, "intelligence" if magic else "dexterity"), *trained]

    def parry(self, weapon: Item, key: str = "agility") -> list[Term]:
        weight = 0 if "shield" in weapon.stats else weapon.stats["weight"]
        is_awkward = sheet.is_ranged(weapon) or "magic" in weapon.stats
        is_trained = not is_awkward or self.fight.house_rule("wand-parry") == "skilled"
        return [attribute(self.who, key), *self._skills(weapon, is_trained), ("Weight", -weight)]

    def dodge(self, armour: Item, key: str = "agility") -> list[Term]:
        return [attribute(self.who, key), *self._skills(armour), ("Weight", -armour.stats["weight"])]

    def damage(self, weapon: Item, magic: bool = False) -> list[Term]:
        terms = [*self._skills(weapon), ("Power", weapon.stats["power"])]
        if magic:
            return [attribute(self.who, "ego"), *terms]
        if "mechanical" in weapon.stats:
            return terms
        return [attribute(self.who, "strength"), *terms]

    def soak(self, armour: Item, key: str = "toughness") -> list[Term]:
        return [attribute(self.who, key), *self._skills(armour), ("Power", armour.stats["power"])]
