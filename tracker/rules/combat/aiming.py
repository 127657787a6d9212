"""The parts of an attack or a check that every game reads from a command alike."""

from collections.abc import Callable, Sequence
from typing import TypedDict

from tracker.model.combatant import Combatant
from tracker.rules import tags
from tracker.rules.ask import Ask, Choice, Option
from tracker.rules.commands.args import Args
from tracker.rules.fight import Fight
from tracker.rules.rolls import Roll, Term

NOBODY = "nobody"
BEATEN = "beaten"
"""Marks an enemy who is lost to their side but still takes turns, and so may well be attacked."""

CheckRoll = Callable[[str, Combatant, str, bool], Roll]
"""A game's roll for a check, from its step, who rolls, the word for the stat, and whether they defend."""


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
    defence = named or target.sheet.defend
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


def read_check(
    args: Args, who: Combatant, opponent: Combatant | None, roll: CheckRoll
) -> tuple[Roll, int | None, Roll | None]:
    """What a `Check` is made from: their roll, any target number, and any opponent's roll."""
    stat = args.text("stat")
    opposed = roll("opposed", opponent, args.text("against", stat), True) if opponent else None
    target = args.number("target") if "target" in args.values else None
    return roll("check", who, stat, False), target, opposed


def share(args: Args, target: int) -> int:
    """How much of the damage `half=` and `double=` give this target, in halves."""
    is_halved, is_doubled = (any(who.id == target for who in args.many(name)) for name in ("half", "double"))
    return (4 if is_doubled else 2) // (2 if is_halved else 1)


def are_enemies(one: Combatant, other: Combatant) -> bool:
    return (one.side == "foe") != (other.side == "foe")


def standing_enemies(fight: Fight, who: Combatant) -> list[Combatant]:
    return [other for other in fight.roster if are_enemies(who, other) and fight.is_standing(other)]


def _mark(fight: Fight, who: Combatant, other: Combatant, is_hostile: bool, is_brawl: bool) -> str:
    """Why the other is an unlikely target, if they are."""
    if other.id == who.id:
        return "self" if is_hostile else ""
    marks = []
    if are_enemies(who, other) != is_hostile and not is_brawl:
        marks.append("friend" if is_hostile else "enemy")
    if other.away:
        marks.append("fled")
    elif is_hostile and not fight.is_standing(other):
        marks.append("down" if other.down else BEATEN)
    return ", ".join(marks)


def targets_for(fight: Fight, who: Combatant, is_hostile: bool = True) -> list[Option]:
    """Every creature, by name and label, the likeliest first. The unlikely have a mark as their detail."""
    creatures = [other for other in fight.roster if other.tracks]
    creatures.sort(key=lambda other: (not fight.is_standing(other), are_enemies(who, other) != is_hostile))
    # In a brawl within one side, being a friend tells nobody apart.
    is_brawl = is_hostile and not any(are_enemies(who, other) for other in creatures)
    return [
        Option(other.name, other.label, _mark(fight, who, other, is_hostile, is_brawl)) for other in creatures
    ]


def ask_for_target(
    fight: Fight, ask: Ask, who: Combatant, what: str, why: str, is_hostile: bool = True
) -> Combatant | None:
    """The one that they had in mind will no longer do. The answer may be nobody."""
    present = {
        other.label: other
        for other in fight.roster
        if not (other.away or (is_hostile and other.id == who.id))
    }
    options = tuple(option for option in targets_for(fight, who, is_hostile) if option.key in present)
    if not options:
        return None
    prompt = f"{why}. Whom is {what} for?".replace("{", "{{").replace("}", "}}")
    ask.about(who)
    name = ask.choose(Choice("target", prompt, options, unlisted=(NOBODY,), names_someone=True))
    return next((other for other in present.values() if other.name == name), None)
