"""How the words of a Two Selves attack or check become rolls."""

from tracker.games.two_selves import attack, rolls, sheet
from tracker.games.two_selves.sheet import ARENAS, QUALITIES, SKILLS
from tracker.model.combatant import Combatant
from tracker.model.text import choose
from tracker.rules import tags
from tracker.rules.ask import Ask
from tracker.rules.combat.aiming import read_check
from tracker.rules.combat.attack import Struck
from tracker.rules.combat.blow import Blow, less_offsets
from tracker.rules.combat.check import Check
from tracker.rules.combat.readiness import as_heeded, marked, run_out
from tracker.rules.combat.saving import as_its_item_says
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Param, Pick, Switch, Variant, fixed
from tracker.rules.contract.combat import Combat
from tracker.rules.fight import Fight
from tracker.rules.rolls import Roll

_SKILL_OPTIONS = tuple(Param(key, choices=fixed(*SKILLS, "none")) for key in ("skill", "defend.skill"))


def _qualities(args: Args) -> list[Pick]:
    pips = {key: rolls.pool_pips(args.fight, args.actor, key) for key in QUALITIES}
    return [Pick(sheet.title(key), sheet.show_pips(pips[key]), f"quality={key}") for key in QUALITIES]


def _skills(fight: Fight, who: Combatant) -> list[Pick]:
    """Those that they have and can use here, the best first."""
    barred = () if sheet.in_dream(fight.ruleset) else sheet.DREAM_SKILLS
    trained = [key for key in SKILLS if who.stats.get(key) and key not in barred]
    trained.sort(key=who.stats.__getitem__, reverse=True)
    return [Pick(sheet.title(key), f"{who.stats[key]:+}", f"skill={key}") for key in trained]


class TwoSelvesCombat(Combat):
    check_stats = (*QUALITIES, *ARENAS)
    stat_question = "Of what? Choose a quality; a skill comes next."
    target_in_words = "A number to beat"

    attack_options = (
        Param("arena", choices=fixed(*ARENAS)),
        *(Param(key, choices=fixed(*QUALITIES)) for key in ("quality", "defend.quality")),
        *_SKILL_OPTIONS,
    )

    attack_swaps = (
        Param("quality", prompt="With which quality?", choices=_qualities),
        Param(
            "skill",
            prompt="And which skill?",
            choices=lambda args: [Pick("None", text="skill=none"), *_skills(args.fight, args.actor)],
        ),
    )

    check_options = _SKILL_OPTIONS

    damage_switches = (Switch("armoured", "a", "less armour"),)

    def called_damage(self, args: Args, ask: Ask, who: Combatant, amount: int) -> int:
        track = args.text("track")
        arena = next((name for name, each in ARENAS.items() if each.track == track), "physical")
        offsets = (*attack.armour(who, arena), *tags.offsets(who)) if "armoured" in args.flags else ()
        return less_offsets(ask, amount, offsets) if offsets else amount

    def attack_variants(self, fight: Fight, who: Combatant) -> list[Variant]:
        weapons = attack.weapons(who)
        usual = weapons[0]
        if usual in attack.BARE.values() and usual.name != who.traits.get("used"):
            best = attack.best_bare(fight, who)
            weapons.sort(key=lambda weapon: weapon is not best)
        return [
            Variant(
                marked(f"{weapon.name} ({attack.arena_of(weapon)})", run_out(who.sheet, weapon)),
                weapon.name,
                must_be_named=weapon is not usual or weapon in (attack.BARE["mental"], attack.BARE["social"]),
            )
            for weapon in weapons
        ]

    def blows(self, args: Args, ask: Ask, attacker: Combatant, target: Combatant) -> list[Blow]:
        weapons = attack.weapons(attacker, as_heeded(args, run_out))
        arena = args.choice("arena", tuple(ARENAS))
        if args.text("with").lower() == "unarmed":
            weapon = attack.BARE[arena or "physical"]
        else:
            usual = next(item for item in weapons if arena in ("", attack.arena_of(item)))
            weapon = args.item("with", attacker, weapons, "weapon", usual)
        blow = attack.attack_with(args, ask, attacker, target, weapon, arena or attack.arena_of(weapon))
        return [blow if blow.is_futile else as_its_item_says(args, weapon, target, blow, self.check)]

    def check_skills(self, fight: Fight, who: Combatant) -> list[Pick]:
        return _skills(fight, who)

    def aftermath(self, fight: Fight, ask: Ask, struck: Struck) -> None:
        attack.riposte(fight, ask, struck)

    def wind_up(self, fight: Fight, ask: Ask, attacker: Combatant, blow: Blow) -> None:
        fight.set_trait(attacker, "used", blow.weapon)
        if isinstance(blow, attack.Attack) and blow.strained:
            rolls.warn_of_consequence(ask, attacker, "acting in a Setback")
            if attacker.side == "foe":
                ask.suggest("out", f"take {attacker.name} out", attacker)

    def check(self, args: Args, ask: Ask, who: Combatant, opponent: Combatant | None) -> Check:
        fight = args.fight

        def roll(verb: str, roller: Combatant, word: str, defends: bool) -> Roll:
            key = choose("dexterity" if word.lower() == "agility" else word, self.check_stats, "quality")
            skill = rolls.named_skill(args, "defend.skill" if defends else "skill", "")
            return rolls.pool(args, ask, roller, verb, key, skill, defends)

        if sheet.setbacks(fight, who):
            rolls.warn_of_consequence(ask, who, "acting in a Setback")
        return rolls.PoolCheck(
            *read_check(args, who, opponent, roll),
            roller_can_boost=rolls.can_boost(fight, who),
            opponent_can_boost=opponent is not None and rolls.can_boost(fight, opponent),
        )
