"""Changing a roll or a damage after seeing it."""

from tracker.model.action import Amendment
from tracker.model.fields import parse_number
from tracker.model.history import Played
from tracker.model.log import LogLine
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Command, Param, Pick, needs_offer
from tracker.rules.commands.offers import describe_roll, numbered_roll, pick_offer, roll_picks, whose_offer
from tracker.rules.rolls import check_typed, tidy_typed


def adjust(played: Played, args: Args) -> Amendment:
    offer, text = pick_offer(played, args, "adjust"), args.text("amount")
    number = parse_number(text.removeprefix("="), "The adjustment")
    dealt = max(0, offer.amount)
    wanted = max(0, number if text.startswith("=") else dealt + number)
    name = args.fight.combatants[offer.who].name
    note = LogLine("Adjusted", f"{name}'s damage {dealt} → {wanted}", "warn", (offer.who,))
    return Amendment(note, offer.key, wanted - offer.amount)


def fudge(played: Played, args: Args) -> Amendment:
    key, typed = numbered_roll(played, args), tidy_typed(args.text("value"))
    rolled = played.action.rolls[key]
    if typed.startswith(("+", "-")):
        typed = f"={rolled.total + parse_number(typed, 'The change')}"
    check_typed(typed)
    note = LogLine("Fudged", f"{describe_roll(args.fight, key, rolled)} → {typed}", "warn", (rolled.who,))
    return Amendment(note, key, typed="" if typed == "roll" else typed)


def _rolls(args: Args) -> list[Pick]:
    return list(roll_picks(args).values())


COMMANDS = (
    Command(
        "adjust",
        "Change the damage just dealt",
        amend=adjust,
        params=(
            whose_offer("adjust", "Whose damage?"),
            Param("amount", prompt="By how much? +2 or -1, or =5 to set it"),
        ),
        key="A",
        group="Fudging",
        unavailable=needs_offer("adjust", "The last action dealt no damage to adjust."),
    ),
    Command(
        "fudge",
        "Change a roll just made",
        amend=fudge,
        params=(
            Param("roll", "number", prompt="Which roll?", choices=_rolls, menu="if-several"),
            Param(
                "value",
                "name",
                may_hold="anything",
                prompt="To what? 13 on the dice, =17 in all, +2 or -2, or roll",
            ),
        ),
        key="f",
        group="Fudging",
        unavailable=lambda args: None if _rolls(args) else "The last action rolled no dice.",
    ),
)
