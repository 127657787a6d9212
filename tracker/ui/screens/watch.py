"""The players' view, live and read-only. It draws from the filtered view alone."""

from pathlib import Path

from tracker.model.errors import Refusal
from tracker.play.open_fight import OpenFight
from tracker.storage.disk import stamp
from tracker.ui.kit import draw
from tracker.ui.kit.draw import BLANK, Line, plain
from tracker.ui.kit.prompts import Hints
from tracker.ui.kit.screen import Screen
from tracker.ui.kit.stack import ScreenStack
from tracker.ui.panels.sheet import SIDE_MARKS, SIDE_ROLES
from tracker.views.players import PlayersView, Shown, players_view

POLL_SECONDS = 0.04
_CONDITION_ROLES = {"unhurt": "good", "hurt": "warn", "badly hurt": "bad", "down": "alarm"}


class WatchScreen(Screen):
    def __init__(self, stack: ScreenStack, path: Path | None) -> None:
        super().__init__(stack)
        stack.poll_seconds = POLL_SECONDS
        self.asked_for = self.path = path
        self.view: PlayersView | None = None
        self._stamps: object = None
        if path:
            OpenFight(
                stack.folder, path
            )  # A fight that cannot be opened is refused before the screen starts.
        self.catch_up()

    def _stamp(self) -> object:
        """Saving any fight changes its folder, so one look covers them all."""
        return self.path and stamp(self.path), None if self.asked_for else stamp(self.stack.folder.saves)

    def has_news(self) -> bool:
        return self._stamp() != self._stamps

    def catch_up(self) -> None:
        self.path = self.asked_for or self.stack.folder.last()
        self._stamps = self._stamp()
        try:
            self.view = players_view(OpenFight(self.stack.folder, self.path)) if self.path else None
            self.tell("")
        except Refusal:
            # The fault may name a hidden foe, so the players are not shown it.
            self.tell("Waiting for the GM.", "dim")

    def on_key(self, key: str) -> None:
        if key == "q":
            self.close()

    def title(self) -> tuple[Line, Line]:
        view = self.view
        return (
            (plain(view.name, "title"), plain(view.status, "strong"))
            if view
            else (plain("dreamtrack", "title"), BLANK)
        )

    def _banner(self, view: PlayersView, width: int) -> list[Line]:
        text = f"▶  {view.turn.upper()}" if view.turn else view.status.upper()
        texts = ("", text, f"next: {view.next}" if view.next else "", "")
        centred = (" " * max(0, (width - draw.width_of(each)) // 2) + each for each in texts)
        return [
            draw.on_band(plain(each, "" if n == 1 else "dim"), width, "turn")
            for n, each in enumerate(centred)
        ]

    def _row(self, view: PlayersView, who: Shown, names: int, width: int) -> Line:
        mark = "▶" if who.name == view.turn else "›" if who.name == view.next else " "
        role = _CONDITION_ROLES.get(who.condition, "dim")
        line: Line = (
            (f"{mark} ", "title"),
            (
                f"{SIDE_MARKS[who.side]} {draw.name_cell(who.name, names)}  ",
                "dim" if who.down else SIDE_ROLES[who.side] or "strong",
            ),
            (who.condition.ljust(11), role),
        )
        if who.tracks:
            first, room = next(iter(who.tracks.values())), width - names - 34 - 14 * len(who.tracks)
            line += (
                draw.gauge(first["now"], first["max"], min(24, room), role) + plain("  ")
                if room >= 4
                else BLANK
            )
            line += plain(who.figures(view.labels) + "  ")
        line += plain(who.tag_list(), "warn")
        return draw.on_band(line, width, "turn") if mark == "▶" else line

    def body(self, width: int, height: int) -> list[Line]:
        view = self.view
        if view is None:
            return draw.box(
                "", [plain("No fight yet. It will appear here when the GM starts one.", "dim")], width, height
            )
        everyone, room = view.combatants, height - 4 - 5 - 2
        gap = int(2 * len(everyone) <= room + 1)
        index = next((n for n, who in enumerate(everyone) if who.name == view.turn), 0)
        top = draw.window(len(everyone), index, room, index - 1)
        shown = everyone[top : top + room]
        names = min(max((draw.width_of(who.name) for who in shown), default=0), width // 4)
        rows = [line for who in shown for line in (self._row(view, who, names, width - 4), *[BLANK] * gap)]
        size = len(rows) - gap * bool(rows) + 2
        log = draw.wrapped(map(plain, view.log), width - 4)[-max(1, height - 4 - size - 2) :]
        order = draw.box("Order", rows, width, size, foot=draw.more(top, room, len(everyone)))
        return self._banner(view, width) + order + draw.box("Just now", log, width, height - 4 - size)

    def hints(self) -> Hints:
        return [("q", "close")]
