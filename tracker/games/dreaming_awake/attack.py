"""The attack: hit against parry or dodge, then damage against soak."""

from msgspec.structs import replace

from tracker.games.dreaming_awake import sheet
from tracker.games.dreaming_awake.hands import skills_named
from tracker.games.dreaming_awake.quick import QuickValues, total
from tracker.model.combatant import Combatant
from tracker.model.dice import parse_dice
from tracker.model.fields import Field
from tracker.model.sheet import Item, with_stats
from tracker.rules import tags
from tracker.rules.ask import Ask, Offer, Option
from tracker.rules.combat.aiming import aim
from tracker.rules.combat.attack import Struck
from tracker.rules.combat.blow import ADJUST, NO_DEFENCE, Blow
from tracker.rules.combat.edges import modified
from tracker.rules.combat.kinds import Damage
from tracker.rules.commands.args import Args
from tracker.rules.fight import Fight
from tracker.rules.rolls import Roll, Term, make_roll
from tracker.rules.tracks import harm

DODGED, PARRIED, MISSED, GLANCING, GOOD = -2, -1, 0, 1, 2
HEADLINES = {
    DODGED: "{1} dodges {0}'s {2}",
    PARRIED: "{1} parries {0}'s {2}",
    MISSED: "{0} misses {1}",
    GLANCING: "{0}'s {2} hits {1}, glancing",
    GOOD: "{0}'s {2} hits {1}",
}
FINISH = Offer("finish", "take the mook out", defends=True, needs_them_up=True)
ADJUST_GLANCING = replace(ADJUST, text="adjust the glancing hit's damage")
FLAT_TARGET = 10
GLANCING_MARGIN = 1


class Attack(Blow, frozen=True, kw_only=True):
    stages = ("attack", "defend", "damage")
    hit: Roll
    parry: Roll
    dodge: Roll
    target: int
    soaked: Roll
    wounds: str
    parried_with: str
    breaks: bool
    """A Shiny weapon meets a mundane one."""
    finishes: bool
    """Someone Shiny strikes a mook."""
    shiny_gap: int

    def roll_attack(self, ask: Ask) -> int:
        score = ask.roll(self.hit)
        if self.shiny_gap:
            ask.say("(Shiny gap {:+})", self.shiny_gap)
        return score

    def contest(self, ask: Ask, attack_total: int, defence: str) -> int:
        if defence == NO_DEFENCE:
            against, failure = self.target, MISSED
        elif defence == "parry":
            against, failure = ask.roll(self.parry, attack_total - 2, attack_total + 1), PARRIED
        else:
            against, failure = ask.roll(self.dodge, attack_total - 2, attack_total + 1), DODGED
        ask.say("· {} v {}", attack_total, against)
        if attack_total < against:
            return failure
        return GLANCING if attack_total - against <= GLANCING_MARGIN else GOOD

    def soak(self, ask: Ask) -> int:
        return ask.roll(self.soaked)

    def wound(self, ask: Ask, degree: int, power: int, soak: int) -> int:
        margin = power - soak
        if margin <= 0:
            ask.say("· {} v {}, no harm", power, soak)
            return 0
        if self.wounds == "half":
            amount = (margin + 1) // 2
        elif self.wounds == "margin":
            amount = margin
        else:
            amount = 1
        ask.say("· {} v {}, margin {} → {}", power, soak, margin, amount)
        return amount

    def headline(self, degree: int) -> str:
        return HEADLINES[degree]

    def tone(self, degree: int) -> str:
        return "reminder" if degree == GLANCING else ""

    def unavoidable(self, attack_total: int, defence: str) -> str:
        roll = {"parry": self.parry, "dodge": self.dodge}.get(defence)
        if roll and attack_total - (roll.span()[1] + roll.bonus) <= GLANCING_MARGIN:
            return f"no defence can avoid the hit, but a high {defence} makes it glancing"
        return "no defence can avoid the hit"

    def adjustment(self, degree: int) -> Offer:
        return ADJUST_GLANCING if degree == GLANCING else ADJUST


def offer_break_and_finish(fight: Fight, ask: Ask, struck: Struck) -> None:
    attacker, target, blow, defence, degree = struck
    assert isinstance(blow, Attack)
    can_break = blow.breaks and defence == "parry"
    if can_break and ask.offer(Offer("break", f"break {blow.parried_with}", defends=True)):
        item = next(item for item in target.owned("weapon") if item.name == blow.parried_with)
        fight.set_item(target, with_stats(item, broken=1))
        ask.note("{}'s {} breaks", target, item.name, tone="bad", public=True)
    if blow.finishes and degree > 0 and not fight.latest(target).down and ask.offer(FINISH):
        left = fight.latest(target).tracks["physical"]
        ask.say("a mook, taken out")
        harm(fight, ask, target, "physical", left.now + left.temp, attacker)


