"""Writing a game of one's own: a draft, the GM's editor, and what the file turns out to mean."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import tomlkit

from tracker import games
from tracker.library.service import Library
from tracker.model.errors import Refusal
from tracker.model.text import parse_name
from tracker.play import adding_games
from tracker.rules.commands.command import Pick
from tracker.storage import game_files
from tracker.storage.disk import read_bytes, stamp, write_atomically
from tracker.storage.junk_files import matching
from tracker.ui.kit import draw
from tracker.ui.kit.draw import plain
from tracker.ui.kit.screen import Page, Screen
from tracker.views.game_sample import sample_of

TITLE = "A game of your own"
Ways = list[tuple[Pick, Callable[[], None]]]


def _shape_of(text: str) -> str:
    """An example's first sentence says what it is like."""
    return text.partition(".")[0].removeprefix("# ")


class OwnGame:
    """The editor is given a draft, so that a game in use is never half written."""

    def __init__(self, screen: Screen) -> None:
        self.screen, self.stack = screen, screen.stack
        self.folder = screen.stack.folder
        self.drafts = self.folder.games / "drafts"

    def _is_ahead(self, draft: Path) -> bool:
        """Drafts are never deleted, since an editor in another window may yet save one."""
        added = stamp(game_files.path_of(self.folder, draft.stem))
        return draft.exists() and (added is None or draft.stat().st_mtime_ns > added.written)

    def begin(self) -> None:
        drafts = {path.stem for path in matching(self.drafts, "*.toml") if self._is_ahead(path)}
        ways = [
            (Pick(key, "go on with your draft" if key in drafts else "change it"), partial(self._change, key))
            for key in sorted({*drafts, *game_files.own_keys(self.folder)})
        ]
        starts = {key: path.read_text(encoding="utf-8") for key, path in games.examples().items()}
        for key, text in (starts | {"d20": games.load("d20").source}).items():
            ways.append((Pick(f"Like {key}", _shape_of(text)), partial(self._ask_name, text)))
        self.screen.offer(TITLE, "Start from which? It opens in your editor.", ways)

    def _ask_name(self, text: str) -> None:
        def accept(name: str) -> None:
            key = adding_games.key_of(re.sub(r"[^\w\s-]", "", name) or name)
            if any((each / f"{key}.toml").exists() for each in (self.folder.games, self.drafts)):
                raise Refusal(f"There is a game called {key} already; choose another name.")
            document = tomlkit.parse(text)
            document["title"] = parse_name(name)
            self._edit(self._draft(key, document.as_string().encode()))

        self.screen.ask_text(TITLE, "What is it called?", accept)

    def _draft(self, key: str, content: bytes) -> Path:
        self.drafts.mkdir(parents=True, exist_ok=True)
        write_atomically(self.drafts / f"{key}.toml", content)
        return self.drafts / f"{key}.toml"

    def _change(self, key: str) -> None:
        draft = self.drafts / f"{key}.toml"
        self._edit(
            draft
            if self._is_ahead(draft)
            else self._draft(key, read_bytes(game_files.path_of(self.folder, key)))
        )

    def _edit(self, draft: Path) -> None:
        try:
            self.stack.edit_file(draft)
        except Refusal as fault:
            self._offer_again(draft, str(fault))
        else:
            self._add(draft)

    def _offer_again(self, draft: Path, fault: str) -> None:
        ways: Ways = [
            (Pick("Edit it again"), partial(self._edit, draft)),
            (Pick("Read it again", "if your editor is still open"), partial(self._add, draft)),
            (Pick("Leave it", "the draft is kept"), self.screen.dismiss),
        ]
        self.screen.offer(TITLE, fault, ways)

    def _add(self, draft: Path) -> None:
        try:
            game = adding_games.read_game(draft)
            sample = sample_of(game)
            library = adding_games.install(self.folder, game, may_replace=True)
        except Refusal as fault:
            self._offer_again(draft, str(fault))
            return
        lines = [
            plain(
                f"{game.title} is ready. On the home screen, n starts a fight in it, and g changes it.",
                "good",
            )
        ]
        lines += map(plain, ("", *sample))
        self.stack.open(Page(self.stack, game.title, lambda width, _: draw.wrapped(lines, width, 2)))
        if kept := adding_games.kept_for_now(library):
            ways: Ways = [
                (Pick("Keep it"), self.screen.dismiss),
                (Pick("Let it go"), partial(self._drop, library)),
            ]
            self.screen.offer(game.title, kept, ways)

    def _drop(self, library: Library) -> None:
        adding_games.drop_leftovers(library)
        self.screen.tell("It is off the sheets. In the library, u puts it back.", "good")
