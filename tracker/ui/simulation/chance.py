"""The party's chance from here, for the fight's header."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from threading import Event

from tracker.analysis.forecast import percent
from tracker.analysis.simulation.workers import Workers, simulate
from tracker.model.errors import Refusal
from tracker.play.gate import Gate
from tracker.play.simulating import job_of
from tracker.rules.fight import Fight
from tracker.ui.kit.draw import BLANK, Line, plain
from tracker.ui.simulation.runner import Runner

RUNS = 1000


class LiveChance:
    """No key does any of the work. The app's poll finds the fight changed, and one worker plays it."""

    def __init__(self, opened: Gate, wake: Callable[[], None]) -> None:
        self.opened = opened
        self.runner = Runner(wake, Workers(1, helping="never"))
        self._asked: Fight | None = None
        self._known: tuple[Fight, float] | None = None

    @property
    def is_stale(self) -> bool:
        return self.opened.fight is not self._asked

    def catch_up(self) -> None:
        with suppress(Refusal):  # There is only one side, or the dice are too large: it has nothing to show.
            self.runner.raise_any_fault()
            if self.is_stale:
                self._start()

    def _start(self) -> None:
        fight = self._asked = self.opened.fight
        self.runner.stop()
        known, self._known = self._known, None
        if fight.scene.ended:
            return
        job, seed = job_of(self.opened), self.opened.state.seed
        self._known = known

        def work(workers: Workers, stop: Event) -> Iterable[None]:
            for (tally,) in simulate(workers, [job], RUNS, seed, stop):
                if tally.runs == RUNS:
                    self._known = fight, tally.party_wins
            return ()

        self.runner.start(work)

    def line(self) -> Line:
        """It is dim while it is for an earlier moment."""
        if self._known is None:
            return BLANK
        fight, wins = self._known
        return plain(f" · party wins {percent(wins)}", "accent" if fight is self.opened.fight else "dim")
