"""DreamScape: accuracy rolls, the gamble of evading, and spells built over several turns."""

from typing import Any

from tracker.games.dreamscape import attack, commands, magic, rows, sheet, spell_commands, tactics
from tracker.model.action import Offered, Rolled, step_of
from tracker.model.combatant import Combatant, Item, with_stats
from tracker.model.dice import parse_dice
from tracker.model.text import choose, plural
from tracker.rules import tags
from tracker.rules.ask import Ask
from tracker.rules.combat.aiming import modifiers, target_number
from tracker.rules.combat.blow import Blow, less_offsets
from tracker.rules.combat.check import Check
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Param, Switch, Variant
from tracker.rules.contract.game import Game, Plan, Review, Row, TrackSpec
from tracker.rules.fight import Fight
from tracker.rules.rolls import Roll, make_roll


class DreamScape(Game):
    key = "dreamscape"
    title = "DreamScape"
    tracks = {"hp": TrackSpec("HP", "HP"), "mp": TrackSpec("MP", "MP", is_resource=True)}
    fields = sheet.FIELDS
    item_kinds = (sheet.WEAPON, sheet.ARMOUR, sheet.SPELL)
    working_kinds = (magic.ACTIVE_KIND,)
    house_rules = sheet.HOUSE_RULES
    defences = ("evade", "parry", "counter", "none")
    check_stats = sheet.STATS
    check_options = (Param("die"),)
    commands = (*spell_commands.COMMANDS, *commands.COMMANDS)
    damage_switches = (Switch("armoured", "a", "less offsets"), Switch("exposed", "x", "×4/3"))
    pool_prefix = sheet.POOL_PREFIX
    spent_label = "Mana"
    reference = (
        "Hit: d20 + ACU must reach the weapon's number. Damage is less the offsets.",
        "Evade: beat the better of the attacker's two rolls, or take 4/3 damage.",
        "Spells: invest up to d8 + PER mana a turn; complexities sum to at most COG.",
    )

    def maxima(self, fight: Fight, who: Combatant) -> dict[str, int]:
        return {"hp": sheet.hp(who), "mp": sheet.mp(who)}

    def shows_track(self, who: Combatant, name: str) -> bool:
        return name == "hp" or any(item.kind == "spell" for item in who.items)

    def is_down(self, who: Combatant) -> bool:
        return not who.tracks["hp"].now

    def subtitle(self, fight: Fight, who: Combatant) -> str:
        archetype = who.traits.get("archetype", "none")
        parts = [archetype * (archetype != "none"), f"level {who.stats['level']}"]
        return " · ".join(filter(None, [*parts, "superhuman" * ("superhuman" in who.stats)]))

    def stat_rows(self, fight: Fight, who: Combatant) -> list[Row]:
        return rows.stat_rows(who)

    def detail_rows(self, fight: Fight, who: Combatant) -> list[Row]:
        return rows.detail_rows(fight, who)

    def badges(self, fight: Fight, who: Combatant) -> list[str]:
        casting = any(magic.needed(spell) for spell in who.owned(magic.ACTIVE))
        return ["casting"] * casting + ["unloaded" for item in who.items if item.stats.get("unloaded")][:1]

    def review(self, who: Combatant) -> Review:
        return sheet.review(who)

    def extra_json(self, fight: Fight, who: Combatant) -> dict[str, Any]:
        spells = [
            {"name": spell.name, "ignited": "lit" in spell.stats}
            | {key: spell.stats[key] for key in ("invested", "cost", "complexity")}
            for spell in who.owned(magic.ACTIVE)
        ]
        return {"allowance": magic.allowance(fight, who), "spells": spells}

    def initiative(self, fight: Fight, who: Combatant) -> Roll:
        return sheet.initiative(who)

    def initiative_modifier(self, fight: Fight, who: Combatant) -> int:
        return sheet.initiative(who).bonus

    def start_turn(self, fight: Fight, ask: Ask, who: Combatant) -> None:
        magic.roll_allowance(fight, ask, who)

    def end_turn(self, fight: Fight, ask: Ask, who: Combatant) -> None:
        if "allowance" in who.stats:
            fight.set_stat(who, "allowance", None)

    def leaves_play(self, fight: Fight, ask: Ask, who: Combatant) -> None:
        for spell in who.owned(magic.ACTIVE):
            magic.end_spell(fight, ask, who, spell, "lost")

    def attack_variants(self, fight: Fight, who: Combatant) -> list[Variant]:
        return [Variant(weapon.name, weapon.name) for weapon in attack.weapons(who)]

    def blows(self, args: Args, ask: Ask, attacker: Combatant, target: Combatant) -> list[Blow]:
        weapons = attack.weapons(attacker)
        if args.text("with").lower() == "unarmed":
            args.values["with"] = attack.UNARMED
        weapon = args.item("with", attacker, weapons, "weapon") if "with" in args.values else weapons[0]
        return [self.item_blow(args, ask, attacker, target, weapon)]

    def item_blow(self, args: Args, ask: Ask, attacker: Combatant, target: Combatant, item: Item) -> Blow:
        return attack.attack_with(args, ask, attacker, target, item)

    def wind_up(self, fight: Fight, ask: Ask, attacker: Combatant, blow: Blow) -> None:
        for weapon in fight.set_trait(attacker, "used", blow.weapon).items:
            if weapon.name == blow.weapon and "reload" in weapon.stats:
                if left := weapon.stats.get("unloaded"):
                    ask.limit(f"{attacker.name}'s {weapon.name} needs {plural(left, 'more reload')}")
                fight.set_item(attacker, with_stats(weapon, unloaded=weapon.stats["reload"]))

    def called_damage(self, args: Args, ask: Ask, who: Combatant, amount: int) -> int:
        if "exposed" in args.flags:
            amount = attack.four_thirds(ask, amount, args.fight.rule("four-thirds"))
        if "armoured" in args.flags and (offsets := (*attack.armour(who), *tags.offsets(who))):
            amount = less_offsets(ask, amount, offsets)
        return amount

    def reroll_offers(self, fight: Fight, rolls: dict[str, Rolled]) -> list[Offered]:
        latest = {rolled.who: key for key, rolled in rolls.items() if rolled.who in fight.combatants}
        return [
            Offered(key, "reroll", f"luck ({luck}) for {step_of(key)}", id, weighed=True)
            for id, key in latest.items()
            if (luck := fight.combatants[id].stats.get("luck"))
        ]

    def check(self, args: Args, ask: Ask, who: Combatant, opponent: Combatant | None) -> Check:
        die = parse_dice(str(sheet.HOUSE_RULES[0].parse(args.text("die", "d20")))).dice

        def roll(step: str, roller: Combatant, word: str, defends: bool) -> Roll:
            field = self.field_names.get(word.lower())
            key = field.key if field and field.is_number else choose(word, sheet.STATS + sheet.POOLS, "stat")
            term = key.upper(), roller.stats.get(key, 0)
            return make_roll(step, die, term, *modifiers(args, roller, defends), defends=defends)

        stat = args.text("stat")
        opposed = roll("opposed", opponent, args.text("against", stat), True) if opponent else None
        return Check(roll("check", who, stat, False), target_number(args), opposed)

    def take_turn(self, fight: Fight, ask: Ask, who: Combatant, plan: Plan) -> None:
        if "allowance" in who.stats and tactics.work_magic(fight, ask, who, plan):
            return
        if choice := plan.attack(who):
            target, (blow,), _ = choice
            if not tactics.reload_instead(fight, ask, who, blow.weapon):
                self.strike(fight, ask, who, [(target, blow)])


GAME = DreamScape()
