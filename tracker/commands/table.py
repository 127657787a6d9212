"""Every command of a game, in the order that help lists them."""

from functools import cache

from tracker.commands import actions, amending, flow, from_library, housekeeping, sheets
from tracker.core.command import Command
from tracker.core.game import Game
from tracker.core.text import unknown

GROUPS = ("Fight", "Magic", "Order", "Sheets", "Fudging", "Library", "Table")


@cache
def commands_of(game: Game) -> tuple[Command, ...]:
    shared = (*flow.COMMANDS, *actions.commands(game), *sheets.commands(game), *amending.COMMANDS)
    every = (*shared, *from_library.COMMANDS, *housekeeping.COMMANDS, *game.commands)
    return tuple(sorted(every, key=lambda command: GROUPS.index(command.group)))


@cache
def _by_verb(game: Game) -> dict[str, Command]:
    return {verb: command for command in commands_of(game) for verb in (command.name, *command.aliases)}


def find_command(game: Game, verb: str) -> Command:
    verbs = _by_verb(game)
    if verb.lower() not in verbs:
        raise unknown("command", verb, list(verbs), "`dreamtrack commands` lists them, as does ? in the app.")
    return verbs[verb.lower()]
