"""Every command of a game, in the order that help lists them."""

from functools import cache

from tracker.language.verbs import (
    amending,
    attacking,
    bosses,
    fighting,
    keeping,
    leaving,
    library,
    purse,
    sheets,
    table,
    things,
    turn_order,
)
from tracker.model.text import unknown
from tracker.rules.commands.command import Command
from tracker.rules.contract.game import Game

GROUPS = ("Fight", "Magic", "Order", "Things", "Sheets", "Fudging", "Library", "Table")


@cache
def commands_of(game: Game) -> tuple[Command, ...]:
    shared = (
        *turn_order.COMMANDS,
        *attacking.commands(game),
        *fighting.commands(game),
        *bosses.COMMANDS,
        *sheets.commands(game),
        *things.commands(game),
        purse.PURSE,
        *amending.COMMANDS,
    )
    every = (*shared, *library.COMMANDS, *keeping.COMMANDS, leaving.LEAVE, *table.COMMANDS, *game.commands)
    return tuple(sorted(every, key=lambda command: GROUPS.index(command.group)))


@cache
def _by_verb(game: Game) -> dict[str, Command]:
    return {verb: command for command in commands_of(game) for verb in (command.name, *command.aliases)}


def find_command(game: Game, verb: str) -> Command:
    verbs = _by_verb(game)
    if verb.lower() not in verbs:
        raise unknown("command", verb, list(verbs), "`dreamtrack commands` lists them, as does ? in the app.")
    return verbs[verb.lower()]


def advancing_commands(game: Game) -> list[Command]:
    """The game's way of going up a level, if it has one."""
    return [command for command in game.commands if "level" in (command.name, *command.aliases)]
