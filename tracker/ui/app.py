"""The Textual app: it hands input to the stack, and what the stack draws to the canvas."""

import asyncio
import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from pathlib import Path

import click
from textual import events
from textual.app import App
from textual.driver import Driver
from textual.message import Message
from textual.messages import TerminalSupportsSynchronizedOutput

from tracker.model.errors import Refusal
from tracker.model.text import clean
from tracker.storage.data_folder import DataFolder
from tracker.storage.safe_file import Damaged
from tracker.ui.kit.canvas import Canvas
from tracker.ui.kit.draw import Line, target_at
from tracker.ui.kit.keyboard import key_names, mend_parser
from tracker.ui.kit.outlet import Outlet
from tracker.ui.kit.signals import Signals
from tracker.ui.kit.stack import ScreenStack
from tracker.ui.kit.theme import Theme
from tracker.ui.navigation import Navigator

READ_AHEAD_AFTER = 0.1
USUAL_THRESHOLD = 700
"""Python's own, for the collector. It keeps each pause short."""
ALL_AT_ONCE = "\x1b[?2026h{}\x1b[?2026l"
"""Synchronised output: a terminal that knows it shows a repaint only once it is whole."""
USED_INPUT = (events.Key, events.Paste, events.MouseDown, events.MouseScrollUp, events.MouseScrollDown)


class Tracker(App[None], inherit_bindings=False, inherit_css=False):
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    TITLE = "dreamtrack"

    def __init__(self, stack: ScreenStack, outlet: Outlet | None = None) -> None:
        """With no outlet, it can only be run headless."""
        super().__init__()
        self.stack, self.outlet, self.signals = stack, outlet, Signals()
        self.can_synchronise = False
        self._theme_name = stack.settings.theme
        self.canvas = Canvas(self._chosen_theme(), self.console)
        self._stopped = threading.Event()
        self._is_woken = False
        self._inbox: deque[Callable[[], None]] = deque()
        self._take_soon: Callable[[], object] = lambda: None
        """Until the app is mounted, input just waits."""

    def _chosen_theme(self) -> Theme:
        name = "mono" if os.environ.get("NO_COLOR") else self._theme_name
        return Theme(name, self.stack.settings.colours, has_sixteen=self.console.color_system == "standard")

    def get_default_screen(self) -> Canvas:
        return self.canvas

    def on_mount(self) -> None:
        loop, context = asyncio.get_running_loop(), copy_context()

        def wake() -> None:
            if not (self._is_woken or self._stopped.is_set()):
                self._is_woken = True
                loop.call_soon_threadsafe(self._catch_up, context=context)

        self.stack.wake, self.stack.repaint = wake, self.paint
        self.stack.copy, self.stack.edit_file = self.copy_to_clipboard, self._edit_file
        self._take_soon = partial(loop.call_soon_threadsafe, self._take_inbox, context=context)
        self._take_soon()
        self.paint()
        threading.Thread(target=self._watch_for_news, daemon=True).start()
        if self.stack.opened:
            threading.Thread(target=self._read_ahead, daemon=True).start()

    def _edit_file(self, path: Path) -> None:
        fault = ""
        with self.suspend():  # It does not resume after an exception.
            try:
                click.edit(filename=str(path))
            except click.ClickException as error:
                fault = error.message
        self.signals.ending = (
            0 if self.signals.ending == signal.SIGINT else self.signals.ending
        )  # The editor's.
        self.canvas.forget()
        if fault:
            raise Refusal(clean(f"{fault}. Set EDITOR to your editor, or open {path} yourself."))

    def _read_ahead(self) -> None:
        """Once the fight is on screen, so that the library and home open without waiting for the disk."""
        if not self._stopped.wait(READ_AHEAD_AFTER):
            import tracker.ui.screens.home.screen  # noqa: F401

            self.stack.cache.read_ahead()
            gc.freeze()  # So that no key waits for the collector to go through all that.

    def on_unmount(self) -> None:
        self._stopped.set()

    def _watch_for_news(self) -> None:
        """A sleeping thread costs far less battery than a Textual timer."""
        while not self._stopped.wait(self.stack.poll_seconds):
            import filelock  # noqa: F401 (loaded here, after the first paint, so that the first action need not)

            if self._must_end() or self.stack.has_news():
                self.stack.wake()

    def _must_end(self) -> bool:
        return bool(self.signals.ending or (self.outlet and self.outlet.has_hung_up))

    def _catch_up(self) -> None:
        self._is_woken = False
        if self._must_end():
            self.exit()
        elif not self.stack.finished:
            self.stack.catch_up()
            self.paint()

    def paint(self) -> None:
        if self.stack.finished:
            self.exit()
        else:
            width, height = self.size
            lines = self.stack.frame(width, height)
            if self._theme_name != self.stack.settings.theme:
                self._theme_name = self.stack.settings.theme
                self.canvas.recolour(self._chosen_theme())
            self._send(lines, width)
            self.stack.odds.start_work()

    def _send(self, lines: list[Line], width: int) -> None:
        """A terminal that is behind misses frames, and gets the latest once it catches up."""
        if self.signals.is_paused or (self.outlet and self.outlet.is_behind):
            return
        codes = self.canvas.change_to(lines, width)
        if codes and self.outlet:
            self.outlet.write(ALL_AT_ONCE.format(codes) if self.can_synchronise else codes)

    def paint_afresh(self) -> None:
        self.canvas.forget()
        self.paint()

    def get_driver_class(self) -> type[Driver]:
        """Input goes straight to the inbox. Output goes to the outlet, since Textual's own queue can fill."""
        app = self

        class Direct(super().get_driver_class()):  # type: ignore[misc]
            def start_application_mode(self) -> None:
                app.signals.pause_with(
                    self.suspend_application_mode, self.resume_application_mode, app.paint_afresh
                )
                super().start_application_mode()

            def run_input_thread(self) -> None:
                """Textual would end in a traceback at a byte that is not UTF-8, or as the terminal closes."""
                with suppress(OSError):
                    while not self.exit_event.is_set():
                        with suppress(UnicodeDecodeError):
                            super().run_input_thread()

            def send_message(self, message: Message) -> None:
                app.can_synchronise |= isinstance(message, TerminalSupportsSynchronizedOutput)
                if isinstance(message, USED_INPUT):
                    app.receive(message)
                elif not isinstance(message, events.InputEvent):
                    super().send_message(message)

            def write(self, data: str) -> None:
                if app.outlet and not app.signals.is_paused:
                    app.outlet.write(data)

            # While the app is paused, the terminal is the shell's, and to touch it would stop the app again.

            def disable_input(self) -> None:
                if not app.signals.is_paused:
                    super().disable_input()

            def stop_application_mode(self) -> None:
                if not app.signals.is_paused:
                    super().stop_application_mode()

            def close(self) -> None:
                super().close()
                if app.outlet:
                    app.outlet.drain()

        return Direct

    def receive(self, event: events.Event) -> None:
        """From any thread. No widget has focus, so nothing is lost, and it is taken in the order it came."""
        self._inbox.append(partial(self._take, event))
        self._take_soon()

    def _take_inbox(self) -> None:
        self.stack.take_together(self._inbox, self.paint)

    def _take(self, event: events.Event) -> None:
        stack = self.stack
        if isinstance(event, events.Key):
            for key in key_names(event, stack.top.takes_text):
                stack.press(key)
        elif isinstance(event, events.Paste):
            stack.paste(event.text)
        elif isinstance(event, events.MouseEvent):
            x, y = event.screen_offset
            target = target_at(self.canvas.lines[y], x) if 0 <= y < len(self.canvas.lines) else ""
            if isinstance(event, events.MouseDown):
                stack.guarded(lambda: stack.top.click(target), f"click {target}")
            else:
                key = "up" if isinstance(event, events.MouseScrollUp) else "down"
                stack.guarded(lambda: stack.top.on_scroll(key, target), "scroll")

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, USED_INPUT):
            self._inbox.append(partial(self._take, event))
            self._take_inbox()
        elif not isinstance(event, events.InputEvent):
            await super().on_event(event)
            if isinstance(event, events.Resize):
                self.paint()


