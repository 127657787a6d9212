"""Timing a program in a pseudo-terminal, from a key going in to the last byte of its repaint coming out."""

import os
import sys
from pathlib import Path
from statistics import median
from time import perf_counter

from scripts.terminal import DREAMTRACK, Terminal

SIZE = (120, 40)
# A terminal that supports synchronised output gets each repaint bracketed, which shows where one ends.
SUPPORTS_SYNC, END_OF_PAINT = "\x1b[?2026;2$y", b"\x1b[?2026l"
BETWEEN_KEYS = 0.025
"""Longer than one frame, so that Textual's limit on repaints holds neither app back."""


class Timed(Terminal):
    def __init__(self, *arguments, home, ready, program=DREAMTRACK):
        super().__init__(*arguments, home=home, size=SIZE, program=program)
        seen = b""
        while ready not in seen:
            seen += self.read(30) or sys.exit(f"It did not start:\n{self.text}")
        self.launch = perf_counter() - self.started

    def warm(self):
        self.send(SUPPORTS_SYNC)
        self.settle(0.3)
        return self

    def next_paint(self, began, patience=2.0):
        seen = b""
        while END_OF_PAINT not in seen:
            data = self.read(patience)
            if not data:
                return None
            seen += data
        return perf_counter() - began

    def key(self, key, quiet=BETWEEN_KEYS):
        """Seconds to the end of the key's repaint, and to the last byte of anything filled in after it."""
        began = perf_counter()
        self.send(key)
        first = last = self.next_paint(began, 0.5)
        while self.read(quiet):
            last = perf_counter() - began
        self.painted, self._unseen = self._unseen, b""
        return first, last

    def memory(self):
        return int(Path(f"/proc/{self.child.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")

    def cpu_seconds(self):
        tasks = Path(f"/proc/{self.child.pid}/task").glob("*/schedstat")
        return sum(int(task.read_text().split()[0]) for task in tasks) / 1e9


def bare(home):
    return Timed(
        str(Path(__file__).with_name("bare_app.py")), home=home, ready=b"ready 0", program=sys.executable
    )


def tracker(home, *arguments, ready=b"saved"):
    return Timed(*arguments, home=home, ready=ready)


def slowest_in_a_hundred(times):
    return sorted(times)[int(0.99 * (len(times) - 1))]


def report(what, value, base, target, unit="ms"):
    """One row of the table. `value` and `base` are lists of seconds, or figures."""
    value, base = (median(each) if isinstance(each, list) else each for each in (value, base))
    scale = {"ms": 1e3, "µs": 1e6, "MB": 1e-6, "%": 100}[unit]
    verdict = ""
    if target is not None:
        verdict = f"≤ {target}× **missed**" if value / base > target else f"≤ {target}×"
    figures = " | ".join(f"{each * scale:.1f} {unit}" for each in (value, base))
    print(f"| {what} | {figures} | {value / base:.2f}× | {verdict} |", flush=True)


def heading(title):
    print(f"\n### {title}\n\n| what | measured | against | ratio | target |\n|---|---|---|---|---|")
