"""The home screen's keys: opening what is listed, starting a fight, and looking after the saves."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tracker.library import editing
from tracker.library.backup.archive import write_backup
from tracker.library.backup.unpacking import unpack
from tracker.model.errors import Refusal
from tracker.model.text import parse_name
from tracker.play.creating import create_demo
from tracker.rules.commands.command import Pick
from tracker.rules.contract.game import Game
from tracker.storage import game_files
from tracker.storage.fight_file import FightFile
from tracker.storage.names import name_of
from tracker.storage.safe_file import Damaged
from tracker.ui.kit import draw
from tracker.ui.kit.draw import BLANK, Line, plain
from tracker.ui.kit.list_screen import ListScreen
from tracker.ui.kit.prompts import Hints, Menu, typed_path
from tracker.ui.kit.stack import ScreenStack
from tracker.ui.screens.home import rows
from tracker.ui.screens.home.doors import (
    OWN_GAME,
    PARTIES,
    PREPARED,
    SOMETHING_NEW,
    START,
    Door,
    FirstGame,
    FirstStep,
    Kept,
    Saved,
    every_door,
    identity,
)
from tracker.ui.screens.home.layout import ROOM_FOR_DETAILS, HomeLayout

DEMO, PARTY, IMPORT, EMPTY = range(4)
"""The ways to begin, in the order of their menu."""


class HomeScreen(ListScreen[Door]):
    def __init__(self, stack: ScreenStack, select: Path | None = None) -> None:
        super().__init__(stack)
        self.folder = stack.folder
        self._layout = HomeLayout(self)
        self._changed(select)

    def catch_up(self) -> None:
        """The highlight stays with what it was on, wherever that has moved to."""
        was = self.chosen
        self.show(every_door(self.stack.cache))
        same = (i for i, door in enumerate(self.found) if was and identity(door) == identity(was))
        self.cursor = next(same, self.cursor)

    def _select_fight(self, path: Path | None) -> None:
        """That one if it is listed, and otherwise the one last played."""
        played = {door.fight.path: door.fight.played for door in self.everything if isinstance(door, Saved)}
        wanted = str(path) if str(path) in played else max(played, key=lambda each: played[each], default="")
        self.cursor = 0
        self.show(self.everything, lambda door: isinstance(door, Saved) and door.fight.path == wanted)

    def _changed(self, path: Path | None = None) -> None:
        self.catch_up()
        self._select_fight(path)

    def searchable(self, item: Door) -> str:
        return (
            item.name if isinstance(item, FirstStep | FirstGame) else f"{item.name} {rows.game_title(item)}"
        )

    def group(self, item: Door) -> str:
        return item.section

    def press(self, key: str) -> None:
        self._layout.follows_cursor = True
        super().press(key)

    def on_key(self, key: str) -> None:
        if key == "escape" and not self.search.text:
            self.tell("This is the home screen. Enter opens what is highlighted, and q quits.", "dim")
        else:
            super().on_key(key)

    def on_scroll(self, key: str, target: str) -> None:
        if self.prompt or not self._layout.has_boxes:
            super().on_scroll(key, target)
            return
        box = self.found[int(target.removeprefix("row:"))].section if target.startswith("row:") else target
        self._layout.scroll(box, 1 if key == "down" else -1)

    def _share(self) -> None:
        from tracker.ui.screens.sharing import SharingScreen

        self.stack.open(SharingScreen(self.stack, self.stack.start_sharing(), lambda _: None))

    def on_own_key(self, key: str) -> None:
        door = self.chosen
        path = door.path if isinstance(door, Saved) else None
        match key:
            case "n":
                self._which_game("New fight", self._new)
            case "p":
                self._ask_kept(PREPARED, "Prepared fights", "Start which?", "encounter")
            case "P":
                self._ask_kept(PARTIES, "Parties", "Which?", "party")
            case "B":
                self._backup()
            case "g":
                self._own_game()
            case "d":
                self._which_game("Demo", self._demo)
            case "L":
                self._which_game("Library", self._library)
            case "t" | "ctrl+t":
                self._theme()
            case "O":
                self._share()
            case "u":
                self._restore()
            case "enter" if door:
                self._enter(door)
            case "r" if path:
                self._rename(path)
            case "c" if path:
                self._copy(path)
            case "x" | "delete" if path:
                self._delete(path)
            case "r" | "c" | "x" | "delete" if isinstance(door, Kept):
                self.tell(f"{door.name} is kept in the library; press L to change it there.", "dim")
            case _:
                self.tell("The keys that work here are at the foot of the screen.", "dim")

    def _enter(self, door: Door) -> None:
        if isinstance(door, Saved):
            self._open(door.path)
        elif isinstance(door, Kept) and door.section == PARTIES:
            self.stack.open_party(door.library.game, door.name)
        elif isinstance(door, Kept):
            self.stack.new_fight(self.folder.free_name(door.name), door.library.game, door.name)
        elif isinstance(door, FirstGame):
            self.begin_with(door.game)
        elif door is SOMETHING_NEW:
            self._which_game(door.name, partial(self.begin_with, likeliest=EMPTY))
        else:
            self.on_key(door.key)

    def begin_with(self, game: Game, likeliest: int = DEMO) -> None:
        ways = [
            (Pick("Try the demo", "it teaches the keys as you play"), partial(self._demo, game)),
            (Pick("Make a party", "your players' characters"), partial(self._new_party, game)),
            (Pick("Import", "characters or foes that you have in a file"), partial(self._import, game)),
            (Pick("Start an empty fight", "and add people as you go"), partial(self._new, game)),
        ]
        if self.stack.cache.library(game.key).refresh().entries("encounter"):
            ways.append((Pick("Play a prepared fight", "everyone is ready"), partial(self._prepared, game)))
        self.offer(game.title, "How would you like to begin?", ways)
        if isinstance(self.prompt, Menu):
            self.prompt.cursor = likeliest

    def _prepared(self, game: Game) -> None:
        library = self.stack.cache.library(game.key).refresh()
        found = [Kept(PREPARED, entry.name, library, entry) for entry in library.entries("encounter")]
        picks = [Pick(door.name, rows.about(door)) for door in found]
        self.ask_which("Prepared fights", "Start which?", picks, lambda index: self._enter(found[index]))

    def _new_party(self, game: Game) -> None:
        def make(text: str) -> None:
            library = self.stack.cache.library(game.key).refresh()
            party = editing.add(library, editing.blank(library, "party", parse_name(text)))
            self.stack.open_party(game, party.name)

        self.ask_text("New party", "What is it called?", make, "The party")

    def _import(self, game: Game) -> None:
        self.begin_with(game, EMPTY)  # It waits here, for when the library is closed.
        self._library(game)
        self.stack.top.press("i")

    def _which_game(self, title: str, accept: Callable[[Game], None]) -> None:
        every = game_files.readable(self.folder)
        ways = [(Pick(game.title), partial(accept, game)) for game in every]
        self.offer(title, "Which game?", [*ways, (Pick(OWN_GAME.name), self._own_game)])

    def _own_game(self) -> None:
        from tracker.ui.screens.home.own_game import OwnGame

        OwnGame(self).begin()

    def _new(self, game: Game) -> None:
        make = partial(self.stack.new_fight, game=game)
        self.ask_text("New fight", "What is it called?", make, self.folder.free_name("Fight"))

    def _demo(self, game: Game) -> None:
        self.stack.open_fight(create_demo(self.folder, game))

    def _library(self, game: Game) -> None:
        from tracker.ui.screens.library import LibraryScreen

        self.stack.open(LibraryScreen(self.stack, self.stack.cache.library(game.key)))

    def _theme(self) -> None:
        from tracker.ui.screens.themes import ThemePicker

        self.stack.open(ThemePicker(self.stack))

    def _ask_kept(self, section: str, title: str, question: str, kind: str) -> None:
        for key in game_files.keys_in_use(self.folder):
            self.stack.cache.library(key).refresh()  # To say so, if one cannot be read.
        self.catch_up()
        found = [door for door in self.everything if isinstance(door, Kept) and door.section == section]
        if not found:
            raise Refusal(f"There is no {kind} yet; make one in the library, with L.")
        picks = [Pick(door.name, f"{rows.game_title(door)} · {rows.about(door)}") for door in found]
        self.ask_which(title, question, picks, lambda index: self._enter(found[index]))

    def _backup(self) -> None:
        def back_up(text: str) -> None:
            self.tell(write_backup(self.folder, typed_path(text)), "good")

        def bring_in(text: str) -> None:
            done = unpack(self.folder, typed_path(text))
            self._changed()
            self.tell(" ".join(done), "good")

        suggestion = Path.home() / time.strftime("dreamtrack-%Y-%m-%d.zip")
        ask_where = partial(self.ask_text, "Back up", "To which file?", back_up, str(suggestion))
        question = "Which file? Nothing newer here is overwritten."
        ask_what = partial(self.ask_text, "Unpack", question, bring_in)
        ways = [
            (Pick("Back up", "every fight and library, into one file"), ask_where),
            (Pick("Unpack", "bring a backup in"), ask_what),
        ]
        self.offer("Backup", "What?", ways)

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
        def accept(name: str) -> None:
            self._changed(self.folder.rename(path, name))

        self.ask_to_edit("Rename", "The new name?", accept, name_of(path))

    def _copy(self, path: Path) -> None:
        def accept(name: str) -> None:
            self._changed(self.folder.copy(path, name))

        self.ask_text("Copy", "The copy's name?", accept, self.folder.free_name(name_of(path)))

    def _delete(self, path: Path) -> None:
        self.folder.delete(path)
        self.catch_up()
        if self.found and not isinstance(self.chosen, Saved):
            self._select_fight(None)
        self.tell(f"Deleted {name_of(path)}. Press u to bring it back.", "warn")

    def _restore(self) -> None:
        path = self.folder.restore()
        self._changed(path)
        self.tell(f"Restored {name_of(path)}.", "good")

    def title(self) -> tuple[Line, Line]:
        return plain("dreamtrack", "title"), BLANK

    def row(self, item: Door, width: int) -> Line:
        return rows.row(item, width)

    def body(self, width: int, height: int) -> list[Line]:
        return self._layout.body(width, height)

    def idle_strip(self, width: int) -> tuple[str | Line, list[Line]]:
        """What the row has no room for, when there is none for the details either."""
        door = self.chosen
        if door is None or START in self.groups or width + 4 >= ROOM_FOR_DETAILS:
            return "", []
        is_faulty = isinstance(door, Saved) and door.fight.problem
        text = plain(rows.about(door), "bad" if is_faulty else "")
        return door.name, list(draw.wrap(text, width)[:2]) if is_faulty else [text]

    def _enter_hint(self) -> str:
        door = self.chosen
        if isinstance(door, Kept):
            return "open" if door.section == PARTIES else "set up"
        if isinstance(door, Saved):
            return "open" if door.fight.ended else "resume"
        return "choose"

    def hints(self) -> Hints:
        for_a_save = [("x", "delete"), ("r", "rename"), ("c", "copy")]
        return [
            ("enter", self._enter_hint()),
            ("n", "new"),
            ("?", "help"),
            *(for_a_save if isinstance(self.chosen, Saved) else []),
            ("/", "search"),
            ("t", "theme"),
            ("d", "demos"),
            ("B", "backup"),
            ("tab", "next section"),
            ("p", "prepared"),
            ("P", "party"),
            ("L", "library"),
            ("O", "phones"),
            ("g", "your own game"),
            ("q", "quit"),
        ]
