"""What each sheet does best: its ways to harm each opponent, its cure, and its opening."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from time import perf_counter
from typing import NamedTuple

from tracker.analysis.outcomes import TooSlow, until
from tracker.analysis.simulation.distribution import Distribution, amounts_of
from tracker.analysis.simulation.shared_sheets import CombatSheet, Payment, SharedSheet, SheetCache, turns_for
from tracker.analysis.simulation.strikes import Strike, strike_of
from tracker.model.errors import Refusal
from tracker.rules.contract.moves import Move

MOST_SECONDS = 2.0


class RatedAttack(NamedTuple):
    """A move against one opponent."""

    move: Move
    payments: Distribution[Payment] | None
    """None if it changes nothing on the sheet, which spares a draw."""
    strikes: list[Strike]
    track: int
    rate: float
    """The mean damage for each turn spent."""


class BestMoves(dict[CombatSheet, list[RatedAttack]]):
    """For each opponent, the best way against each of their tracks. They are worked out as they are met."""

    def __init__(self, cache: "MoveCache", sheet: SharedSheet) -> None:
        self.cache, self.sheet = cache, sheet
        tracks = sheet.cache.tracks
        self.begun = next((move for move in sheet.moves if move.is_begun and move.purpose != "harm"), None)
        cures = [move for move in sheet.moves_to("heal") if move.track in tracks]
        self.cures = [
            (move, tracks.index(move.track)) for move in sorted(cures, key=_healing_rate, reverse=True)
        ]
        self.openings = sheet.moves_to("summon") + sheet.moves_to("hinder", "help")
        self.a_round = _Rounds(self)
        self.has_more_than_harm = bool(self.begun or self.cures or self.openings)

    def rate(self, target: CombatSheet) -> float:
        """The most damage for each turn spent that they can do to that opponent."""
        attacks = self[target]
        return attacks[0].rate if attacks else 0

    def __missing__(self, target: CombatSheet) -> list[RatedAttack]:
        sheet, chosen = self.sheet, dict[int, RatedAttack]()
        rated = [(move, self.cache.strikes(sheet, move, target)) for move in sheet.moves_to("harm")]
        for move, (strikes, turns) in sorted(rated, key=lambda each: -_rate(each[0], *each[1])):
            rate = _rate(move, strikes, turns)
            if strikes and (rate or move.is_begun) and strikes[0].track not in chosen:
                payments = sheet.payments(move)
                if payments:
                    is_free = payments.outcomes == [Payment(sheet, 1, 0)]
                    track = strikes[0].track
                    chosen[track] = RatedAttack(
                        move, None if is_free else payments, strikes, track, rate or 0.01
                    )
        attacks = self[target] = list(chosen.values())
        return attacks


class _Rounds(dict[CombatSheet, float]):
    """For each opponent, a sheet's mean damage in a whole round."""

    def __init__(self, best: BestMoves) -> None:
        self.best = best

    def __missing__(self, target: CombatSheet) -> float:
        sheet = self.best.sheet
        turns = 0 if sheet.loses_turns else 1 + sheet.extra_turns
        damage = self[target] = turns * self.best.rate(target)
        return damage


def _rate(move: Move, strikes: list[Strike], turns: int) -> float:
    return sum([strike.mean for strike in strikes]) / (turns * turns_for(move))


@lru_cache(maxsize=4096)
def healing_of(move: Move) -> float:
    """On average."""
    assert move.healing
    return amounts_of(move.healing).mean()


def _healing_rate(move: Move) -> float:
    return healing_of(move) / turns_for(move)


class MoveCache(dict[SharedSheet, BestMoves]):
    """Each sheet's best, where everyone defends by one policy."""

    def __init__(self, sheets: SheetCache, policy: str) -> None:
        self.sheets, self.policy = sheets, policy
        self.seconds_spent = 0.0
        """On odds, in the present batch of runs."""
        self._strikes: dict[tuple[CombatSheet, Hashable, CombatSheet], tuple[list[Strike], int]] = {}

    def __hash__(self) -> int:  # type: ignore[override]
        """It only grows, so what is worked out from it can be cached."""
        return id(self)

    def __missing__(self, sheet: SharedSheet) -> BestMoves:
        best = self[sheet] = BestMoves(self, sheet)
        return best

    @contextmanager
    def _on_the_clock(self) -> Iterator[None]:
        began = perf_counter()
        try:
            with until(began + MOST_SECONDS - self.seconds_spent):
                yield
        except TooSlow:
            raise Refusal("The dice in this fight are too large to simulate.") from None
        self.seconds_spent += perf_counter() - began

    def strikes(self, sheet: SharedSheet, move: Move, target: CombatSheet) -> tuple[list[Strike], int]:
        """The move's blows against that opponent, and how many turns pass before it can be made again."""
        sheets, key = self.sheets, (sheet.combat, move.key, target)
        if key not in self._strikes:
            table = sheets.table_for(sheet.who, target.who)
            blows = [blow for blow in move.blows(table, *table.roster) if blow.track in sheets.tracks]
            feeds = move.healing is not None
            with self._on_the_clock():
                strikes = [
                    strike_of(sheets, self.policy, sheet.combat, target, blow, feeds) for blow in blows
                ]
            self._strikes[key] = strikes, blows[0].turns if blows else 1
        return self._strikes[key]
