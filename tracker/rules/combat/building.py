"""Something that is paid for over several turns, such as a spell."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from msgspec import Struct

from tracker.model.combatant import Combatant
from tracker.rules.combat.blow import Blow
from tracker.rules.rolls import Roll


class Buildup(Struct, frozen=True, cache_hash=True):
    needed: int
    now: int | None
    """What can go in on this turn. None if that has yet to be rolled."""
    each_turn: Roll | None
    """What a turn brings, which is at least 1. None if it can never be finished."""

    def turns(self) -> tuple[int, int] | None:
        """The fewest and the most turns that it takes, counting this one."""
        if self.each_turn is None:
            return None
        least, most = (shown + self.each_turn.bonus for shown in self.each_turn.span())
        left, spent = max(0, self.needed - (self.now or 0)), 0 if self.now is None else 1
        return max(1, spent + ceil(left / most)), max(1, spent + ceil(left / least))


class Building(NamedTuple):
    buildup: Buildup
    blows: Sequence[tuple[Combatant, Blow]]
    """What it will strike when it is finished, as things stand."""
