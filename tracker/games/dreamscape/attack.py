"""The attack: hit, then perhaps evade, then damage."""

from msgspec import Struct

from tracker.games.dreamscape.sheet import expression_roll, stat
from tracker.model.combatant import Combatant
from tracker.model.dice import parse_dice
from tracker.model.sheet import Item, Sheet, Source
from tracker.rules import tags
from tracker.rules.ask import Ask, Choice, Option
from tracker.rules.combat.aiming import aim, modifiers
from tracker.rules.combat.blow import NO_DEFENCE, Blow
from tracker.rules.combat.readiness import Fault, readiest_first, run_out
from tracker.rules.commands.args import Args
from tracker.rules.fight import Fight
from tracker.rules.rolls import Roll, Term, make_roll

COUNTERED, AVOIDED, MISSED, HIT, EXPOSED = -2, -1, 0, 1, 2
HEADLINES = {
    COUNTERED: "{1} counters {0}'s {2}",
    AVOIDED: "{1} escapes {0}'s {2}",
    MISSED: "{0} misses {1}",
    HIT: "{0}'s {2} hits {1}",
    EXPOSED: "{1} fails to escape {0}'s {2}",
}
_GAMBLE = "a third more damage if it fails"
EVADE = Option("evade", "y", "×4/3 if it fails", _GAMBLE)
PARRY = Option("parry", "p", "×4/3 if it fails", _GAMBLE)
COUNTER = Option("counter", "c", "your call", "the GM says if it works")
TAKE_IT = Option(NO_DEFENCE, "n", "take the hit", "take the hit")
DID_IT_WORK = Choice(
    "counter", "Does {1}'s counter work?", (Option("worked", "y"), Option("failed", "n")), defends=True
)
UNARMED = "fist"
UNLOADED = "unloaded"
_ROUNDING = {"down": 0, "nearest": 1, "up": 2}


class Evasion(Struct, frozen=True, cache_hash=True):
    """The target's try at avoiding a hit, which is the same whatever it would deal."""

    second: Roll
    escape: Roll

    def contest(self, ask: Ask, attack_total: int, defence: str) -> int:
        if defence == NO_DEFENCE:
            return HIT
        if defence == "counter":
            return COUNTERED if ask.choose(DID_IT_WORK) == "worked" else HIT
        second = ask.roll(self.second, attack_total)
        score = second if second > attack_total else attack_total
        escape = ask.roll(self.escape, score, score + 1)
        ask.say("· {} v {}, {} {}", score, escape, defence, "works" if escape > score else "fails")
        return AVOIDED if escape > score else EXPOSED


class Attack(Blow, frozen=True, kw_only=True):
    stages = ("hit", "evade", "damage")
    prompt = "Does {1} try to avoid it?"
    accuracy: Roll | None
    hit: int
    evasion: Evasion
    dealt: Roll | None
    rounding: str

    def roll_attack(self, ask: Ask) -> int | None:
        if self.accuracy is None:
            return 0
        score = ask.roll(self.accuracy, self.hit - 1)
        if score < self.hit:
            ask.say("< {} miss", self.hit)
            return None
        ask.say("≥ {} hit", self.hit)
        return score

    def contest(self, ask: Ask, attack_total: int, defence: str) -> int:
        return self.evasion.contest(ask, attack_total, defence)

    @property
    def contested(self) -> Evasion:
        return self.evasion

    def power(self, ask: Ask) -> int:
        return ask.roll(self.dealt) if self.dealt else 0

    def wound(self, ask: Ask, degree: int, power: int, soak: int) -> int:
        if degree != EXPOSED:
            return power
        return four_thirds(ask, power, self.rounding)

    def headline(self, degree: int) -> str:
        return HEADLINES[degree]

    def weighable(self) -> list[str]:
        return [option.name for option in self.defences if option != COUNTER]


