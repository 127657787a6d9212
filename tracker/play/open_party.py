"""The gate into a party between fights. There is no save: each action goes straight into the library."""

import os
from collections.abc import Callable

from msgspec.structs import replace

from tracker.language import parser
from tracker.language.vocabulary import find_command
from tracker.library.campaign.following import from_library
from tracker.library.campaign.takings import applied, between, present_sheet
from tracker.library.editing import characters_in, find_party
from tracker.model.action import Action
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.library.entries import Reference, creature_entry
from tracker.model.scene import DiceMode
from tracker.model.stack import Stack
from tracker.model.text import listing
from tracker.play.gate import Gate, library_unwritable
from tracker.play.outcome import Outcome
from tracker.rules import roster
from tracker.rules.ask import Lenient
from tracker.rules.commands.catalogue import everyone_in
from tracker.rules.commands.command import Command
from tracker.rules.contract.rules import Rules
from tracker.rules.fight import Fight
from tracker.rules.state import State
from tracker.storage.data_folder import DataFolder
from tracker.storage.disk import stamp

FIGHT_GROUPS = ("Order", "Magic")


def works_between_fights(command: Command) -> bool:
    return not command.needs_fight and command.group not in FIGHT_GROUPS


class OpenParty(Gate):
    """The rules take a `Fight`, so the party sits in one that never starts and is never stored."""

    def __init__(self, folder: DataFolder, game: Rules, name: str, dice: DiceMode = "auto") -> None:
        state = State(Fight.new(game), seed=int.from_bytes(os.urandom(6)))
        state.fight.scene.dice = dice
        super().__init__(folder, state, lambda _: None)
        self._stamp = stamp(self.library.file.path)
        self.party = find_party(self.library.refresh(), name)
        self._seat()

    def _seat(self) -> None:
        """Put everyone at the table as the library has them. Each keeps their label."""
        self.party = self.library.by_id(self.party.id) or replace(self.party, characters=())
        self.name, old = self.party.name, self.fight
        fight = Fight(old.game, replace(old.scene, order=(), copies={}), {})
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
        self._seated = self.library.changes_made

    def has_news(self) -> bool:
        return stamp(self.library.file.path) != self._stamp

    def catch_up(self) -> None:
        self._stamp = stamp(self.library.file.path)
        if self.library.refresh().changes_made != self._seated:
            self._start_afresh()
            self._tell(None)

    def _start_afresh(self) -> None:
        """The last roll can no longer be fudged, since the sheets that it was made on have changed."""
        self.state, self.question = replace(self.state, past=Stack(), pending=None), None
        self._loads += 1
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
        step, notes = self.library.undo if command.name == "undo" else self.library.redo, []
        try:
            for _ in range(args.number("count", 1, low=1)):
                change = step()
                names = listing((part.entry.name for part in change.entries), "and", 4)
                notes = [f"{'Undid' if change.undoes else 'Redid'} {change.what}, for {names}."]
        except Refusal:
            if not notes:
                raise
        self._start_afresh()
        return Outcome(self.state, notes=tuple(notes))

    def _change(self, work: Callable[[], Outcome]) -> Outcome:
        self.catch_up()
        outcome = work()
        if outcome.state is not self.state:
            if outcome.state.fight is not self.fight:
                self._store(outcome)
            self.state, self.question = outcome.state, outcome.question
            self.revision += 1
            if not self.question:
                self._seat()
        self._tell(outcome)
        return outcome

    def _store(self, outcome: Outcome) -> None:
        library, fight = self.library, outcome.state.fight
        try:
            with library.changing(outcome.cause):
                everyone = [self._store_one(fight, who) for who in fight.roster if who.side != "event"]
                party = library.by_id(self.party.id)
                was = [who.origin for who in self.fight.roster]
                if party and [each.id for each in everyone] != was:
                    others = [
                        each
                        for each in everyone_in(library, party)
                        if each.id not in was and each not in everyone
                    ]
                    library.put(replace(party, characters=(*everyone, *others)))
        except OSError as error:
            raise library_unwritable(error) from None

    def _store_one(self, fight: Fight, who: Combatant) -> Reference:
        """With no fight to end it, every tag lasts."""
        if who.side != "pc":
            raise Refusal("A party holds only player characters.")
        sheet = present_sheet(fight, replace(who, tags=tuple(replace(tag, lasting=True) for tag in who.tags)))
        entry = self.library.by_id(who.origin)
        if entry and entry.sheet and who.base:
            takings = between(self.game, who.base, replace(sheet, gains=who.gains), who)
            sheet = applied(Fight.new(self.game), entry.sheet, takings)
        return self.library.put(
            creature_entry(sheet, who.origin or self.library.new_id("character", who.name))
        ).reference
