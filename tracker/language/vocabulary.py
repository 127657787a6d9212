"""Every command of a game, in the order that help lists them."""

from functools import cache

from tracker import games
from tracker.language.verbs import (
    amending,
    attacking,
    checks,
    conditions,
    death,
    keeping,
    library,
    purse,
    sheets,
    splitting,
    table,
    tagging,
    things,
    trading,
    turn_order,
    wounds,
)
from tracker.model.errors import Refusal
from tracker.model.text import brief, listing, unknown
from tracker.rules.commands.command import Command
from tracker.rules.contract.game import Game
from tracker.rules.contract.rules import Rules

GROUPS = ("Fight", "Magic", "Order", "Things", "Sheets", "Fudging", "Library", "Table")


@cache
def commands_of(game: Game) -> tuple[Command, ...]:
    shared = (
        *turn_order.COMMANDS,
        *attacking.commands(game),
        *wounds.commands(game),
        *death.COMMANDS,
        *tagging.commands(game),
        conditions.command(game),
        *checks.commands(game),
        *sheets.commands(game),
        *things.commands(game),
        splitting.SPLIT,
        *trading.COMMANDS,
        purse.PURSE,
        *amending.COMMANDS,
    )
    every = (*shared, *library.COMMANDS, *keeping.COMMANDS, *table.COMMANDS, *game.commands)
    return tuple(sorted(every, key=lambda command: GROUPS.index(command.group)))


@cache
def _by_verb(game: Game) -> dict[str, Command]:
    return {verb: command for command in commands_of(game) for verb in (command.name, *command.aliases)}


def find_command(game: Game, verb: str) -> Command:
    verbs = _by_verb(game)
    if verb.lower() not in verbs:
        refuse_if_foreign(game, verb.lower())
        raise unknown("command", verb, list(verbs), "`dreamtrack commands` lists them, as does ? in the app.")
    return verbs[verb.lower()]


def advancing_commands(game: Game) -> list[Command]:
    """The game's way of going up a level, if it has one."""
    return [command for command in game.commands if "level" in (command.name, *command.aliases)]


def refuse_if_foreign(game: Rules, verb: str, key: str = "") -> None:
    """For a command, or one of its keys, that this game lacks and another has."""
    having = [
        other.title
        for other in games.books()
        for command in commands_of(other)
        if other is not game and verb in (command.name, *command.aliases) and (not key or key in command.keys)
    ]
    if having:
        what = f"{brief(key)} is a key of {verb}" if key else f"{brief(verb)} is a command"
        raise Refusal(f"{what} in {listing(having, 'and')}, but not in {game.title}.")
