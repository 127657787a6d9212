"""What a file would add to the library, shown before anything is stored. The GM can change how it is read."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from tracker.library.exchange import decoding, importing
from tracker.library.exchange.file_contents import FileContents
from tracker.library.exchange.spreadsheets.columns import UNUSED, Column, meanings
from tracker.library.exchange.spreadsheets.layout import FileLayout, Heading, NoNames
from tracker.model.errors import Refusal
from tracker.model.library.entries import Entry, entry_key
from tracker.model.text import brief, clean, parse_name, plural
from tracker.rules.commands.command import Pick
from tracker.ui.kit import draw
from tracker.ui.kit.draw import BLANK, Line, plain
from tracker.ui.kit.prompts import Hints
from tracker.ui.kit.screen import Page
from tracker.ui.screens.entry_list import EntryList
from tracker.ui.screens.kept_text import KeptTextScreen

COLUMN_LINES = 3
NOTE_LINES = 4
MOST_UNREAD = 500


def _heading_line(heading: Heading) -> Line:
    role = "warn" if heading.column == UNUSED else "good"
    return (heading.place, ""), (" → ", "dim"), (heading.column.label, role)


def _first_lines(lines: list[Line], most: int) -> list[Line]:
    if len(lines) <= most:
        return lines
    return [*lines[: most - 1], draw.key_hint("n", "shows the rest")]


class ImportPreview(EntryList):
    def __init__(self, parent: EntryList, source: Path | bytes) -> None:
        super().__init__(parent.stack, parent.library)
        self.parent, self.source, self.file = parent, source, importing.ImportFile(self.game, source)
        self.encoding = ""
        self.has_header: bool | None = None
        self.columns: dict[str, Column] = {}
        self.names: dict[str, str] = {}
        """New names, by the keys that the entries have in the file."""
        self.left_out: set[str] = set()
        self.layout: FileLayout | None = None
        self.headings: list[Heading] = []
        self.as_read = FileContents([], [])
        self.incoming = importing.Import([], [])
        self.clashes: set[str] = set()
        self.fault: Refusal | None = None
        self._read()
        if isinstance(self.fault, decoding.UnknownEncoding):
            self._ask_encoding()
        elif self.fault and not self.headings:
            raise self.fault

    # Reading

    def _read(self) -> None:
        """A fault stays on the screen, since another encoding or another column may mend it."""
        try:
            self.layout = self.file.layout(self.encoding, self.columns, self.has_header)
            self.headings = self.layout.headings()
            self.as_read = self.file.read(self.layout, self.library.refresh().by_key)
            self._prepare(self.names)
        except Refusal as fault:
            self.fault, self.incoming, self.clashes = fault, importing.Import([], []), set()
            self.show([])

    def _read_again(self) -> None:
        """The file has been mended, and may now have another encoding and other columns."""
        self.file = importing.ImportFile(self.game, self.source)
        chosen, self.has_header = self.columns, None
        self.encoding, self.columns, self.layout, self.headings = "", {}, None, []
        self._read()
        self.columns = {each.key: chosen[each.key] for each in self.headings if each.key in chosen}
        if self.columns:
            self._read()
        if self.fault:
            self.tell("It was read again, and still cannot be imported.", "warn")

    def _prepare(self, names: dict[str, str]) -> None:
        self.incoming = importing.prepare(self.library, self.file, self.as_read, names)
        self.names, self.fault = names, None
        self.clashes = {entry.key for entry in self.incoming.clashes(self.library)}
        self.show(self.incoming.entries)

    # What the GM can change

    def _set_encoding(self, encoding: str) -> None:
        decoding.decode(self.file.data, encoding)
        if self.layout and encoding != self.layout.encoding:
            # Titles outside ASCII now read differently.
            self.columns = {key: column for key, column in self.columns.items() if key.isascii()}
        self.encoding = encoding
        self._read()

    def _ask_encoding(self) -> None:
        data, ways = self.file.data, []
        languages = {"utf-8": "UTF-8", **decoding.CODE_PAGES}
        if b"\0" in data:
            languages = {each: each.upper() for each in decoding.UNICODE}
        for encoding, language in languages.items():
            with suppress(Refusal):
                text, _ = decoding.decode(data, encoding)
                cells = text[:80].split() if b"\0" in data else decoding.beyond_ascii(text)
                pick = Pick(language, clean(", ".join(cells[:3]))[:16])
                ways.append((pick, partial(self._set_encoding, encoding)))
        question = "Its name, such as cp850 or iso-8859-2?"
        ways.append((Pick("Another"), partial(self.ask_text, "Encoding", question, self._set_encoding)))
        self.offer("Encoding", "Which reads rightly?", ways)

    def _switch_header(self) -> None:
        """Columns were chosen by their titles or their letters, so each choice moves to its new label."""
        assert self.layout
        was, self.has_header = self.headings, self.layout.lacks_header
        chosen, self.columns = self.columns, {}
        self._read()
        labels = {(each.sheet, each.position): each.key for each in self.headings}
        for each in was:
            if each.key in chosen and (key := labels.get((each.sheet, each.position))):
                self.columns[key] = chosen[each.key]
        if self.columns:
            self._read()

    def _ask_column(self) -> None:
        picks = [Pick(each.place, f"→ {each.column.label}") for each in self.headings]
        self.ask_which("Columns", "Which column?", picks, lambda at: self._ask_meaning(self.headings[at]))

    def _ask_meaning(self, heading: Heading) -> None:
        columns = list(meanings(self.game).values())

        def chosen(index: int) -> None:
            column = columns[index]
            for other in self.headings:
                if column.field and (other.sheet, other.column) == (heading.sheet, column):
                    self.columns[other.key] = UNUSED
            self.columns[heading.key] = column
            self._read()

        examples = f" ({', '.join(each[:20] for each in heading.examples)})" if heading.examples else ""
        question = f"What does {brief(heading.place)}{examples} hold?"
        self.ask_which("Columns", question, [Pick(column.label) for column in columns], chosen)

    def _ask_name(self, entry: Entry) -> None:
        def accept(text: str) -> None:
            name = parse_name(text)
            key = entry_key(entry.kind, name)
            if key != entry.key and any(other.key == key for other in self.incoming.entries):
                raise Refusal(f"The file already has {name}; choose another name.")
            original = next(
                each.key
                for each in self.as_read.entries
                if entry_key(each.kind, self.names.get(each.key, each.name)) == entry.key
            )
            self.left_out.discard(entry.key)
            self._prepare(self.names | {original: name})

        self.ask_text("Rename", f"Import {entry.name} under what name?", accept, entry.name)

    def _store(self, on_clash: str) -> None:
        wanted = [entry for entry in self.incoming.entries if entry.key not in self.left_out]
        if self.fault:
            raise Refusal("Nothing can be imported until that is put right.")
        if not wanted:
            raise Refusal("Everything is left out; press x to put something back.")
        done = importing.store(self.library, self.incoming._replace(entries=wanted), on_clash)
        if self.as_read.unread:
            done += f" {plural(len(self.as_read.unread), 'creature')} could not be read."
        self.close()
        self.parent.show(self.parent.everything, lambda entry: entry.key == wanted[0].key)
        self.parent.tell(done, "good")

    def on_own_key(self, key: str) -> None:
        if key == "enter" or (key == "R" and self.clashes):
            self._store("replace" if key == "R" else "keep")
        elif key == "c" and self.headings:
            self._ask_column()
        elif key == "h" and self.headings:
            self._switch_header()
        elif key == "e" and self.file.has_an_encoding:
            self._ask_encoding()
        elif key == "r" and self.fault:
            self._read_again()
        elif key == "r" and self.chosen:
            self._ask_name(self.chosen)
        elif key == "x" and self.chosen:
            self.left_out ^= {self.chosen.key}
        elif key == "n":
            self.stack.open(
                Page(self.stack, "Columns and notes" if self.headings else "Notes", self._everything_said)
            )
        elif key == "t" and self.as_read.kept:
            self.stack.open(KeptTextScreen(self.stack, self.as_read.kept))

    def on_click(self, target: str) -> None:
        """A click never stores, as a second one on a row does in other lists."""
        kind, _, index = target.partition(":")
        if kind == "column":
            self._ask_meaning(self.headings[int(index)])
        elif kind == "row":
            self.cursor = int(index)

    # Drawing

    def remark(self, entry: Entry) -> Line:
        if entry.key in self.left_out:
            return plain("left out", "warn")
        if entry.key in self.clashes:
            return plain("clashes", "alarm")
        if importing.is_unchanged(self.library, entry):
            return plain("same", "dim")
        return plain("replaces" if entry.key in self.library.by_key else "new", "good")

    def title(self) -> tuple[Line, Line]:
        about = filter(None, (self.file.name, self.layout and self.layout.encoding))
        left = (("Import", "title"), ("".join(f" · {clean(each)}" for each in about), "dim"))
        return left, plain("nothing is stored yet", "dim")

    def _fault_lines(self, width: int) -> list[Line]:
        if isinstance(self.fault, decoding.UnknownEncoding):
            advice = "Press e to choose the encoding."
        elif isinstance(self.fault, NoNames):
            advice = "Or press c, and say which column holds the names. If it has no header row, press h."
            if self.layout and self.layout.lacks_header:
                advice = "To say which does, press c."
        else:
            advice = "If a column was taken for the wrong thing, press c." if self.headings else ""
        again = plain("If you mend the file, save it and press r to read it again.")
        return draw.wrapped([plain(clean(str(self.fault)), "alarm"), BLANK, plain(advice), again], width)

    def _note_lines(self, width: int, most_unread: int) -> list[Line]:
        notes = self.incoming.notes
        unread = [plain(f"Not read: {each}", "alarm") for each in self.as_read.unread[:most_unread]]
        if len(self.as_read.unread) > 1:
            unread.insert(0, plain(f"{len(self.as_read.unread):,} creatures cannot be read.", "alarm"))
        if self.layout and self.layout.encoding in decoding.CODE_PAGES:
            notes = [f"{self.layout.how_it_was_read} If that is garbled, press e.", *notes]
        lines = [plain(note, "warn") for note in notes]
        return draw.wrapped([*lines[:1], *unread, *lines[1:]], width)

    def _everything_said(self, width: int, height: int) -> list[Line]:
        columns = [*map(_heading_line, self.headings), BLANK] if self.headings else []
        return [*columns, *self._note_lines(width, MOST_UNREAD)]

    def body(self, width: int, height: int) -> list[Line]:
        parts = (draw.clickable(_heading_line(each), f"column:{i}") for i, each in enumerate(self.headings))
        lines = _first_lines(draw.flowed(parts, width - 4), COLUMN_LINES)
        title = "Columns · no header row" if self.layout and self.layout.lacks_header else "Columns"
        columns = draw.box(title, lines, width, len(lines) + 2) if lines and height > 10 else []
        height -= len(columns)
        if self.fault:
            return [*columns, *draw.box("Not read", self._fault_lines(width - 4), width, height)]
        return [*columns, *self.panels("In the file", width, height)]

    def idle_strip(self, width: int) -> tuple[str | Line, list[Line]]:
        return "Notes", _first_lines(self._note_lines(width, NOTE_LINES), NOTE_LINES)

    def hints(self) -> Hints:
        hints: Hints = []
        if self.clashes:
            hints += [("enter", "keep yours"), ("R", "replace yours")]
        else:
            taking = "import the rest" if self.as_read.unread else "import"
            hints.append(("r", "read again") if self.fault else ("enter", taking))
        if self.as_read.kept:
            hints.append(("t", "kept as text"))
        if self.headings:
            hints += [("c", "columns"), ("h", "header")]
        if self.file.has_an_encoding:
            hints.append(("e", "encoding"))
        if not self.fault:
            hints += [("x", "leave out"), ("r", "rename")]
        return [*hints, ("escape", "cancel")]
