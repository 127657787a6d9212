"""What a character has done with this turn, and so what more the rules allow them."""

from typing import NamedTuple

from tracker.language.vocabulary import find_command
from tracker.model.combatant import Combatant
from tracker.play.gate import Gate
from tracker.players.visible import VisibleFight, passes_turn
from tracker.rules.commands.command import Command


class TurnSoFar(NamedTuple):
    used_by: tuple[Command, ...] = ()
    has_leave: bool = False
    """Their phone has begun a turn of several parts, so the GM has agreed to it."""

    def allows(self, command: Command) -> bool:
        if not (command.uses_turn and self.used_by):
            return True
        return all(each.shares_turn for each in (command, *self.used_by))


def turn_so_far(opened: Gate, visible: VisibleFight, own: Combatant) -> TurnSoFar:
    if visible.fight.scene.turn != own.id:
        return TurnSoFar()
    used_by, has_leave = [], False
    for number, played, _ in opened.log():
        if number in visible.held_back:
            continue
        if passes_turn(played):
            break
        if played.action.meaning and played.action.meaning.actor == own.id:
            command = find_command(opened.game, played.action.meaning.verb)
            used_by += [command] if command.uses_turn else []
            has_leave |= command.shares_turn and played.author == own.name
    return TurnSoFar(tuple(used_by), has_leave)
