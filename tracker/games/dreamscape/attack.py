"""The attack: hit, then perhaps evade, then damage."""

from msgspec import Struct
from msgspec.structs import replace

from tracker.games.dreamscape.sheet import ACCURACY_DIE, FIELDS, POOLS, STATS, damage_by, stat
from tracker.model.combatant import Combatant
from tracker.model.dice import parse_dice
from tracker.model.fields import by_name
from tracker.model.sheet import Item, Sheet, Source
from tracker.model.text import choose
from tracker.rules import tags
from tracker.rules.ask import Ask, Choice, Option
from tracker.rules.combat.aiming import aim, read_check
from tracker.rules.combat.blow import NO_DEFENCE, Blow, portion
from tracker.rules.combat.check import Check
from tracker.rules.combat.edges import modified
from tracker.rules.combat.readiness import Fault, readiest_first, run_out
from tracker.rules.combat.saving import as_its_item_says
from tracker.rules.commands.args import Args
from tracker.rules.fight import Fight
from tracker.rules.rolls import Roll, Term

COUNTERED, AVOIDED, MISSED, HIT, EXPOSED, CRITICAL = -2, -1, 0, 1, 2, 3
HEADLINES = {
    COUNTERED: "{1} counters {0}'s {2}",
    AVOIDED: "{1} escapes {0}'s {2}",
    MISSED: "{0} misses {1}",
    HIT: "{0}'s {2} hits {1}",
    EXPOSED: "{1} fails to escape {0}'s {2}",
    CRITICAL: "{0}'s {2} hits {1}, a critical",
}
_GAMBLE = "a third more damage if it fails"
EVADE = Option("evade", "y", "×4/3 if it fails", _GAMBLE)
PARRY = Option("parry", "p", "×4/3 if it fails", _GAMBLE)
COUNTER = Option("counter", "c", "your call", "the GM says if it works")
TAKE_IT = Option(NO_DEFENCE, "n", "take the hit", "take the hit")
DID_IT_WORK = Choice(
    "counter", "Does {1}'s counter work?", (Option("worked", "y"), Option("failed", "n")), defends=True
)
_FIELD_NAMES = by_name(FIELDS)
UNARMED = "fist"
UNLOADED = "unloaded"
NEVER = 10**12
"""A total that no roll reaches."""
_ROUNDING = {"down": 0, "nearest": 1, "up": 2}


class Evasion(Struct, frozen=True, cache_hash=True):
    """The target's try at avoiding a hit, which is the same whatever it would deal."""

    second: Roll
    escape: Roll
    critical: int
    """The accuracy total from which a hit is critical."""

    def contest(self, ask: Ask, attack_total: int, defence: str) -> int:
        if attack_total >= self.critical:
            return CRITICAL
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
    rounding: str

    def roll_attack(self, ask: Ask) -> int | None:
        if self.accuracy is None:
            return 0
        score = ask.roll(self.accuracy, min(self.hit, self.evasion.critical) - 1)
        if self.is_certain(score):
            ask.say("critical")
            return score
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

    def is_certain(self, attack_total: int) -> bool:
        return attack_total >= self.evasion.critical

    def wound(self, ask: Ask, degree: int, power: int, soak: int) -> int:
        if degree == CRITICAL:
            return portion(ask, power, halves=4)
        return four_thirds(ask, power, self.rounding) if degree == EXPOSED else power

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
    return "damage" in spell.traits or "save" in spell.traits or how_it_lands(fight, spell) != "auto"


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


def attack_with(args: Args, ask: Ask, attacker: Combatant, target: Combatant, item: Item) -> Blow:
    fight = args.fight
    die = parse_dice(fight.house_rule("accuracy-die")).dice
    accuracy = modified(args, attacker, "accuracy", die, stat(attacker, "acu"), attacked=target)
    escape = modified(args, target, "escape", die, stat(target, "acu"), defends=True)
    lands = how_it_lands(fight, item)
    has_criticals = fight.house_rule("critical") == "double" and lands != "auto"
    critical = sum(die) + accuracy.bonus if has_criticals else NEVER
    dealt = damage_by(attacker, item) if "damage" in item.traits else None
    aimed = aim(
        args,
        ask,
        attacker,
        target,
        *_defences(target, item, lands),
        armour=armour(target),
        dealt=dealt,
        item=item,
    )
    for planned in item.targets:
        if planned.who == target.id and aimed["halves"] == 2:
            aimed["halves"] = planned.halves
    attack = Attack(
        weapon=item.name,
        track="hp",
        accuracy=None if lands == "auto" else accuracy,
        hit=hit_number(item),
        evasion=Evasion(replace(accuracy, step="second accuracy"), escape, critical),
        harmless=dealt is None,
        turns=1 + item.stats.get("reload", 0),
        rounding=fight.house_rule("four-thirds"),
        ammo=item.traits.get("ammo", ""),
        tag=tags.tag_from(item, sustained_by(attacker, item)),
        **aimed,
    )
    return as_its_item_says(args, item, target, attack, check_of)


def check_of(args: Args, ask: Ask, who: Combatant, opponent: Combatant | None) -> Check:
    die = parse_dice(str(ACCURACY_DIE.parse(args.text("die", "d20")))).dice

    def roll(step: str, roller: Combatant, word: str, defends: bool) -> Roll:
        field = _FIELD_NAMES.get(word.lower())
        key = field.key if field and field.is_number else choose(word, STATS + POOLS, "stat")
        return modified(args, roller, step, die, (key.upper(), roller.stats.get(key, 0)), defends=defends)

    return Check(*read_check(args, who, opponent, roll))


def sustained_by(caster: Combatant, spell: Item) -> Source | None:
    """Marks the tags that end when this spell does."""
    return Source(caster.id, spell.key) if "sustained" in spell.stats or "summons" in spell.traits else None
