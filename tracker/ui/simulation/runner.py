"""Simulating behind a screen, so that keys are answered all the while."""

import threading
from collections.abc import Callable, Iterable
from functools import partial
from time import monotonic

from tracker.analysis.simulation.workers import Workers

REPAINT_SECONDS = 0.08

Work = Callable[[Workers, threading.Event], Iterable[object]]
"""It yields whenever there is more to show, and gives up once the event is set."""


class Runner:
    """One piece of work at a time. Starting another stops the last."""

    def __init__(self, wake: Callable[[], None], workers: Workers) -> None:
        self._wake, self._workers = wake, workers
        self._stop = threading.Event()
        self._stop.set()
        self._busy = threading.Lock()
        self._fault: Exception | None = None

    @property
    def is_running(self) -> bool:
        return not self._stop.is_set()

    def start(self, work: Work) -> None:
        self.stop()
        self._stop = threading.Event()
        self._when_free(partial(self._run, work, self._stop))

    def _when_free(self, step: Callable[[], None]) -> None:
        def run() -> None:
            with self._busy:
                step()

        threading.Thread(target=run, daemon=True).start()

    def _run(self, work: Work, stop: threading.Event) -> None:
        if stop.is_set():
            return
        shown = 0.0
        try:
            for _ in work(self._workers, stop):
                if monotonic() - shown > REPAINT_SECONDS:
                    shown = monotonic()
                    self._wake()
        except Exception as fault:
            self._fault = fault
        stop.set()
        self._wake()

    def stop(self) -> None:
        self._stop.set()

    def close(self) -> None:
        self.stop()
        self._when_free(self._workers.close)

    def raise_any_fault(self) -> None:
        """On the screen's own thread, where it can be told to the GM."""
        fault, self._fault = self._fault, None
        if fault:
            raise fault
