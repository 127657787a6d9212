"""Output that never makes its writer wait, though the terminal stops reading or goes away."""

import io
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TextIO

PATIENCE = 2.0
"""How long a program that is stopping waits for the terminal to take the last of its output."""
MOST_WAITING = 32_000
"""Bytes. With more than this waiting, the terminal is behind."""


class Outlet(io.TextIOBase):
    """A stand-in for a stream. A thread of its own writes what it is given, in order."""

    def __init__(self, stream: TextIO, on_caught_up: Callable[[], None] = lambda: None) -> None:
        self._encoding, self._on_caught_up = stream.encoding, on_caught_up
        self._is_terminal = stream.isatty()
        # Unbuffered, since a thread that waits in a buffered write stops Python from exiting cleanly.
        self._file = open(stream.fileno(), "wb", buffering=0, closefd=False)  # noqa: SIM115
        self._waiting = bytearray()
        self._changed = threading.Condition()
        threading.Thread(target=self._pass_on, daemon=True).start()

    def isatty(self) -> bool:
        return self._is_terminal

    @property
    def is_behind(self) -> bool:
        return len(self._waiting) > MOST_WAITING

    @property
    def has_hung_up(self) -> bool:
        """A terminal that has been closed no longer answers as one. That takes no signal."""
        return self._is_terminal and not os.isatty(self._file.fileno())

    def write(self, text: str) -> int:
        data = text.encode(self._encoding, "replace")
        with self._changed:
            self._waiting += data
            self._changed.notify_all()
        return len(text)

    def drain(self) -> bool:
        """Wait a while for all of it to be written, and say whether it was."""
        with self._changed:
            return self._changed.wait_for(lambda: not self._waiting, PATIENCE)

    def _pass_on(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting)
                data = bytes(self._waiting)
            with suppress(OSError):  # Nobody is left to read it.
                self._write_all(data)
            with self._changed:
                was_behind = self.is_behind
                del self._waiting[: len(data)]
                self._changed.notify_all()
            if was_behind:
                self._on_caught_up()

    def _write_all(self, data: bytes) -> None:
        while data:
            if written := self._file.write(data):
                data = data[written:]
            else:
                time.sleep(0.01)  # It is full, and another program has left it non-blocking.
