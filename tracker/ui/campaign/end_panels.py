"""What the end of a fight shows: its figures, what carries over, its last moments, and the party's sheets.

It may be read aloud, so it shows no note on a character and no private line of the log.
"""

from collections.abc import Iterator
from itertools import dropwhile
from typing import NamedTuple

from msgspec.structs import replace

from tracker.library.campaign.lines import ResultLine
from tracker.library.campaign.outcome import outcome_of
from tracker.model.combatant import Combatant
from tracker.rules.fight import Fight
from tracker.rules.sheets.library_sheet import present_sheet
from tracker.rules.sheets.pools import xp_on_offer
from tracker.timeline.wording import is_private
from tracker.ui.fight.controls import FightControls
from tracker.ui.fight.money_menu import XP_KEY
from tracker.ui.kit import draw
from tracker.ui.kit.draw import Line, plain
from tracker.ui.panels.log_lines import Backwards, backwards, last_rows
from tracker.ui.panels.sheet import sheet_box, sheet_lines
from tracker.views.ending import Parting, partings
from tracker.views.entries import on_show
from tracker.views.summary import short_summary

ROOM_FOR_SHEETS, ROOM_FOR_TWO, SHEET_WIDTH = 110, 120, 60
LEAST_LOG, LEAST_SHEET = 3, 5
"""Their boxes are not worth drawing any lower."""


class EndRow(NamedTuple):
    parting: Parting
    result: ResultLine | None = None
    """None for the row that names the character."""


def _box(title: str, lines: list[Line], width: int, height: int) -> list[Line]:
    return draw.box(title, lines, width, height, foot=draw.more(0, height - 2, len(lines)))


