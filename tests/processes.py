"""Catching the processes that a test leaves behind."""

import ctypes
import os
import sys
import time
from contextlib import contextmanager, suppress

import psutil

GRACE = 10
"""Seconds for one that is already on its way out."""
PR_SET_CHILD_SUBREAPER = 36


def adopt_orphans():
    """On Linux, a process whose parent has died then still counts as ours."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def _running(apart_from):
    """Each process below this one, with its command line, but for those given and their own."""
    found = {}
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if process.status() == psutil.STATUS_ZOMBIE or apart_from & {process, *process.parents()}:
                continue
            command = " ".join(process.cmdline())
            # multiprocessing keeps one of these for as long as the process that used it.
            if not ("multiprocessing.resource_tracker" in command and process.ppid() == os.getpid()):
                found[process] = command
    return found


@contextmanager
def none_left_behind(grace=GRACE):
    earlier = set(psutil.Process().children())
    yield
    deadline = time.monotonic() + grace
    while (left := _running(earlier)) and time.monotonic() < deadline:
        time.sleep(0.02)
    for process in left:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    assert not left, f"Left running: {list(left.values())}"
