"""The actions that an import would keep as text, each with its words."""

from collections.abc import Sequence

from tracker.library.exchange.file_contents import KeptAsText
from tracker.ui.kit import draw
from tracker.ui.kit.draw import Line, plain
from tracker.ui.kit.list_screen import ListScreen
from tracker.ui.kit.prompts import Hints
from tracker.ui.kit.stack import ScreenStack


class KeptTextScreen(ListScreen[KeptAsText]):
    def __init__(self, stack: ScreenStack, kept: Sequence[KeptAsText]) -> None:
        super().__init__(stack)
        self.show(kept)

    def searchable(self, item: KeptAsText) -> str:
        return f"{item.creature} {item.action}"

    def row(self, item: KeptAsText, width: int) -> Line:
        names = plain(draw.name_cell(item.creature, width // 3) + " ", "dim") + plain(item.action)
        return draw.spread(names, plain(" in part" if item.is_part else "", "dim"), width)

    def title(self) -> tuple[Line, Line]:
        return plain("Kept as text", "title"), plain("you will see these on the creature's turn", "dim")

    def body(self, width: int, height: int) -> list[Line]:
        below, chosen = height * 2 // 5, self.chosen
        words = draw.paragraph(chosen.text, width - 4) if chosen else []
        foot = draw.more(0, below - 2, len(words))
        return [
            *self.list_box("Actions", width, height - below, []),
            *draw.box(chosen.action if chosen else "", words, width, below, foot=foot),
        ]

    def hints(self) -> Hints:
        return [("/", "search"), ("escape", "back")]
