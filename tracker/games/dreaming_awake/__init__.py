"""Dreaming Awake: quick values plus a die, parry or dodge, soak, and Shiny."""

from typing import Any

from tracker.games.dreaming_awake import attack, commands, hands, rows, sheet
from tracker.model.combatant import Combatant, Item
from tracker.model.dice import parse_dice
from tracker.model.errors import Refusal
from tracker.model.text import choose
from tracker.rules.ask import Ask
from tracker.rules.combat.aiming import modifiers, target_number
from tracker.rules.combat.blow import Blow
from tracker.rules.combat.check import Check
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Param, Variant, fixed
from tracker.rules.contract.game import Game, Review, Row, TrackSpec
from tracker.rules.fight import Fight
from tracker.rules.rolls import Roll, make_roll


class DreamingAwake(Game):
    key = "dreaming-awake"
    title = "Dreaming Awake"
    tracks = {"physical": TrackSpec("Physical", "Phys"), "mental": TrackSpec("Mental", "Mind")}
    fields = sheet.FIELDS
    item_kinds = (sheet.WEAPON, sheet.ARMOUR, sheet.SKILL)
    house_rules = sheet.HOUSE_RULES
    defences = ("parry", "dodge", "none")
    check_stats = sheet.ATTRIBUTES
    commands = commands.COMMANDS
    attack_options = (
        Param("target", "number"),
        *(Param(f.key, choices=fixed(*f.choices)) for f in (sheet.HARMS, sheet.DODGE_WITH, sheet.SOAK_WITH)),
    )
    attack_flags = ("magic", "both")
    check_options = tuple(Param(side + type) for side in ("", "defend.") for type in sheet.SKILL_TYPES)
    reference = (
        "Hit + d6 must reach Parry or Dodge + d6; by 0 or 1 it is a glancing hit.",
        "Damage + d6 against Soak + d6: half the margin comes off Physical.",
        "Shiny: dodges shots, takes out mooks, and wills feats up to its value.",
    )

    def maxima(self, fight: Fight, who: Combatant) -> dict[str, int]:
        return {
            "physical": who.stats["toughness"],
            "mental": 10 * max(who.stats[key] for key in sheet.MENTAL),
        }

    def is_down(self, who: Combatant) -> bool:
        return not (who.tracks["physical"].now and who.tracks["mental"].now)

    def equip(self, ask: Ask, who: Combatant, item: Item, old: Item | None, typed: set[str]) -> Combatant:
        return hands.equip(ask, who, item, old, typed)

    def subtitle(self, fight: Fight, who: Combatant) -> str:
        return "mook" if sheet.is_mook(who) else f"Shiny {who.stats['shiny']}"

    def stat_rows(self, fight: Fight, who: Combatant) -> list[Row]:
        return rows.stat_rows(who)

    def detail_rows(self, fight: Fight, who: Combatant) -> list[Row]:
        return rows.detail_rows(who)

    def badges(self, fight: Fight, who: Combatant) -> list[str]:
        return [f"✦{who.stats['shiny']}"] if who.stats["shiny"] else []

    def review(self, who: Combatant) -> Review:
        return sheet.review(who)

    def extra_json(self, fight: Fight, who: Combatant) -> dict[str, Any]:
        quick = {item.name: rows.quick_values(who, item) for item in rows.gear(who)}
        return {"mook": sheet.is_mook(who), "quick": quick}

    def initiative(self, fight: Fight, who: Combatant) -> Roll | None:
        if fight.rule("initiative") == "manual":
            return None
        return make_roll("initiative", (6,), sheet.attribute(who, "agility"))

    def initiative_modifier(self, fight: Fight, who: Combatant) -> int:
        return who.stats["agility"]

    def attack_variants(self, fight: Fight, who: Combatant) -> list[Variant]:
        variants = [Variant(weapon.name, weapon.name) for weapon in hands.ready(who)]
        if len(sheet.in_hand(who)) > 1:
            variants.insert(0, Variant("both hands", flag="both"))
        return variants

    def blows(self, args: Args, ask: Ask, attacker: Combatant, target: Combatant) -> list[Blow]:
        weapons = hands.ready(attacker)[:1]
        if "both" in args.flags:
            weapons = sheet.in_hand(attacker)
            if len(weapons) < 2:
                raise Refusal(f"{attacker.name} does not have a weapon in each hand; use wield first.")
        elif args.text("with").lower() == "unarmed":
            weapons = [sheet.UNARMED]
        elif "with" in args.values:
            weapons = [args.item("with", attacker, [*attacker.owned("weapon"), sheet.UNARMED], "weapon")]
        elif "magic" in args.flags:
            weapons = [weapon for weapon in hands.ready(attacker) if weapon.stats.get("shiny")][:1] or weapons
        return [self.item_blow(args, ask, attacker, target, weapon) for weapon in weapons]

    def item_blow(self, args: Args, ask: Ask, attacker: Combatant, target: Combatant, item: Item) -> Blow:
        return attack.attack_with(args, ask, attacker, target, item)

    def wind_up(self, fight: Fight, ask: Ask, attacker: Combatant, blow: Blow) -> None:
        who = fight.latest(attacker)
        armed = hands.drawing(who, blow.weapon)
        if armed is not who:
            fight.put(armed)
            ask.note("{} draws {}", who, blow.weapon, public=True)
        fight.set_trait(who, "used", blow.weapon)

    def posture(self, who: Combatant) -> tuple[str, ...]:
        return tuple(item.name for item in sheet.usable(who, "weapon"))

    def check(self, args: Args, ask: Ask, who: Combatant, opponent: Combatant | None) -> Check:
        def roll(step: str, roller: Combatant, word: str, side: str) -> Roll:
            terms = [sheet.attribute(roller, choose(word, sheet.ATTRIBUTES, "attribute"))]
            for type in sheet.SKILL_TYPES:
                if text := args.text(side + type):
                    terms.append(sheet.skill(roller, type, hands.named_skill(ask, roller, type, text)))
            die = parse_dice(args.fight.rule("die")).dice
            return make_roll(step, die, *terms, *modifiers(args, roller, bool(side)), defends=bool(side))

        stat = args.text("stat")
        opposed = roll("opposed", opponent, args.text("against", stat), "defend.") if opponent else None
        if opponent and who.stats["shiny"] and opponent.stats["shiny"] not in (0, who.stats["shiny"]):
            ask.say("Shiny gap {:+}", who.stats["shiny"] - opponent.stats["shiny"])
        return Check(roll("check", who, stat, ""), target_number(args), opposed)


GAME = DreamingAwake()
