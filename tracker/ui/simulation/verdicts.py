"""A verdict as it is drawn."""

from tracker.analysis.simulation.tally import Tally
from tracker.rules.contract.rules import Rules
from tracker.ui.kit.draw import Line, plain
from tracker.views import simulation

ROLES = {"easy": "good", "fair": "good", "hard": "warn", "even": "warn", "deadly": "bad", "stalemate": "dim"}


def word(tally: Tally) -> Line:
    role = {"warn": "reminder", "bad": "alarm"}.get(ROLES[tally.verdict], ROLES[tally.verdict])
    return plain(tally.verdict.upper().ljust(8), role)


def sentence(game: Rules, tally: Tally) -> str:
    return f"{simulation.headline(tally)}, and {simulation.falls_in_words(game, tally)}"
