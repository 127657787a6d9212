"""An attack's odds as the GM reads them."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from tracker.analysis.odds import Odds, volley_odds
from tracker.analysis.timing import finished_by
from tracker.model.combatant import Combatant
from tracker.rules.combat.blow import Blow
from tracker.rules.combat.building import Buildup
from tracker.rules.combat.saving import Save
from tracker.rules.contract.rules import Rules
from tracker.rules.fight import Fight


class Forecast(NamedTuple):
    """What an attack may do to one target."""

    odds: Odds
    lands: float
    mean: float
    empties: float
    """The chance that it empties the track."""
    is_exact: bool = True
    """It is not if one blow may change the next, since each is weighed as things stand before the first."""
    is_a_save: bool = False
    """Nobody rolls to hit, so it lands when the target fails."""

    def in_words(self, game: Rules) -> str:
        empties = f"{game.emptied_word} {percent(self.empties)}"
        rough = "" if self.is_exact else " (roughly, since one blow can change the next)"
        lands = "to fail the save" if self.is_a_save else "to hit"
        return f"{percent(self.lands)} {lands}, average {self.mean:.1f}, {empties}{rough}"


def left_on(fight: Fight, target: Combatant, blow: Blow) -> int:
    """The damage that would empty the track, and any that it spills into."""
    tracks = [fight.track(target, name) for name in fight.game.spilling(blow.track)]
    return max(1, sum(track.now + track.temp for track in tracks))


def of_odds(odds: Odds, left: int) -> Forecast:
    return Forecast(odds, float(odds.lands), float(odds.mean), float(odds.at_least(left)))


def are_saves(blows: Sequence[Blow]) -> bool:
    return bool(blows) and all(isinstance(blow, Save) for blow in blows)


def of_blows(blows: Sequence[Blow], left: int) -> Forecast:
    is_exact = not any(blow.sways_the_next for blow in blows[:-1])
    return of_odds(volley_odds(blows), left)._replace(is_exact=is_exact, is_a_save=are_saves(blows))


def percent(chance: float) -> str:
    """Never 0% or 100% for what is only nearly so."""
    rounded = round(100 * chance)
    if rounded == 0 and chance > 0:
        return "<1%"
    if rounded == 100 and chance < 1:
        return ">99%"
    return f"{rounded}%"


def timing_in_words(buildup: Buildup, most: int = 8) -> str:
    """`Ignites: next turn 75%, by turn 3 100%.`"""
    steps = [
        f"{('this turn', 'by next turn')[index] if index < 2 else f'within {index + 1} turns'} "
        + percent(float(chance))
        for index, chance in enumerate(finished_by(buildup))
        if chance
    ]
    return f"Ignites {', '.join(steps[:most])}." if steps else "It cannot be afforded, so it never ignites."


def histogram(shares: dict[int, float], most_bars: int) -> list[tuple[str, float]]:
    """The shares in at most that many bars. Nought keeps a bar to itself."""
    values = [value for value in shares if value]
    bars = [("0", shares[0])] if 0 in shares else []
    if not values:
        return bars
    low, high = min(values), max(values)
    width = ceil((high - low + 1) / max(1, most_bars - len(bars)))
    sums = [0.0] * ((high - low) // width + 1)
    for value in values:
        sums[(value - low) // width] += shares[value]
    for start, share in zip(range(low, high + 1, width), sums, strict=True):
        end = min(high, start + width - 1)
        bars.append((f"{start}–{end}" if end > start else str(start), share))
    return bars
