"""Wilful use of Shiny, and what follows when it works."""

from functools import partial

from tracker.games.dreaming_awake import sheet
from tracker.model.combatant import Combatant
from tracker.model.errors import MAX_NUMBER, Refusal
from tracker.model.fields import Edit, split_phrases
from tracker.model.sheet import THING, Item, with_stats
from tracker.model.text import quote
from tracker.rules.ask import Ask, Choice, Option
from tracker.rules.combat.blow import adjusted
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Command, Param, Pick, fixed
from tracker.rules.commands.patients import settle_for_item
from tracker.rules.conditions import tag_picks
from tracker.rules.fight import Fight
from tracker.rules.sheets.items import edit_item, new_item
from tracker.rules.sheets.things import take_effect
from tracker.rules.tags import ITEM_FIELDS
from tracker.rules.tracks import harm

DIFFICULTIES = {
    1: "a small stunt or a cosmetic change",
    2: "a showy trick, a spark, closing a scratch",
    3: "a fireball, a lucky coincidence, closing a wound",
    5: "reading thoughts, a small summoning, mending bone",
    10: "commanding a mind, a storm of meteors",
    20: "bending time's pace or the laws of nature",
    30: "crossing time, raising the dead",
    50: "rewriting who someone is",
    100: "beyond what the players' book tells",
}
OVERREACH = Choice(
    "overreach", "{0} overreaches. Does it work?", (Option("worked", "y"), Option("failed", "n"))
)
FOLLOW_UPS = {"damage": "damage", "heal": "healing", "tag": "a tag", "bonus": "a bonus to the next attack"}
NOTHING, NO_RESONANCE = "nothing", "none"


def _resonances(who: Combatant) -> list[str]:
    return split_phrases(who.traits.get("resonances", ""))


def _effect(args: Args) -> Item:
    """What is willed, as a thing with those figures would be."""
    kind = args.fight.game.kinds[THING]
    edits = [Edit(key, args.text(key)) for key in ("damage", "heal", "track", "tag") if key in args.values]
    return edit_item(kind, new_item(kind, "Shiny"), [*edits, *args.edits])


def _settle(args: Args) -> None:
    given = args.values.keys()
    then = args.choice("then", (NOTHING, *FOLLOW_UPS), NOTHING)
    if then != NOTHING and then not in given:
        raise Refusal(f"then={then} needs {then}= as well.")
    if "damage" in given and "at" not in given:
        raise Refusal("Say who takes the damage, with at=.")
    if "at" in given and given.isdisjoint(FOLLOW_UPS):
        raise Refusal("at= is for what follows; add damage=, heal=, tag= or bonus=.")
    if "track" in given and given.isdisjoint(("damage", "heal")):
        raise Refusal("track= is for damage= or heal=; add one of those.")
    if (args.edits or "rounds" in given) and "tag" not in given:
        raise Refusal("Rounds and a tag's effects need its name; add tag=.")
    settle_for_item(args, _effect(args), "at")


def _say_what_is_willed(args: Args, ask: Ask, who: Combatant) -> None:
    if willed := args.text("will"):
        ask.say("“{}” ·", willed)
    if args.text("resonance", NO_RESONANCE).lower() != NO_RESONANCE:
        if not _resonances(who):
            raise Refusal(f"{who.name} has no Resonances; set {quote(who.name)} resonances=… gives some.")
        ask.say("Resonance: {} ·", args.named("resonance", _resonances(who), "Resonance"))


def _overreach(fight: Fight, args: Args, ask: Ask, who: Combatant, shortfall: int) -> bool:
    """Whether it works. Either way it drains Mental Health."""
    worked = ask.choose(OVERREACH) == "worked"
    ask.note("{} overreaches and {}", who, "succeeds" if worked else "fails", tone="warn", public=True)
    drain = args.number("drain", shortfall * sheet.mind_scale(fight), low=0)
    ask.about(who, who)
    ask.say("drain {}", drain)
    harm(fight, ask, who, "mental", adjusted(ask, drain))
    fight.change(who, taken=who.taken)  # It is a price that they pay, and no blow.
    return worked


def _follow_up(fight: Fight, args: Args, ask: Ask, who: Combatant, bonus: int) -> None:
    everyone, effect = args.creatures("at") or [who], _effect(args)
    if "rounds" in args.values:
        effect = with_stats(effect, rounds=args.number("rounds", low=1))
    take_effect(fight, ask, fight.latest(who), effect, everyone)
    for target in everyone if bonus else ():
        total = max(-MAX_NUMBER, min(MAX_NUMBER, fight.latest(target).stats.get(sheet.WILLED, 0) + bonus))
        fight.set_stat(target, sheet.WILLED, total or None)
        ask.note("{} has {} to their next attack", target, f"{total:+}", tone="good")


