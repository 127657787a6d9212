"""The command that says what a tag of some name always does."""

from tracker.model.errors import MAX_ITEMS, Refusal
from tracker.model.sheet import Tag
from tracker.model.text import parse_name, quote
from tracker.rules import conditions, tags
from tracker.rules.ask import Ask
from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Command, Param
from tracker.rules.contract.game import Game
from tracker.rules.fight import Fight


def _meant(args: Args, name: str, old: Tag | None) -> Tag | None:
    """What the name is to mean from now on."""
    if "remove" in args.flags:
        if args.edits:
            raise Refusal("Give either effects or remove, not both.")
        if old is None and tags.condition_named(args.fight.game.conditions, name):
            raise Refusal(f"{name} is the game's own; give it other effects, or change the game's file.")
        if old is None:
            raise Refusal(f"There is no condition {name}; condition alone lists them.")
        return None
    new = tags.from_edits(args.fight.game, name, args.edits)
    if new == Tag(name):
        so_far = f"{old.name} is now: {conditions.in_words(args.fight.game, old)}. " if old else ""
        undoing = ", or add remove" if old else ""
        raise Refusal(f"{so_far}Say what it does, as in condition {quote(name)} bonus=-2{undoing}.")
    return new


def condition(fight: Fight, args: Args, ask: Ask) -> None:
    name, known = parse_name(args.text("name")), fight.scene.conditions
    old = tags.condition_named(known, name)
    if old is None and len(known) >= MAX_ITEMS:
        raise Refusal(f"There are {MAX_ITEMS} conditions, which is the limit; remove one first.")
    new = _meant(args, name, old)
    ask.say("{}", " → ".join(conditions.in_words(fight.game, each) for each in (old, new) if each))
    ask.note("Condition {}" if new else "Condition {} is removed", name)
    conditions.redefine(fight, ask, conditions.with_condition(known, name, new))


def _settle(args: Args) -> None:
    if "," in args.text("name") and "name" not in args.quoted:
        raise Refusal("Define one condition at a time. A name with a comma goes in quotes.")


def _listed(args: Args) -> list[str]:
    fight = args.fight
    lines = [f"{each.name}: {conditions.in_words(fight.game, each)}" for each in conditions.listed(fight)]
    return lines or ["There are no conditions yet; condition prone bonus=-2 makes one."]


def command(game: Game) -> Command:
    question = "Which tag, and what does it do? Such as prone bonus=-2, or prone remove"
    return Command(
        "condition",
        "Say what a tag of that name always does; alone, list them",
        condition,
        settle=_settle,
        lists=_listed,
        params=(Param("name", "name", prompt=question, choices=conditions.tag_picks),),
        flags=("remove",),
        # Whether the players know of it is a matter for each tag.
        fields=tuple(field for field in tags.all_effects(game) if field.key != "secret"),
        group="Table",
    )
