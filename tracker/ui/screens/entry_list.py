"""A list of library entries beside a preview of the chosen one."""

from tracker.library.service import Library
from tracker.model.library.entries import Entry, Member, Reference
from tracker.rules.commands.catalogue import everyone_in
from tracker.rules.fight import Fight
from tracker.rules.sheets.items import item_summary
from tracker.ui.kit import draw
from tracker.ui.kit.draw import Line, plain
from tracker.ui.kit.list_screen import ListScreen
from tracker.ui.kit.stack import ScreenStack
from tracker.ui.panels.sheet import sheet_box, sheet_lines
from tracker.views.entries import describe_entry


def _member_line(member: Member) -> Line:
    text = f"{member.count} × {member.sheet.name}"
    return plain(f"{text} (hidden)" if member.sheet.hidden else text)


class EntryList(ListScreen[Entry]):
    def __init__(self, stack: ScreenStack, library: Library) -> None:
        super().__init__(stack)
        self.library, self.game = library, library.game

    def searchable(self, item: Entry) -> str:
        return f"{item.name} {item.kind}"

    def remark(self, entry: Entry) -> Line:
        raise NotImplementedError

    def row(self, item: Entry, width: int) -> Line:
        names = min(max(20, width // 4), width - 20)
        line = (
            (draw.cell(item.name, names) + " ", "pc" if item.kind == "character" else ""),
            (item.kind.ljust(10), "dim"),
        )
        return (
            line
            + draw.fit(self.remark(item), 9)
            + plain(describe_entry(self.library, item) if width > 60 else "", "dim")
        )

    def _character_line(self, reference: Reference) -> Line:
        if entry := self.library.find(reference):
            return ((entry.name + "  ", "pc"), (describe_entry(self.library, entry), "dim"))
        return ((reference.name + "  ", "pc"), ("not in the library", "dim"))

    def _preview(self, entry: Entry, width: int, height: int) -> list[Line]:
        if entry.sheet:
            fight, who = Fight.new(self.game), entry.sheet
            return sheet_box(fight, who, sheet_lines(fight, who, width - 4, self.stack.odds), width, height)
        if entry.item:
            lines = [
                plain(part) for part in item_summary(self.game.kinds[entry.kind], entry.item).split(", ")
            ]
        else:
            lines = [
                *map(self._character_line, everyone_in(self.library, entry)),
                *map(_member_line, entry.members),
            ]
        return draw.box(plain(entry.name, "strong"), draw.wrapped(lines, width - 4, 2), width, height)

    def panels(self, title: str, width: int, height: int) -> list[Line]:
        side, entry = min(56, width * 9 // 20), self.chosen
        preview = self._preview(entry, side, height) if entry else draw.box("", [], side, height)
        empty = [plain("Nothing here. Press n to make something, or i to import.", "dim")]
        return draw.beside(self.list_box(title, width - side, height, empty), preview)
