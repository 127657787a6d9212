"""The command for reminders."""

from tracker.model.errors import MAX_ITEMS, Refusal
from tracker.model.scene import Reminder
from tracker.rules.ask import Ask
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Command, Param
from tracker.rules.fight import Fight


def _with(reminders: tuple[Reminder, ...], text: str, when: int) -> tuple[Reminder, ...]:
    if len(reminders) >= MAX_ITEMS:
        raise Refusal(f"There are {MAX_ITEMS} reminders already, which is the limit.")
    return (*reminders, Reminder(text, when))


def _settle(args: Args) -> None:
    if args.text("round").startswith("+"):
        args.values["round"] = f"{args.fight.scene.round}{args.text('round')}"


def remind(fight: Fight, args: Args, ask: Ask) -> None:
    text, given = args.text("text"), args.values.keys() - {"text"}
    if given == {"round"}:
        round = args.number("round", low=fight.scene.round + 1)
        fight.scene.reminders = _with(fight.scene.reminders, text, round)
        ask.say("{}", text)
        ask.note("A reminder for round {}", round, private=True)
    elif given == {"who", "below"}:
        below, label = args.number("below", low=1), fight.game.tracks[fight.game.first_track].label
        for who in args.creatures():
            fight.change(who, reminders=_with(who.reminders, text, below))
            ask.say("{}", text)
            ask.note("A reminder for when {} is below {} {}", who, below, label, private=True)
    else:
        raise Refusal("Say when, with round=3, or with who=Ogre below=20.")


COMMANDS = (
    Command(
        "remind",
        "Be reminded in a round, or when someone is worn down",
        remind,
        settle=_settle,
        params=(
            Param(
                "text",
                "name",
                prompt="Of what, and when? For example: the roof falls round=3",
                may_hold="anything",
            ),
        ),
        options=(Param("round", "number"), Param("who", "who"), Param("below", "number")),
        group="Table",
        needs_fight=True,
    ),
)
