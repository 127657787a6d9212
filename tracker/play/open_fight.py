"""The gate into a saved fight. Each request is run under the save's lock, and saved before it is seen."""

import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from msgspec.structs import replace

from tracker.library.campaign.carrying import concerns_library
from tracker.library.folder_cache import FolderCache
from tracker.library.from_fights import FightStep, agree_with, new_fight_id, take_in
from tracker.model.errors import Refusal, Resolution, Undecided
from tracker.model.history import Played
from tracker.model.stack import Stack
from tracker.model.text import quote
from tracker.play.gate import Gate, library_unwritable
from tracker.play.outcome import Outcome
from tracker.play.versions import FightChooser
from tracker.rules.state import State
from tracker.storage.data_folder import DataFolder
from tracker.storage.disk import reason, stamp, write_atomically
from tracker.storage.fight_file import FightFile
from tracker.storage.junk_files import matching
from tracker.storage.listing import last_played
from tracker.storage.moved_saves import as_spelled, find_moved
from tracker.storage.names import companion_folder, free_path, name_of
from tracker.storage.safe_file import Busy, Damaged
from tracker.storage.versions import Version, original_of, read_version

RETRY_SECONDS = 1.0
UNSAVED_STEM = 50
"""How much of a name leaves room for "(unsaved)" and a number, in any script."""


class Burst:
    """Changes that share one save. The lock is taken at the first and kept, so nobody writes in between."""

    def __init__(self) -> None:
        self.held = ExitStack()
        self.has_lock = self.is_ahead_of_disk = False


