"""What a file would add to the library, shown before anything is stored."""

from functools import partial
from pathlib import Path

from tracker.core.shelf import Card
from tracker.core.text import clean
from tracker.storage import exchange
from tracker.ui import draw
from tracker.ui.card_list import CardList
from tracker.ui.draw import Line, plain
from tracker.ui.prompts import Hints


class ImportPreview(CardList):
    def __init__(self, parent: CardList, path: Path) -> None:
        super().__init__(parent.desk, parent.library)
        self.parent, self.path = parent, path
        self.incoming = exchange.read_file(self.library, path)
        self.store = partial(exchange.store, self.library, self.incoming)
        self.clashes = {card.key for card in self.incoming.clashes(self.library)}
        self.show(self.incoming.cards)

    def remark(self, card: Card) -> Line:
        if card.key in self.clashes:
            return plain("clashes", "alarm")
        present = self.library.by_key.get(card.key)
        return plain("same", "dim") if present == card else plain("replaces" if present else "new", "good")

    def on_key(self, key: str) -> None:
        if self.list_key(key):
            return
        if key == "enter" or (key == "R" and self.clashes):
            done = self.store("replace" if key == "R" else "keep")
            self.close()
            self.parent.show(self.parent.everything, lambda card: card.key == self.incoming.cards[0].key)
            self.parent.tell(done, "good")
        elif key in ("escape", "q"):
            self.close()

    def title(self) -> tuple[Line, Line]:
        return (("Import", "title"), (f" · {clean(self.path.name)}", "dim")), plain(
            "nothing is stored yet", "dim"
        )

    def body(self, width: int, height: int) -> list[Line]:
        return self.panels("In the file", width, height)

    def idle_strip(self, width: int) -> tuple[str | Line, list[Line]]:
        return "Notes", draw.wrapped((plain(note, "warn") for note in self.incoming.notes), width)[:5]

    def hints(self) -> Hints:
        if self.clashes:
            return [
                ("enter", "import, keeping yours"),
                ("R", "import, replacing yours"),
                ("escape", "cancel"),
            ]
        return [("enter", "import"), ("escape", "cancel")]