def four_thirds(ask: Ask, damage: int, rounding: str) -> int:
    raised = (4 * damage + _ROUNDING[rounding]) // 3
    ask.say("· ×4/3 = {}", raised)
    return raised


def armour(who: Combatant) -> list[Term]:
    return [(item.name, -item.stats["offset"]) for item in who.owned("armour") if item.stats["offset"]]


def hit_number(item: Item) -> int:
    is_missile = item.kind == "weapon" and "ranged" in item.stats
    return item.stats.get("hit", 14 if is_missile else 10)


def fault_of(who: Sheet, weapon: Item) -> str:
    return run_out(who, weapon) or (UNLOADED if weapon.stats.get("unloaded") else "")


def weapons(who: Combatant, fault: Fault = fault_of) -> list[Item]:
    """The usual one first. Someone with nothing else to hand would sooner reload than punch."""
    fist = Item("weapon", UNARMED, traits={"damage": str((who.stats["str"] + 1) // 2)})
    ordered = readiest_first(who.sheet, [*who.owned("weapon"), fist], fault)
    if ordered[0] is fist and who.traits.get("used") != UNARMED:
        ordered.sort(key=lambda weapon: fault(who.sheet, weapon) != UNLOADED)
    return ordered


def how_it_lands(fight: Fight, item: Item) -> str:
    if item.kind == "weapon":
        return "evadable"
    return item.traits.get("aim") or (fight.house_rule("spell-aim") if "damage" in item.traits else "auto")


def is_a_blow(fight: Fight, spell: Item) -> bool:
    """Otherwise it simply takes effect."""
    return "damage" in spell.traits or how_it_lands(fight, spell) != "auto"


def _defences(target: Combatant, item: Item, lands: str) -> tuple[list[Option], list[tuple[Option, str]]]:
    """What the target can do about it, and what the rules bar."""
    if lands != "evadable" or target.down:
        return [TAKE_IT], []
    if "ranged" not in item.stats:
        reason = f"{item.name} is not ranged, so the choice is evade or none"
        return [EVADE, TAKE_IT], [(PARRY, reason), (COUNTER, reason)]
    if "superhuman" in target.stats:
        return [EVADE, PARRY, COUNTER, TAKE_IT], []
    reason = f"{target.name} is not superhuman, so they can parry or counter {item.name} but not evade it"
    return [PARRY, COUNTER, TAKE_IT], [(EVADE, reason)]


def attack_with(args: Args, ask: Ask, attacker: Combatant, target: Combatant, item: Item) -> Attack:
    fight = args.fight
    die = parse_dice(fight.house_rule("accuracy-die")).dice
    skill = (stat(attacker, "acu"), *modifiers(args, attacker))
    lands = how_it_lands(fight, item)
    damage = item.traits.get("damage")
    aimed = aim(args, ask, target, *_defences(target, item, lands), armour=armour(target))
    for planned in item.targets:
        if planned.who == target.id and aimed["halves"] == 2:
            aimed["halves"] = planned.halves
    their_skill = (stat(target, "acu"), *modifiers(args, target, defends=True))
    return Attack(
        weapon=item.name,
        track="hp",
        accuracy=None if lands == "auto" else make_roll("accuracy", die, *skill),
        hit=hit_number(item),
        evasion=Evasion(
            make_roll("second accuracy", die, *skill), make_roll("escape", die, *their_skill, defends=True)
        ),
        dealt=expression_roll("damage", damage, attacker) if damage else None,
        harmless=not damage,
        turns=1 + item.stats.get("reload", 0),
        rounding=fight.house_rule("four-thirds"),
        ammo=item.traits.get("ammo", ""),
        tag=tags.tag_from(item, sustained_by(attacker, item)),
        **aimed,
    )


def sustained_by(caster: Combatant, spell: Item) -> Source | None:
    """Marks the tags that end when this spell does."""
    return Source(caster.id, spell.key) if "sustained" in spell.stats or "summons" in spell.traits else None
