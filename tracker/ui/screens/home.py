"""The home screen: the saved fights, and ways to start one."""

import time
from collections.abc import Callable
from pathlib import Path

from tracker import games
from tracker.library.service import Library
from tracker.model.errors import Refusal
from tracker.model.library.entries import Entry
from tracker.model.text import age
from tracker.play.creating import create_demo
from tracker.rules.commands.command import Pick
from tracker.rules.contract.game import Game
from tracker.rules.contract.rules import Rules
from tracker.storage.fight_file import FightFile
from tracker.storage.listing import Listed, outline
from tracker.storage.names import name_of
from tracker.storage.safe_file import Damaged
from tracker.ui.kit import draw
from tracker.ui.kit.draw import BLANK, Line, plain
from tracker.ui.kit.list_screen import ListScreen
from tracker.ui.kit.prompts import Hints, typed_path
from tracker.ui.kit.stack import ScreenStack
from tracker.views.entries import describe_entry

WELCOME = (
    BLANK,
    plain("No fights yet.", "strong"),
    BLANK,
    draw.key_hint("enter", "try a demo fight; it shows you the first keys"),
    draw.key_hint("p", "start a prepared fight from the starter set"),
    draw.key_hint("n", "make a new fight"),
    draw.key_hint("P", "see a party between its fights"),
    draw.key_hint("B", "back everything up, or unpack a backup from another laptop"),
    draw.key_hint("L", "make characters, or import a spreadsheet, in the library"),
)


