"""The commands that only Dreaming Awake has."""

from tracker.games.dreaming_awake import hands, sheet, willing
from tracker.model.errors import Refusal
from tracker.model.sheet import Item
from tracker.model.text import find, listing, quote
from tracker.rules.ask import Ask
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Command, Param, Pick
from tracker.rules.commands.offers import offer_command
from tracker.rules.fight import Fight
from tracker.rules.sheets.table_fields import public_name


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


def _holds(args: Args) -> list[Pick]:
    names = [weapon.name for weapon in args.one().owned("weapon") if "broken" not in weapon.stats]
    pairs = [(a, b) for i, a in enumerate(names[:6]) for b in names[i + 1 : 6]]
    both = [Pick(f"{a} and {b}", text=f"{quote(a)},{quote(b)}") for a, b in pairs]
    return [*map(Pick, names), *both, Pick("none")]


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
    willing.SHINY,
    offer_command(
        "finish", "Take out the mook that was just hit", "z", "Nobody with Shiny has just hit a mook."
    ),
    offer_command(
        "break", "Break the item that just parried", "b", "No mundane item has just parried a Shiny one."
    ),
)
