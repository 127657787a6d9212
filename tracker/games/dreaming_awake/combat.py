"""How the words of a Dreaming Awake attack or check become rolls."""

from msgspec.structs import replace

from tracker.games.dreaming_awake import attack, hands, sheet
from tracker.model.combatant import Combatant
from tracker.model.dice import parse_dice
from tracker.model.errors import Refusal
from tracker.model.sheet import Item
from tracker.model.text import choose, find, quote
from tracker.rules.ask import Ask
from tracker.rules.combat.aiming import read_check
from tracker.rules.combat.attack import Struck
from tracker.rules.combat.blow import Blow
from tracker.rules.combat.check import Check
from tracker.rules.combat.edges import modified
from tracker.rules.combat.readiness import as_heeded, marked
from tracker.rules.combat.saving import as_its_item_says
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Param, Pick, Variant, fixed
from tracker.rules.contract.combat import Combat
from tracker.rules.fight import Fight
from tracker.rules.rolls import Roll
from tracker.rules.sheets.table_fields import seen_as


class DreamingAwakeCombat(Combat):
    check_stats = sheet.ATTRIBUTES

    attack_options = (
        Param("target", "number"),
        *(Param(f.key, choices=fixed(*f.choices)) for f in (sheet.HARMS, sheet.DODGE_WITH, sheet.SOAK_WITH)),
        *(Param(side + type) for side in ("", "defend.", "soak.") for type in sheet.SKILL_TYPES),
    )

    attack_flags = ("magic", "both")

    check_options = tuple(Param(side + type) for side in ("", "defend.") for type in sheet.SKILL_TYPES)

    def attack_variants(self, fight: Fight, who: Combatant) -> list[Variant]:
        variants = [
            Variant(marked(weapon.name, hands.fault_of(who.sheet, weapon)), weapon.name)
            for weapon in hands.ready(who)
        ]
        held = sheet.in_hand(who.sheet)
        if len(held) < 2:
            return variants
        fault = hands.fault_of(who.sheet, held[0]) or hands.fault_of(who.sheet, held[1])
        both = Variant(marked("both hands", fault), flag="both")
        return [*variants, both] if fault else [both, *variants]

    def blows(self, args: Args, ask: Ask, attacker: Combatant, target: Combatant) -> list[Blow]:
        owned = [*attacker.owned("weapon"), sheet.UNARMED]
        weapons = args.items("with", owned, lambda: _weapons_meant(args, attacker, owned))
        blows: list[Blow] = []
        for weapon in weapons:
            blow = attack.attack_with(args, ask, attacker, target, weapon)
            blows.append(as_its_item_says(args, weapon, target, blow, self.check))
            if sheet.WILLED in attacker.stats:  # It is for the first blow alone.
                stats = attacker.stats | {sheet.WILLED: 0}
                attacker = replace(attacker, sheet=replace(attacker.sheet, stats=stats))
        return blows

    def check_skills(self, fight: Fight, who: Combatant) -> list[Pick]:
        picks = []
        for skill in sorted(who.owned("skill"), key=lambda skill: skill.stats["rating"], reverse=True):
            type = skill.traits["type"]
            picks.append(Pick(skill.name, f"{skill.stats['rating']:+} {type}", f"{type}={quote(skill.name)}"))
        return picks

    def aftermath(self, fight: Fight, ask: Ask, struck: Struck) -> None:
        attack.offer_break_and_finish(fight, ask, struck)

    def wind_up(self, fight: Fight, ask: Ask, attacker: Combatant, blow: Blow) -> None:
        who = fight.latest(attacker)
        armed = hands.drawing(who.sheet, blow.weapon)
        if armed is not who.sheet:
            fight.write(who, armed)
            ask.note("{} draws {}", who, blow.weapon)
            ask.tell("{} draws {}", who, seen_as(who.sheet, blow.weapon))
        fight.set_trait(who, "used", blow.weapon)
        if sheet.WILLED in who.stats:
            fight.set_stat(who, sheet.WILLED, None)

    def check(self, args: Args, ask: Ask, who: Combatant, opponent: Combatant | None) -> Check:
        def roll(step: str, roller: Combatant, word: str, defends: bool) -> Roll:
            terms = [sheet.attribute(roller, choose(word, sheet.ATTRIBUTES, "attribute"))]
            named = hands.skills_named(args, ask, roller, "defend." if defends else "")
            terms += [sheet.skill(roller, type, name) for type, name in named.items()]
            die = parse_dice(args.fight.house_rule("die")).dice
            return modified(args, roller, step, die, *terms, defends=defends)

        if opponent and who.stats["shiny"] and opponent.stats["shiny"] not in (0, who.stats["shiny"]):
            ask.say("Shiny gap {:+}", who.stats["shiny"] - opponent.stats["shiny"])
        return Check(*read_check(args, who, opponent, roll))


def _weapons_meant(args: Args, attacker: Combatant, owned: list[Item]) -> list[Item]:
    if "both" in args.flags:
        if len(sheet.in_hand(attacker.sheet)) < 2:
            raise Refusal(f"{attacker.name} does not have a weapon in each hand; use wield first.")
        return sheet.in_hand(attacker.sheet)
    if args.text("with").lower() == "unarmed":
        return [sheet.UNARMED]
    if "with" in args.values:
        return [owned[find(args.text("with"), [weapon.name for weapon in owned], "weapon")]]
    ready = hands.ready(attacker, as_heeded(args, hands.fault_of))
    if "magic" in args.flags:
        ready = [weapon for weapon in ready if weapon.stats.get("shiny")] or ready
    return ready[:1]
