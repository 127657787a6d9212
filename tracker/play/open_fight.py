"""An open fight. Every line is run under the save's lock, and saved before anyone sees its result."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from tracker.library.carrying import apply_changes
from tracker.library.service import Library
from tracker.model.action import Action
from tracker.model.entries import EntryChange
from tracker.model.errors import Refusal
from tracker.model.history import Played
from tracker.model.log import LogLine
from tracker.play.engine import Engine
from tracker.play.outcome import Outcome
from tracker.play.question import Question
from tracker.rules.commands.args import Args
from tracker.rules.contract.game import Game
from tracker.rules.fight import Fight
from tracker.rules.state import State
from tracker.storage.data_folder import DataFolder
from tracker.storage.disk import reason
from tracker.storage.fight_file import FightFile
from tracker.storage.safe_file import Busy, Damaged
from tracker.views.players import PlayersView, players_view

PLAYERS_LOOK_BACK = 200


class OpenFight:
    def __init__(self, home: DataFolder, path: Path) -> None:
        self.home = home
        self.file = FightFile(path)
        self.unsaved = ""
        """Why the fight on screen is not the one on disk, if it is not."""
        self.notices: list[str] = []
        """Things to tell the GM once."""
        self.question: Question | None = None
        self._cards: list[EntryChange] = []
        self._has_written = False
        self.joins = 0
        """How often it has caught up with another writer."""
        self.state = self.file.load()
        self.library = Library(home, self.game)
        self.engine = Engine(self.library, self.file.unseal)
        self._reopen_question()
        if self.file.lacks_history(self.state):
            self.notices.append(f"{self.file.folder.name} is missing, so undo and the log are shorter.")

    @property
    def name(self) -> str:
        return self.file.name

    @property
    def fight(self) -> Fight:
        return self.state.fight

    @property
    def game(self) -> Game:
        return self.state.fight.game

    @property
    def last(self) -> Played | None:
        return self.state.past.entries[-1] if self.state.past.entries else None

    def args(self) -> Args:
        return self.engine.args(self.state)

    def _reopen_question(self) -> None:
        """An open question is the one thing that is replayed. If it no longer fits the rules, it goes."""
        pending, self.question = self.state.pending, None
        if pending is None:
            return
        try:
            run = self.engine.run(self.state, pending, bool(pending.amendment))
            if run.referee.draws == self.state.draws:
                self.question = run.question
        except Refusal:
            pass
        if self.question is None:
            self.state = replace(self.state, pending=None)
            self.notices.append(
                f"The open question no longer fits, so it was cancelled: {pending.action.line}"
            )

    def refresh(self) -> bool:
        """Join in with whatever another window has done. Says whether there was anything."""
        if self.unsaved or not self.file.changed():
            return False
        self.state = self.file.load()
        self.joins += 1
        self._reopen_question()
        return True

    def run(self, line: str, kept: Action | None = None) -> Outcome:
        return self._change(lambda: self.engine.execute(self.state, self.question, line, kept))

    def step_back(self) -> Outcome:
        return self._change(lambda: self.engine.step_back(self.state))

    def revert(self, state: State, question: Question | None) -> None:
        """Go back to a state that this opened was just in."""
        library = self.last.library if self.last and self.state.past.depth > state.past.depth else ()
        self._change(lambda: Outcome(state, question, library=tuple(change.reversed() for change in library)))

    def retry_save(self) -> None:
        self._change(lambda: Outcome(self.state, self.question))

    def _change(self, work: Callable[[], Outcome]) -> Outcome:
        with ExitStack() as held:
            obstacle = self._take_turn_to_write(held)
            outcome = work()
            if outcome.state is self.state and not self.unsaved:
                return outcome
            self.state, self.question = outcome.state, outcome.question
            self._cards += outcome.library
            self.unsaved = obstacle or self._write()
        return outcome

    def _take_turn_to_write(self, held: ExitStack) -> str:
        """Lock the save and catch up with it. Returns why it cannot be written, if it cannot."""
        try:
            held.enter_context(self.file.locked())
            if self.unsaved and self.file.changed():
                FightFile(self.file.path).load()  # Damage is the more useful thing to report.
                return f"{self.file.path.name} was changed by something else"
            self.refresh()
        except Busy:
            raise
        except OSError as error:
            return reason(error)
        except Damaged:
            return f"{self.file.path.name} is damaged; {self.file.how_to_recover.rstrip('.')}"
        except Refusal:
            return f"{self.file.path.name} can no longer be read, so it is left as it is"
        return ""

    def _write(self) -> str:
        """The library goes first: its changes can safely be made twice, should we die before the fight's."""
        trouble = ""
        try:
            if self._cards:
                self.notices += apply_changes(self.library, self._cards)
                self._cards = []
        except (OSError, Refusal) as error:
            trouble = f"the library: {reason(error) if isinstance(error, OSError) else error}"
        try:
            self.state = self.file.write(self.state)
        except OSError as error:
            return reason(error)
        if not self._has_written:
            self._has_written = True
            self.home.note_played(self.file.path)
        return trouble

    def save_elsewhere(self, path: Path) -> Path:
        """Write the fight, with all the history that can be read, to a new file."""
        path = path.expanduser().absolute()
        path = (
            path / self.file.path.name
            if path.is_dir()
            else path.with_name(path.name.removesuffix(".json") + ".json")
        )
        if path.exists():
            raise Refusal(f"{path} already exists; choose another name.")
        copy, state = FightFile(path), self.state
        past, future = (stack.unsealed(self.file.unseal) for stack in (state.past, state.future))
        with copy.locked():
            copy.write(replace(state, past=past, future=future))
        self.home.note_played(path)
        return path

    def entries(self) -> Iterator[tuple[int, Played, bool]]:
        """The log, newest first: each action's number, the action, and whether a later one amended it."""
        amended = False
        for number, played in self.state.past.newest_first(self.file.unseal):
            yield number, played, amended
            amended = played.amends

    def players_view(self) -> PlayersView:
        def lines() -> Iterator[LogLine]:
            for _, played, amended in islice(self.entries(), PLAYERS_LOOK_BACK):
                if not amended:
                    yield from reversed(played.lines)

        return players_view(self.name, self.fight, lines())
