"""The `dreamtrack` command: it gathers the subcommands, and turns any failure into one sentence."""

import io
import sys
from functools import cache
from importlib import import_module

import click

from tracker import __version__
from tracker.model.errors import Refusal
from tracker.model.text import clean
from tracker.shell.common import home_option
from tracker.storage.bug_report import report_bug
from tracker.storage.data_folder import DataFolder
from tracker.storage.disk import cannot_use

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

SUBCOMMANDS = {
    "campaign": ("party", "chronicle", "backup", "unpack"),
    "game_files": ("game",),
    "library": ("library",),
    "odds": ("odds",),
    "playing": ("do", "show", "log", "commands"),
    "saves": ("new", "list", "recover", "restore"),
    "screens": ("demo", "open", "watch"),
    "sharing": ("share",),
    "simulating": ("simulate", "design"),
}
"""By their modules. Only the one that is run is imported."""
MODULE_OF = {name: module for module, names in SUBCOMMANDS.items() for name in names}


@cache
def _subcommand(name: str) -> click.Command:
    defined = vars(import_module(f"tracker.shell.{MODULE_OF[name]}")).values()
    command = next(each for each in defined if isinstance(each, click.Command) and each.name == name)
    for each in (command, *getattr(command, "commands", {}).values()):
        home_option(each)
    return command


class _Subcommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(MODULE_OF)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in MODULE_OF:
            return _subcommand(cmd_name)
        self.commands = {name: _subcommand(name) for name in MODULE_OF}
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
    """A combat tracker for DreamScape, Dreaming Awake, Two Selves, d20 and games of your own.

    Alone, it resumes the last fight.
    """
    if context.invoked_subcommand is None:
        context.invoke(_subcommand("open"))


def run() -> None:
    """No user sees a traceback: a refusal is one sentence, and a bug is one sentence and a report."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Left alone, Windows would write to a pipe or a file in its local code page.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    try:
        # `gob*` means combatants, and never the files that it happens to match.
        main(prog_name="dreamtrack", windows_expand_args=False)
    except Refusal as refusal:
        message = str(refusal)
    except OSError as error:
        message = cannot_use(error)
    except Exception as error:
        message = report_bug(DataFolder().path, error, " ".join(sys.argv))
    print(clean(message), file=sys.stderr)
    sys.exit(1)
