"""The library screen: search, preview, add, copy, edit, delete, import and export."""

import os
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from tracker.library import editing
from tracker.library.carrying import apply_changes
from tracker.library.service import Library
from tracker.model.combatant import with_item
from tracker.model.entries import CREATURE_KINDS, Entry, EntryChange, creature_entry
from tracker.model.errors import Refusal
from tracker.model.text import listing, parse_name, quote
from tracker.rules import sheet
from tracker.rules.commands.catalogue import Catalogue
from tracker.rules.commands.command import Pick
from tracker.rules.fight import Fight
from tracker.rules.sheet import for_library
from tracker.storage.safe_file import Damaged
from tracker.ui.fight.screen import FightScreen
from tracker.ui.kit.draw import BLANK, Line, plain
from tracker.ui.kit.prompts import Hints
from tracker.ui.kit.stack import ScreenStack
from tracker.ui.screens.editor import Editor
from tracker.ui.screens.entry_list import EntryList
from tracker.views.entries import in_order


class OnShelf:
    """A card under edit, as a fight of one. Gear is held by a blank sheet."""

    id = 1
    skipped: tuple[str, ...] = ("init", "hidden", ".temp")

    def __init__(self, library: Library, card: Entry) -> None:
        self.library, self.card = library, card
        holder = card.sheet or sheet.new_sheet(library.game, "With plain stats")
        self._fight = editing.alone(library.game, with_item(holder, card.item) if card.item else holder)

    @property
    def fight(self) -> Fight:
        return self._fight

    @property
    def shelf(self) -> Catalogue:
        return self.library

    def run(self, line: str) -> None:
        fight = editing.tried(self._fight, line, self.library)
        who = for_library(fight.game, fight.combatants[1], fight.combatants[1].name)
        card = (
            Entry(self.card.kind, who.items[0].name, item=who.items[0])
            if self.card.item
            else creature_entry(who)
        )
        editing.save(self.library, card, self.card)
        self.card, self._fight = card, fight