def _defences(
    args: Args, target: Combatant, weapon: Item, parry: Option, dodge: Option, stand: Option
) -> tuple[list[Option], list[tuple[Option, str]]]:
    """What the target can do about it, and what the rules bar."""
    ranged = sheet.is_ranged(weapon)
    if target.down:
        return [stand], []
    if ranged and not target.stats["shiny"] and args.fight.house_rule("ranged-defence") == "shiny":
        reason = f"{target.name} has no Shiny, and it takes Shiny to parry or dodge a shot"
        names_its_dodge = sheet.DODGE_WITH.key in weapon.traits or sheet.DODGE_WITH.key in args.values
        if names_its_dodge and args.fight.house_rule("named-dodge") == "anyone":
            return [dodge, stand], [(parry, reason)]
        return [stand], [(parry, reason), (dodge, reason)]
    empty_handed = [dodge, stand] if ranged else [dodge]
    if sheet.usable(target.sheet, "weapon"):
        return [parry, *empty_handed], []
    return empty_handed, [(parry, f"{target.name} has nothing in hand to parry with")]


def attack_with(args: Args, ask: Ask, attacker: Combatant, target: Combatant, weapon: Item) -> Attack:
    fight = args.fight
    die = parse_dice(fight.house_rule("die")).dice
    magic = "magic" in args.flags or "magic" in weapon.stats
    if "shield" in weapon.stats or "broken" in weapon.stats:
        unfit = "broken" if "broken" in weapon.stats else "a shield"
        ask.limit(f"{weapon.name} is {unfit} and cannot attack")
    if magic and not any(item.stats.get("shiny") and "broken" not in item.stats for item in attacker.items):
        ask.limit(f"Magic needs an item with Shiny, and {attacker.name} has none")

    def option(field: Field, default: str) -> str:
        return args.choice(field.key, field.choices, weapon.traits.get(field.key, default))

    def defending(step: str, terms: list[Term]) -> Roll:
        return modified(args, target, step, die, *terms, defends=True)

    nimble = option(sheet.DODGE_WITH, "perception" if magic else "agility")
    sturdy = option(sheet.SOAK_WITH, "faith" if magic else "toughness")
    guards = sheet.usable(target.sheet, "weapon") or [sheet.UNARMED]
    striking = QuickValues(fight, attacker, skills_named(args, ask, attacker))
    avoiding = QuickValues(fight, target, skills_named(args, ask, target, "defend."))
    soaking = QuickValues(fight, target, skills_named(args, ask, target, "soak."))
    guard = max(guards, key=lambda item: total(avoiding.parry(item)))
    armour = sheet.worn(target)
    parry = defending("parry", avoiding.parry(guard, nimble))
    dodge = defending("dodge", avoiding.dodge(armour, nimble))
    is_flat = fight.house_rule("standing-still") == "flat"
    standing = args.number("target", FLAT_TARGET if is_flat else min(FLAT_TARGET, dodge.bonus + 1))
    track = option(sheet.HARMS, "physical")
    possible, barred = _defences(
        args,
        target,
        weapon,
        Option("parry", "p", f"{parry.summary()} with {guard.name}", f"with {guard.name}"),
        Option("dodge", "d", dodge.summary()),
        Option(NO_DEFENCE, "n", f"target {standing}", "stand still"),
    )
    willed = ("willed", attacker.stats.get(sheet.WILLED, 0))
    shiny, their_shiny = attacker.stats["shiny"], target.stats["shiny"]
    is_mundane_guard = guard is not sheet.UNARMED and not guard.stats.get("shiny")
    breaks = bool(weapon.stats.get("shiny")) and is_mundane_guard
    finishes = bool(shiny) and sheet.is_mook(target)
    dealt = Damage(
        (make_roll("damage", die, *striking.damage(weapon, magic)),), (weapon.traits.get("deals", ""),)
    )
    aimed = aim(
        args,
        ask,
        attacker,
        target,
        possible,
        barred,
        unlisted=(NO_DEFENCE,),
        dealt=dealt,
        has_soak=True,
        item=with_stats(weapon, magical=1) if magic else weapon,
    )
    if "target" in args.values and aimed["defence"] in ("dodge", "parry"):
        ask.say("target {} is only for standing still ·", standing)
    return Attack(
        weapon=weapon.name,
        track=track,
        scale=sheet.mind_scale(fight) if track == "mental" else 1,
        hit=modified(args, attacker, "hit", die, *striking.hit(weapon, magic), willed, attacked=target),
        parry=parry,
        dodge=dodge,
        target=standing,
        soaked=make_roll(
            "soak", die, *soaking.soak(armour, sturdy), ("bonus", args.number("soak.bonus")), defends=True
        ),
        wounds=fight.house_rule("wounds"),
        parried_with=guard.name,
        breaks=breaks,
        finishes=finishes,
        has_aftermath=breaks or finishes,
        shiny_gap=shiny - their_shiny if shiny and their_shiny else 0,
        ammo=weapon.traits.get("ammo", ""),
        tag=tags.tag_from(weapon),
        **aimed,
    )
