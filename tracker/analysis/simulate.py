"""Many playouts on every core, and what they add up to."""

import multiprocessing
import os
import pickle
import signal
import sys
from collections.abc import Iterator
from contextlib import redirect_stderr, suppress
from functools import lru_cache
from math import sqrt
from threading import Event
from typing import Any, Self

from msgspec.structs import replace

from tracker import games
from tracker.analysis.playout import PARTY, Playout, RandomAsk, Tally
from tracker.model.combatant import Combatant
from tracker.model.errors import MAX_COMBATANTS, Refusal
from tracker.model.text import split_number
from tracker.rules import roster, turns
from tracker.rules.fight import Fight
from tracker.rules.sheets.library_sheet import to_keep

POLICIES = ("best", "never", "always")
BATCH = 50
"""Runs that share one seeded generator. It is fixed, so that the number of cores changes nothing."""
RUNS_PER_COUNT = 500
VERDICTS = ((0.95, "easy"), (0.8, "fair"), (0.6, "hard"), (0.4, "even"), (0.0, "deadly"))


@lru_cache(maxsize=1)
def _playout(job: bytes) -> Playout:
    key, scene, combatants, policy = pickle.loads(job)
    return Playout(Fight(games.load(key), scene, combatants), policy)


def _run_batch(task: tuple[bytes, str, int]) -> Tally:
    job, seed, runs = task
    return _playout(job).run(seed, runs)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)  # The GM's keys come first.


def check_sides(fight: Fight) -> None:
    sides = {who.side for who in fight.roster if not who.away}
    has_party = not sides.isdisjoint(PARTY)
    if not has_party or "foe" not in sides:
        lacking = "a foe" if has_party else "a pc or an ally"
        raise Refusal(f"A simulation needs two sides; add {lacking} first.")
    if not turns.anyone_can_act(fight):
        raise Refusal("Everyone is down, so there is nothing to simulate.")


class Simulator:
    """A pool of workers. Leaving the `with` block stops them at once."""

    def __init__(self, cores: int | None = None, stop: Event | None = None) -> None:
        self.stop = stop or Event()
        # Spawned, because forking a process with threads is unsafe. Spawning needs the real standard error.
        with redirect_stderr(sys.__stderr__):
            self.pool = multiprocessing.get_context("spawn").Pool(cores, _start_worker)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.pool.terminate()

    def run(self, fight: Fight, runs: int, seed: int, policy: str = "best") -> Iterator[Tally]:
        """The totals so far, after each batch."""
        check_sides(fight)
        job = pickle.dumps((fight.game.key, fight.scene, fight.combatants, policy))
        tasks = ((job, f"{seed}/{done}", min(BATCH, runs - done)) for done in range(0, runs, BATCH))
        tally = Tally()
        batches = self.pool.imap(_run_batch, tasks)
        while tally.runs < runs and not self.stop.is_set():
            with suppress(multiprocessing.TimeoutError):
                tally += batches.next(timeout=0.05)
                yield tally

    def even(
        self, fight: Fight, foe: Combatant, seed: int, policy: str = "best"
    ) -> Iterator[dict[int, Tally]]:
        """Search for the number of this foe that makes the fight even. Yields each count tried so far."""
        tried: dict[int, Tally] = {}
        room = MAX_COMBATANTS - len(fight.scene.order) + len(_copies(fight, foe))
        easy, hard = 0, room + 1
        while hard - easy > 1:
            count = min(max(1, 2 * easy), room) if hard > room else (easy + hard) // 2
            for tally in self.run(_with_copies(fight, foe, count, seed), RUNS_PER_COUNT, seed, policy):
                tried[count] = tally
                yield tried.copy()
            if self.stop.is_set():
                return
            if 2 * tried[count].wins > RUNS_PER_COUNT:
                easy = count
            else:
                hard = count


def _copies(fight: Fight, foe: Combatant) -> list[Combatant]:
    stem = split_number(foe.name)[0].casefold()
    return [who for who in fight.roster if who.side == "foe" and split_number(who.name)[0].casefold() == stem]


def _with_copies(fight: Fight, foe: Combatant, count: int, seed: int) -> Fight:
    """The fight from a new initiative, with `count` fresh copies of the foe in place of those there."""
    fight, ask = fight.copy(), RandomAsk("best", str(seed))
    roster.remove(fight, ask, _copies(fight, foe))
    fight.scene = replace(
        fight.scene, round=0, turn=None, resume=None, interrupted=(), delayed=(), holding=()
    )
    for who in fight.roster:
        fight.game.end_turn(fight, ask, fight.change(who, initiative=None, joins=0))
    sheet = to_keep(fight, replace(foe, side="foe"), split_number(foe.name)[0])
    roster.add(fight, ask, sheet, count)
    return fight


def nearest_even(tried: dict[int, Tally]) -> int:
    return min(tried, key=lambda count: (abs(tried[count].wins / tried[count].runs - 0.5), -count))


def margin(tally: Tally) -> float:
    """Half the width of the 95% Wilson interval, which stays honest near 0 and 1."""
    z, n, p = 1.96, tally.runs, tally.wins / tally.runs
    return z * sqrt(p * (1 - p) / n + z * z / (4 * n * n)) / (1 + z * z / n)


def verdict(tally: Tally) -> str:
    if 2 * tally.stalemates > tally.runs:
        return "stalemate"
    return next(word for least, word in VERDICTS if tally.wins / tally.runs >= least)


def report(fight: Fight, tally: Tally) -> dict[str, Any]:
    runs = tally.runs
    party = [who.name for who in fight.roster if who.side in PARTY and not who.away]
    return {
        "runs": runs,
        "party_wins": tally.wins / runs,
        "margin": round(margin(tally), 4),
        "stalemates": tally.stalemates / runs,
        "verdict": verdict(tally),
        "rounds_mean": sum(rounds * count for rounds, count in tally.rounds.items()) / runs,
        "rounds": {str(rounds): count for rounds, count in sorted(tally.rounds.items())},
        "party": [
            {"name": name, "falls": tally.fell[name] / runs}
            | {"damage_taken": tally.taken[name] / runs, "spent": tally.spent[name] / runs}
            for name in party
        ],
        "rolls": tally.rolls,
    }
