"""What the app does when it is told from outside to end, to pause or to go on."""

import asyncio
import os
import signal
import sys
from collections.abc import Callable

Step = Callable[[], None]

ENDING = [getattr(signal, name) for name in ("SIGHUP", "SIGINT", "SIGTERM") if hasattr(signal, name)]
STOP_AGAIN_AFTER = 0.1
"""`kill` wakes a stopped job so that it can end, and the two signals may be seen in either order."""


class Signals:
    def __init__(self) -> None:
        self.ending = 0
        """The signal that is ending the app, if one is."""
        self.is_paused = False
        """Whether the terminal has been given back to the shell."""

    def end_with(self, end: Step) -> None:
        """The handlers outlast the event loop, so that a second signal cannot cut the last save short."""

        def on_signal(number: int, _: object) -> None:
            self.ending = number
            end()

        for number in ENDING:
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, on_signal)

    def pause_with(self, suspend: Step, resume: Step, repaint: Step) -> None:
        """Textual's own handlers could stop it in mid-save, with the lock held. These wait their turn."""
        if sys.platform == "win32":
            return
        loop = asyncio.get_running_loop()

        def give_back() -> None:
            if not self.is_paused:
                suspend()
                self.is_paused = True

        def stop() -> None:
            if not self.ending:
                give_back()
                os.kill(os.getpid(), signal.SIGSTOP)

        def go_on() -> None:
            if _is_in_background():
                loop.call_later(STOP_AGAIN_AFTER, lambda: stop() if _is_in_background() else go_on())
            elif not self.ending:
                give_back()  # SIGSTOP gives no warning, so this may not have been done.
                self.is_paused = False
                resume()
                repaint()

        loop.add_signal_handler(signal.SIGTSTP, stop)
        loop.add_signal_handler(signal.SIGCONT, go_on)


def _is_in_background() -> bool:
    if sys.platform == "win32":
        return False
    try:
        return os.tcgetpgrp(0) != os.getpgrp()
    except OSError:
        return False