class HomeScreen(ListScreen[Path]):
    def __init__(self, stack: ScreenStack, select: Path | None = None) -> None:
        super().__init__(stack)
        self.folder = stack.folder
        self._outlines: dict[Path, Listed] = {}
        self._reload(select)

    def _reload(self, select: Path | None = None) -> None:
        self._outlines.clear()
        self.show(
            [*self.folder.paths(), *self.folder.lost()], (lambda path: path == select) if select else None
        )

    def _outline(self, path: Path) -> Listed:
        """Only the fights in view are read."""
        if path not in self._outlines:
            self._outlines[path] = outline(path)
        return self._outlines[path]

    def searchable(self, item: Path) -> str:
        return name_of(item)

    def on_key(self, key: str) -> None:
        if self.list_key(key):
            return
        path = self.chosen
        match key:
            case "q":
                self.stack.quit()
            case "n":
                self._new()
            case "p":
                self._prepared()
            case "P":
                self._party()
            case "B":
                self._backup()
            case "d":
                self._demo()
            case "L":
                self._library()
            case "u":
                self._restore()
            case "enter" | "escape" if path:
                self._open(path)
            case "enter" if not self.everything:
                self.stack.open_fight(create_demo(self.folder, games.load(games.KEYS[0])))
            case "r" if path:
                self._rename(path)
            case "c" if path:
                self._copy(path)
            case "x" | "delete" if path:
                self._delete(path)
            case _:
                self.tell("The keys that work here are at the foot of the screen.", "dim")

    def _which_game(self, title: str, accept: Callable[[Game], None]) -> None:
        every = [games.load(key) for key in games.KEYS]
        self.ask_which(title, "Which game?", [Pick(game.title) for game in every], lambda n: accept(every[n]))

    def _new(self) -> None:
        suggestion = self.folder.free_name("Fight")

        def ask_name(game: Game) -> None:
            self.ask_text(
                "New fight", "What is it called?", lambda name: self.stack.new_fight(name, game), suggestion
            )

        self._which_game("New fight", ask_name)

    def _demo(self) -> None:
        self._which_game("Demo", lambda game: self.stack.open_fight(create_demo(self.folder, game)))

    def _library(self) -> None:
        from tracker.ui.screens.library import LibraryScreen

        self._which_game(
            "Library", lambda game: self.stack.open(LibraryScreen(self.stack, Library(self.folder, game)))
        )

    def _in_every_library(self, kind: str) -> list[tuple[Library, Entry]]:
        """The GM's own come first."""
        libraries = [Library(self.folder, games.load(key)).refresh() for key in games.KEYS]
        every = [(library, entry) for library in libraries for entry in library.entries(kind)]
        return sorted(every, key=lambda found: not found[0].is_own(found[1]))

    def _ask_entry(
        self, title: str, question: str, kind: str, accept: Callable[[Rules, Entry], None]
    ) -> None:
        found = self._in_every_library(kind)
        if not found:
            raise Refusal(f"There is no {kind} yet; make one in the library, with L.")
        picks = [Pick(entry.name, f"{lib.game.title} · {describe_entry(lib, entry)}") for lib, entry in found]
        self.ask_which(title, question, picks, lambda index: accept(found[index][0].game, found[index][1]))

    def _prepared(self) -> None:
        def start(game: Rules, entry: Entry) -> None:
            self.stack.new_fight(self.folder.free_name(entry.name), game, entry.name)

        self._ask_entry("Prepared fights", "Start which?", "encounter", start)

    def _party(self) -> None:
        self._ask_entry(
            "Parties", "Which?", "party", lambda game, entry: self.stack.open_party(game, entry.name)
        )

    def _backup(self) -> None:
        def back_up(text: str) -> None:
            from tracker.library.backup.archive import write_backup

            self.tell(write_backup(self.folder, typed_path(text)), "good")

        def bring_in(text: str) -> None:
            from tracker.library.backup.unpacking import unpack

            done = unpack(self.folder, typed_path(text))
            self._reload()
            self.tell(" ".join(done), "good")

        def chosen(index: int) -> None:
            if index == 0:
                suggestion = Path.home() / time.strftime("dreamtrack-%Y-%m-%d.zip")
                self.ask_text("Back up", "To which file?", back_up, str(suggestion))
            else:
                self.ask_text("Unpack", "Which file? Nothing newer here is overwritten.", bring_in)

        picks = [
            Pick("Back up", "every fight and library, into one file"),
            Pick("Unpack", "bring a backup in"),
        ]
        self.ask_which("Backup", "What?", picks, chosen)

    def _open(self, path: Path) -> None:
        try:
            self.stack.open_fight(path)
        except Damaged as fault:
            self.offer_recovery(path, fault)

    def offer_recovery(self, path: Path, fault: Damaged) -> None:
        def recover() -> None:
            done = FightFile(path).recover()
            self.stack.open_fight(path)
            self.stack.top.tell(done, "warn")

        self.ask_to_recover("save", fault, recover, self.dismiss)

    def _rename(self, path: Path) -> None:
        self.ask_text(
            "Rename",
            "The new name?",
            lambda name: self._reload(self.folder.rename(path, name)),
            name_of(path),
        )

    def _copy(self, path: Path) -> None:
        suggestion = self.folder.free_name(name_of(path))
        self.ask_text(
            "Copy", "The copy's name?", lambda name: self._reload(self.folder.copy(path, name)), suggestion
        )

    def _delete(self, path: Path) -> None:
        self.folder.delete(path)
        self._reload()
        self.tell(f"Deleted {name_of(path)}. Press u to bring it back.", "warn")

    def _restore(self) -> None:
        path = self.folder.restore()
        self._reload(path)
        self.tell(f"Restored {name_of(path)}.", "good")

    def catch_up(self) -> None:
        self._reload()

    def title(self) -> tuple[Line, Line]:
        return plain("dreamtrack", "title"), BLANK

    def _cells(self, texts: tuple[str, str, str, str], width: int) -> list[str]:
        return [
            draw.cell(text, room) + " "
            for text, room in zip(texts, (max(18, width // 4), 14, 11, 14), strict=True)
        ]

    def row(self, item: Path, width: int) -> Line:
        fight = self._outline(item)
        game = games.load(fight.game).title if fight.game else ""
        name, *rest = self._cells((fight.name, game, fight.progress(), f"{age(fight.played)} ago"), width)
        return (
            (name, "strong"),
            ("".join(rest), "bad" if fight.problem else "dim"),
            (", ".join(fight.combatants[:30]), ""),
        )

    def body(self, width: int, height: int) -> list[Line]:
        header = plain(
            "".join(self._cells(("Fight", "Game", "Round", "Last played"), width - 4)) + "Who", "dim"
        )
        return self.list_box("Fights", width, height, WELCOME, header)

    def idle_strip(self, width: int) -> tuple[str | Line, list[Line]]:
        if self.chosen is None:
            return "", []
        fight = self._outline(self.chosen)
        if fight.problem:
            text = plain(fight.problem, "bad")
        else:
            text = plain(", ".join(fight.combatants[:40]) or "Nobody yet.")
        return fight.name, draw.to_height(draw.wrap(text, width), 2)

    def hints(self) -> Hints:
        if self.everything:
            enter = "resume"
            others = [("x", "delete"), ("r", "rename"), ("c", "copy"), ("d", "demos"), ("/", "search")]
        else:
            enter = "try it"
            others = [("d", "demos")]
        return [
            ("enter", enter),
            ("n", "new"),
            ("p", "prepared"),
            ("P", "party"),
            ("B", "backup"),
            *others,
            ("L", "library"),
            ("q", "quit"),
        ]
