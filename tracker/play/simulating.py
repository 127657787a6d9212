"""An open fight, as the simulator is given it."""

from msgspec.structs import replace

from tracker import games
from tracker.analysis.simulation.job import USUAL, Job, Manner, job_for, summonable
from tracker.language.vocabulary import commands_of
from tracker.model.action import Meaning
from tracker.play.gate import Gate
from tracker.rules.state import State


def _has_acted(state: State) -> bool:
    commands = commands_of(games.of(state.fight))
    moving = [command.name for command in commands if command.moves_turn]
    using = [command.name for command in commands if command.uses_turn]
    for played in reversed(state.past.recent):
        meaning = played.action.meaning or Meaning("")
        if meaning.verb in moving or played.before.scene.keys() & {"turn", "round", "extras"}:
            return False
        if meaning.verb in using and meaning.actor == state.fight.scene.turn:
            return True
    return False


def job_of(opened: Gate, manner: Manner = USUAL) -> Job:
    """The fight from where it stands."""
    fight = opened.fight
    job = job_for(fight, summonable(opened.library, [who.sheet for who in fight.roster]), manner)
    return replace(job, has_acted=_has_acted(opened.state))
