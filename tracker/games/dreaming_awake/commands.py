"""The commands that only Dreaming Awake has."""

from tracker.games.dreaming_awake import hands, sheet
from tracker.games.dreaming_awake.sheet import ATTRIBUTES
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.sheet import Item
from tracker.model.text import find, listing, quote
from tracker.rules.ask import Ask, Choice, Lenient, Option
from tracker.rules.combat.blow import adjusted
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Command, Param, Pick
from tracker.rules.commands.offers import offer_command
from tracker.rules.fight import Fight
from tracker.rules.sheets.advancing import advance, gain_pick, gains_in_words, raise_command, raising
from tracker.rules.sheets.editing import edited, equipped
from tracker.rules.sheets.table_fields import public_name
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


def _to_wield(text: str, weapons: list[Item]) -> list[Item]:
    names = [weapon.name for weapon in weapons]
    if text in names:
        return [weapons[names.index(text)]]
    if text.lower() == "none":
        return []
    places = dict.fromkeys(find(word.strip(), names, "weapon") for word in text.split(","))
    return [weapons[index] for index in places]


def wield(fight: Fight, args: Args, ask: Ask) -> None:
    who = args.creature()
    weapons = who.owned("weapon")
    chosen = args.items("items", weapons, lambda: _to_wield(args.text("items"), weapons))
    if len(chosen) > 2:
        raise Refusal(f"{who.name} has two hands; name at most two things.")
    for weapon in chosen:
        if "broken" in weapon.stats:
            ask.limit(f"{weapon.name} is broken")
    names = [weapon.name for weapon in chosen]
    fight.write(who, hands.holding(who.sheet, "weapon", names))
    fight.set_trait(who, "used", "")
    ask.note("{} wields {}", who, listing(names, "and") or "nothing")
    ask.tell("{} wields {}", who, listing(map(public_name, chosen), "and") or "nothing")


def wear(fight: Fight, args: Args, ask: Ask) -> None:
    who = args.creature()
    bare = args.text("armour").lower() == "none"
    name = sheet.NO_ARMOUR.name if bare else args.item("armour", who, who.owned("armour"), "armour").name
    fight.write(who, hands.holding(who.sheet, "armour", [name]))
    ask.note("{} wears {}", who, name)


def wilful_shiny(fight: Fight, args: Args, ask: Ask) -> None:
    """Rolls nothing and never lowers Shiny. Reaching too far drains Mental Health."""
    who = args.creature()
    shiny, asked, shift = who.stats["shiny"], args.number("difficulty", low=0), args.number("shift")
    difficulty = max(0, asked + shift)
    ask.about(who)
    ask.say("difficulty {}{}", asked, f" {shift:+} = {difficulty}" if shift else "")
    ask.say("{} Shiny {}", "≤" if difficulty <= shiny else ">", shiny)
    if difficulty <= shiny:
        ask.note("{} wills it so", who, tone="good", public=True)
        return
    worked = ask.choose(OVERREACH) == "worked"
    ask.note("{} overreaches and {}", who, "succeeds" if worked else "fails", tone="warn", public=True)
    drain = args.number("drain", (difficulty - shiny) * sheet.mind_scale(fight), low=0)
    ask.about(who, who)
    ask.say("drain {}", drain)
    harm(fight, ask, who, "mental", adjusted(ask, drain))
    fight.change(who, taken=who.taken)  # It is a price that they pay, and no blow.


def _holds(args: Args) -> list[Pick]:
    names = [weapon.name for weapon in args.one().owned("weapon") if "broken" not in weapon.stats]
    pairs = [(a, b) for i, a in enumerate(names[:6]) for b in names[i + 1 : 6]]
    both = [Pick(f"{a} and {b}", text=f"{quote(a)},{quote(b)}") for a, b in pairs]
    return [*map(Pick, names), *both, Pick("none")]


def _shiny_prompt(args: Args) -> str:
    who = args.one()
    resonances = f", Resonances: {who.traits['resonances']}" if "resonances" in who.traits else ""
    return f"Difficulty? Shiny {who.stats.get('shiny', 0)}{resonances}"


def _raisable(who: Combatant) -> list[str]:
    return [*(skill.name for skill in who.owned("skill")), "shiny", *ATTRIBUTES]


def _improved(fight: Fight, was: Combatant, name: str, by: int) -> tuple[Combatant, list[str]]:
    for skill in was.owned("skill"):
        if skill.name == name:
            who, better = equipped(fight, Lenient(), was, skill, raising(["rating"], by))
            return who, [f"{name} {skill.stats['rating']} → {better.stats['rating']}"]
    who = edited(fight.ruleset, was, raising([name], by))
    return who, gains_in_words(fight.ruleset, was.sheet, who.sheet, [name])


def improve(fight: Fight, args: Args, ask: Ask) -> None:
    was = args.creature()
    name = args.named("what", _raisable(was), "skill or attribute")
    who, words = _improved(fight, was, name, args.number("points", 1, low=1))
    advance(fight, ask, who, words, "{} grows in {}", name[0].upper() + name[1:])


def _raise_picks(args: Args) -> list[Pick]:
    who = args.creature()
    return [gain_pick(name, _improved(args.fight, who, name, 1)[1]) for name in _raisable(who)]


COMMANDS = (
    Command(
        "wield",
        "Put one or two things in hand",
        wield,
        params=(
            Param("who", "one", prompt="Whose hands?"),
            Param("items", prompt="What?", choices=_holds, menu="always"),
        ),
        key="w",
    ),
    Command(
        "wear",
        "Change armour",
        wear,
        params=(
            Param("who", "one", prompt="Who changes?"),
            Param(
                "armour",
                prompt="Into what?",
                choices=lambda args: [
                    *(Pick(item.name) for item in args.one().owned("armour")),
                    Pick("none"),
                ],
                menu="always",
            ),
        ),
        group="Sheets",
    ),
    Command(
        "shiny",
        "Use Shiny wilfully",
        wilful_shiny,
        params=(
            Param("who", "one", prompt="Who wills it?"),
            Param(
                "difficulty",
                "number",
                prompt=_shiny_prompt,
                choices=lambda _: [Pick(str(step), text) for step, text in DIFFICULTIES.items()],
            ),
        ),
        options=(Param("shift", "number"), Param("drain", "number")),
        key="s",
        repeatable=True,
    ),
    offer_command(
        "finish", "Take out the mook that was just hit", "z", "Nobody with Shiny has just hit a mook."
    ),
    offer_command(
        "break", "Break the item that just parried", "b", "No mundane item has just parried a Shiny one."
    ),
    raise_command("Raise a skill, an attribute or Shiny", improve, _raise_picks),
)
