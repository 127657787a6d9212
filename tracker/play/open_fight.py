"""The gate into a saved fight. Each request is run under the save's lock, and saved before it is seen."""

import os
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from msgspec.structs import replace

from tracker.library.campaign.carrying import concerns_library
from tracker.library.from_fights import FightStep, take_in
from tracker.model.errors import Refusal
from tracker.play.gate import Gate
from tracker.play.outcome import Outcome
from tracker.rules.state import State
from tracker.storage.data_folder import DataFolder
from tracker.storage.disk import reason, stamp
from tracker.storage.fight_file import FightFile
from tracker.storage.safe_file import Busy, Damaged

RETRY_SECONDS = 1.0


class OpenFight(Gate):
    def __init__(self, folder: DataFolder, path: Path) -> None:
        self.file = FightFile(path)
        self.name, self.path = self.file.name, path
        self._stamp = stamp(path)
        super().__init__(folder, self.file.load(), self.file.history.unseal)
        self._has_written = False
        self._retry_at = 0.0
        self._library_stamp = stamp(self.library.file.path)
        self.state = self.engine.follow(self.state)
        self._reopen_question()
        if self.file.lacks_history(self.state):
            self.notices.append(f"{self.file.folder.name} is missing, so undo and the log are shorter.")

    def has_news(self) -> bool:
        if self.unsaved:
            return time.monotonic() > self._retry_at
        if stamp(self.file.path) != self._stamp:
            return True
        return not self.fight.scene.round and stamp(self.library.file.path) != self._library_stamp

    def catch_up(self) -> None:
        """Try again to save what is not saved, or else join in with whatever another window has done."""
        self._stamp, self._library_stamp = stamp(self.file.path), stamp(self.library.file.path)
        if self.unsaved:
            self._retry_at = time.monotonic() + RETRY_SECONDS
            self._change(lambda: Outcome(self.state, self.question))
        else:
            self._reload_if_changed()

    def save_elsewhere(self, path: Path) -> Path:
        written = self.file.write_copy(self.state, path)
        self.folder.note_played(written)
        return written

    def _reload_if_changed(self) -> None:
        if self.file.changed():
            self.state = self.engine.follow(self.file.load())
            self._loads += 1
            self.revision += 1
            self._reopen_question()
            self._tell(None)
        elif (followed := self.engine.follow(self.state)) is not self.state:
            self.state = followed
            self._tell(Outcome(followed, self.question))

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
            is_new = outcome.state is not self.state
            if not (is_new or self.unsaved):
                return outcome
            state = outcome.state
            if is_new and (outcome.library or concerns_library(self.fight, state.fight)):
                state, remarks = self._write_with_library(outcome, obstacle)
                outcome = replace(outcome, remarks=tuple(remarks))
            else:
                if state.fight.scene.round and not state.id:
                    state = replace(state, id=_new_id())
                state, self.unsaved = (state, obstacle) if obstacle else self._write(state)
            if is_new:
                self.revision += 1
            self.state, self.question = self.engine.follow(state), outcome.question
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

    def _write(self, state: State) -> tuple[State, str]:
        """The state as it was saved, or as it is and why it could not be."""
        try:
            state = self.file.write(state)
        except OSError as error:
            return state, reason(error)
        if not self._has_written:
            self._has_written = True
            self.folder.note_played(self.file.path)
        return state, ""

    def _write_with_library(self, outcome: Outcome, obstacle: str) -> tuple[State, list[str]]:
        """Both or neither. The library goes first: if we die in between, the step can be taken again."""
        if not (obstacle or self.state.id):
            # The library must never know a fight by an id that its save lacks.
            identified, obstacle = self._write(replace(self.state, id=_new_id()))
            if not obstacle:
                self.state = identified
        if not obstacle:
            id, step = (
                self.state.id,
                FightStep(outcome.cause, self.fight, outcome.state.fight, outcome.library),
            )
            try:
                remarks = take_in(self.library, id, self.name, step)
            except OSError as error:
                raise Refusal(
                    f"The library cannot be written ({reason(error)}), so that was not done."
                ) from None
            state, obstacle = self._write(replace(outcome.state, id=id))
            if not obstacle:
                self.unsaved = ""
                return state, remarks
            with suppress(OSError, Refusal):
                take_in(self.library, id, self.name, step.reversed())
        raise Refusal(
            f"That changes the library, and the fight is not saved ({obstacle}), so it was not done."
        )


def _new_id() -> str:
    return os.urandom(8).hex()
