"""How the words of a DreamScape attack or check become rolls."""

from tracker.games.dreamscape import attack, luck, sheet
from tracker.model.action import Offered, Rolled
from tracker.model.combatant import Combatant
from tracker.model.sheet import with_stats
from tracker.model.text import plural
from tracker.rules import tags
from tracker.rules.ask import Ask
from tracker.rules.combat import readiness
from tracker.rules.combat.blow import Blow, less_offsets
from tracker.rules.combat.check import Check
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Param, Switch, Variant
from tracker.rules.contract.combat import Combat
from tracker.rules.fight import Fight


class DreamScapeCombat(Combat):
    check_stats = sheet.STATS

    check_options = (Param("die"),)

    damage_switches = (Switch("armoured", "a", "less offsets"), Switch("exposed", "x", "×4/3"))

    def attack_variants(self, fight: Fight, who: Combatant) -> list[Variant]:
        faults = {weapon.name: attack.fault_of(who.sheet, weapon) for weapon in attack.weapons(who)}
        return [
            Variant(readiness.marked(name, fault), name, remedy="reload" if fault == attack.UNLOADED else "")
            for name, fault in faults.items()
        ]

    def blows(self, args: Args, ask: Ask, attacker: Combatant, target: Combatant) -> list[Blow]:
        weapons = attack.weapons(attacker, readiness.as_heeded(args, attack.fault_of))
        if args.text("with").lower() == "unarmed":
            args.values["with"] = attack.UNARMED
        weapon = args.item("with", attacker, weapons, "weapon", usual=weapons[0])
        return [attack.attack_with(args, ask, attacker, target, weapon)]

    def wind_up(self, fight: Fight, ask: Ask, attacker: Combatant, blow: Blow) -> None:
        for weapon in fight.set_trait(attacker, "used", blow.weapon).items:
            if weapon.name == blow.weapon and "reload" in weapon.stats:
                if left := weapon.stats.get("unloaded"):
                    ask.limit(f"{attacker.name}'s {weapon.name} needs {plural(left, 'more reload')}")
                fight.set_item(attacker, with_stats(weapon, unloaded=weapon.stats["reload"]))

    def called_damage(self, args: Args, ask: Ask, who: Combatant, amount: int) -> int:
        if "exposed" in args.flags:
            amount = attack.four_thirds(ask, amount, args.fight.house_rule("four-thirds"))
        if "armoured" in args.flags and (offsets := (*attack.armour(who), *tags.offsets(who))):
            amount = less_offsets(ask, amount, offsets)
        return amount

    def reroll_offers(self, fight: Fight, rolls: dict[str, Rolled]) -> list[Offered]:
        return luck.offers(fight, rolls)

    def check(self, args: Args, ask: Ask, who: Combatant, opponent: Combatant | None) -> Check:
        return attack.check_of(args, ask, who, opponent)
