"""Dice pools, checks, and the one opposed roll that is an attack."""

from functools import cache

from msgspec.structs import replace

from tracker.games.two_selves import sheet
from tracker.games.two_selves.sheet import ARENAS, PIPS_PER_DIE, QUALITIES, SKILLS
from tracker.model.combatant import Combatant
from tracker.model.sheet import Item
from tracker.model.text import choose
from tracker.rules import tags
from tracker.rules.ask import Ask, Offer, Option
from tracker.rules.combat.aiming import aim, modifiers
from tracker.rules.combat.attack import Struck
from tracker.rules.combat.blow import Blow, adjusted
from tracker.rules.combat.check import Check
from tracker.rules.combat.readiness import Fault, readiest_first, run_out
from tracker.rules.commands.args import Args
from tracker.rules.fight import Fight
from tracker.rules.rolls import Roll, make_roll
from tracker.rules.tracks import harm

BOOST = 2
_BOOST_OFFER = Offer("boost", "spend Dreamstuff", repeats=True, costs="dreamstuff", weighed=True)
_DEFENDER_BOOST_OFFER = replace(_BOOST_OFFER, defends=True)
BARE = {
    "physical": Item("weapon", "fist", {"damage": 0}, {"skill": "unarmed"}),
    "mental": Item("weapon", "will", {"damage": 0}, {"arena": "mental"}),
    "social": Item("weapon", "words", {"damage": 0}, {"arena": "social"}),
}


def pool_pips(fight: Fight, who: Combatant, key: str) -> int:
    """A quality with its attribute, or an attribute alone, less any Setbacks. Never below one die."""
    dreaming = sheet.in_dream(fight.setting)
    pips = sheet.pips(who.sheet, key, dreaming)
    if key in QUALITIES:
        pips += sheet.pips(who.sheet, QUALITIES[key], dreaming)
    return max(PIPS_PER_DIE, pips - int(fight.house_rule("setback")) * len(sheet.setbacks(fight, who)))


def pool(
    args: Args, ask: Ask, who: Combatant, verb: str, key: str, skill: str, defends: bool = False
) -> Roll:
    fight = args.fight
    if skill in sheet.DREAM_SKILLS and not sheet.in_dream(fight.setting):
        ask.limit(f"{sheet.title(skill)} works only in the dream world")
    dice, leftover = divmod(pool_pips(fight, who, key), PIPS_PER_DIE)
    hindered = ", in Setback" if sheet.setbacks(fight, who) else ""
    terms = [
        ("pips", leftover),
        (sheet.title(skill), who.stats.get(skill, 0)),
        *modifiers(args, who, defends),
    ]
    return make_roll(f"{verb} ({sheet.title(key)}{hindered})", (6,) * dice, *terms, defends=defends)


@cache
def initiative(pips: int) -> Roll:
    dice, leftover = divmod(pips, PIPS_PER_DIE)
    return make_roll("initiative", (6,) * dice, ("pips", leftover))


def can_boost(fight: Fight, who: Combatant) -> bool:
    return sheet.in_dream(fight.setting) and who.stats["dreamstuff"] > 0


def boosted(ask: Ask, total: int, defends: bool) -> int:
    points = ask.offer(_DEFENDER_BOOST_OFFER if defends else _BOOST_OFFER)
    if points:
        ask.say("+ Dreamstuff {} = {}", BOOST * points, total + BOOST * points)
    return total + BOOST * points


def half_the_difference(margin: int) -> int:
    return (margin + 1) // 2


class PoolCheck(Check, frozen=True):
    """It must be strictly above its target."""

    roller_can_boost: bool = False
    opponent_can_boost: bool = False

    def total(self, ask: Ask, roll: Roll) -> int:
        total = ask.roll(roll)
        may_boost = self.opponent_can_boost if roll.defends else self.roller_can_boost
        return boosted(ask, total, roll.defends) if may_boost else total

    def passes(self, ask: Ask, total: int, target: int) -> bool:
        ask.say("{} {}", ">" if total > target else "≤", target)
        return total > target


class Attack(Blow, frozen=True, kw_only=True):
    """Its landing is the attacker's total less the defender's."""

    steps = ("attack", "defend", "damage")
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

    def open(self, ask: Ask) -> int | None:
        if self.is_futile:
            return None
        total = ask.roll(self.attack)
        return boosted(ask, total, defends=False) if self.attacker_can_boost else total

    def contest(self, ask: Ask, opening: int, defence: str) -> int:
        total = ask.roll(self.dodge if defence == "dodge" else self.resist)
        if self.target_can_boost:
            total = boosted(ask, total, defends=True)
        ask.say("· {} v {}", opening, total)
        return opening - total

    def wound(self, ask: Ask, landing: int, power: int, soak: int) -> int:
        amount = half_the_difference(landing)
        ask.say("half of {} = {}", landing, amount)
        if self.modifier:
            ask.say("· {} {:+} = {}", self.weapon, self.modifier, amount + self.modifier)
        return amount + self.modifier

    def headline(self, landing: int) -> str:
        if self.is_futile:
            return "{1} is immune to {0}'s {2}"
        return "{0} hits {1} with {2}" if landing > 0 else "{1} holds off {0}"


def riposte(fight: Fight, ask: Ask, struck: Struck) -> None:
    """Under the house rule, a defender who wins deals damage as an attacker would."""
    attacker, target, blow, _, landing = struck
    if landing < 0:
        amount = half_the_difference(-landing)
        ask.say("riposte: half of {} = {}", -landing, amount)
        ask.about(target, attacker)
        harm(fight, ask, attacker, blow.track, adjusted(ask, amount), target)


def warn_of_consequence(ask: Ask, who: Combatant, why: str) -> None:
    ask.say("{}; the consequence command writes one on the sheet", why)
    ask.note("{} risks a permanent consequence", who, tone="reminder")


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


def named_skill(args: Args, key: str, default: str) -> str:
    word = args.text(key).lower().replace("defence", "defense").replace(" ", "-")
    if word == "none":
        return ""
    return choose(word, SKILLS, "skill") if word else default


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
        attack=pool(args, ask, attacker, "attack", quality, skill),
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
        **aim(args, ask, target, options, armour=armour(target, name)),
    )
