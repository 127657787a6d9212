"""The attack: one opposed roll, in any of the three arenas."""

from tracker.games.two_selves import sheet
from tracker.games.two_selves.rolls import boosted, can_boost, named_skill, pool, pool_pips
from tracker.games.two_selves.sheet import ARENAS, PIPS_PER_DIE, QUALITIES
from tracker.model.combatant import Combatant
from tracker.model.sheet import Item
from tracker.rules import tags
from tracker.rules.ask import Ask, Option
from tracker.rules.combat.aiming import aim
from tracker.rules.combat.attack import Struck
from tracker.rules.combat.blow import Blow, adjusted
from tracker.rules.combat.readiness import Fault, readiest_first, run_out
from tracker.rules.commands.args import Args
from tracker.rules.fight import Fight
from tracker.rules.rolls import Roll
from tracker.rules.tracks import harm

BARE = {
    "physical": Item("weapon", "fist", {"damage": 0}, {"skill": "unarmed"}),
    "mental": Item("weapon", "will", {"damage": 0}, {"arena": "mental"}),
    "social": Item("weapon", "words", {"damage": 0}, {"arena": "social"}),
}


def half_the_difference(margin: int) -> int:
    return (margin + 1) // 2


class Attack(Blow, frozen=True, kw_only=True):
    """Its degree is the attacker's total less the defender's."""

    stages = ("attack", "defend", "damage")
    attack: Roll
    dodge: Roll
    resist: Roll
    modifier: int
    attacker_can_boost: bool
    target_can_boost: bool
    strained: bool
    """The attacker acts on in a Setback."""
    is_futile: bool
    """The target is immune in this arena, so nothing is rolled."""

    def roll_attack(self, ask: Ask) -> int | None:
        if self.is_futile:
            return None
        total = ask.roll(self.attack)
        return boosted(ask, total, defends=False) if self.attacker_can_boost else total

    def contest(self, ask: Ask, attack_total: int, defence: str) -> int:
        total = ask.roll(self.dodge if defence == "dodge" else self.resist)
        if self.target_can_boost:
            total = boosted(ask, total, defends=True)
        ask.say("· {} v {}", attack_total, total)
        return attack_total - total

    def wound(self, ask: Ask, degree: int, power: int, soak: int) -> int:
        amount = half_the_difference(degree)
        ask.say("half the margin of {} = {}", degree, amount)
        if power:
            amount += power
            ask.say("· with the bonus, {}", amount)
        if self.modifier:
            ask.say("· {} {:+} = {}", self.weapon, self.modifier, amount + self.modifier)
        return amount + self.modifier

    def headline(self, degree: int) -> str:
        return "{1} is immune to {0}'s {2}" if self.is_futile else self.told(degree)

    def told(self, degree: int) -> str:
        return "{0} hits {1} with {2}" if degree > 0 else "{1} holds off {0}"


def riposte(fight: Fight, ask: Ask, struck: Struck) -> None:
    """Under the house rule, a defender who wins deals damage as an attacker would."""
    attacker, target, blow, _, degree = struck
    if degree < 0:
        amount = half_the_difference(-degree)
        ask.say("riposte: half the margin of {} = {}", -degree, amount)
        ask.about(target, attacker)
        harm(fight, ask, attacker, blow.track, adjusted(ask, amount), target)


def armour(who: Combatant, arena: str) -> list[tuple[str, int]]:
    return [(item.name, -item.stats["offset"]) for item in who.owned("armour") if arena_of(item) == arena]


def arena_of(item: Item) -> str:
    return item.traits.get("arena") or QUALITIES.get(item.traits.get("quality", ""), "physical")


def weapons(who: Combatant, fault: Fault = run_out) -> list[Item]:
    """Their own, and each arena with nothing in hand."""
    return readiest_first(who.sheet, [*who.owned("weapon"), *BARE.values()], fault)


def best_bare(fight: Fight, who: Combatant) -> Item:
    """The arena in which they roll highest with nothing in hand."""

    def average(weapon: Item) -> float:
        dice, leftover = divmod(pool_pips(fight, who, ARENAS[arena_of(weapon)].force), PIPS_PER_DIE)
        return 3.5 * dice + leftover + who.stats.get(weapon.traits.get("skill", ""), 0)

    return max(BARE.values(), key=average)


def attack_with(
    args: Args, ask: Ask, attacker: Combatant, target: Combatant, weapon: Item, name: str
) -> Attack:
    fight, arena, physical = args.fight, ARENAS[name], name == "physical"
    skill = named_skill(args, "skill", weapon.traits.get("skill", "melee" if physical else ""))
    usual = "dexterity" if skill == "firearms" and physical else arena.force
    quality = args.choice("quality", tuple(QUALITIES), weapon.traits.get("quality", usual))

    def defence(verb: str, usual_quality: str, usual_skill: str) -> Roll:
        key = args.choice("defend.quality", tuple(QUALITIES), usual_quality)
        their_skill = named_skill(args, "defend.skill", usual_skill if physical else "")
        return pool(args, ask, target, verb, key, their_skill, defends=True)

    dodge, resist = defence("dodge", arena.control, "dodge"), defence("resist", arena.resistance, "defense")
    options = [
        Option("dodge", "d", dodge.summary(), f"with {sheet.title(arena.control)}"),
        Option("resist", "r", resist.summary(), f"with {sheet.title(arena.resistance)}"),
    ]
    return Attack(
        weapon=weapon.name,
        track=arena.track,
        attack=pool(args, ask, attacker, "attack", quality, skill, attacked=target),
        dodge=dodge,
        resist=resist,
        modifier=weapon.stats["damage"],
        attacker_can_boost=can_boost(fight, attacker),
        target_can_boost=can_boost(fight, target),
        has_aftermath=fight.house_rule("riposte") == "on",
        strained=bool(sheet.setbacks(fight, attacker)),
        is_futile=sheet.is_immune(target, arena.track) and "force" not in args.flags,
        ammo=weapon.traits.get("ammo", ""),
        tag=tags.tag_from(weapon),
        **aim(
            args,
            ask,
            attacker,
            target,
            options,
            armour=armour(target, name),
            kind=weapon.traits.get("deals", ""),
            item=weapon,
        ),
    )
