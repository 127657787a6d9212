"""Sharing runs among the cores.

The standard pools do not serve. Once the app is killed, their locks leave a warning on the terminal, and
their threads are slow to feed a worker while this one plays.
"""

import multiprocessing
import os
import pickle
import signal
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, suppress
from functools import lru_cache
from itertools import pairwise
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from threading import Event, Lock
from typing import Literal

from tracker.analysis.simulation.job import Job
from tracker.analysis.simulation.simulated_fight import SimulatedFight
from tracker.analysis.simulation.tally import Tally

IN_HAND = 3
"""How many batches a worker is given ahead, so that it never waits for the next."""

Batch = tuple[bytes, str, int]
"""A pickled job, a seed, and the number of runs."""
Helping = Literal["always", "at first", "never"]
"""When the thread that asks plays batches too. It always does if no worker is left."""

_playing = Lock()
"""Simulated fights are shared, and a screen that has just closed may still be finishing a batch."""


@lru_cache(maxsize=16)
def _fight(job: bytes) -> SimulatedFight:
    return SimulatedFight(pickle.loads(job))


def play(batch: Batch) -> Tally:
    job, seed, runs = batch
    with _playing:
        return _fight(job).run(seed, runs)


def _work(pipe: Connection) -> None:
    """A worker's whole life. It ends when the pipe does, so it never outlives the app."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)  # The GM's keys come first.
    # Whatever goes wrong here will again where the batch is played next, and is reported from there.
    with suppress(Exception):
        while True:
            pipe.send(play(pipe.recv()))


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """A process started within never gets it. It would print a traceback if it came during its imports."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # The first spawn would start this, and let the signal through again.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def batches_of(job: Job, seed: int | str, runs: int) -> list[Batch]:
    """Their sizes depend on the fight alone, so that the number of cores changes nothing.

    The first are small, to give an early answer.
    """
    count, pickled = len(job.combatants), pickle.dumps(job)
    small, large = (20, 100) if count <= 30 else (5, 20)
    starts = [*range(0, min(runs, 100), small), *range(100, runs, large)]
    return [(pickled, f"{seed}/{start}", end - start) for start, end in pairwise([*starts, runs])]


class Workers:
    """They start when first needed. `close` stops them at once."""

    def __init__(self, cores: int | None = None, helping: Helping = "always") -> None:
        cores = cores or os.cpu_count() or 1
        self.count = cores - 1 if helping == "always" else cores
        self.helping = helping
        self._processes: dict[Connection, BaseProcess] = {}
        self._in_hand: dict[Connection, deque[int | None]] = {}
        """The index of each batch that a worker has, or None for one that is no longer wanted."""

    def close(self) -> None:
        for pipe in list(self._processes):
            self._dismiss(pipe)

    def _hire(self) -> None:
        # Spawned, because forking a process with threads is unsafe. Spawning needs the real standard error.
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        process = context.Process(target=_work, args=(theirs,), daemon=True)
        with theirs, redirect_stderr(sys.__stderr__), _ctrl_c_held():
            process.start()
        self._processes[ours], self._in_hand[ours] = process, deque()

    def _dismiss(self, pipe: Connection) -> list[int]:
        """Returns the batches that it had."""
        self._processes.pop(pipe).kill()
        pipe.close()
        return [index for index in self._in_hand.pop(pipe) if index is not None]

    def play(self, batches: Sequence[Batch], stop: Event) -> Iterator[tuple[int, Tally]]:
        """Each batch's index and tally, as they come. A dead worker's batches are played by another."""
        self._in_hand = {pipe: deque([None] * len(held)) for pipe, held in self._in_hand.items()}
        waiting = deque(range(len(batches)))
        if self.helping == "at first" and waiting and not self._processes:
            # Workers that are starting up would take the cores from the first answer.
            yield waiting.popleft(), play(batches[0])
        wanted = min(self.count, len(waiting) - (1 if self.helping == "always" else 0))
        with suppress(OSError):
            while len(self._processes) < wanted and not stop.is_set():
                self._hire()
        left = set(waiting)
        while left and not stop.is_set():
            if self.helping == "never" and self._processes:
                played = self._exchange(batches, waiting)
                if not played:
                    wait(list(self._processes), timeout=0.05)
            else:
                # With nothing else to do, it plays what a slow worker still holds.
                own = waiting.popleft() if waiting else max(left)
                played = self._exchange(batches, waiting) | {own: play(batches[own])}
            for index in left & played.keys():
                left.remove(index)
                yield index, played[index]

    def _exchange(self, batches: Sequence[Batch], waiting: deque[int]) -> dict[int, Tally]:
        """Take what the workers have done, and give them more."""
        played = {}
        for pipe, in_hand in list(self._in_hand.items()):
            try:
                while pipe.poll():
                    tally = pipe.recv()
                    if (index := in_hand.popleft()) is not None:
                        played[index] = tally
                    if self.helping == "at first":
                        self.helping = "never"
                # Fewer near the end, or the others would finish first and play the same ones.
                while len(in_hand) < min(IN_HAND, len(waiting)):
                    in_hand.append(index := waiting.popleft())
                    pipe.send(batches[index])
            except (EOFError, OSError):
                waiting.extend(self._dismiss(pipe))
        return played


def simulate(
    workers: Workers, jobs: Sequence[Job], runs: int, seed: int | str, stop: Event
) -> Iterator[list[Tally]]:
    """Each job's totals so far, after each batch. The jobs are of one size, and are played side by side."""
    in_turn = zip(*[batches_of(job, seed, runs) for job in jobs], strict=True)
    tallies = [Tally() for _ in jobs]
    for index, tally in workers.play([batch for batches in in_turn for batch in batches], stop):
        tallies[index % len(jobs)] += tally
        yield tallies.copy()
