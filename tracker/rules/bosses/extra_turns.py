"""More than one turn a round. The extra ones are spread evenly round the order."""

from functools import lru_cache
from math import ceil

from msgspec.structs import replace

from tracker.model import fields
from tracker.model.combatant import Combatant

FIELD = replace(
    fields.number("extra", "Extra turns", high=9, hint="each round", section="At the table"), is_rare=True
)


def are_had_by(who: Combatant) -> bool:
    return "extra" in who.stats


@lru_cache(maxsize=1024)
def places(own: int, count: int, extra: int) -> list[int]:
    """The places before which they take them, given their own among that many."""
    return sorted((own + ceil(n * count / (extra + 1)) - 1) % count + 1 for n in range(1, extra + 1))
