"""A list of library entries beside a preview of the chosen one."""

from collections.abc import Callable

from tracker.library.filters import parse_filter, standing
from tracker.library.service import Library
from tracker.model.combatant import Combatant
from tracker.model.library.entries import Entry, Member, Reference
from tracker.rules.commands.catalogue import everyone_in
from tracker.rules.fight import Fight
from tracker.rules.sheets.items import item_summary
from tracker.rules.tracks import refit
from tracker.ui.kit import draw
from tracker.ui.kit.draw import BLANK, Line, plain
from tracker.ui.kit.list_screen import ListScreen
from tracker.ui.kit.stack import ScreenStack
from tracker.ui.panels.sheet import sheet_box, sheet_lines
from tracker.views.entries import (
    commons,
    describe_entry,
    on_show,
    stats_in_a_line,
    tags_and_gear,
    track_figure,
    tracks_of,
)

ROOM_FOR_STATS = 70
_HEADINGS = {"party": "parties", "armour": "armour", "ability": "abilities"}


def _member_line(member: Member) -> Line:
    text = f"{member.count} × {member.combatant.name}"
    return plain(f"{text} (hidden)" if member.combatant.hidden else text)


class EntryList(ListScreen[Entry]):
    def __init__(self, stack: ScreenStack, library: Library, fight: Fight | None = None) -> None:
        """Sheets are shown as they would be in `fight`."""
        super().__init__(stack)
        self.library, self.game = library, library.game
        self._ruleset = fight.ruleset if fight else self.game.usual
        self._stage = Fight.under(self._ruleset)

    def searchable(self, item: Entry) -> str:
        return f"{item.name} {item.kind}"

    def also_found(self, wanted: str) -> Callable[[Entry], bool]:
        takes = parse_filter(wanted).takes
        return lambda entry: takes(entry.name, entry.sheet)

    def remark(self, entry: Entry) -> Line:
        raise NotImplementedError

    def group(self, item: Entry) -> str:
        return _HEADINGS.get(item.kind, f"{item.kind}s").capitalize()

    def _figures(self, entry: Entry, width: int) -> Line:
        if entry.sheet is None:
            return plain(describe_entry(self.library, entry), "dim")
        who, line = refit(self._ruleset, entry.sheet), BLANK
        for spec, track in tracks_of(self._ruleset, who):
            label = spec.label if width >= ROOM_FOR_STATS else spec.short
            figure = track_figure(track).ljust(2)
            line += ((f"{label} ", "dim"), (f"{figure} ", "warn" if track.lost else ""))
        if rank := standing(who):
            line += plain(f"{rank} ")
        if width >= ROOM_FOR_STATS:
            line += plain(f"  {stats_in_a_line(self._stage, Combatant(who))}")
        return line + plain(f" {tags_and_gear(who)}", "dim")

    def row(self, item: Entry, width: int) -> Line:
        names = min(max(15, width // 4), 28)
        name = plain(draw.name_cell(item.name, names) + " ", "pc" if item.kind == "character" else "")
        remark = self.remark(item)
        return draw.spread(name + self._figures(item, width - names), remark and plain(" ") + remark, width)

    def _character_line(self, reference: Reference) -> Line:
        if entry := self.library.find(reference):
            return ((entry.name + "  ", "pc"), (describe_entry(self.library, entry, self._ruleset), "dim"))
        return ((reference.name + "  ", "pc"), ("not in the library", "dim"))

    def _preview(self, entry: Entry, width: int, height: int) -> list[Line]:
        if entry.sheet:
            fight, who = self._stage, on_show(self._ruleset, entry.sheet)
            return sheet_box(fight, who, sheet_lines(fight, who, width - 4, self.stack.odds), width, height)
        if entry.item:
            summary = item_summary(self.game.kinds[entry.kind], entry.item)
            lines = [plain(part) for part in summary.split(", ")]
        else:
            lines = [
                *map(self._character_line, everyone_in(self.library, entry)),
                *map(_member_line, entry.members),
                *(((f"{label}  ", "dim"), (text, "")) for label, text in commons(self.game, entry)),
            ]
        return draw.box(plain(entry.name, "strong"), draw.wrapped(lines, width - 4, 2), width, height)

    def panels(self, title: str, width: int, height: int) -> list[Line]:
        side, entry = min(56, width * 2 // 5), self.chosen
        preview = self._preview(entry, side, height) if entry else draw.box("", [], side, height)
        empty = [plain("Nothing here. Press n to make something, or i to import.", "dim")]
        return draw.beside(self.grouped_box(title, width - side, height, empty), preview)
