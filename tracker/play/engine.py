"""What one line does to a fight's state. Nothing here writes a file."""

from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from tracker.language import parser
from tracker.language.vocabulary import find_command
from tracker.library.carrying import carry_wounds
from tracker.library.draft import LibraryDraft
from tracker.library.service import Library
from tracker.model.action import Action, Pending
from tracker.model.errors import MAX_LINE, Refusal
from tracker.model.history import Played
from tracker.model.stack import Stack, Unseal
from tracker.model.text import clean
from tracker.play import answers, patches, undo
from tracker.play.outcome import Outcome
from tracker.play.question import Question
from tracker.play.referee import Referee, Unanswered
from tracker.rules.commands.args import Args
from tracker.rules.fight import Fight
from tracker.rules.state import State

REPEAT_WITHIN = 50


class Run(NamedTuple):
    """An action, run as far as its answers go."""

    fight: Fight
    referee: Referee
    shelf: LibraryDraft
    question: Question | None


class Engine:
    def __init__(self, library: Library, unseal: Unseal) -> None:
        self.library = library
        self.unseal = unseal

    def args(self, state: State) -> Args:
        return Args(
            state.fight, LibraryDraft(self.library), state.past.entries[-1] if state.past.entries else None
        )

    def execute(
        self, state: State, question: Question | None, line: str, kept: Action | None = None
    ) -> Outcome:
        """`kept` holds dice from an attempt that the GM stepped back out of."""
        if len(line) > MAX_LINE:
            raise Refusal(f"A line can have at most {MAX_LINE:,} characters, and this one has {len(line):,}.")
        line = clean(line).strip()
        if not line or line.startswith("#"):
            return Outcome(state, question)
        verb = line.split()[0].lower()
        if question and state.pending and verb not in ("cancel", "undo"):
            return self.advance(state, *answers.with_answer(state.pending, question, line))
        command, args = find_command(state.fight.game, verb), self.args(state)
        stem, supplied = parser.read(command, line, args)
        is_forced = "force" in args.flags and not command.amend
        if command.unavailable and not is_forced and (reason := command.unavailable(args)):
            raise Refusal(reason)
        if command.run:
            pending = Pending(Action(stem, kept.rolls if kept else {}), *supplied)
        elif command.amend and args.last:
            pending = answers.amended(args.last.action, command.amend(args.last, args), stem, supplied)
        elif command.name == "again":
            pending = Pending(Action(self._to_repeat(state)), *supplied)
        else:
            return undo.control(state, command.name, args, self.unseal)
        return self.advance(state, pending, "force" in args.flags)

    def step_back(self, state: State) -> Outcome:
        """Ask the last answered question again, keeping the app's dice; from the first, cancel."""
        pending = state.pending
        if pending is None or not pending.given:
            return Outcome(replace(state, pending=None))
        return self.advance(state, answers.without_the_last(pending))

    def _to_repeat(self, state: State) -> str:
        for _, played in islice(state.past.newest_first(self.unseal), REPEAT_WITHIN):
            if find_command(state.fight.game, played.action.line.split()[0]).repeatable:
                return played.action.line
        raise Refusal("There is no attack, damage, tag or roll to repeat yet.")

    def before_last_action(self, state: State) -> Fight:
        """The fight as it was before the last action and all its amendments."""
        fight = state.fight.copy()
        for _, played in state.past.newest_first(self.unseal):
            patches.apply(fight, played.before)
            if not played.amends:
                return fight
        raise Refusal("The start of that action is in history that is missing, so it cannot be changed.")

    def run(self, state: State, pending: Pending, again: bool, any_total: bool = False) -> Run:
        """Run an action on a copy of the fight; with `again`, of the fight before the last action."""
        fight = self.before_last_action(state) if again else state.fight.copy()
        line, shelf = pending.action.line, LibraryDraft(self.library)
        command, args = find_command(fight.game, line.partition(" ")[0]), Args(fight, shelf)
        parser.read(command, line, args)
        if command.run is None:
            raise Refusal(f"{command.name} is not an action.")
        referee = Referee(fight, pending, state.seed, state.draws, "force" in args.flags)
        referee.any_total |= any_total or bool(pending.amendment and pending.amendment.typed.startswith("="))
        try:
            command.run(fight, args, referee)
        except Unanswered as stop:
            return Run(fight, referee, shelf, stop.question)
        for spend in pending.action.spends:
            who = fight.combatants[spend.who]
            fight.set_stat(who, spend.stat, max(0, who.stats.get(spend.stat, 0) - spend.amount))
            fight.change(who, spent=who.spent + spend.counted)
        if fight.scene.ended:
            carry_wounds(state.fight, fight, shelf, referee)
        return Run(fight, referee, shelf, None)

    def advance(self, state: State, pending: Pending, any_total: bool = False) -> Outcome:
        fight, referee, shelf, question = self.run(state, pending, bool(pending.amendment), any_total)
        action, state = pending.action, replace(state, draws=referee.draws)
        if question:
            action = replace(
                action, rolls=action.rolls | referee.rolls, choices=action.choices | referee.choices
            )
            pending = replace(
                pending, action=action, dice=tuple(referee.dice), answers=tuple(referee.answers)
            )
            return Outcome(replace(state, pending=pending), question)
        action = replace(action, rolls=referee.rolls, choices=referee.choices)
        lines = tuple(referee.lines)
        offers = [*fight.game.reroll_offers(fight, referee.rolls), *referee.offers]
        played = Played(
            answers.echo(pending, referee),
            fight.scene.round,
            lines,
            *patches.difference(state.fight, fight),
            action,
            tuple(offer for offer in offers if offer.who in fight.scene.order),
            bool(pending.amendment),
            tuple(shelf.changes.values()),
        )
        spare = ",".join([*referee.dice, *referee.answers])
        notes = (f"Not needed, so dropped: {spare}.",) if spare else ()
        state = replace(state, fight=fight, past=state.past.push(played), future=Stack(), pending=None)
        return Outcome(state, None, lines, notes, played.library, tuple(referee.stakes))
