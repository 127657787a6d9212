"""A program in a real pseudo-terminal, with an emulated screen. Tests, benchmarks and screenshots use it."""

import os
import select
import signal
import sysconfig
import time
import warnings
from pathlib import Path

import pexpect
import pyte

DREAMTRACK = str(Path(sysconfig.get_path("scripts"), "dreamtrack"))


def _ignore_only(ignored):
    """A program inherits ignored signals, so without this it would act otherwise under `nohup` or `&`."""
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN if number in ignored else signal.SIG_DFL)


class Terminal:
    def __init__(self, *arguments, home, size=(80, 24), program=DREAMTRACK, env=None, ignoring=(), **spawn):
        base = {
            key: value for key, value in os.environ.items() if key not in ("NO_COLOR", "COLUMNS", "LINES")
        }
        ours = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "DREAMTRACK_HOME": str(home)}
        self.screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        self._unseen = b""
        self.output = b""
        self.started = time.perf_counter()
        with warnings.catch_warnings():
            # Python 3.12 warns of any fork beside threads. This child only goes on to start the program.
            warnings.filterwarnings("ignore", ".*use of forkpty", DeprecationWarning)
            self.child = pexpect.spawn(
                program,
                [*arguments],
                dimensions=size[::-1],
                env=base | ours | (env or {}),
                preexec_fn=lambda: _ignore_only(ignoring),
                **spawn,
            )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def send(self, keys):
        os.write(self.child.child_fd, keys.encode())

    def read(self, timeout):
        """The bytes that arrive within the time, or none."""
        if not select.select([self.child.child_fd], [], [], timeout)[0]:
            return b""
        try:
            data = os.read(self.child.child_fd, 1 << 16)
        except OSError:
            return b""
        self._unseen += data
        return data

    def settle(self, quiet=0.15):
        while self.read(quiet):
            pass

    def forget(self):
        """Drop what has arrived, without drawing it."""
        self._unseen = b""

    @property
    def text(self):
        data, self._unseen = self._unseen, b""
        self.output += data
        # The emulator does not know the kitty keyboard codes, and would print their tails.
        self._stream.feed(data.replace(b"\x1b[>25u", b"").replace(b"\x1b[<u", b""))
        rows = (self.screen.buffer[y] for y in range(self.screen.lines))
        return "\n".join("".join(row[x].data for x in range(self.screen.columns)) for row in rows)

    def wait_for(self, text, timeout=30):
        deadline = time.monotonic() + timeout
        while text not in self.text:
            if time.monotonic() > deadline:
                raise AssertionError(f"{text!r} never appeared on:\n{self.text}")
            self.read(0.05)
        return self

    def type(self, *bursts):
        for keys in bursts:
            self.send(keys)
            self.settle()
        return self

    def resize(self, width, height):
        self.screen.resize(height, width)
        self.child.setwinsize(height, width)

    def hang_up(self, timeout=30):
        """Close the window, and return the program's exit status."""
        self.child.ptyproc.fileobj.close()
        deadline = time.monotonic() + timeout
        while self.child.isalive():
            assert time.monotonic() < deadline, "It outlived its terminal."
            time.sleep(0.02)
        return self.child.exitstatus

    def wait_for_exit(self, timeout=30):
        deadline = time.monotonic() + timeout
        while self.child.isalive():
            assert time.monotonic() < deadline, f"still running:\n{self.text}"
            self.read(0.02)
        self.settle(0)
        return self.child.exitstatus

    def kill(self):
        if self.child.isalive():
            self.child.kill(signal.SIGKILL)
            self.child.wait()
        self.child.ptyproc.delayafterclose = 0
        self.child.close()
