"""The parts of an attack or a check that every game reads from a command alike."""

from collections.abc import Sequence
from typing import TypedDict

from tracker.model.combatant import Combatant
from tracker.rules import tags
from tracker.rules.ask import Ask, Option
from tracker.rules.commands.args import Args
from tracker.rules.rolls import Term


class Aim(TypedDict):
    """The part of a blow that every game works out alike."""

    defences: tuple[Option, ...]
    unlisted: tuple[str, ...]
    defence: str
    offsets: tuple[Term, ...]
    halves: int


def aim(
    args: Args,
    ask: Ask,
    target: Combatant,
    possible: Sequence[Option],
    barred: Sequence[tuple[Option, str]] = (),
    unlisted: tuple[str, ...] = (),
    armour: Sequence[Term] = (),
) -> Aim:
    """Settle how the target defends. `barred` holds the defences that a limit rules out, with the reason."""
    named = args.choice("defend", (*args.fight.game.defences, "best", "ask"))
    options = tuple(possible)
    for option, reason in barred:
        if option.name == named:
            ask.limit(reason)
            options += (option,)
    allowed = ("best", "ask", *unlisted, *(option.name for option in options))
    defence = named or target.defend
    return Aim(
        defences=options,
        unlisted=unlisted,
        defence=defence if defence in allowed else "ask",
        offsets=(*armour, *tags.offsets(target)),
        halves=share(args, target.id),
    )


def modifiers(args: Args, who: Combatant, defends: bool = False) -> list[Term]:
    """Tags, and the one-off bonus given for this side of a roll."""
    return [*tags.bonuses(who), ("bonus", args.number("defend.bonus" if defends else "bonus"))]


def target_number(args: Args) -> int | None:
    return args.number("target") if "target" in args.values else None


def share(args: Args, target: int) -> int:
    """How much of the damage `half=` and `double=` give this target, in halves."""
    for name, halves in (("half", 1), ("double", 4)):
        if any(who.id == target for who in args.many(name)):
            return halves
    return 2
