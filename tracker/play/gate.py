"""The one way in to a table of combatants, for the keys, the `:` line and the shell alike."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from tracker import games
from tracker.library.shelf import Shelf
from tracker.model.action import GM, Action, Pending
from tracker.model.errors import Refusal, Undecided
from tracker.model.history import Played
from tracker.model.stack import Unseal
from tracker.play.engine import Engine
from tracker.play.outcome import Outcome
from tracker.play.question import Question
from tracker.play.seen import Seen, refuse_if_stale
from tracker.rules.commands.args import Args
from tracker.rules.fight import Fight
from tracker.rules.state import State
from tracker.storage.data_folder import DataFolder
from tracker.storage.disk import reason

Listener = Callable[[Outcome | None], None]
"""Told of each change before it is shown. There is no outcome if the change came from elsewhere."""


def library_unwritable(error: OSError) -> Refusal:
    return Refusal(f"The library cannot be written ({reason(error)}), so that was not done.")


class Checkpoint(NamedTuple):
    state: State
    question: Question | None
    loads: int


class Gate(ABC):
    """It runs a request, has it stored, and only then tells those who subscribe."""

    name: str
    path: Path | None = None
    """The save, if there is one."""

    def __init__(
        self, folder: DataFolder, state: State, unseal: Unseal[Played], shelf: Shelf | None = None
    ) -> None:
        """A shelf's library is read on a thread, so the first command that needs it does not wait."""
        self.folder, self.state = folder, state
        self.game = games.of(state.fight)
        self.library = (shelf or Shelf(folder)).unread_library(self.game)
        self.engine = Engine(self.library, unseal)
        self.question: Question | None = None
        self.revision = 1
        """Goes up with each change, saved or not."""
        self.undecided: Undecided | None = None
        """What the GM must choose before anything more is written."""
        self.unsaved = ""
        """Why the fight on screen is not the one on disk, if it is not."""
        self.notices: list[str] = []
        """Things to tell the GM once."""
        self.author = GM
        """Whose request is being run, for the listeners to see."""
        self._listeners: list[Listener] = []
        self._loads = 0

    @abstractmethod
    def _change(self, work: Callable[[], Outcome]) -> Outcome:
        """Catch up with other windows, do the work, store what comes of it, and tell the listeners."""

    @abstractmethod
    def has_news(self) -> bool:
        """Whether `catch_up` has anything to do. It is cheap, and any thread may ask."""

    @abstractmethod
    def catch_up(self) -> None:
        """Join in with whatever another window has done."""

    @contextmanager
    def burst(self) -> Iterator[None]:
        """For keys that came together. Storing may wait for `store_now`, which must come before a paint."""
        yield

    def store_now(self) -> None:
        pass

    def tidy(self, fully: bool = False) -> None:
        """What need not hold up a change, so it follows the paint. On leaving, it is done `fully`."""

    def save_anywhere(self) -> str:
        """The last chance for what is not saved. Returns what the GM should be told, if anything."""
        return ""

    @property
    def fight(self) -> Fight:
        return self.state.fight

    @property
    def last(self) -> Played | None:
        return self.state.past.last

    def args(self) -> Args:
        return self.engine.args(self.state)

    def log(self) -> Iterator[tuple[int, Played, bool]]:
        """Newest first: each action's number, the action, and whether a later one amended it."""
        amended = False
        for number, played in self.state.past.newest_first(self.engine.unseal):
            yield number, played, amended
            amended = played.amends

    def gap(self, first: int) -> str:
        """What to say when the log, read to its end, begins with that action."""
        return ""

    def seen(self) -> Seen:
        """The present moment, to hand back with a request that is made in the light of it."""
        scene = self.fight.scene
        return Seen(self.revision if self.question else 0, self.revision, (scene.round, scene.turn))

    def subscribe(self, listener: Listener) -> None:
        self._listeners.append(listener)

    def unsubscribe(self, listener: Listener) -> None:
        self._listeners.remove(listener)

    def submit(self, request: str | Action, author: str, seen: Seen, kept: Action | None = None) -> Outcome:
        """Run a line, or an action that was recorded before. `kept` holds dice for the line to use again."""

        def work() -> Outcome:
            if isinstance(request, str):
                refuse_if_stale(seen, self.seen(), self.fight, self.question, request)
                return self._execute(request, kept, author, is_watched=seen.revision is not None)
            if self.question:
                raise Refusal(f"A question is open: {self.question.prompt}")
            return self.engine.advance(self.state, Pending(request, author=author))

        self.author = author
        try:
            return self._change(work)
        finally:
            self.author = GM

    def step_back(self, seen: Seen) -> Outcome:
        """Take back the last answer to the open question."""

        def work() -> Outcome:
            refuse_if_stale(seen, self.seen(), self.fight, self.question, "")
            return self.engine.step_back(self.state)

        return self._change(work)

    def _execute(self, line: str, kept: Action | None, author: str, is_watched: bool) -> Outcome:
        return self.engine.execute(self.state, self.question, line, kept, author, is_watched)

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self.state, self.question, self._loads)

    def roll_back(self, to: Checkpoint) -> None:
        """Return to a moment ago. What another window has done since is not ours to take back."""
        if self.state is to.state or self._loads != to.loads:
            return
        made = self.last.library if self.last and self.state.past.depth > to.state.past.depth else ()
        library = tuple(change.reversed() for change in made)
        self._change(lambda: Outcome(to.state, to.question, notes=("Taken back.",), library=library))

    def _tell(self, outcome: Outcome | None) -> None:
        for listener in self._listeners[:]:
            listener(outcome)
