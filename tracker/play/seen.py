"""What an author was looking at, and whether their request still means what they meant."""

from typing import NamedTuple

from tracker import games
from tracker.language.vocabulary import find_command
from tracker.model import words
from tracker.model.errors import Stale
from tracker.play.question import Question
from tracker.rules.commands.command import BY
from tracker.rules.fight import Fight


class Seen(NamedTuple):
    question: int
    """The revision at which the open question was asked, or 0 if there was none."""
    revision: int | None = None
    """None for a script, which sees only the questions that it is to answer."""
    turn: tuple[int, int | None] | None = None
    """The round, and whose turn it was."""


def refuse_if_stale(seen: Seen, now: Seen, fight: Fight, question: Question | None, line: str) -> None:
    """What names its people still stands when the fight has moved on. What leans on the moment does not."""
    if seen.question != now.question:
        if question:
            raise Stale(f"The fight has moved on, so that was not taken. It now asks: {question.prompt}")
        raise Stale("That question has been answered or cancelled elsewhere, so that was not taken.")
    if seen.revision in (None, now.revision) or not line.strip() or line.lstrip().startswith("#"):
        return
    command = find_command(games.of(fight), line.split()[0])
    if command.run is None:
        raise Stale(
            f"Another action has been made since, so {command.name} was not done; look, and try again."
        )
    is_by_turn = command.has_actor and not any(word.key == BY.name for word in words.split(line))
    if seen.turn != now.turn and (command.moves_turn or is_by_turn):
        raise Stale(f"The turn has moved on, so {command.name} was not done; look, and try again.")
