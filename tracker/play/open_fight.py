"""The one gate into an open fight. Each request is run under the save's lock, and saved before it is seen."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from tracker import games
from tracker.library.from_fights import apply_changes
from tracker.library.service import Library
from tracker.model.action import Action, Pending
from tracker.model.entries import EntryChange
from tracker.model.errors import Refusal
from tracker.model.history import Played
from tracker.play.engine import Engine
from tracker.play.outcome import Outcome
from tracker.play.question import Question
from tracker.play.seen import Seen, refuse_if_stale
from tracker.rules.commands.args import Args
from tracker.rules.fight import Fight
from tracker.rules.state import State
from tracker.storage.data_folder import DataFolder
from tracker.storage.disk import reason, stamp
from tracker.storage.fight_file import FightFile
from tracker.storage.safe_file import Busy, Damaged

RETRY_SECONDS = 1.0

Listener = Callable[[Outcome | None], None]
"""Told of each change once it is saved. There is no outcome if the change came from elsewhere."""


class Checkpoint(NamedTuple):
    state: State
    question: Question | None
    loads: int


class OpenFight:
    def __init__(self, folder: DataFolder, path: Path) -> None:
        self.folder = folder
        self.file = FightFile(path)
        self.unsaved = ""
        """Why the fight on screen is not the one on disk, if it is not."""
        self.notices: list[str] = []
        """Things to tell the GM once."""
        self.revision = 1
        """Goes up with each change, saved or not."""
        self.question: Question | None = None
        self._listeners: list[Listener] = []
        self._for_library: list[tuple[str, tuple[EntryChange, ...]]] = []
        self._has_written = False
        self._loads = 0
        self._retry_at = 0.0
        self._stamp = stamp(path)
        self.state = self.file.load()
        self.game = games.of(self.state.fight)
        self.library = Library(folder, self.game)
        self.engine = Engine(self.library, self.file.history.unseal)
        self._reopen_question()
        if self.file.lacks_history(self.state):
            self.notices.append(f"{self.file.folder.name} is missing, so undo and the log are shorter.")

    # Looking

    @property
    def name(self) -> str:
        return self.file.name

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
        for number, played in self.state.past.newest_first(self.file.history.unseal):
            yield number, played, amended
            amended = played.amends

    def seen(self) -> Seen:
        """The present moment, to hand back with a request that is made in the light of it."""
        scene = self.fight.scene
        return Seen(self.revision if self.question else 0, self.revision, (scene.round, scene.turn))

    def subscribe(self, listener: Listener) -> None:
        self._listeners.append(listener)

    def unsubscribe(self, listener: Listener) -> None:
        self._listeners.remove(listener)

    # Requests

    def submit(self, request: str | Action, author: str, seen: Seen, kept: Action | None = None) -> Outcome:
        """Run a line, or an action that was recorded before. `kept` holds dice for the line to use again."""

        def work() -> Outcome:
            if isinstance(request, str):
                refuse_if_stale(seen, self.seen(), self.fight, self.question, request)
                return self.engine.execute(self.state, self.question, request, kept, author)
            if self.question:
                raise Refusal(f"A question is open: {self.question.prompt}")
            return self.engine.advance(self.state, Pending(request, author=author))

        return self._change(work)

    def step_back(self, seen: Seen) -> Outcome:
        """Take back the last answer to the open question."""

        def work() -> Outcome:
            refuse_if_stale(seen, self.seen(), self.fight, self.question, "")
            return self.engine.step_back(self.state)

        return self._change(work)

    # Going back after a bug

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self.state, self.question, self._loads)

    def roll_back(self, to: Checkpoint) -> None:
        """Return to a moment ago. What another window has done since is not ours to take back."""
        if self.state is to.state or self._loads != to.loads:
            return
        made = self.last.library if self.last and self.state.past.depth > to.state.past.depth else ()
        library = tuple(change.reversed() for change in made)
        self._change(lambda: Outcome(to.state, to.question, notes=("Taken back.",), library=library))

    # Keeping in step with the disk

    def has_news(self) -> bool:
        """Whether `catch_up` has anything to do. It is cheap, and any thread may ask."""
        if self.unsaved:
            return time.monotonic() > self._retry_at
        return stamp(self.file.path) != self._stamp

    def catch_up(self) -> None:
        """Try again to save what is not saved, or else join in with whatever another window has done."""
        self._stamp = stamp(self.file.path)
        if self.unsaved:
            self._retry_at = time.monotonic() + RETRY_SECONDS
            self._change(lambda: Outcome(self.state, self.question))
        else:
            self._reload_if_changed()

    def save_elsewhere(self, path: Path) -> Path:
        written = self.file.write_copy(self.state, path)
        self.folder.note_played(written)
        return written

    def _tell(self, outcome: Outcome | None) -> None:
        for listener in self._listeners[:]:
            listener(outcome)

    def _reload_if_changed(self) -> None:
        if self.file.changed():
            self.state = self.file.load()
            self._loads += 1
            self.revision += 1
            self._reopen_question()
            self._tell(None)

    def _reopen_question(self) -> None:
        """An open question is the one thing that is replayed. If it no longer fits the rules, it goes."""
        pending, self.question = self.state.pending, None
        if pending is None:
            return
        with suppress(Refusal):
            run = self.engine.run(self.state, pending, bool(pending.amendment))
            if run.referee.draws == self.state.draws:
                self.question = run.question
        if self.question is None:
            self.state = replace(self.state, pending=None)
            self.notices.append(
                f"The open question no longer fits, so it was cancelled: {pending.action.line}"
            )

    def _change(self, work: Callable[[], Outcome]) -> Outcome:
        with ExitStack() as held:
            obstacle = self._take_turn_to_write(held)
            outcome = work()
            if outcome.state is not self.state:
                self.revision += 1
            elif not self.unsaved:
                return outcome
            self.state, self.question = outcome.state, outcome.question
            if outcome.library:
                self._for_library.append((outcome.cause, outcome.library))
            self.unsaved = obstacle or self._write()
        self._tell(outcome)
        return outcome

    def _take_turn_to_write(self, held: ExitStack) -> str:
        """Lock the save and catch up with it. Returns why it cannot be written, if it cannot."""
        name = self.file.path.name
        try:
            held.enter_context(self.file.locked())
            if not self.unsaved:
                self._reload_if_changed()
            elif self.file.changed():
                FightFile(self.file.path).load()  # Damage is the more useful thing to report.
                return f"{name} was changed by something else"
        except Busy:
            raise
        except OSError as error:
            return reason(error)
        except Damaged:
            return f"{name} is damaged; {self.file.how_to_recover.rstrip('.')}"
        except Refusal:
            return f"{name} can no longer be read, so it is left as it is"
        return ""

    def _write(self) -> str:
        """The library goes first: its changes can safely be made twice, should we die before the fight's."""
        trouble = ""
        try:
            while self._for_library:
                what, changes = self._for_library[0]
                with self.library.changing(what, self.name):
                    self.notices += apply_changes(self.library, changes)
                del self._for_library[0]
        except (OSError, Refusal) as error:
            trouble = f"the library: {reason(error) if isinstance(error, OSError) else error}"
        try:
            self.state = self.file.write(self.state)
        except OSError as error:
            return reason(error)
        if not self._has_written:
            self._has_written = True
            self.folder.note_played(self.file.path)
        return trouble
