"""What one line or action does to a fight's state. Nothing here reads or writes a file."""

from itertools import islice

from msgspec.structs import replace

from tracker import games
from tracker.language import parser
from tracker.language.vocabulary import find_command
from tracker.library.campaign.following import followed, follows_library
from tracker.model.action import GM, Action, Pending
from tracker.model.errors import MAX_LINE, Refusal
from tracker.model.history import Played
from tracker.model.stack import Unseal
from tracker.model.text import clean
from tracker.play import answers
from tracker.play.history import patches, undo
from tracker.play.history.correcting import Correction
from tracker.play.history.replay import CORRECTIONS
from tracker.play.live_ask import LiveAsk
from tracker.play.outcome import Outcome
from tracker.play.question import Question
from tracker.play.running import Run, meaning_of, played_of, run_action
from tracker.rules.combat.targets import can_come_nearer_death
from tracker.rules.commands.args import Args
from tracker.rules.commands.catalogue import Catalogue, Draft
from tracker.rules.fight import Fight
from tracker.rules.sheets.validation import check_fight
from tracker.rules.state import State

REPEAT_WITHIN = 50


class Engine:
    def __init__(self, library: Catalogue, unseal: Unseal[Played]) -> None:
        self.library = library
        self.unseal = unseal

    def args(self, state: State) -> Args:
        return Args(state.fight, Draft(self.library, state.id), state.past.last)

    def follow(self, state: State) -> State:
        """Until a fight starts, its characters are as the library has them now."""
        played = state.as_played
        if not follows_library(played):
            return state
        try:
            self.library.refresh()
        except Refusal:
            return state  # Play goes on with what was last known. Whatever needs the library says why not.
        fight = followed(played, self.library, state.id)
        if fight.is_same_as(state.fight):
            return state
        return replace(state, fight=fight, unfollowed=None if fight is played else played)

    def execute(
        self,
        state: State,
        question: Question | None,
        line: str,
        kept: Action | None = None,
        author: str = GM,
        is_watched: bool = False,
    ) -> Outcome:
        """`kept` holds dice from an attempt that the GM stepped back out of.

        For `is_watched`, see `Pending`.
        """
        if len(line) > MAX_LINE:
            raise Refusal(f"A line can have at most {MAX_LINE:,} characters, and this one has {len(line):,}.")
        line = clean(line).strip()
        if not line or line.startswith("#"):
            return Outcome(state, question)
        verb = line.split()[0].lower()
        if question and state.pending and verb not in ("cancel", "undo"):
            pending, is_forced = answers.with_answer(state.pending, question, line)
            if author not in (GM, pending.author, *pending.answered_by):
                pending = replace(pending, answered_by=(*pending.answered_by, author))
            return self.advance(state, pending, is_forced)
        command, args = find_command(games.of(state.fight), verb), self.args(state)
        if command.lists and line.lower() == verb:
            return Outcome(state, notes=tuple(command.lists(args)))
        stem, supplied = parser.read(command, line, args)
        is_forced = "force" in args.flags and not command.amend
        if command.unavailable and not is_forced and (reason := command.unavailable(args)):
            raise Refusal(reason)
        if command.run:
            action = Action(stem, meaning_of(command, args), kept.rolls if kept else {})
            pending = Pending(action, *supplied)
        elif command.amend and args.last:
            pending = answers.amended(args.last.action, command.amend(args.last, args), stem, supplied)
        elif command.name in CORRECTIONS:
            pending = Pending(Action(stem, args.meaning(command.name)), *supplied)
        elif command.name == "again":
            pending = Pending(self._to_repeat(state), *supplied)
        else:
            return undo.control(state, command.name, args, self.unseal)
        return self.advance(
            state, replace(pending, author=author, is_watched=is_watched), "force" in args.flags
        )

    def step_back(self, state: State) -> Outcome:
        """Ask the last answered question again, keeping the app's dice; from the first, cancel."""
        pending = state.pending
        if pending is None or not pending.given:
            return Outcome(replace(state, pending=None))
        return self.advance(state, answers.without_the_last(pending))

    def _to_repeat(self, state: State) -> Action:
        """The line is read afresh, since it is for whoever acts now."""
        for _, played in islice(state.past.newest_first(self.unseal), REPEAT_WITHIN):
            line, args = played.action.line, self.args(state)
            command = find_command(games.of(state.fight), line.partition(" ")[0])
            if command.repeatable:
                parser.read(command, line, args)
                for who in args.many() if command.preview else ():
                    if can_come_nearer_death(args, who):
                        raise Refusal(f"{who.name} is down now; to attack them, give the command afresh.")
                return Action(line, meaning_of(command, args))
        raise Refusal("There is no attack, damage, tag or roll to repeat yet.")

    def before_last_action(self, state: State) -> Fight:
        """The fight as it was before the last action and all its amendments."""
        fight = state.as_played.copy()
        for _, played in state.past.newest_first(self.unseal):
            patches.apply(fight, played.before)
            if not played.amends:
                check_fight(fight, set(played.before.combatants))
                return self.follow(replace(state, fight=fight, unfollowed=None)).fight.copy()
        raise Refusal("The start of that action is in history that is missing, so it cannot be changed.")

    def run(self, state: State, pending: Pending, again: bool, any_total: bool = False) -> Run:
        """Run an action on a copy of the fight; with `again`, of the fight before the last action."""
        fight = self.before_last_action(state) if again else state.fight.copy()
        is_fudged_total = bool(pending.amendment and pending.amendment.typed.startswith("="))
        ask = LiveAsk(fight, pending, state.seed, state.draws, any_total=any_total or is_fudged_total)
        return run_action(ask, self.library, state)

    def advance(self, state: State, pending: Pending, any_total: bool = False) -> Outcome:
        """Take an action as far as it goes: to its next question, or into the history."""
        if pending.action.meaning and pending.action.meaning.verb in CORRECTIONS:
            return Correction(state, pending, self.library, self.unseal, any_total).outcome()
        run = self.run(state, pending, bool(pending.amendment), any_total)
        state = replace(state, draws=run.ask.draws)
        return _waiting(state, pending, run) if run.question else _finished(state, pending, run, self.unseal)


def _waiting(state: State, pending: Pending, run: Run) -> Outcome:
    action, ask = pending.action, run.ask
    rolls, choices = action.rolls | ask.rolls, action.choices | ask.choices
    action = replace(action, meaning=run.meaning, rolls=rolls, choices=choices)
    pending = replace(pending, action=action, dice=tuple(ask.dice), answers=tuple(ask.answers))
    return Outcome(replace(state, pending=pending), run.question)


def _finished(state: State, pending: Pending, run: Run, unseal: Unseal[Played]) -> Outcome:
    ask, played = run.ask, played_of(state.as_played, pending, run)
    state, notes = undo.with_action(state, run.fight, state.past, played, unseal)
    if spare := ",".join([*ask.dice, *ask.answers]):
        notes += (f"Not needed, so dropped: {spare}.",)
    if run.unused:
        notes += (f"No roll used {' or '.join(run.unused)}; give it again with the action that rolls.",)
    return Outcome(state, None, played.lines, notes, played.library, tuple(ask.attempts))