def launch(folder: DataFolder, path: Path | None, *, watch: bool = False, resume: bool = False) -> None:
    """Open a fight, the players' view of one, or with no path, the home screen."""
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout)):
        raise Refusal("That opens a full screen, so it needs a terminal; in a script, use do and show.")
    stack = Navigator(folder)
    if watch:
        from tracker.ui.screens.watch import WatchScreen

        stack.open(WatchScreen(stack, path))
    elif path is None:
        stack.open_home()
    else:
        try:
            stack.open_fight(path)
        except Refusal as refusal:
            if not resume and not isinstance(refusal, Damaged):
                raise
            stack.open_home(path, refusal)
    mend_parser()
    outlet = Outlet(sys.stdout, on_caught_up=lambda: stack.wake())
    app = Tracker(stack, outlet)
    app.signals.end_with(lambda: stack.wake())
    # Odds are worked out on a thread, which must hand back the interpreter as soon as a key comes.
    sys.setswitchinterval(0.0002)
    gc.freeze()
    gc.set_threshold(USUAL_THRESHOLD)
    try:
        app.run()
    finally:
        was_quit = stack.finished
        if not was_quit:
            stack.cut_short()
    stack.backup.finish()
    for last_word in filter(None, (stack.farewell, stack.backup.trouble)):
        print(last_word, file=outlet)
    while not (outlet.drain() or app.signals.ending):
        pass  # Until it has read the codes that put it back as it was, the terminal is no use to the GM.
    if not was_quit:
        sys.exit(128 + app.signals.ending if app.signals.ending else 1)