class EndPanels:
    def __init__(self, screen: FightControls) -> None:
        self.screen, self.opened = screen, screen.opened
        self.partings: list[Parting] = []
        self.rows: list[EndRow] = []
        self._top = 0

    def read(self) -> None:
        self._figures, self._outcome = short_summary(self.opened.fight), outcome_of(self.opened.fight)
        self.partings = partings(self.opened)
        self.rows = [EndRow(each, result) for each in self.partings for result in (None, *each.lines)]

    def _figure_lines(self, width: int) -> list[Line]:
        lines = [*draw.wrap(plain(self._outcome, "strong"), width), *draw.table(self._figures, width)]
        if (clock := self.screen.stack.clock) and (averages := clock.averages()):
            lines += draw.wrap(plain(averages), width)
        if note := self.opened.fight.scene.note:
            lines += draw.wrap(plain(f"Note: {note}", "dim"), width)
        return lines

    def _xp_offer(self) -> Iterator[Line]:
        if self.rows and (xp := xp_on_offer(self.opened.fight)):
            key = self.screen.keys.key_of["loot"]
            how = f"{key} {XP_KEY}" if key else ":split pcs xp"
            yield (
                (f"★ The beaten foes are worth {xp:,} XP. ", "mana"),
                (how, "key"),
                (" shares it out", "mana"),
            )

    def _suggestions(self, parting: Parting) -> Iterator[Line]:
        alone = [each for each in self.partings if each.needs_a_party]
        if alone and parting is alone[-1]:
            key = self.screen.keys.key_of["party"] or ":join"
            have = f"These {len(alone)} have" if len(alone) > 1 else f"{parting.name} has"
            yield (f"  ★ {have} no party. ", "mana"), (key, "key"), (" joins or makes one", "mana")
        for command in self.opened.game.commands:
            if why := parting.who and command.suggests and command.suggests(parting.who):
                key = self.screen.keys.key_of[command.name] or f":{command.name}"
                yield (f"  ★ {why}. ", "mana"), (key, "key"), (f" {command.name}", "mana")

    def _row_lines(self, row: EndRow) -> list[Line]:
        parting, result = row
        if result is None:
            remark = parting.remark or ("" if parting.lines else "is unchanged")
            label = parting.who.label if parting.who else " "
            name = (
                (f"{label} ", "key"),
                (f"{parting.name}  ", "pc" if parting.who else "title"),
                (remark, "dim"),
            )
            return [name, *self._suggestions(parting)]
        text = f"{result.label} has changed" if is_private(result.subject) else result.text
        if result.is_left:
            return [plain(f"  ✗ {text} · left behind", "dim")]
        line: Line = (("  ✓ ", "good"), (text, ""))
        if theirs := parting.displaced.get(result.subject):
            line += plain(f" · replaces {theirs} from elsewhere", "warn")
        return [line]

    def _results_lines(self, cursor: int, width: int) -> tuple[list[Line], int]:
        """And which of them the cursor is on."""
        lines = list(draw.wrapped(self._xp_offer(), width, 2))
        focus = 0
        for index, row in enumerate(self.rows):
            for line in draw.wrapped(self._row_lines(row), width, 4):
                if index == cursor:
                    focus, line = len(lines), draw.on_band(line, width, "cursor")
                lines.append(draw.clickable(draw.fit(line, width), f"row:{index}"))
        why = "This is a demo" if self.opened.state.demo else "There is no player character"
        return lines or [
            *draw.wrap(plain(f"{why}, so nobody goes on to another fight.", "dim"), width)
        ], focus

    def _results_box(self, lines: list[Line], focus: int, width: int, height: int) -> list[Line]:
        top = self._top = draw.window(len(lines), focus, height - 2, self._top)
        foot, is_active = draw.more(top, height - 2, len(lines)), self.screen.active_prompt() is None
        return draw.box("Carried over", lines[top:], width, height, active=is_active, foot=foot)

    def _log_backwards(self, width: int) -> Backwards:
        """From the end back to the start. What came after the end is in the list of what carries over."""
        log = self.opened.log()
        for _, played, amended in dropwhile(lambda each: not each[1].after.scene.get("ended"), log):
            if self.opened.fight.scene.round and not played.round:
                return
            if not amended:
                yield from backwards(tuple(line for line in played.lines if not line.private), width)

    def _log_box(self, width: int, height: int) -> list[Line]:
        lines = last_rows(self._log_backwards(width - 4), width - 4, height - 2)
        return draw.box("How it ended", lines, width, height)

    def _main_boxes(self, cursor: int, width: int, height: int) -> list[Line]:
        """The log gets whatever room the figures and the results leave."""
        is_beside = width >= ROOM_FOR_TWO
        left = width // 2 if is_beside else width
        right = width - left if is_beside else width
        figures = self._figure_lines(left - 4)
        results, focus = self._results_lines(cursor, right - 4)
        needed = max(len(figures), len(results)) + 2 if is_beside else len(figures) + len(results) + 4
        tall = needed if height - needed >= LEAST_LOG else height
        log = self._log_box(width, height - tall)
        if is_beside:
            boxes = _box("The fight", figures, left, tall), self._results_box(results, focus, right, tall)
            return draw.beside(*boxes) + log
        upper = min(len(figures) + 2, max(tall // 2, tall - len(results) - 2))
        if self.screen.active_prompt() and tall == height and tall - upper < min(8, len(results) + 2):
            upper = 0
        lower = self._results_box(results, focus, width, tall - upper)
        return _box("The fight", figures, width, upper) + lower + log

    def _sheet_boxes(self, chosen: Parting, width: int, height: int) -> list[Line]:
        """As many as fit whole, from the first if that reaches the chosen one."""
        fight, odds = self.opened.fight, self.screen.stack.odds
        ruleset = Fight.under(fight.ruleset)
        everyone = [(each, each.who) for each in self.partings if each.who]
        sheets: list[tuple[Combatant, list[Line]]] = []
        is_past_chosen = False

        def spare() -> int:
            return height - sum(len(lines) + 2 for _, lines in sheets)

        first = max(0, min(self.partings.index(chosen), len(everyone) - 1) - height // LEAST_SHEET)
        for each, fighter in everyone[first:]:
            who = on_show(fight.ruleset, replace(each.sheet or present_sheet(fight, fighter), note=""))
            lines = sheet_lines(ruleset, who, width - 4, odds)
            if is_past_chosen and spare() < len(lines) + 2:
                break
            sheets.append((who, lines))
            while len(sheets) > 1 and spare() < 0:
                del sheets[0]
            is_past_chosen = is_past_chosen or each is chosen
        boxes: list[Line] = []
        for index, (who, lines) in enumerate(sheets):
            extra = (spare() + index) // len(sheets)
            boxes += sheet_box(ruleset, who, lines, width, len(lines) + 2 + extra)
        return boxes

    def body(self, cursor: int, width: int, height: int) -> list[Line]:
        if width < ROOM_FOR_SHEETS or not self.rows:
            return self._main_boxes(cursor, width, height)
        side = min(SHEET_WIDTH, width * 2 // 5)
        sheets = self._sheet_boxes(self.rows[cursor].parting, side, height)
        return draw.beside(self._main_boxes(cursor, width - side, height), sheets)
