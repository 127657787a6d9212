"""The shell's command that shares a fight with the players' phones."""

import click

from tracker.shell.common import fight_argument, open_fight


@click.command()
@fight_argument
@click.option("--address", default="", metavar="A", help="Which of this laptop's addresses to listen at.")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="0 takes any that is free.")
def share(fight: str, address: str, port: int | None) -> None:
    """Let the players take their turns from their phones. The first line printed is the link."""
    from tracker.shell.sharing_console import run

    run(open_fight(fight), address, port)


COMMANDS = (share,)
