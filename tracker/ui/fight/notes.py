"""What is already written, where a command adds to some notes."""

from tracker.rules.commands.args import Args
from tracker.rules.commands.command import Command

MOST_SHOWN = 150


def written_so_far(command: Command, args: Args) -> str:
    """Its end, if it is long, since that is where the new text will go."""
    if command.name == "memo":
        text = args.fight.scene.note
    elif command.name == "note":
        text = " / ".join(who.sheet.note for who in args.many() if who.sheet.note)
    else:
        return ""
    return text if len(text) <= MOST_SHOWN else f"…{text[-MOST_SHOWN:]}"
