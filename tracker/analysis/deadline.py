"""Giving up on odds that take too long."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from time import perf_counter


class TooSlow(Exception):
    """The time limit ran out. Finished parts stay cached, so a later try goes on from there."""


class _Clock(threading.local):
    deadline = inf


clock = _Clock()


@contextmanager
def until(deadline: float) -> Iterator[None]:
    """Give up on enumeration at this `perf_counter` time."""
    before, clock.deadline = clock.deadline, deadline
    try:
        yield
    finally:
        clock.deadline = before


def check_the_time() -> None:
    if perf_counter() > clock.deadline:
        raise TooSlow
