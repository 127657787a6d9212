"""Trying a player's line in their blind fight, to learn what the GM would be warned of."""

from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from tracker.library.contents import Contents
from tracker.model.combatant import Combatant
from tracker.model.errors import Limit
from tracker.play.engine import Engine
from tracker.players.fights import spelled
from tracker.rules.fight import Fight
from tracker.rules.sheets.links import FOE
from tracker.rules.state import State


class Trial(NamedTuple):
    limit: str = ""
    """The rule that it breaks, which only the GM can waive."""
    warnings: tuple[str, ...] = ()
    after: Fight | None = None
    """How it leaves the blind fight, if that does not depend on dice or choices."""


def tried(blind: Fight, own: Combatant, line: str) -> Trial:
    # The library is the GM's, so any foe that an item names is left for the real fight to find.
    fight, own = blind.copy(), blind.latest(own)
    links = chain.from_iterable(fight.game.link_fields.values())
    no_foes = {field.key: "" for field in links if field.refers_to == FOE}
    fight.change_sheet(own, items=tuple(replace(item, traits=item.traits | no_foes) for item in own.items))
    try:
        outcome = Engine(Contents(fight.game), lambda _: None).execute(State(fight, demo=1), None, line)
    except Limit as limit:
        return Trial(limit.reason)
    lines = outcome.question.lines if outcome.question else outcome.lines
    warnings = [spelled(line.aside, {own.id: own.name}) for line in lines if line.tone == "reminder"]
    is_certain = not (outcome.question or outcome.state.draws)
    return Trial(
        "", tuple(dict.fromkeys(filter(None, warnings))), outcome.state.fight if is_certain else None
    )
