"""A whole game. Nothing outside `games/` knows more about one than this."""

from tracker.rules.commands.command import Command
from tracker.rules.contract.combat import Combat
from tracker.rules.contract.display import Display
from tracker.rules.contract.rules import Rules
from tracker.rules.contract.tactics import Tactics


class Game(Rules):
    """Its `Rules`, and one part for each other job. A fight holds only the rules; `games.of` gives all."""

    combat: Combat
    """Its attacks and checks."""
    display: Display
    """How its sheets are shown."""
    tactics: Tactics
    """How the simulator plays it."""
    commands: tuple[Command, ...] = ()
    """The commands that only this game has."""