class LibraryScreen(EntryList):
    def __init__(self, stack: ScreenStack, library: Library, fight: FightScreen | None = None) -> None:
        super().__init__(stack, library)
        self.fight = fight
        self._edited: OnShelf | None = None
        self._undoable: list[EntryChange] = []
        try:
            self.reload()
        except Damaged as fault:
            picks = [Pick("Restore the newest good backup"), Pick("Leave it")]
            self.ask_which(
                "Damaged library", str(fault), picks, lambda n: self.close() if n else self._recover()
            )

    def _recover(self) -> None:
        self.tell(self.library.file.recover(), "warn")
        self.reload()

    def reload(self, select: Entry | None = None) -> None:
        everything = in_order(self.game, self.library.refresh().cards())
        self.show(everything, (lambda card: card.key == select.key) if select else None)

    def catch_up(self) -> None:
        edited, self._edited = self._edited, None
        self.reload(edited.card if edited else None)

    def remark(self, card: Entry) -> Line:
        return plain("yours", "good") if self.library.is_own(card) else plain("starter", "dim")

    def on_key(self, key: str) -> None:
        anywhere = {"n": self._new, "i": self._import, "o": self._export, "u": self._restore}
        on_card = {
            "enter": self._use,
            "e": self._edit,
            "c": self._copy,
            "x": self._delete,
            "delete": self._delete,
            "r": self._rest,
        }
        if self.list_key(key):
            return
        if key != "u" and key in anywhere | on_card:
            self._undoable = []  # Else a later u would take back something long forgotten.
        if key in ("escape", "q", "L"):
            self.close()
        elif key in anywhere:
            anywhere[key]()
        elif key in on_card and self.chosen:
            on_card[key](self.chosen)

    def _use(self, card: Entry) -> None:
        if self.fight:
            verb = (
                "add"
                if card.sheet
                else f"{card.kind} @{self.fight.focus().label}"
                if card.item
                else card.kind
            )
            self.fight.run(f"{verb} {quote(card.name, always=True)}")
            last = self.fight.opened.last
            if self.fight.opened.question or not last:
                self.close()
            else:
                self.tell(
                    f"{listing((line.head for line in last.lines), 'and', 4)}. Esc returns to the fight.",
                    "good",
                )
        elif card.kind == "encounter":
            self.stack.new_fight(self.stack.home.free_name(card.name), self.game, card.name)
        else:
            self._edit(card)

    def _edit(self, card: Entry) -> None:
        if card.sheet or card.item:
            self._edited = OnShelf(self.library, card)
            self.stack.open(Editor(self.stack, self._edited, card.item))
        else:
            self._ask_members(card, card)

    def _ask_members(self, card: Entry, instead_of: Entry | None) -> None:
        def accept(text: str) -> None:
            changed = editing.with_members(self.library, card, text)
            editing.save(self.library, changed, instead_of)
            self._undoable = [EntryChange(changed, instead_of)]
            self.reload(changed)

        example = (
            "names of characters"
            if card.kind == "party"
            else "a party or characters, and foes such as 4 goblin"
        )
        question = f"Who is in it? Give {example}, with commas between."
        self.ask_text(card.name, question, accept, editing.members_text(card), keep=True)

    def _new(self) -> None:
        kinds = list(dict.fromkeys([*CREATURE_KINDS, "party", "encounter", *editing.kinds(self.game)]))
        self.ask_which(
            "New",
            "What?",
            [*map(Pick, kinds)],
            lambda n: self.ask_text(f"New {kinds[n]}", "Its name?", partial(self._make, kinds[n])),
        )

    def _make(self, kind: str, text: str) -> None:
        card = editing.blank(self.library, kind, parse_name(text))
        if card.sheet or card.item:
            editing.save(self.library, card)
            self._edit(card)
            for _ in range(2 if card.sheet else 1):  # On to the first figure.
                self.stack.top.press("down")
        else:
            self._ask_members(card, None)

    def _copy(self, card: Entry) -> None:
        def accept(text: str) -> None:
            name = parse_name(text)
            copy = replace(
                card,
                name=name,
                sheet=card.sheet and replace(card.sheet, name=name),
                item=card.item and replace(card.item, name=name),
            )
            editing.save(self.library, copy)
            self.reload(copy)

        self.ask_text(f"Copy {card.name}", "The copy's name?", accept, f"{card.name} copy")

    def _delete(self, card: Entry) -> None:
        with self.library.editing():
            self.library.delete(self.library.by_key.get(card.key, card))
        self.reload()
        self.tell(f"Deleted {card.name}. Press u to bring it back.", "warn")

    def _restore(self) -> None:
        if self._undoable:
            changes, self._undoable = self._undoable, []
            remarks = apply_changes(self.library, [change.reversed() for change in changes])
            self.reload()
            self.tell(" ".join(["Taken back.", *remarks]), "good")
            return
        with self.library.editing():
            card = self.library.restore()
        self.reload(card)
        self.tell(f"Restored {card.name}.", "good")

    def _rest(self, card: Entry) -> None:
        self._undoable = editing.rest(self.library, card)
        self.reload()
        self.tell(f"Rested: {editing.names_in(self._undoable)}. Press u to take it back.", "good")

    def _import(self) -> None:
        from tracker.ui.screens.import_preview import ImportPreview

        question = "Which file? CSV, TSV, xlsx, ods or TOML. You will see it before anything is stored."
        self.ask_text("Import", question, lambda text: self.stack.open(ImportPreview(self, _path(text))))

    def _export(self) -> None:
        from tracker.library.exchange import exporting

        def accept(text: str) -> None:
            self.tell(exporting.export(self.library, _path(text), advice=""), "good")

        self.ask_text(
            "Export",
            "To which file? End it in .toml for everything, or .csv.",
            accept,
            f"{self.game.key}.toml",
        )

    def title(self) -> tuple[Line, Line]:
        return (("Library", "title"), (f" · {self.game.title}", "dim")), BLANK

    def body(self, width: int, height: int) -> list[Line]:
        return self.panels("Entries", width, height)

    def hints(self) -> Hints:
        card = self.chosen
        use = "add" if self.fight else "start" if card and card.kind == "encounter" else "open"
        rests = [("r", "rest")] * bool(card and (card.characters or card.kind == "character"))
        keys = [
            ("/", "search"),
            ("n", "new"),
            ("e", "edit"),
            ("c", "copy"),
            ("x", "delete"),
            *rests,
            ("o", "export"),
        ]
        return [("enter", use), *keys, ("i", "import"), ("escape", "back")]


def _path(text: str) -> Path:
    """Terminals put quotes or backslashes in the path of a file that is dropped on them."""
    if not text:
        raise Refusal("Type the path of a file.")
    return Path(os.path.expanduser(text.strip("'\"").replace("\\ ", " "))).absolute()
