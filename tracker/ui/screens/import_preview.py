"""What a file would add to the library, shown before anything is stored."""

from functools import partial
from pathlib import Path

from tracker.library.exchange import importing
from tracker.model.library.entries import Entry
from tracker.model.text import clean
from tracker.ui.kit import draw
from tracker.ui.kit.draw import Line, plain
from tracker.ui.kit.prompts import Hints
from tracker.ui.screens.entry_list import EntryList


class ImportPreview(EntryList):
    def __init__(self, parent: EntryList, path: Path) -> None:
        super().__init__(parent.stack, parent.library)
        self.parent, self.path = parent, path
        self.incoming = importing.read_file(self.library, path)
        self.store = partial(importing.store, self.library, self.incoming)
        self.clashes = {entry.key for entry in self.incoming.clashes(self.library)}
        self.show(self.incoming.entries)

    def remark(self, entry: Entry) -> Line:
        if entry.key in self.clashes:
            return plain("clashes", "alarm")
        if importing.is_unchanged(self.library, entry):
            return plain("same", "dim")
        return plain("replaces" if entry.key in self.library.by_key else "new", "good")

    def on_key(self, key: str) -> None:
        if self.list_key(key):
            return
        if key == "enter" or (key == "R" and self.clashes):
            done = self.store("replace" if key == "R" else "keep")
            self.close()
            self.parent.show(self.parent.everything, lambda entry: entry.key == self.incoming.entries[0].key)
            self.parent.tell(done, "good")
        elif key in ("escape", "q"):
            self.close()

    def title(self) -> tuple[Line, Line]:
        left = (("Import", "title"), (f" · {clean(self.path.name)}", "dim"))
        return left, plain("nothing is stored yet", "dim")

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
