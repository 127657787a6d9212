"""The stack of screens, and the one state machine that takes every key in order. It knows no Textual."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from tracker.model.errors import MAX_LINE, Refusal
from tracker.model.text import clean, quote
from tracker.play.creating import create
from tracker.play.open_fight import OpenFight
from tracker.rules.contract.game import Game
from tracker.storage.data_folder import DataFolder
from tracker.storage.disk import cannot_use
from tracker.storage.listing import outline
from tracker.storage.safe_file import Damaged
from tracker.ui.fight.screen import FightScreen
from tracker.ui.kit import draw, settings
from tracker.ui.kit.background_odds import BackgroundOdds
from tracker.ui.kit.draw import Line, plain
from tracker.ui.kit.screen import Screen

SMALLEST = (50, 16)


class ScreenStack:
    def __init__(self, home: DataFolder) -> None:
        self.home = home
        self.settings, self._mistake = settings.load(home.folder)
        self.wake: Callable[[], None] = lambda: None
        """Asks for `catch_up` and a repaint. Any thread may call it."""
        self.odds = BackgroundOdds(lambda: self.wake(), self.settings.odds)
        self.screens: list[Screen] = []
        self.history: list[str] = []
        """The lines typed after `:`."""
        self.poll_seconds = 0.25
        self.finished = False
        self.farewell = ""
        self._undo_key: Callable[[], None] | None = None

    @property
    def top(self) -> Screen:
        return self.screens[-1]

    @property
    def fight(self) -> FightScreen | None:
        return next((view for view in self.screens if isinstance(view, FightScreen)), None)

    def open(self, view: Screen) -> None:
        self.screens.append(view)
        if self._mistake:
            view.tell(self._mistake, "alarm")
            self._mistake = ""

    def close(self, view: Screen) -> None:
        if len(self.screens) == 1:
            self.quit()
        else:
            self.screens.remove(view)
            view.closing()
            self.top.catch_up()

    def only(self, view: Screen) -> None:
        while self.screens:
            self.screens.pop().closing()
        self.open(view)

    def open_fight(self, path: Path) -> None:
        self.only(FightScreen(self, OpenFight(self.home, path)))

    def new_fight(self, name: str, game: Game, encounter: str = "") -> None:
        """Make a fight and open it, ready for initiative."""
        last = self.home.last()
        lines = [f"dice {self.settings.dice}"] * (self.settings.dice != "auto")
        lines += [f"encounter {quote(encounter, always=True)}"] * bool(encounter)
        self.open_fight(create(self.home, name, game, script="\n".join(lines)))
        before = outline(last) if last else None
        if before and before.round and not before.ended and before.game == game.key and self.fight:
            linked = [who.origin for who in self.fight.opened.fight.roster if who.origin in before.combatants]
            if linked:
                self.top.tell(f"{before.name} has not ended, so its wounds have not carried over.", "warn")

    def open_home(self, select: Path | None = None, fault: Refusal | None = None) -> None:
        """`fault` is why the selected fight would not open."""
        from tracker.ui.screens.home import HomeScreen

        screen = HomeScreen(self, select)
        self.only(screen)
        if select and isinstance(fault, Damaged):
            screen.offer_recovery(select, fault)
        elif fault:
            screen.refused(fault)

    def quit(self) -> None:
        def finish() -> None:
            for view in self.screens:
                view.closing()
            self.finished = True

        self.fight.leave(finish) if self.fight else finish()

    def press(self, key: str) -> None:
        if not self.finished:
            self.guarded(
                self.quit if key in ("ctrl+c", "ctrl+q") else lambda: self.top.press(key), f"key {key}"
            )

    def paste(self, text: str) -> None:
        """Pasted text is only ever text. Outside a text field it would run as keys, so it is refused."""
        if not self.top.takes_text():
            self.top.tell(
                "There is nowhere to paste here; open the command line or a text field first.", "warn"
            )
            return
        for typed in clean(text).strip()[: MAX_LINE + 1]:
            self.press("space" if typed == " " else typed)

    def guarded(self, work: Callable[[], None], doing: str) -> None:
        fight = self.fight
        self._undo_key = fight.checkpoint() if fight else None
        try:
            work()
        except Refusal as refusal:
            self.top.refused(refusal)
        except OSError as error:
            self.top.tell(cannot_use(error), "alarm")
        except Exception as bug:
            self._report(bug, doing)
        self._drop_stale_views()

    def catch_up(self) -> None:
        for view in dict.fromkeys(filter(None, (self.fight, self.top))):
            self.guarded(view.catch_up, "catching up")
        self._undo_key = None  # What another window did is not ours to take back.
        if bug := self.odds.bug:
            self.odds.bug = None
            self._report(bug, "working out odds")

    def _drop_stale_views(self) -> None:
        while self.top.is_stale():
            self.screens.pop().closing()
            self.top.tell("Another window took them out of the fight.", "warn")

    def _report(self, bug: Exception, doing: str) -> None:
        from tracker.storage.bug_report import report_bug

        if self._undo_key:
            self._undo_key()
            self._undo_key = None
        self.top.dismiss()
        self.top.tell(report_bug(self.home.folder, bug, doing), "alarm")

    def frame(self, width: int, height: int) -> list[Line]:
        """Exactly `height` lines, each exactly `width` wide."""
        if width < SMALLEST[0] or height < SMALLEST[1]:
            return _notice(plain("This window is too small; make it 80×24 or more.", "warn"), width, height)
        for is_last_try in (False, False, True):
            try:
                if is_last_try and len(self.screens) > 1:
                    message = self.screens.pop().message
                    self.top.message = message
                self.odds.begin_frame()
                lines = self.top.draw(width, height)
                self.odds.end_frame()
            except Exception as bug:
                self._report(bug, "drawing")
            else:
                self._undo_key = None
                return lines
        return _notice(self.top.message + plain("  Keys still work: u undoes, and q quits."), width, height)


def _notice(text: Line, width: int, height: int) -> list[Line]:
    lines = [*draw.wrap(text, max(4, width)), *[draw.BLANK] * height]
    return [draw.fit(line, width) for line in lines[:height]]
