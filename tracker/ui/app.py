"""The Textual app: it hands input to the desk, and what the desk draws to the canvas."""

import asyncio
import gc
import os
import sys
import threading
from contextvars import copy_context
from pathlib import Path

# Textual reads these as it is imported. By default it waits 100 ms on Esc, and 17 ms between repaints.
os.environ.setdefault("ESCDELAY", "30")
os.environ.setdefault("TEXTUAL_FPS", "240")

from textual import events
from textual.app import App
from textual.screen import Screen

from tracker.core.errors import Refusal
from tracker.storage.home import Home
from tracker.storage.safe_file import Damaged
from tracker.ui.canvas import Canvas
from tracker.ui.desk import Desk
from tracker.ui.draw import target_at
from tracker.ui.keyboard import keep_escapes_in_bursts, key_name
from tracker.ui.theme import Theme


class Tracker(App[None], inherit_bindings=False):
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    TITLE = "dreamtrack"

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk
        theme = "mono" if os.environ.get("NO_COLOR") else desk.settings.theme
        self.canvas = Canvas(Theme(theme, desk.settings.colours), self.console)
        self._stopped = threading.Event()
        self._is_woken = False

    def get_default_screen(self) -> Screen[None]:
        return self.canvas

    def on_mount(self) -> None:
        loop, context = asyncio.get_running_loop(), copy_context()

        def wake() -> None:
            if not (self._is_woken or self._stopped.is_set()):
                self._is_woken = True
                loop.call_soon_threadsafe(self._catch_up, context=context)

        self.desk.wake = wake
        self.paint()
        threading.Thread(target=self._watch_for_news, daemon=True).start()

    def on_unmount(self) -> None:
        self._stopped.set()

    def _watch_for_news(self) -> None:
        """A sleeping thread costs far less battery than a Textual timer."""
        while not self._stopped.wait(self.desk.poll_seconds):
            import filelock  # noqa: F401 (loaded here, after the first paint, so that the first action need not)

            if any(view.has_news() for view in self.desk.views[:]):
                self.desk.wake()

    def _catch_up(self) -> None:
        self._is_woken = False
        if not self.desk.finished:
            self.desk.catch_up()
            self.paint()

    def paint(self) -> None:
        if self.desk.finished:
            self.exit()
        else:
            width, height = self.size
            self.canvas.show(self.desk.frame(width, height), width)

    async def on_event(self, event: events.Event) -> None:
        """Input goes straight to the desk, in the order it came. No widget has focus, so none is lost."""
        desk = self.desk
        if isinstance(event, events.Key):
            if key := key_name(event):
                desk.press(key)
        elif isinstance(event, events.Paste):
            desk.paste(event.text)
        elif isinstance(event, events.MouseDown | events.MouseScrollUp | events.MouseScrollDown):
            x, y = event.screen_offset
            target = target_at(self.canvas.lines[y], x) if 0 <= y < len(self.canvas.lines) else ""
            if isinstance(event, events.MouseDown):
                desk.guarded(lambda: desk.top.click(target), f"click {target}")
            else:
                key = "up" if isinstance(event, events.MouseScrollUp) else "down"
                desk.guarded(lambda: desk.top.on_scroll(key, target), "scroll")
        elif isinstance(event, events.InputEvent):
            return
        else:
            await super().on_event(event)
            if not isinstance(event, events.Resize):
                return
        self.paint()


def launch(home: Home, path: Path | None, watch: bool = False, resume: bool = False) -> None:
    """Open a fight, the players' view of one, or with no path, the home screen."""
    desk = Desk(home)
    if watch:
        from tracker.ui.watch import WatchScreen

        desk.open(WatchScreen(desk, path))
    elif path is None:
        desk.open_home()
    else:
        try:
            desk.open_fight(path)
        except Refusal as refusal:
            if not resume and not isinstance(refusal, Damaged):
                raise
            desk.open_home(path, refusal)
    keep_escapes_in_bursts()
    app = Tracker(desk)
    # Odds are worked out on a thread, which must hand back the interpreter as soon as a key comes.
    sys.setswitchinterval(0.0002)
    gc.freeze()
    gc.enable()
    app.run()
    if desk.farewell:
        print(desk.farewell)
