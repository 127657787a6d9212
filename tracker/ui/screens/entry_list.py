"""A list of library cards beside a preview of the chosen one."""

from tracker.library import editing
from tracker.library.service import Library
from tracker.model.entries import Entry
from tracker.rules import sheet
from tracker.ui.kit import draw
from tracker.ui.kit.draw import Line, plain
from tracker.ui.kit.list_screen import ListScreen
from tracker.ui.kit.stack import ScreenStack
from tracker.ui.panels.sheet import sheet_box, sheet_lines
from tracker.views.entries import describe_entry


class EntryList(ListScreen[Entry]):
    def __init__(self, stack: ScreenStack, library: Library) -> None:
        super().__init__(stack)
        self.library, self.game = library, library.game

    def searchable(self, item: Entry) -> str:
        return f"{item.name} {item.kind}"

    def remark(self, card: Entry) -> Line:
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
            + plain(describe_entry(self.game, item) if width > 60 else "", "dim")
        )

    def _preview(self, card: Entry, width: int, height: int) -> list[Line]:
        if card.sheet:
            fight = editing.alone(self.game, card.sheet)
            who = fight.combatants[1]
            return sheet_box(fight, who, sheet_lines(fight, who, width - 4, self.stack.odds), width, height)
        if card.item:
            lines = [
                plain(part) for part in sheet.item_summary(self.game.kinds[card.kind], card.item).split(", ")
            ]
        else:
            party = [(name, self.library.get("character", name)) for name in card.characters]
            lines = [
                ((n + "  ", "pc"), (describe_entry(self.game, c) if c else "not in the library", "dim"))
                for n, c in party
            ]
            lines += [
                plain(f"{member.count} × {member.sheet.name}" + " (hidden)" * member.sheet.hidden)
                for member in card.members
            ]
        return draw.box(plain(card.name, "strong"), draw.wrapped(lines, width - 4, 2), width, height)

    def panels(self, title: str, width: int, height: int) -> list[Line]:
        side, card = min(56, width * 9 // 20), self.chosen
        preview = self._preview(card, side, height) if card else draw.box("", [], side, height)
        empty = [plain("Nothing here. Press n to make something, or i to import.", "dim")]
        return draw.beside(self.list_box(title, width - side, height, empty), preview)
