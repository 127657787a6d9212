"""The `dreamtrack` command: it gathers the subcommands."""

from functools import cache
from importlib import import_module

import click

from tracker import __version__
from tracker.shell.common import home_option
from tracker.shell.start import resume_last_fight

EXAMPLES = """\b
Examples:
  dreamtrack demo                        try a ready-made fight
  dreamtrack new Mill --game dreamscape
  dreamtrack do Mill "party Wayfarers" "add 4 Goblin" start
  dreamtrack open Mill
  dreamtrack odds Mill "attack gob2 by=Torvald"
  dreamtrack log Mill --markdown         a recap to send to the players
  dreamtrack watch                       in a second window, for the players
"""

MODULES = ("playing", "screens", "saves", "odds", "campaign", "library", "sharing", "simulating")
"""Those that hold subcommands, the most used first."""


@cache
def _commands_in(module: str) -> dict[str, click.Command]:
    commands = import_module(f"tracker.shell.{module}").COMMANDS
    for command in commands:
        for each in (command, *getattr(command, "commands", {}).values()):
            home_option(each)
    return {command.name: command for command in commands}


def _every_command() -> dict[str, click.Command]:
    return {name: command for module in MODULES for name, command in _commands_in(module).items()}


class _Subcommands(click.Group):
    """Imports modules only until it has found the subcommand, which shortens every launch."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_every_command())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for module in MODULES:
            if command := _commands_in(module).get(cmd_name):
                return command
        self.commands = _every_command()
        return None  # Click suggests the nearest of `commands`.


@click.group(
    cls=_Subcommands,
    invoke_without_command=True,
    epilog=EXAMPLES,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="dreamtrack", message="%(prog)s %(version)s")
@home_option
@click.pass_context
def main(context: click.Context) -> None:
    """A combat tracker for DreamScape, Dreaming Awake and Two Selves. Alone, it resumes the last fight."""
    if context.invoked_subcommand is None:
        resume_last_fight()
