"""The stack of screens: the one state machine that takes every key in order. It knows no Textual."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from tracker.library.folder_cache import FolderCache
from tracker.model.errors import MAX_LINE, Refusal
from tracker.model.text import clean
from tracker.play.gate import Gate
from tracker.rules.contract.rules import Rules
from tracker.storage.bug_report import report_bug
from tracker.storage.data_folder import DataFolder
from tracker.storage.disk import cannot_use
from tracker.ui.kit import draw, settings
from tracker.ui.kit.background_odds import BackgroundOdds
from tracker.ui.kit.clock import TurnClock
from tracker.ui.kit.draw import Line, plain
from tracker.ui.kit.screen import Screen

if TYPE_CHECKING:
    from tracker.web.sharing import Sharing

SMALLEST = (50, 16)
DRAWING_ATTEMPTS = 3
"""A bug in drawing takes back the key. The last attempt also closes the top screen."""


class ScreenStack(ABC):
    """It knows no screen by name. `ui/navigation.py` supplies the ways between them."""

    def __init__(self, folder: DataFolder) -> None:
        self.folder = folder
        self.cache = FolderCache(folder)
        self.settings, self._mistake = settings.load(folder.path)
        self.wake: Callable[[], None] = lambda: None
        """Asks for `catch_up` and a repaint. Any thread may call it."""
        self.odds = BackgroundOdds(lambda: self.wake(), self.settings.odds)
        self.shows_chance = self.settings.chance
        self.sharing: Sharing | None = None
        self.repaint: Callable[[], None] = lambda: None
        """For a change that no key made. Only the app's own thread may call it."""
        self.copy: Callable[[str], None] = lambda _: None
        """Puts text on the clipboard."""
        self.edit_file: Callable[[Path], None] = lambda _: None
        """Gives the terminal to the GM's editor, until that ends."""
        self.screens: list[Screen] = []
        self.history: list[str] = []
        """The lines typed after `:`."""
        self.clock: TurnClock | None = None
        self.poll_seconds = 0.25
        self.finished = False
        self.farewell = ""
        self.opened: Gate | None = None
        self._before_key: int | None = None
        self._burst = ExitStack()

    @abstractmethod
    def open_fight(self, path: Path) -> None: ...

    @abstractmethod
    def new_fight(self, name: str, game: Rules, encounter: str = "", joining: Sequence[str] = ()) -> None:
        """Make a fight and open it, ready for initiative. `joining` names more from the library."""

    @abstractmethod
    def open_party(self, game: Rules, name: str) -> None: ...

    @abstractmethod
    def open_ending(self, is_new: bool) -> None:
        """What the open fight's characters take out of it. With `is_new`, it has only just ended."""

    @abstractmethod
    def open_help(self, screen: Screen) -> None:
        """It starts with what applies to that screen."""

    @abstractmethod
    def open_home(self, select: Path | None = None, fault: Refusal | None = None) -> None:
        """`fault` is why the selected fight would not open."""

    @property
    def top(self) -> Screen:
        return self.screens[-1]

    def open(self, screen: Screen) -> None:
        self.screens.append(screen)
        if self._mistake:
            screen.tell(self._mistake, "alarm")
            self._mistake = ""

    def close(self, screen: Screen) -> None:
        if len(self.screens) == 1:
            self.quit()
        else:
            self.screens.remove(screen)
            screen.closing()
            self.top.catch_up()

    def only(self, screen: Screen, opened: Gate | None = None) -> None:
        """Close every screen for this one. `opened` is the fight that it plays."""
        while self.screens:
            self.screens.pop().closing()
        self._let_go()
        self.opened, self._before_key = opened, None
        self._share_what_is_open()
        self.open(screen)

    def back_to(self, screen: Screen) -> None:
        while self.top is not screen:
            self.top.close()

    def quit(self) -> None:
        self.screens[0].leave(self._finish)

    def cut_short(self) -> None:
        """End with nobody to ask, as when the terminal has gone."""
        if self.opened:
            self.farewell = self.opened.save_anywhere()
        self._finish()

    def _finish(self) -> None:
        for screen in self.screens:
            screen.closing()
        self._let_go()
        self.stop_sharing()
        self.finished = True

    def _let_go(self) -> None:
        self.end_burst()
        if self.opened:
            self.opened.tidy(fully=True)

    def start_sharing(self) -> "Sharing":
        from tracker.players.campaign import Campaign
        from tracker.web.sharing import Sharing

        def on_bug(bug: Exception) -> None:
            self._before_key = None
            self._report(bug, "sharing")

        if self.sharing is None:
            self.sharing = Sharing(self.folder, Campaign(self.cache), self._after_phones, on_bug)
            self.sharing.host.is_gm_typing = lambda: self.top.prompt is not None or self._is_in_a_form()
            self._share_what_is_open()
        return self.sharing

    def _share_what_is_open(self) -> None:
        if self.sharing:
            from tracker.players.table import Table

            self.sharing.host.follow(Table(self.opened) if self.opened else None)

    def _is_in_a_form(self) -> bool:
        return len(self.screens) > 1 and self.top.takes_text()

    def _after_phones(self) -> None:
        self._before_key = None  # What a phone did is not ours to take back.
        if not self.finished:
            self.repaint()
            self.tidy()

    def stop_sharing(self) -> None:
        if self.sharing:
            self.sharing.stop()
            self.sharing = None

    def take_together(self, inputs: deque[Callable[[], None]], paint: Callable[[], None]) -> None:
        """Input that came together is saved once and painted once. More may arrive meanwhile."""
        while inputs:
            with self._burst:
                opened, screen = self.opened, self.top
                if opened and len(self.screens) == 1:
                    self._burst.enter_context(opened.burst())
                while inputs and self.top is screen:
                    inputs.popleft()()
                if opened:
                    before = self._before_key  # A bug in drawing still takes back the last key.
                    self.guarded(opened.store_now, "saving")
                    self._before_key = before
            paint()
            self.tidy()
        if self.sharing and (self.opened is None or self.opened.fight.scene.ended):
            self.sharing.host.on_change()  # The phones show the library, which a key may have changed.

    def tidy(self) -> None:
        if self.opened:
            self.guarded(self.opened.tidy, "saving")

    def end_burst(self) -> None:
        """Before anything else reads or locks the fight's file."""
        self._burst.close()

    def press(self, key: str) -> None:
        if self.finished:
            return
        if key in ("ctrl+c", "ctrl+q"):
            self.guarded(self.quit, "quitting")
        else:
            self.guarded(lambda: self.top.press(key), f"key {key}")

    def paste(self, text: str) -> None:
        """Pasted text is only ever text. Outside a text field it would run as keys, so it is refused."""
        self.guarded(lambda: self._paste(text), "pasting")

    def _paste(self, text: str) -> None:
        self.top.tell("")
        if text.strip().splitlines()[1:] and self.top.takes_lines(text):
            return
        if not self.top.takes_text():
            self.top.tell(
                "There is nowhere to paste here; open the command line or a text field first.", "warn"
            )
            return
        for typed in clean(text).strip()[: MAX_LINE + 1]:
            self.press("space" if typed == " " else typed)

    def guarded(self, work: Callable[[], None], doing: str) -> None:
        self._before_key = self.opened.revision if self.opened else None
        try:
            work()
        except Refusal as refusal:
            self.top.refused(refusal)
        except OSError as error:
            self.top.tell(cannot_use(error), "alarm")
        except Exception as bug:
            self._report(bug, doing)
        self._drop_stale_screens()

    def has_news(self) -> bool:
        """Called often, on another thread: whether `catch_up` has anything to do."""
        opened = self.opened
        return bool(opened and opened.has_news()) or any(screen.has_news() for screen in self.screens[:])

    def catch_up(self) -> None:
        if self.opened:
            self.guarded(self.opened.catch_up, "catching up")
        self.guarded(self.top.catch_up, "catching up")
        self._before_key = None  # What another window did is not ours to take back.
        if bug := self.odds.bug:
            self.odds.bug = None
            self._report(bug, "working out odds")

    def _drop_stale_screens(self) -> None:
        while why := self.top.why_stale():
            self.screens.pop().closing()
            self.top.catch_up()
            self.top.tell(why, "warn")

    def _report(self, bug: Exception, doing: str) -> None:
        before, self._before_key = self._before_key, None
        if self.opened and before:
            self.opened.undo_since(before)
        self.top.dismiss()
        self.top.tell(report_bug(self.folder.path, bug, doing), "alarm")

    def frame(self, width: int, height: int) -> list[Line]:
        """Exactly `height` lines, each exactly `width` wide."""
        if width < SMALLEST[0] or height < SMALLEST[1]:
            return _notice(plain("This window is too small; make it 80×24 or more.", "warn"), width, height)
        for attempt in range(1, DRAWING_ATTEMPTS + 1):
            try:
                if attempt == DRAWING_ATTEMPTS and len(self.screens) > 1:
                    message = self.screens.pop().message
                    self.top.message = message
                self.odds.begin_frame()
                lines = self.top.draw(width, height)
            except Exception as bug:
                self._report(bug, "drawing")
            else:
                self._before_key = None
                return lines
        return _notice(self.top.message + plain("  Keys still work: u undoes, and q quits."), width, height)


def _notice(text: Line, width: int, height: int) -> list[Line]:
    lines = draw.to_height(draw.wrap(text, max(4, width)), height)
    return [draw.fit(line, width) for line in lines]
