"""A fight on disk: one main file of bounded size, and old history sealed beside it."""

from functools import cache
from pathlib import Path

from msgspec.structs import replace

from tracker import games
from tracker.model.action import Pending
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.history import Played
from tracker.model.record import Count, Record
from tracker.model.scene import Scene
from tracker.model.text import quote
from tracker.rules.contract.rules import Rules
from tracker.rules.fight import Fight
from tracker.rules.sheets.validation import check_fight
from tracker.rules.state import State
from tracker.storage.database import Database
from tracker.storage.names import UNFINISHED, name_of
from tracker.storage.safe_file import About, SafeFile
from tracker.storage.segments import SEAL_AT, Link, Segments, find_segment, link_of, numbered, stack_of
from tracker.storage.tables import size_of_changes

MOST_CHANGES = 60_000
"""Bytes. A small file gathers this much before it is written afresh, and a large one its own size."""


class _Header(Record, frozen=True):
    scene: Scene
    seed: int
    draws: Count
    history: Link
    redo: Link
    pending: Pending | None = None
    demo: Count = 0
    id: str = ""


class _GameFile(Record, frozen=True):
    title: str
    lines: list[str]


@cache
def _file_of(game: Rules) -> dict[int, _GameFile]:
    """The same record each time, so that it is written only once."""
    return {1: _GameFile(game.title, game.source.split("\n"))}


def _weight(played: Played) -> int:
    held = len(played.given_up) + (len(played.replaced.actions) if played.replaced else 0)
    return 1 + len(played.lines) + len(played.after.combatants) + 3 * held


class FightFile(SafeFile[State]):
    holds = "fight"

    def __init__(self, path: Path) -> None:
        self.name = name_of(path)
        super().__init__(path, f"`dreamtrack recover {quote(self.name)}` restores a backup.")
        self.history = Segments(self.folder, self.scratch, Played, _weight)
        self.unfinished = self.folder / UNFINISHED
        """It exists from before a step is written to the library until that step is in the save too."""

    def _parse(self, database: Database, about: About) -> State:
        header = database.read("fight", _Header).get(1)
        if header is None:
            raise Refusal("it holds no fight")
        source = "\n".join(line for each in database.read("game", _GameFile).values() for line in each.lines)
        fight = Fight(
            games.made_from(about.game, source), header.scene, database.read("combatants", Combatant)
        )
        check_fight(fight)
        past = stack_of(database.read("history", Played), header.history)
        future = stack_of(database.read("redo", Played), header.redo)
        return State(fight, past, future, header.pending, header.seed, header.draws, header.demo, header.id)

    def describe(self, value: State) -> str:
        scene, last = value.fight.scene, value.past.last
        stage = "ended" if scene.ended else f"round {scene.round}"
        return f"{stage}, after “{last.command[:40]}”" if last else stage

    def write(self, state: State) -> State:
        """Save it, under the lock: what has changed, or the first time all of it, with old history sealed."""
        is_first = not self.revision or bool(self._older_format)
        state = self._sealed(state) if is_first else state
        self._store(state)
        self.save(state.fight.game.key, appends=not is_first)
        return state

    def needs_tidying(self, state: State, fully: bool) -> bool:
        content = self.database.content
        if len(state.past.recent) > SEAL_AT:
            return True
        return size_of_changes(content) > (0 if fully else max(MOST_CHANGES, len(content) // 2))

    def tidy(self, state: State) -> State:
        """Write the last save again with its changes made and its old history sealed, under the lock."""
        state = self._sealed(state)
        self._store(state)
        self._save_again(state.fight.game.key)
        return state

    def _store(self, state: State) -> None:
        past, future, fight = state.past, state.future, state.as_played
        if not self._is_at_home:
            self._make_at_home()
            for link in filter(None, (past.older, future.older)):
                self.history.copy_from(find_segment(self.folder, link).parent)
        header = _Header(
            fight.scene,
            state.seed,
            state.draws,
            link_of(past),
            link_of(future),
            state.pending,
            state.demo,
            state.id,
        )
        self.database.store("fight", {1: header})
        if fight.game.source:
            self.database.store("game", _file_of(fight.game))
        self.database.store("combatants", fight.combatants)
        self.database.store("history", numbered(past))
        self.database.store("redo", numbered(future))

    def _sealed(self, state: State) -> State:
        """The last action stays at hand, since its offers and its line are on screen."""
        past, future = self.history.sealed(state.past, 1), self.history.sealed(state.future, 1)
        return replace(state, past=past, future=future)

    def write_copy(self, state: State, path: Path) -> Path:
        """Write the fight, with all the history that can be read, to a new file or into a folder."""
        path = path.expanduser().absolute()
        if path.is_dir():
            path /= self.path.name
        elif path.suffix != ".json":
            path = path.with_name(path.name + ".json")
        if path.exists():
            raise Refusal(f"{path} already exists; choose another name.")
        past, future = state.past.unsealed(self.history.unseal), state.future.unsealed(self.history.unseal)
        copy = FightFile(path)
        with copy.locked():
            copy.write(replace(state, past=past, future=future))
        return path

    def lacks_history(self, state: State) -> bool:
        links = [stack.older for stack in (state.past, state.future) if stack.older]
        return not all(find_segment(self.folder, id).exists() for id in links)
