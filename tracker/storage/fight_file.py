"""A fight on disk: one main file of bounded size, and old history sealed beside it."""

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
from tracker.rules.fight import Fight
from tracker.rules.sheets.validation import check_fight
from tracker.rules.state import State
from tracker.storage.database import Database
from tracker.storage.names import UNFINISHED, name_of
from tracker.storage.safe_file import About, SafeFile
from tracker.storage.segments import Link, Segments, link_of, numbered, stack_of


class _Header(Record, frozen=True):
    scene: Scene
    seed: int
    draws: Count
    history: Link
    redo: Link
    pending: Pending | None = None
    demo: Count = 0
    id: str = ""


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
        fight = Fight(games.load(about.game), header.scene, database.read("combatants", Combatant))
        check_fight(fight)
        past = stack_of(database.read("history", Played), header.history)
        future = stack_of(database.read("redo", Played), header.redo)
        return State(fight, past, future, header.pending, header.seed, header.draws, header.demo, header.id)

    def describe(self, value: State) -> str:
        scene, last = value.fight.scene, value.past.last
        stage = "ended" if scene.ended else f"round {scene.round}"
        return f"{stage}, after “{last.command[:40]}”" if last else stage

    def write(self, state: State, seals: bool = True, in_haste: bool = False) -> State:
        """Save it, under the lock. With `seals`, the state that comes back has its old history sealed."""
        if not self._is_at_home:
            self._make_at_home()
            for link in filter(None, (state.past.older, state.future.older)):
                self.history.gather(link)
        state = self.sealed(state) if seals else state
        past, future, fight, database = state.past, state.future, state.as_played, self.database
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
        database.store("fight", {1: header})
        database.store("combatants", fight.combatants)
        database.store("history", numbered(past))
        database.store("redo", numbered(future))
        self.save(fight.game.key, in_haste)
        return state

    def sealed(self, state: State) -> State:
        """The last action stays at hand, since its offers and its line are on screen."""
        past, future = self.history.sealed(state.past, 1), self.history.sealed(state.future, 1)
        return (
            state
            if past is state.past and future is state.future
            else replace(state, past=past, future=future)
        )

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
        return not all(self.history.path(id).exists() for id in links)
