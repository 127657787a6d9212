"""The players' view, live and read-only. It holds nothing but the public fight."""

from pathlib import Path

from tracker.players.watching import Watcher
from tracker.public.fight import PublicCombatant, PublicFight
from tracker.ui.kit import draw
from tracker.ui.kit.draw import BLANK, Line, plain
from tracker.ui.kit.prompts import Hints
from tracker.ui.kit.screen import Screen
from tracker.ui.kit.stack import ScreenStack
from tracker.ui.panels.marks import SIDE_MARKS, SIDE_ROLES, turn_mark

POLL_SECONDS = 0.04
_CONDITION_ROLES = {"unhurt": "good", "hurt": "warn", "badly hurt": "bad", "fled": "dim"}


class WatchScreen(Screen):
    def __init__(self, stack: ScreenStack, path: Path | None) -> None:
        super().__init__(stack)
        stack.poll_seconds = POLL_SECONDS
        self.watcher = Watcher(stack.folder, path)
        self.catch_up()

    def has_news(self) -> bool:
        return self.watcher.has_news()

    def catch_up(self) -> None:
        if self.watcher.catch_up():
            self.tell("")
        else:
            self.tell("Waiting for the GM.", "dim")

    def on_key(self, key: str) -> None:
        if key == "q":
            self.close()

    def title(self) -> tuple[Line, Line]:
        view = self.watcher.fight
        if view is None:
            return plain("dreamtrack", "title"), BLANK
        return plain(view.name, "title"), plain(view.status, "strong")

    def _banner(self, view: PublicFight, width: int) -> list[Line]:
        text = f"▶  {view.turn.upper()}" if view.turn else view.status.upper()
        texts = ("", text, f"next: {view.next}" if view.next else "", "")
        centred = (" " * max(0, (width - draw.width_of(each)) // 2) + each for each in texts)
        return [
            draw.on_band(plain(each, "" if n == 1 else "dim"), width, "turn")
            for n, each in enumerate(centred)
        ]

    def _row(self, view: PublicFight, who: PublicCombatant, names: int, width: int) -> Line:
        is_acting = who.name == view.turn
        mark = turn_mark(is_acting=is_acting, is_next=who.name == view.next)
        role = _CONDITION_ROLES.get(who.condition, "alarm")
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
            if room >= 4:
                line += draw.gauge(first.now, first.max, min(24, room), role) + plain("  ")
            line += plain(who.figures(view.labels) + "  ")
        line += plain(who.tag_list(), "warn")
        return draw.on_band(line, width, "turn") if is_acting else line

    def body(self, width: int, height: int) -> list[Line]:
        view = self.watcher.fight
        if view is None:
            waiting = plain("No fight yet. It will appear here when the GM starts one.", "dim")
            return draw.box("", [waiting], width, height)
        everyone, room = view.combatants, height - 4 - 5 - 2
        is_spaced = 2 * len(everyone) - 1 <= room
        index = next((n for n, who in enumerate(everyone) if who.name == view.turn), 0)
        top = draw.window(len(everyone), index, room, index - 1)
        shown = everyone[top : top + room]
        names = min(max((draw.width_of(who.name) for who in shown), default=0), width // 4)
        rows: list[Line] = []
        for who in shown:
            if rows and is_spaced:
                rows.append(BLANK)
            rows.append(self._row(view, who, names, width - 4))
        size = len(rows) + 2
        log = draw.wrapped(map(plain, view.log), width - 4)[-max(1, height - 4 - size - 2) :]
        order = draw.box("Order", rows, width, size, foot=draw.more(top, room, len(everyone)))
        return self._banner(view, width) + order + draw.box("Just now", log, width, height - 4 - size)

    def hints(self) -> Hints:
        return [("q", "close")]
