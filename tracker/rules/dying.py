"""Between going down and dying: death saves, in a game that has them."""

from msgspec.structs import replace

from tracker.model import fields
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.sheet import Sheet, Tag
from tracker.rules import tags
from tracker.rules.ask import Ask
from tracker.rules.combat.death_save import DeathSave, Result, Tally
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Command, Param
from tracker.rules.commands.likelihood import SOMETIMES, if_they
from tracker.rules.fight import Fight
from tracker.rules.sheets.table_fields import DEAD, is_dead
from tracker.rules.tracks import heal

STABLE = "stable"
"""The tag of someone who is down, and no longer dying."""
FIELDS = tuple(
    replace(fields.number(key, label, section="At the table"), is_rare=True)
    for key, label in (("death.passes", "Death saves passed"), ("death.failures", "Death saves failed"))
)
KEYS = tuple(field.key for field in FIELDS)


def tally_of(sheet: Sheet) -> Tally:
    return Tally(*(sheet.stats.get(key, 0) for key in KEYS))


def stability(sheet: Sheet) -> Tag | None:
    return tags.condition_named(sheet.tags, STABLE)


def is_dying(fight: Fight, who: Combatant) -> bool:
    is_at_risk = who.down and not is_dead(who.sheet) and not stability(who.sheet)
    return is_at_risk and fight.game.death_save(fight, who) is not None


def _keep(fight: Fight, who: Combatant, tally: Tally) -> None:
    for key, count in zip(KEYS, tally, strict=True):
        fight.set_stat(who, key, count or None)


def recovered(sheet: Sheet) -> Sheet:
    """Of someone who is not down."""
    stats = {key: value for key, value in sheet.stats.items() if key not in KEYS}
    return replace(sheet, stats=stats, tags=tuple(tag for tag in sheet.tags if tag.name.casefold() != STABLE))


def start_afresh(fight: Fight, ask: Ask, who: Combatant) -> None:
    """They have just gone down, or got up."""
    if any(tally_of(who.sheet)):
        _keep(fight, who, Tally())
    if stable := stability(who.sheet):
        tags.remove(fight, ask, who, stable)


def _count(fight: Fight, ask: Ask, who: Combatant, save: DeathSave, result: Result, heading: str) -> None:
    tally = tally_of(fight.latest(who).sheet).after(result)
    ask.say("· {} passed, {} failed", *tally)
    ask.note(heading, who, tone="good" if result == "passes" else "bad", public=True)
    fate = save.fate(tally)
    _keep(fight, who, tally if fate == "dying" else Tally())
    if fate == "dead":
        ask.note("{} is dead", fight.set_trait(who, DEAD.key, "yes"), tone="bad", public=True)
    elif fate == "stable":
        tags.apply(fight, ask, who, Tag(STABLE, lasting=True))


def roll(fight: Fight, ask: Ask, who: Combatant) -> None:
    save = fight.game.death_save(fight, who)
    assert save
    ask.about(who)
    result = save.result(ask)
    if result == "recovers":
        ask.note("{} rallies", who, tone="good", public=True)
        for name, spec in fight.game.tracks.items():
            if not (spec.is_resource or fight.track(who, name).now):
                heal(fight, ask, who, name, 1)
        return
    headings = {"passes": "{} passes a death save", "fails": "{} fails a death save"}
    _count(fight, ask, who, save, result, headings.get(result, "{} fails a death save twice over"))


def hurt_again(fight: Fight, ask: Ask, who: Combatant) -> None:
    """Damage while they are down counts as one failure, and they are no longer stable."""
    if not is_dead(who.sheet) and (save := fight.game.death_save(fight, who)):
        if stability(who.sheet):
            start_afresh(fight, ask, who)
        _count(fight, ask, who, save, "fails", "{} slips nearer to death")


def _roll_now(fight: Fight, args: Args, ask: Ask) -> None:
    for who in args.creatures():
        if not is_dying(fight, who):
            raise Refusal(f"{who.name} is not dying.")
        roll(fight, ask, who)


COMMAND = Command(
    "death-save",
    "Roll a death save now, out of turn",
    _roll_now,
    params=(Param("who", "who", prompt="Who rolls for their life?", suits=lambda who: who.down),),
    likely=if_they(lambda who: who.down and who.side == "pc", SOMETIMES),
)
