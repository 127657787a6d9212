"""A long job in the shell: it shows its progress, and a signal stops it with what it has."""

import signal
import sys
import threading
from time import monotonic
from typing import Self

import click

STOPPING = ("SIGINT", "SIGTERM", "SIGHUP")


class LongJob:
    def __init__(self) -> None:
        self.stop = threading.Event()
        self._signal = 0
        self._is_live = sys.stderr.isatty()
        self._next_report = monotonic() + (0.3 if self._is_live else 2)
        self._width = 0

    def __enter__(self) -> Self:
        numbers = [getattr(signal, name) for name in STOPPING if hasattr(signal, name)]
        self._handlers = {number: signal.signal(number, self._on_signal) for number in numbers}
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, handler)
        if self._width:
            click.echo("\r" + " " * self._width + "\r", nl=False, err=True)

    def _on_signal(self, number: int, _: object) -> None:
        self._signal = number
        self.stop.set()

    def report(self, progress: str) -> None:
        """On a terminal it is one line that changes. Anywhere else, it is a line every two seconds."""
        if monotonic() < self._next_report:
            return
        self._next_report = monotonic() + (0.1 if self._is_live else 2)
        if self._is_live:
            line = f"{progress}  Ctrl+C stops"
            self._width = max(self._width, len(line))
            click.echo("\r" + line.ljust(self._width), nl=False, err=True)
        else:
            click.echo(progress, err=True)

    def finish(self) -> None:
        """Once the results are out. A job that was stopped says so, and exits as the signal would have."""
        if self._signal:
            click.echo("It was stopped early.", err=True)
            sys.exit(128 + self._signal)
