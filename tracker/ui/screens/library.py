"""The library screen: search, preview, add, copy, edit, delete, undo, import and export."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

from tracker.library import editing, undoing
from tracker.library.exchange.formats import format_names
from tracker.library.service import Library
from tracker.model.errors import Refusal, Undecided
from tracker.model.library.entries import CREATURE_KINDS, Entry, renamed, who_is_in
from tracker.model.library.journal import Write
from tracker.model.text import listing, parse_name
from tracker.rules.commands.command import Pick
from tracker.storage.safe_file import Damaged
from tracker.ui.kit import draw
from tracker.ui.kit.draw import BLANK, Line, plain
from tracker.ui.kit.prompts import Hints, typed_path
from tracker.ui.kit.screen import Page
from tracker.ui.kit.stack import ScreenStack
from tracker.ui.screens.editor import Editor
from tracker.ui.screens.entry_list import EntryList
from tracker.ui.screens.library_subject import InLibrary
from tracker.views.entries import in_order
from tracker.views.journal import entry_lines, heading, undo_sentence

MOST_HISTORY = 200
_IMPORT = "Import"


class LibraryScreen(EntryList):
    def __init__(
        self, stack: ScreenStack, library: Library, add: Callable[[Entry], str] | None = None
    ) -> None:
        """`add` brings an entry into the open fight, if there is one, and says what happened."""
        super().__init__(stack, library, stack.opened.fight if stack.opened else None)
        self.add = add
        self._edited: Entry | None = None
        try:
            self.reload()
        except Damaged as fault:
            self.ask_to_recover("library", fault, self._recover, self.close)
        except Undecided as question:
            self.refused(question)

    def _recover(self) -> None:
        self.tell(self.library.file.recover(), "warn")
        self.reload()

    def reload(self, select: Entry | None = None) -> None:
        everything = in_order(self.game, self.library.refresh().entries())
        self.show(everything, (lambda entry: entry.id == select.id) if select else None)

    def catch_up(self) -> None:
        edited, self._edited = self._edited, None
        self.reload(edited)

    def remark(self, entry: Entry) -> Line:
        return plain("yours", "good") if self.library.is_own(entry) else BLANK

    def on_own_key(self, key: str) -> None:
        entry = self.chosen
        match key:
            case "L":
                self.close()
            case "n":
                self._new()
            case "i":
                self._import()
            case "o":
                self._export()
            case "u" | "U":
                self._undone(undoing.undo(self.library, again=key == "U"))
            case "enter" if entry:
                self._use(entry)
            case "e" if entry:
                self._edit(entry)
            case "c" if entry:
                self._copy(entry)
            case "R" if entry:
                self._rename(entry)
            case "x" | "delete" if entry:
                self._delete(entry)
            case "r" if entry:
                self._rest(entry)
            case "h" if entry:
                self._history(entry)

    def _use(self, entry: Entry) -> None:
        if self.add:
            if done := self.add(entry):
                self.tell(f"{done}. Esc returns to the fight.", "good")
            else:
                self.close()
        elif entry.kind == "party":
            self.stack.open_party(self.game, entry.name)
        elif entry.kind == "encounter":
            self.stack.new_fight(self.stack.folder.free_name(entry.name), self.game, entry.name)
        else:
            self._edit(entry)

    def _edit(self, entry: Entry) -> None:
        if entry.sheet or entry.item:
            self._open_form(entry)
        else:
            self._ask_members(entry)

    def _open_form(self, entry: Entry) -> Editor:
        self._edited = entry
        form = Editor(self.stack, InLibrary(self.library, entry), entry.item)
        self.stack.open(form)
        return form

    def _ask_members(self, entry: Entry) -> None:
        library = self.library

        def accept(text: str) -> None:
            if entry.id:
                self.reload(
                    editing.edit(library, entry.id, lambda now: editing.with_members(library, now, text))
                )
            else:
                self.reload(editing.add(library, editing.with_members(library, entry, text)))

        example = "a party or characters, and foes such as 4 goblin"
        if entry.kind == "party":
            example = "names of characters"
        question = f"Who is in it? Give {example}, with commas between."
        self.ask_to_edit(entry.name, question, accept, who_is_in(library.identified(entry)))

    def _new(self) -> None:
        kinds = list(dict.fromkeys([*CREATURE_KINDS, "party", "encounter", *editing.kinds(self.game)]))

        def ask_name(index: int) -> None:
            self.ask_text(f"New {kinds[index]}", "Its name?", partial(self._make, kinds[index]))

        self.ask_which("New", "What?", [*map(Pick, kinds)], ask_name)

    def _make(self, kind: str, text: str) -> None:
        entry = editing.blank(self.library, kind, parse_name(text))
        if entry.sheet or entry.item:
            self._open_form(editing.add(self.library, entry)).go_to_figures()
        else:
            self._ask_members(entry)

    def _copy(self, entry: Entry) -> None:
        def accept(text: str) -> None:
            self.reload(editing.copy(self.library, entry, parse_name(text)))

        self.ask_text(f"Copy {entry.name}", "The copy's name?", accept, f"{entry.name} copy")

    def _rename(self, entry: Entry) -> None:
        def accept(text: str) -> None:
            self.reload(editing.edit(self.library, entry.id, lambda now: renamed(now, parse_name(text))))

        self.ask_to_edit(f"Rename {entry.name}", "Its new name?", accept, entry.name)

    def _delete(self, entry: Entry) -> None:
        remark = editing.delete(self.library, entry)
        self.reload()
        sentences = f"Deleted {entry.name}.", remark, "Press u to bring it back."
        self.tell(" ".join(filter(None, sentences)), "warn")

    def _undone(self, change: Write) -> None:
        touched = list(filter(None, map(self.library.by_id, change.told)))
        is_in_view = self.chosen and any(entry.id == self.chosen.id for entry in touched)
        self.reload(touched[0] if touched and not is_in_view else None)
        self.tell(undo_sentence(change), "good")

    def _history(self, entry: Entry) -> None:
        lines = []
        for _, change in islice(undoing.history(self.library, entry.name), MOST_HISTORY):
            lines.append(plain(heading(change), "dim"))
            lines += [plain(f"  {line}") for line in entry_lines(change)]
        if not lines:
            raise Refusal(f"{entry.name} has never been changed.")
        page = Page(self.stack, f"{entry.name} · history", lambda width, _: draw.wrapped(lines, width, 4))
        self.stack.open(page)

    def _rest(self, entry: Entry) -> None:
        names = editing.rest(self.library, entry)
        self.reload()
        self.tell(f"Rested: {listing(names, 'and')}. Press u to take it back.", "good")

    def _preview_import(self, source: Path | bytes) -> None:
        from tracker.ui.screens.import_preview import ImportPreview

        self.stack.open(ImportPreview(self, source))

    def _import(self) -> None:
        question = (
            f"Which file or folder? {format_names()}. Or paste a stat block. "
            "You will see it before anything is stored."
        )
        self.ask_text(_IMPORT, question, lambda text: self._preview_import(typed_path(text)))

    def takes_lines(self, text: str) -> bool:
        if self.prompt and self.prompt.title != _IMPORT:
            return False
        self._preview_import(text.replace("\r\n", "\n").replace("\r", "\n").encode(errors="replace"))
        self.dismiss()
        return True

    def _export(self) -> None:
        from tracker.library.exchange import exporting

        def accept(text: str) -> None:
            self.tell(exporting.export(self.library, typed_path(text), advice=""), "good")

        question = "To which file? End it in .toml for everything, or .csv."
        self.ask_text("Export", question, accept, f"{self.game.key}.toml")

    def title(self) -> tuple[Line, Line]:
        return (("Library", "title"), (f" · {self.game.title}", "dim")), BLANK

    def body(self, width: int, height: int) -> list[Line]:
        return self.panels("Entries", width, height)

    def hints(self) -> Hints:
        entry = self.chosen
        use = "start" if entry and entry.kind == "encounter" else "open"
        hints = [
            ("enter", "add" if self.add else use),
            ("/", "search"),
            ("tab", "next kind"),
            ("n", "new"),
            ("e", "edit"),
            ("u", "undo"),
        ]
        if entry and (entry.characters or entry.parties or entry.kind == "character"):
            hints.append(("r", "rest"))
        return [
            *hints,
            ("x", "delete"),
            ("c", "copy"),
            ("R", "rename"),
            ("h", "history"),
            ("o", "export"),
            ("i", "import"),
            ("escape", "back"),
        ]
