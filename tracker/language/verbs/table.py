"""Commands about the table and not the fighting: undo, who rolls, house rules, notes and reminders."""

from tracker.model.errors import MAX_ITEMS, Refusal
from tracker.model.fields import Field, parse_flag
from tracker.model.scene import DiceMode, Reminder
from tracker.rules.ask import Ask
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Command, Param, Pick, fixed
from tracker.rules.fight import Fight
from tracker.rules.tracks import refit_all

DICE_MODES: dict[DiceMode, str] = {
    "auto": "the app rolls",
    "typed": "you type every roll",
    "players": "players type theirs",
}


def _rule(args: Args) -> Field:
    rules = {rule.key: rule for rule in args.fight.game.house_rules}
    return rules[args.choice("rule", list(rules))]


def _rules(args: Args) -> list[Pick]:
    fight = args.fight
    return [Pick(rule.key, f"{fight.house_rule(rule.key)} · {rule.label}") for rule in fight.game.house_rules]


def set_rule(fight: Fight, args: Args, ask: Ask) -> None:
    rule = _rule(args)
    value = str(rule.parse(args.text("value")))
    ask.say("{} → {}", fight.house_rule(rule.key), value)
    fight.scene.rules = fight.scene.rules | {rule.key: value}
    others = {key: each for key, each in fight.scene.ruled.items() if key != rule.key}
    fight.scene.ruled = others if "here" in args.flags else others | {rule.key: value}
    refit_all(fight)
    ask.note("House rule {}", rule.key)


def set_dice(fight: Fight, args: Args, ask: Ask) -> None:
    word = args.choice("mode", list(DICE_MODES))
    fight.scene.dice = next(mode for mode in DICE_MODES if mode == word)
    ask.note("Dice: {}", DICE_MODES[fight.scene.dice])


def set_numbers(fight: Fight, args: Args, ask: Ask) -> None:
    fight.scene.numbers = bool(parse_flag(args.text("shown"), "numbers"))
    ask.note("The players {} foes' numbers", "see" if fight.scene.numbers else "do not see")


def noted(args: Args, ask: Ask, so_far: str) -> str:
    """The note with the command's text added. A recorded action may say that its text came instead."""
    text = args.text("text")
    ask.say("{}", text or "cleared")
    return f"{so_far}; {text}" if so_far and text and "instead" not in args.flags else text


def memo(fight: Fight, args: Args, ask: Ask) -> None:
    fight.scene.note = noted(args, ask, fight.scene.note)
    ask.note("Note for the GM", private=True)


def _with_reminder(reminders: tuple[Reminder, ...], text: str, when: int) -> tuple[Reminder, ...]:
    if len(reminders) >= MAX_ITEMS:
        raise Refusal(f"There are {MAX_ITEMS} reminders already, which is the limit.")
    return (*reminders, Reminder(text, when))


def _settle_remind(args: Args) -> None:
    if args.text("round").startswith("+"):
        args.values["round"] = f"{args.fight.scene.round}{args.text('round')}"


def remind(fight: Fight, args: Args, ask: Ask) -> None:
    text, given = args.text("text"), args.values.keys() - {"text"}
    if given == {"round"}:
        round = args.number("round", low=fight.scene.round + 1)
        fight.scene.reminders = _with_reminder(fight.scene.reminders, text, round)
        ask.say("{}", text)
        ask.note("A reminder for round {}", round, private=True)
    elif given == {"who", "below"}:
        below, label = args.number("below", low=1), fight.game.tracks[fight.game.first_track].label
        for who in args.creatures():
            fight.change(who, reminders=_with_reminder(who.reminders, text, below))
            ask.say("{}", text)
            ask.note("A reminder for when {} is below {} {}", who, below, label, private=True)
    else:
        raise Refusal("Say when, with round=3, or with who=Ogre below=20.")


_COUNT = Param("count", "number", optional=True)
_NUMBER = Param("number", "number", prompt="Which action? The log numbers them.")

COMMANDS = (
    Command(
        "remind",
        "Be reminded in a round, or when someone is worn down",
        remind,
        settle=_settle_remind,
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
    Command("undo", "Take back the last action", params=(_COUNT,), key="u", group="Table"),
    Command("redo", "Do it again, with the same dice", params=(_COUNT,), key="U", group="Table"),
    Command("cancel", "Drop the open question", group="Table"),
    Command(
        "rewind",
        "Undo back to a numbered action in the log",
        params=(Param("number", "number", prompt="Back to which action? The log numbers them."),),
        group="Table",
        needs_fight=True,
    ),
    Command(
        "strike",
        "Remove a past action, and keep everything since",
        params=(_NUMBER,),
        group="Fudging",
        needs_fight=True,
    ),
    Command(
        "correct",
        "Replace a past action, and keep everything since",
        params=(_NUMBER, Param("command", "text", prompt="What should it have been?")),
        group="Fudging",
        needs_fight=True,
    ),
    Command(
        "insert",
        "Put a forgotten action after a past one",
        params=(_NUMBER, Param("command", "text", prompt="What was forgotten?")),
        group="Fudging",
        needs_fight=True,
    ),
    Command(
        "dice",
        "Choose who rolls",
        set_dice,
        params=(
            Param(
                "mode",
                prompt="Who rolls?",
                choices=lambda _: [Pick(*mode) for mode in DICE_MODES.items()],
                menu="always",
            ),
        ),
        key="=",
        group="Table",
    ),
    Command(
        "rule",
        "Change a house rule; alone, list them",
        set_rule,
        lists=lambda args: [f"{pick.name} {pick.detail}" for pick in _rules(args)],
        params=(
            Param("rule", prompt="Which rule?", choices=_rules, menu="always"),
            Param(
                "value",
                prompt=lambda args: _rule(args).label,
                choices=lambda args: [*map(Pick, _rule(args).choices)],
            ),
        ),
        flags=("here",),
        group="Table",
    ),
    Command(
        "numbers",
        "Let the players see foes' numbers, or not",
        set_numbers,
        params=(
            Param(
                "shown", prompt="Do the players see foes' numbers?", choices=fixed("on", "off"), menu="always"
            ),
        ),
        group="Table",
        needs_fight=True,
    ),
    Command(
        "memo",
        "Add to your private notes, which the party keeps; with no text, clear them",
        memo,
        params=(Param("text", "text", optional=True, prompt="Your note"),),
        group="Table",
    ),
)
