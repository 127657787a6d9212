"""The commands that only Two Selves has."""

from functools import partial

from tracker.games.two_selves import sheet
from tracker.games.two_selves.dreamstuff import boost, spend
from tracker.games.two_selves.rolls import BOOST
from tracker.games.two_selves.sheet import ARENAS, DREAM, PIPS_PER_DIE, QUALITIES, SKILLS, title
from tracker.model.amounts import has_dice
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.text import choose
from tracker.rules.ask import Ask
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Command, Param, Pick, needs_offer
from tracker.rules.commands.likelihood import NEVER, NOW, SELDOM, in_play
from tracker.rules.commands.offers import offered_to
from tracker.rules.fight import Fight
from tracker.rules.sheets.advancing import advance, gain_pick, gains_in_words, raise_command, raising
from tracker.rules.sheets.editing import edited
from tracker.rules.sheets.table_fields import is_dead
from tracker.rules.tracks import refit_all, settle

WORLDS = ("waking", "dream")


def _other_world(args: Args) -> list[Pick]:
    return [Pick("waking" if sheet.in_dream(args.fight.ruleset) else "dream")]


def cross_over(fight: Fight, args: Args, ask: Ask) -> None:
    world = args.choice("world", WORLDS)
    fight.scene.traits = fight.scene.traits | {"world": world}
    refit_all(fight)
    ask.note("The fight is in the {} world", world, tone="mana", public=True)


def consequence(fight: Fight, args: Args, ask: Ask) -> None:
    who, text = args.creature(), args.text("text")
    fight.set_trait(who, "consequences", "; ".join(filter(None, [who.traits.get("consequences"), text])))
    ask.say("{}", text)
    ask.note("{} suffers a consequence", who, tone="bad")


def _unmarked_setback(who: Combatant) -> str:
    earlier = who.base.traits.get("consequences") if who.base else None
    is_marked = who.traits.get("consequences") != earlier
    return "A Setback may have left its mark" if who.falls and not is_marked else ""


def _of_taking_out(fight: Fight, who: Combatant) -> int:
    """A foe in a Setback fights on until the GM says otherwise."""
    if not in_play(fight) or not who.tracks:
        return NEVER
    return NOW if who.side == "foe" and not who.down and fight.game.is_beaten(fight, who) else SELDOM


def take_out(fight: Fight, args: Args, ask: Ask) -> None:
    for who in args.creatures():
        if is_dead(who.sheet):
            raise Refusal(f"{who.name} is dead; revive brings them back.")
        if who.down and "out" not in who.stats:
            raise Refusal(f"{who.name} is down already; heal brings them back.")
        settle(fight, ask, fight.set_stat(who, "out", None if who.down else 1))


def _improved(fight: Fight, was: Combatant, key: str, by: int) -> tuple[Combatant, list[str]]:
    """The two selves have the same number of pips, so a Dream Self with a figure of its own gains too."""
    keys = [key, DREAM + key] if DREAM + key in was.stats else [key]
    who = edited(fight.ruleset, was, raising(keys, by))
    return who, gains_in_words(fight.ruleset, was.sheet, who.sheet, keys)


def improve(fight: Fight, args: Args, ask: Ask) -> None:
    if has_dice(args.text("points")):
        raise Refusal(f"Give the raise in pips or points; a die is {PIPS_PER_DIE} pips.")
    word = args.text("what").lower().replace(" ", "-")
    field = fight.game.field_names.get(word)
    key = choose(field.key if field else word, (*SKILLS, *QUALITIES, *ARENAS), "skill, quality or attribute")
    who, words = _improved(fight, args.creature(), key, args.number("points", 1, low=1))
    advance(fight, ask, who, words, "{} grows in {}", title(key))


def _raise_picks(args: Args) -> list[Pick]:
    """What they have already comes first, since that is what usually goes up."""
    who = args.creature()
    keys = sorted((*SKILLS, *QUALITIES, *ARENAS), key=lambda key: not who.stats.get(key))
    return [gain_pick(key, _improved(args.fight, who, key, 1)[1][:1]) for key in keys]


COMMANDS = (
    Command(
        "world",
        "Cross to the waking or the dream world",
        cross_over,
        params=(Param("world", prompt="Which world?", choices=_other_world, menu="if-several"),),
        key="w",
        lesson="to cross between the worlds, and see the sheets change to the other self.",
    ),
    Command(
        "boost",
        "Spend Dreamstuff on the last roll",
        amend=boost,
        params=(
            Param(
                "who", "one", prompt="Who spends?", choices=partial(offered_to, "boost"), menu="if-several"
            ),
            Param("points", "number", optional=True, prompt="How many points?", blank="1"),
        ),
        key="b",
        on_phones=f"Spend Dreamstuff for +{BOOST}",
        spends="dreamstuff",
        group="Fudging",
        unavailable=needs_offer(
            "boost", "Nobody has just made a roll in the dream world that their Dreamstuff could better."
        ),
    ),
    Command(
        "spend",
        "Spend Dreamstuff on anything else",
        spend,
        params=(
            Param("who", "one", prompt="Who spends?"),
            Param("points", "number", optional=True, prompt="How many?", blank="1"),
        ),
        key="s",
    ),
    Command(
        "consequence",
        "Write a permanent consequence",
        consequence,
        params=(Param("who", "one", prompt="Who suffers it?"), Param("text", "text", prompt="What is it?")),
        key="C",
        suggests=_unmarked_setback,
    ),
    Command(
        "out",
        "Take someone out, or put them back",
        take_out,
        params=(Param("who", "who", prompt="Who is out, or back in?"),),
        key="z",
        needs_fight=True,
        likely=_of_taking_out,
    ),
    raise_command("Raise a skill, a quality or an attribute", improve, _raise_picks),
)
