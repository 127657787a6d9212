"""Dice pools, and checks."""

from functools import cache

from msgspec.structs import replace

from tracker.games.two_selves import sheet
from tracker.games.two_selves.sheet import PIPS_PER_DIE, QUALITIES, SKILLS
from tracker.model.combatant import Combatant
from tracker.model.text import choose
from tracker.rules.ask import Ask, Offer
from tracker.rules.combat.check import Check
from tracker.rules.combat.edges import modified
from tracker.rules.commands.args import Args
from tracker.rules.fight import Fight
from tracker.rules.rolls import Roll, make_roll
from tracker.rules.secret_tags import with_known_side

BOOST = 2
_BOOST_OFFER = Offer("boost", "spend Dreamstuff", repeats=True, costs="dreamstuff", weighed=True)
_DEFENDER_BOOST_OFFER = replace(_BOOST_OFFER, defends=True)


def pool_pips(fight: Fight, who: Combatant, key: str) -> int:
    """A quality with its attribute, or an attribute alone, less any Setbacks. Never below one die."""
    dreaming = sheet.in_dream(fight.ruleset)
    pips = sheet.pips(who.sheet, key, dreaming)
    if key in QUALITIES:
        pips += sheet.pips(who.sheet, QUALITIES[key], dreaming)
    return max(PIPS_PER_DIE, pips - int(fight.house_rule("setback")) * len(sheet.setbacks(fight, who)))


def pool(
    args: Args,
    ask: Ask,
    who: Combatant,
    verb: str,
    key: str,
    skill: str,
    defends: bool = False,
    attacked: Combatant | None = None,
) -> Roll:
    fight = args.fight
    if skill in sheet.DREAM_SKILLS and not sheet.in_dream(fight.ruleset):
        ask.limit(f"{sheet.title(skill)} works only in the dream world")
    hindered = ", in Setback" if sheet.setbacks(fight, who) else ""
    step = f"{verb} ({sheet.title(key)}{hindered})"

    def roll_for(roller: Combatant) -> Roll:
        dice, leftover = divmod(pool_pips(fight, roller, key), PIPS_PER_DIE)
        terms = ("", leftover), (sheet.title(skill), roller.stats.get(skill, 0))
        return modified(args, roller, step, (6,) * dice, *terms, defends=defends, attacked=attacked)

    return with_known_side(fight.ruleset, who, roll_for)


@cache
def initiative(pips: int) -> Roll:
    dice, leftover = divmod(pips, PIPS_PER_DIE)
    return make_roll("initiative", (6,) * dice, ("", leftover))


def can_boost(fight: Fight, who: Combatant) -> bool:
    return sheet.in_dream(fight.ruleset) and who.stats["dreamstuff"] > 0


def boosted(ask: Ask, total: int, defends: bool) -> int:
    points = ask.offer(_DEFENDER_BOOST_OFFER if defends else _BOOST_OFFER)
    if points:
        ask.say("+ Dreamstuff {} = {}", BOOST * points, total + BOOST * points)
        ask.add_to_roll(("Dreamstuff", BOOST * points), defends)
    return total + BOOST * points


class PoolCheck(Check, frozen=True):
    """It must be strictly above its target."""

    roller_can_boost: bool = False
    opponent_can_boost: bool = False

    def total(self, ask: Ask, roll: Roll) -> int:
        total = ask.roll(roll)
        may_boost = self.roller_can_boost if roll is self.roll else self.opponent_can_boost
        return boosted(ask, total, roll.defends) if may_boost else total

    def passes(self, ask: Ask, total: int, target: int) -> bool:
        ask.say("{} {}", ">" if total > target else "≤", target)
        return total > target


def warn_of_consequence(ask: Ask, who: Combatant, why: str) -> None:
    ask.say("{}; the consequence command writes one on the sheet", why)
    ask.note("{} risks a permanent consequence", who, tone="reminder")
    ask.confide("{} risks a permanent consequence, for {}", who, why)


def named_skill(args: Args, key: str, default: str) -> str:
    word = args.text(key).lower().replace("defence", "defense").replace(" ", "-")
    if word == "none":
        return ""
    return choose(word, SKILLS, "skill") if word else default
