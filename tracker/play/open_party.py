"""The gate into a party between fights. There is no save: each action goes straight into the library."""

import os
from collections.abc import Callable

from msgspec.structs import replace

from tracker.language import parser
from tracker.language.vocabulary import find_command
from tracker.library import undoing
from tracker.library.campaign.between_fights import store
from tracker.library.campaign.following import from_library
from tracker.library.campaign.parties import as_here
from tracker.library.editing import characters_in
from tracker.library.folder_cache import FolderCache
from tracker.model.action import Action
from tracker.model.errors import Refusal
from tracker.model.scene import DiceMode
from tracker.model.stack import Stack
from tracker.model.text import listing
from tracker.play.gate import Gate, library_unwritable
from tracker.play.outcome import Outcome
from tracker.rules import roster
from tracker.rules.ask import Lenient
from tracker.rules.commands.catalogue import entry_named
from tracker.rules.commands.command import Command
from tracker.rules.contract.rules import Rules
from tracker.rules.fight import Fight
from tracker.rules.state import State
from tracker.storage.data_folder import DataFolder
from tracker.storage.disk import stamp

FIGHT_GROUPS = ("Order", "Magic")


def works_between_fights(command: Command) -> bool:
    return command.between_fights or not (command.needs_fight or command.group in FIGHT_GROUPS)


class OpenParty(Gate):
    """Commands need a table to name people at and roll on, so the party sits in a fight that never starts."""

    def __init__(
        self,
        folder: DataFolder,
        game: Rules,
        name: str,
        dice: DiceMode = "auto",
        cache: FolderCache | None = None,
    ) -> None:
        state = State(Fight.new(game), seed=int.from_bytes(os.urandom(6)))
        state.fight.scene.dice, state.fight.scene.between_fights = dice, True
        super().__init__(folder, state, lambda _: None, cache)
        self._stamp = stamp(self.library.file.path)
        self.party = entry_named(self.library.refresh(), "party", name)
        self._stored_at = 0
        """The revision that last changed the library."""
        self._seat()

    def _seat(self) -> None:
        """Put everyone at the table as the library has them. Each keeps their label."""
        self.party = self.library.by_id(self.party.id) or replace(self.party, characters=())
        self.name, old = self.party.name, self.fight
        party = replace(as_here(self.party), notes=self.party.notes)
        scene = replace(
            old.scene, order=(), copies={}, party=party, parties={party.id: ()}, purse=party.purse
        )
        scene.rules, scene.ruled, scene.note = old.game.usual.rules | party.rules, {}, "; ".join(party.notes)
        scene.conditions = party.conditions
        fight = Fight(old.game, scene, {})
        seats = {who.origin: who.id for who in old.roster}
        for character in characters_in(self.library, self.party):
            fight.scene.added = (
                seats[character.id] - 1
                if character.id in seats
                else max(old.scene.added, *fight.combatants, 0)
            )
            roster.add(fight, Lenient(), from_library(character))
        fight.scene.added = max(old.scene.added, *fight.combatants, 0)
        self.state = replace(self.state, fight=fight)
        self._seated = self.library.version

    def has_news(self) -> bool:
        return stamp(self.library.file.path) != self._stamp

    def catch_up(self) -> None:
        self._stamp = stamp(self.library.file.path)
        if self.library.refresh().version != self._seated:
            self._start_afresh()
            self._tell(None)

    def _start_afresh(self) -> None:
        """The last roll can no longer be fudged, since the sheets that it was made on have changed."""
        self.state, self.question = replace(self.state, past=Stack(), pending=None), None
        self.revision += 1
        self._seat()

    def _execute(self, line: str, kept: Action | None, author: str, is_watched: bool) -> Outcome:
        verb = next(iter(line.split()), "#")
        if self.question or verb.startswith("#"):
            return super()._execute(line, kept, author, is_watched)
        command = find_command(self.game, verb)
        if not works_between_fights(command):
            raise Refusal(f"{command.name} needs a fight.")
        if command.name in ("undo", "redo"):
            return self._step_through_journal(command, line)
        if command.name == "add" and "pc" not in line.lower().split():
            line += " pc"
        return super()._execute(line, kept, author, is_watched)

    def _step_through_journal(self, command: Command, line: str) -> Outcome:
        args = self.args()
        parser.read(command, line, args)
        notes = []
        try:
            for _ in range(args.number("count", 1, low=1)):
                change = undoing.undo(self.library, again=command.name == "redo")
                names = listing((told.name for told in change.told.values()), "and", 4)
                notes += [f"{'Undid' if change.undoes else 'Redid'} {change.what}, for {names}."]
        except Refusal:
            if not notes:
                raise
        self._start_afresh()
        return Outcome(self.state, notes=tuple(notes))

    def undo_since(self, revision: int) -> None:
        """A roll leaves nothing in the library, whose undo would then take back something else."""
        if self.question or self._stored_at == self.revision:
            super().undo_since(revision)

    def _change(self, work: Callable[[], Outcome]) -> Outcome:
        self.catch_up()
        outcome = work()
        if outcome.state is not self.state:
            if outcome.state.fight is not self.fight:
                try:
                    store(self.library, outcome.cause, self.fight, outcome.state.fight)
                except OSError as error:
                    raise library_unwritable(error) from None
            self.state, self.question = outcome.state, outcome.question
            self.revision += 1
            if self.library.version != self._seated:
                self._stored_at = self.revision
            if not self.question:
                self._seat()
        self._tell(outcome)
        return outcome