def wilful_shiny(fight: Fight, args: Args, ask: Ask) -> None:
    """Rolls nothing and never lowers Shiny."""
    who, bonus = args.creature(), args.number("bonus")
    shiny, asked, shift = who.stats["shiny"], args.number("difficulty", low=0), args.number("shift")
    difficulty = max(0, asked + shift)
    ask.about(who)
    _say_what_is_willed(args, ask, who)
    ask.say("difficulty {}{}", asked, f" {shift:+} = {difficulty}" if shift else "")
    ask.say("{} Shiny {}", "≤" if difficulty <= shiny else ">", shiny)
    if difficulty <= shiny:
        ask.note("{} wills it so", who, tone="good", public=True)
    if difficulty <= shiny or _overreach(fight, args, ask, who, difficulty - shiny):
        _follow_up(fight, args, ask, who, bonus)


def _shiny_prompt(args: Args) -> str:
    who = args.one()
    resonances = f", Resonances: {who.traits['resonances']}" if "resonances" in who.traits else ""
    return f"Difficulty? Shiny {who.stats.get('shiny', 0)}{resonances}"


def _resonance_picks(args: Args) -> list[Pick]:
    names = (*_resonances(args.one()), NO_RESONANCE)
    return [Pick(name, text=f"resonance={quote(name)}") for name in names]


def _follow_up_picks(_: Args) -> list[Pick]:
    return [Pick(words, text=f"then={key}") for key, words in ({NOTHING: NOTHING} | FOLLOW_UPS).items()]


def _tag_pick(name: str, detail: str = "") -> Pick:
    return Pick(name, detail, f"tag={quote(name)}")


def _follows(key: str, args: Args) -> bool:
    return args.text("then") == key


# A menu's answer goes on the line as it stands, so each of these has a plain twin among the options.
_RESONANCE = Param(
    "resonance",
    prompt="Which Resonance applies?",
    choices=_resonance_picks,
    blank=NO_RESONANCE,
    menu="always",
    wanted=lambda args: bool(_resonances(args.one())),
)
_THEN = Param("then", prompt="If it works, what follows?", choices=_follow_up_picks, menu="always")
_TAG = Param(
    "tag",
    prompt="Which tag?",
    choices=lambda args: [_tag_pick(pick.name, pick.detail) for pick in tag_picks(args)],
    menu="always",
    otherwise=_tag_pick,
    wanted=partial(_follows, "tag"),
)
_PARAMS = (
    Param("who", "one", prompt="Who wills it?"),
    Param(
        "difficulty",
        "number",
        prompt=_shiny_prompt,
        choices=lambda _: [Pick(str(step), text) for step, text in DIFFICULTIES.items()],
    ),
)
_WILL = Param("will", "text", optional=True, prompt="What is willed? Enter alone leaves it unsaid.")
_AT = Param(
    "at",
    "who",
    prompt="On whom?",
    wanted=lambda args: not _follows(NOTHING, args),
    hostile=partial(_follows, "damage"),
)
_AMOUNTS = (
    Param("damage", prompt="How much damage? A number or dice", wanted=partial(_follows, "damage")),
    Param("heal", prompt="How much healing? A number or dice", wanted=partial(_follows, "heal")),
    Param("bonus", "number", prompt="What bonus?", wanted=partial(_follows, "bonus")),
    Param(
        "rounds",
        "number",
        optional=True,
        prompt="For how many rounds? Enter alone: until removed.",
        wanted=partial(_follows, "tag"),
    ),
)

SHINY = Command(
    "shiny",
    "Use Shiny wilfully",
    wilful_shiny,
    settle=_settle,
    params=_PARAMS,
    options=(
        Param("shift", "number"),
        Param("drain", "number"),
        _WILL,
        Param("resonance", choices=lambda args: [Pick(name) for name in _resonances(args.one())]),
        Param("then", choices=fixed(NOTHING, *FOLLOW_UPS)),
        _AT,
        Param("tag", choices=tag_picks),
        *_AMOUNTS,
        Param("track", choices=fixed("physical", "mental")),
    ),
    fields=tuple(field for field in ITEM_FIELDS if field.key.startswith("tag.")),
    prompted=(*_PARAMS, _WILL, _RESONANCE, _THEN, _AT, _TAG, *_AMOUNTS),
    key="s",
    repeatable=True,
)
