"""Odds for the screen. They are worked out on a thread and filled in afterwards, so no key waits."""

import threading
from collections.abc import Callable, Hashable
from time import perf_counter, sleep
from typing import Any, TypeVar

from tracker.analysis.deadline import TooSlow, until
from tracker.model.errors import Refusal

T = TypeVar("T")

PER_JOB = 10.0
REMEMBERED = 128
LET_THE_PAINT_OUT = 0.003


class BackgroundOdds:
    def __init__(self, wake: Callable[[], None], shown: bool) -> None:
        self.shown = shown
        self._wake = wake
        self._ready: dict[Hashable, Any] = {}
        self._wanted: dict[Hashable, Callable[[], Any]] = {}
        self.bug: Exception | None = None
        """What went wrong in the background, for the stack to report."""
        self._worker: threading.Thread | None = None
        self._lock = threading.Lock()

    @property
    def waiting(self) -> int:
        """How many results this frame has asked for and not had."""
        return len(self._wanted)

    def begin_frame(self) -> None:
        """What the last frame wanted and this one does not ask for is never worked out."""
        with self._lock:
            self._wanted = {}
            if len(self._ready) > REMEMBERED:
                self._ready = dict(list(self._ready.items())[-REMEMBERED // 2 :])

    def get(self, key: Hashable, work: Callable[[], T]) -> T | None:
        """The result of `work`; None if it is not ready, has no odds, or odds are hidden."""
        if not self.shown:
            return None
        if key not in self._ready:
            with self._lock:
                self._wanted[key] = work
        result: T | None = self._ready.get(key)
        return result

    def start_work(self) -> None:
        """Once the frame is on its way, since starting a thread takes a tenth of a key's time."""
        with self._lock:
            if self._wanted and self._worker is None:
                self._worker = threading.Thread(target=self._work, daemon=True)
                self._worker.start()

    def _result_of(self, work: Callable[[], object]) -> object:
        try:
            with until(perf_counter() + PER_JOB):
                return work()
        except (TooSlow, Refusal):
            return None
        except Exception as bug:
            self.bug = bug
            return None

    def _work(self) -> None:
        sleep(LET_THE_PAINT_OUT)
        shown_at = perf_counter()
        while job := self._next_job():
            key, work = job
            result = self._result_of(work)
            with self._lock:
                self._ready[key] = result
            if perf_counter() - shown_at > 0.1:
                shown_at = perf_counter()
                self._wake()
        self._wake()

    def _next_job(self) -> tuple[Hashable, Callable[[], object]] | None:
        with self._lock:
            for key, work in self._wanted.items():
                if key not in self._ready:
                    return key, work
            self._worker = None
            return None
