"""Commands for checks and plain rolls."""

from tracker import games
from tracker.model.errors import Refusal
from tracker.rules.ask import Ask
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import BONUSES, Command, Param, fixed
from tracker.rules.contract.game import Game
from tracker.rules.fight import Fight
from tracker.rules.rolls import roll_of


def _settle_check(args: Args) -> None:
    if args.text("number").startswith(("+", "-", "−")):
        raise Refusal(f"A number alone is the target. For a modifier, write bonus={args.text('number')}.")
    if args.values.keys() >= {"number", "target"}:
        raise Refusal("Give the target number once.")
    if "vs" not in args.values and (
        idle := [key for key in args.values if key.startswith(("against", "defend."))]
    ):
        raise Refusal(f"{idle[0]}= is for an opponent; name one with vs=.")


def check(fight: Fight, args: Args, ask: Ask) -> None:
    opponent = args.creature("vs") if "vs" in args.values else None
    if "number" in args.values:
        args.values["target"] = args.text("number")
    if opponent and "target" in args.values:
        raise Refusal("A check is against a target or an opponent; give only one of target= and vs=.")
    for who in args.creatures():
        test = games.of(fight).combat.check(args, ask, who, opponent)
        ask.about(who, opponent, ask.declare(who, [(opponent or who, test)]))
        result = test.result(ask)
        tone = {"passes": "good", "wins": "good", "fails": "bad", "loses": "bad"}.get(result, "")
        if opponent:
            ask.note("{} {} against {}", who, result, opponent, tone=tone)
        else:
            ask.note("{} {}", who, result, tone=tone)


def roll(fight: Fight, args: Args, ask: Ask) -> None:
    ask.about(None)
    ask.note("Rolled {}", ask.roll(roll_of("roll", args.text("dice"))))


def commands(game: Game) -> tuple[Command, ...]:
    return (
        Command(
            "check",
            "Make a check, plain or opposed",
            check,
            settle=_settle_check,
            params=(
                Param("who", "who", prompt="Who makes the check?"),
                Param("stat", prompt="Of what?", choices=fixed(*game.combat.check_stats), menu="always"),
                Param("number", "number", optional=True),
            ),
            options=(
                Param("target", "number"),
                Param("vs", "one"),
                Param("against", choices=fixed(*game.combat.check_stats)),
                *BONUSES,
                *game.combat.check_options,
            ),
            rest="Against what? A target number, or vs=WHO",
            rest_choices=lambda args: game.combat.check_skills(args.fight, args.creatures()[0]),
            key="k",
            on_phones="Check",
            rest_on_phones="With a skill?",
            in_words=("make a check of {stat}", "with {rest}"),
            shows_chance=True,
            repeatable=True,
        ),
        Command(
            "roll",
            "Roll any dice",
            roll,
            params=(Param("dice", "name", prompt="Which dice? For example 2d6+3", may_hold="anything"),),
            key="r",
            repeatable=True,
        ),
    )