class OpenFight(Gate):
    def __init__(self, folder: DataFolder, path: Path, cache: FolderCache | None = None) -> None:
        self.file = FightFile(path)
        self.name, self.path = self.file.name, path
        self._stamps = self._file_stamps()
        super().__init__(folder, self.file.load(), self._unseal, cache)
        self._has_written = False
        self._retry_at = 0.0
        self._burst: Burst | None = None
        self._library_stamp = stamp(self.library.file.path)
        self.undecided = FightChooser(folder, self.file).question(to_write=False)
        if self.file.unfinished.exists():
            with suppress(OSError, Refusal), self.file.locked():
                self._mend_library()
        self.state = self.engine.follow(self.state)
        self._reopen_question()
        if self.file.lacks_history(self.state):
            self.notices.append(
                f"History is missing from {self.file.folder.name}, so undo and the log are shorter."
            )
        if original := original_of(path):
            self.notices.append(
                f"This is a stray copy of {name_of(original)}. Playing it makes it a fight of its own."
            )

    def _mend_library(self) -> None:
        """A writer died between the two files. Its step was never shown, so the library drops it."""
        if self.file.unfinished.exists() and not self.file.changed():
            agree_with(
                self.library, self.state.id, self.name, self.fight, "an interrupted action, taken back"
            )
            self.file.unfinished.unlink()

    def _unseal(self, id: str) -> Stack[Played] | None:
        return self.file.history.unseal(id)

    def gap(self, first: int) -> str:
        if first <= 1:
            return ""
        which = "Action 1 is" if first == 2 else f"Actions 1 to {first - 1:,} are"
        return f"{which} missing, because {self.file.history.unreadable or 'a history file'} cannot be read."

    def _file_stamps(self) -> object:
        """The folder's too, which changes when a sync tool leaves a copy in it."""
        return stamp(self.file.path), stamp(self.file.path.parent)

    def has_news(self) -> bool:
        if self.unsaved:
            return time.monotonic() > self._retry_at
        if self._file_stamps() != self._stamps:
            return True
        return not self.fight.scene.round and stamp(self.library.file.path) != self._library_stamp

    @contextmanager
    def burst(self) -> Iterator[None]:
        burst = self._burst = Burst()
        with burst.held:
            try:
                yield
                self.store_now()
            finally:
                self._burst = None

    def store_now(self) -> None:
        burst = self._burst
        if burst and burst.is_ahead_of_disk:
            # Should a bug cut the write short, the screen must not say that it was saved.
            burst.is_ahead_of_disk, self.unsaved = False, "saving was cut short"
            self.state, self.unsaved = self._write(self.state)

    def tidy(self, fully: bool = False) -> None:
        is_ours = self._has_written and not (self.unsaved or self.undecided)
        if is_ours and self.file.needs_tidying(self.state, fully) and self.file.is_untouched():
            with suppress(OSError, Refusal), self.file.locked():
                if self.file.is_untouched():
                    self.state = self.file.tidy(self.state)

    def catch_up(self) -> None:
        """Try again to save what is not saved, or else join in with whatever another window has done."""
        self.store_now()
        self._stamps, self._library_stamp = self._file_stamps(), stamp(self.library.file.path)
        if self.unsaved:
            self._retry_at = time.monotonic() + RETRY_SECONDS
            self._change(lambda: Outcome(self.state, self.question))
        else:
            self._find_the_file()
            self._reload_if_changed(look_around=True)
            if (spelled := as_spelled(self.file.path)).name != self.file.path.name:
                self._move_to(spelled)

    def _find_the_file(self) -> None:
        """Follow it if it was renamed, and say so if it is gone."""
        if self.file.is_untouched():
            return
        ours, there = self.file.version, read_version(self.file.path)
        is_ours = there.identity == self.file.identity if there else self.file.path.exists()
        if ours is None or is_ours:
            return
        neighbours = sorted(
            matching(self.file.path.parent, "*.json"), key=lambda path: not companion_folder(path).is_dir()
        )
        if moved := find_moved(ours, neighbours):
            self.notices.append(f"{self.name} has been renamed, and is now {name_of(moved)}.")
            self._move_to(moved)
        elif deleted := find_moved(ours, self.folder.deleted()):
            resolution = Resolution("Bring it back", "and play on", lambda: self._bring_back(deleted))
            raise Undecided(
                f"{self.name} has been deleted in another window.",
                [resolution],
                f"dreamtrack restore {quote(self.name)}",
            )
        elif there is None:
            resolution = Resolution("Save it again", "and play on", lambda: self._put_back(ours))
            raise Undecided(
                f"{self.file.path.name} is gone from its folder.",
                [resolution],
                f"dreamtrack recover {quote(self.name)}",
            )

    def _move_to(self, path: Path) -> None:
        file = FightFile(path)
        state = file.load()
        self.file, self.name, self.path = file, file.name, path
        self._take(state)

    def _bring_back(self, deleted: Path) -> str:
        self._move_to(self.folder.take_from_trash(deleted))
        return f"It is back, as {self.name}."

    def _put_back(self, version: Version) -> str:
        with self.file.locked():
            if not self.file.path.exists():
                write_atomically(self.file.path, version.content, self.file.scratch)
        return f"{self.name} is saved again."

    def save_elsewhere(self, path: Path) -> Path:
        written = self.file.write_copy(self.state, path)
        self.folder.note_played(written)
        return written

    def save_anywhere(self) -> str:
        if self.unsaved:
            with suppress(OSError, Refusal):
                self.catch_up()
        if not self.unsaved:
            return ""
        name = f"{self.name[:UNSAVED_STEM].rstrip()} (unsaved)"
        for place in (lambda: self.folder.saves, Path.home, tempfile.gettempdir):
            with suppress(OSError, Refusal, RuntimeError):
                return f"The fight is saved as {self.save_elsewhere(free_path(Path(place()), name))}"
        return f"The last changes to {self.name} could not be saved anywhere: {self.unsaved}."

    def _take(self, state: State) -> None:
        self.state = self.engine.follow(state)
        self.revision += 1
        self._reopen_question()
        self._tell(None)

    def _reload_if_changed(self, look_around: bool = False) -> None:
        has_changed = self.file.changed()
        if has_changed or look_around or self.undecided:
            self.undecided = FightChooser(self.folder, self.file).question(to_write=True)
            if self.undecided:
                raise self.undecided
        if has_changed:
            file = FightFile(self.file.path)
            state = file.load()
            if state.fight.game is not self.game:
                raise Refusal(f"{self.name} is now a fight of {state.fight.game.title}; open it again.")
            is_news, self.file = not self._is_our_last_save(file, state), file
            if is_news:
                self._take(state)
        elif (followed := self.engine.follow(self.state)) is not self.state:
            self.state = followed
            self._tell(Outcome(followed, self.question))

    def _is_our_last_save(self, file: FightFile, state: State) -> bool:
        """In other bytes: tidied by another window, or restored from a backup."""
        if file.ancestry != self.file.ancestry or not (version := self.file.version):
            return False
        ours = self.file.read_other(version)
        return state.pending == ours.pending and state.fight.is_same_as(ours.fight)

    def _reopen_question(self) -> None:
        """An open question is the one thing that is replayed. If it no longer fits the rules, it goes."""
        pending, self.question = self.state.pending, None
        if pending is None:
            return
        with suppress(Refusal):
            outcome = self.engine.advance(self.state, pending)
            if outcome.state.draws == self.state.draws:
                self.question = outcome.question
        if self.question is None:
            self.state = replace(self.state, pending=None)
            self.notices.append(
                f"The open question no longer fits, so it was cancelled: {pending.action.line}"
            )

    def _change(self, work: Callable[[], Outcome]) -> Outcome:
        if self._burst:
            outcome, is_news = self._change_in(self._burst, work)
        else:
            with self.burst():
                assert self._burst
                outcome, is_news = self._change_in(self._burst, work)
        if is_news:
            self._tell(outcome)
        return outcome

    def _change_in(self, burst: Burst, work: Callable[[], Outcome]) -> tuple[Outcome, bool]:
        obstacle = "" if burst.is_ahead_of_disk else self._take_turn_to_write(burst)
        outcome = work()
        state, is_new = outcome.state, outcome.state is not self.state
        if not (is_new or self.unsaved):
            return outcome, False
        if is_new and (outcome.library or concerns_library(self.fight, state.fight)):
            self.store_now()
            state, remarks = self._write_with_library(outcome, obstacle)
            outcome = replace(outcome, remarks=tuple(remarks))
        else:
            if state.fight.scene.round and not state.id:
                state = replace(state, id=new_fight_id(state.fight))
            if obstacle:
                self.unsaved = obstacle
            else:
                burst.is_ahead_of_disk = True
        if is_new:
            self.revision += 1
        self.state, self.question = self.engine.follow(state), outcome.question
        return outcome, True

    def _take_turn_to_write(self, burst: Burst) -> str:
        """Lock the save and catch up with it. Returns why it cannot be written, if it cannot."""
        try:
            self._find_the_file()
            if not burst.has_lock:
                burst.held.enter_context(self.file.locked())
                burst.has_lock = True
            if not self.unsaved:
                self._reload_if_changed()
                self._mend_library()
            elif self.file.changed():
                file = FightFile(self.file.path)
                if not self._is_our_last_save(file, file.load()):  # Loading reports any damage.
                    return f"{self.file.path.name} was changed by something else"
                self.file = file
        except (Busy, Undecided):
            raise
        except OSError as error:
            return reason(error)
        except Damaged:
            return f"{self.file.path.name} is damaged; {self.file.how_to_recover.rstrip('.')}"
        except Refusal:
            return f"{self.file.path.name} can no longer be read, so it is left as it is"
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
        """Both or neither. The library goes first, and is mended if we die in between."""
        played = int(last_played(self.file.path))
        if not (obstacle or self.state.id):
            # The library must never know a fight by an id that its save lacks.
            identified, obstacle = self._write(replace(self.state, id=new_fight_id(self.fight)))
            if not obstacle:
                self.state = identified
        if not obstacle:
            id = self.state.id
            step = FightStep(outcome.cause, self.fight, outcome.state.fight, outcome.library, played)
            remarks = self._write_library(step)
            state, obstacle = self._write(replace(outcome.state, id=id))
            if not obstacle:
                self.unsaved = ""
                self.file.unfinished.unlink(missing_ok=True)
                return state, remarks
            with suppress(OSError, Refusal):
                take_in(self.library, id, self.name, step.reversed())
                self.file.unfinished.unlink()
        raise Refusal(
            f"That changes the library, and the fight is not saved ({obstacle}), so it was not done."
        )

    def _write_library(self, step: FightStep) -> list[str]:
        try:
            self.file.unfinished.touch()
            return take_in(self.library, self.state.id, self.name, step)
        except (OSError, Refusal) as error:
            with suppress(OSError):
                self.file.unfinished.unlink()
            if isinstance(error, Refusal):
                raise
            raise library_unwritable(error) from None
