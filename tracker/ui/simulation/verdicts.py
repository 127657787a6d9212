"""A verdict as it is drawn."""

from tracker.analysis.simulation.tally import Tally
from tracker.ui.kit.draw import Line, plain

ROLES = {"easy": "good", "fair": "good", "hard": "warn", "even": "warn", "deadly": "bad", "stalemate": "dim"}


def word(tally: Tally) -> Line:
    role = {"warn": "reminder", "bad": "alarm"}.get(ROLES[tally.verdict], ROLES[tally.verdict])
    return plain(tally.verdict.upper().ljust(8), role)
