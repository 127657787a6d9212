"""Strike, correct and insert: changing one past action, and keeping everything since."""

from msgspec.structs import replace

from tracker import games
from tracker.language import parser
from tracker.language.vocabulary import find_command
from tracker.model.action import Action, Meaning, Pending
from tracker.model.errors import MAX_COMBATANTS, Refusal
from tracker.model.fields import parse_number
from tracker.model.history import Patch, Played, Replaced
from tracker.model.log import LogLine
from tracker.model.stack import Stack, Unseal
from tracker.play.history import patches, undo
from tracker.play.history.differences import differences
from tracker.play.history.replay import CORRECTIONS, PastAction, Replay, past_actions_from
from tracker.play.live_ask import Unanswered
from tracker.play.outcome import Outcome
from tracker.play.question import ACCEPT, Question, option_meant
from tracker.play.running import meaning_of
from tracker.rules.ask import Choice, Option
from tracker.rules.commands.args import Args
from tracker.rules.commands.catalogue import Catalogue, Draft
from tracker.rules.state import State

_CHOICE = Choice("accept", "", (Option("accept", "y"), Option("cancel", "n")))
_HEADS = {"strike": "Struck action", "correct": "Corrected action", "insert": "Inserted after action"}


class Correction:
    def __init__(
        self, state: State, pending: Pending, library: Catalogue, unseal: Unseal[Played], forced: bool
    ) -> None:
        meaning = pending.action.meaning or Meaning("")
        self.state, self.pending, self.library, self.unseal = state, pending, library, unseal
        self.verb, self.line = meaning.verb, meaning.values.get("command", "")
        self.is_begun = "begun" in meaning.flags
        """Whether the dice on its line have been taken into `pending` already."""
        forced = forced or "force" in meaning.flags
        self.meaning = replace(meaning, flags=("begun", "force") if forced else ("begun",))
        if not state.past.depth:
            raise Refusal("Nothing has happened yet, so there is nothing to correct.")
        lowest = 0 if self.verb == "insert" else 1
        number = meaning.values.get("number", "")
        self.number = parse_number(number, "The action's number", lowest, state.past.depth)
        self.past_actions, self.earlier = past_actions_from(state, max(1, self.number), unseal)
        self.replay = Replay(state, pending, library, self.past_actions[0].before, forced)

    def outcome(self) -> Outcome:
        """Take it as far as it goes: to its next question, or into the history."""
        try:
            lines = self._play()
            if self.pending.is_watched and not self._is_accepted(lines):
                return Outcome(replace(self.state, pending=None), notes=("Cancelled.",))
        except Unanswered as stop:
            return self._waiting(stop.question)
        return self._made(lines)

    def _play(self) -> tuple[LogLine, ...]:
        """Returns what the log will say of it."""
        replay, (first, *later) = self.replay, self.past_actions
        if self.verb == "insert" and not self.number:
            later = self.past_actions
        elif self.verb == "insert":
            replay.as_it_was(first)
        else:
            self._refuse_if_fixed(first)
        if self.verb == "strike":
            self._strike(first)
            what = first.steps[self.number - first.number].command.partition(" dice=")[0]
        else:
            what = self._play_line(first if self.verb == "correct" else None, later)
        replay.again(later)
        changes = differences(self.state.as_played, replay.fight) or [LogLine("Nobody's sheet is different")]
        replay.remarks += self._new_reminders()
        return (LogLine(f"{_HEADS[self.verb]} {self.number}", what, "warn"), *changes, *replay.remarks)

    def _new_reminders(self) -> list[LogLine]:
        """Those that spoke in the corrected past, and so were never seen."""
        seen = {line.head for past in self.past_actions for step in past.steps for line in step.lines}
        lines = (line for played in self.replay.played for line in played.lines)
        return [line for line in lines if line.tone == "reminder" and line.private and line.head not in seen]

    def _refuse_if_fixed(self, past: PastAction) -> None:
        if past.verb in CORRECTIONS:
            raise Refusal(f"Action {past.number} only records a correction; correct the action itself again.")
        if past.steps[0].library:
            raise Refusal(
                f"Action {past.described()} changed the library; take that back with the library's undo."
            )
        if past.action.meaning and not past.before.scene.round:
            self.replay.checked(past)

    def _strike(self, past: PastAction) -> None:
        kept = self.number - past.number
        if not kept:
            return
        if kept < len(past.steps) - 1:
            raise Refusal(f"Action {self.number + 1} amends that one further; strike the last of them first.")
        after = past.after.copy()
        patches.apply(after, past.steps[-1].before)
        self.replay.as_it_was(PastAction(past.number, past.steps[:kept], past.before, after))

    def _play_line(self, replacing: PastAction | None, later: list[PastAction]) -> str:
        replay = self.replay
        action = self._read_line()
        if replacing:
            action = _inheriting(action, replacing.action)
        meaning = action.meaning or Meaning("")
        # Someone who is added must not take the id of someone who was added later.
        unused = self.state.fight.scene.added + 1
        joined = (*meaning.joined, *range(unused, unused + MAX_COMBATANTS))
        action = replace(action, meaning=replace(meaning, joined=joined))
        replay.new(action, replacing.action if replacing else None, later)
        if replay.played[-1].library:
            raise Refusal(f"{meaning.verb} changes the library, so it can only be done now.")
        now = replay.played[-1].action.line
        if replacing is None:
            return now
        return now if now == replacing.action.line else f"{replacing.action.line} → {now}"

    def _read_line(self) -> Action:
        """Against the fight as it stood then."""
        replay = self.replay
        command = find_command(games.of(replay.fight), next(iter(self.line.split()), ""))
        if command.run is None:
            raise Refusal(f"{command.name} cannot be put into the past.")
        args = Args(replay.fight, Draft(self.library, self.state.id))
        stem, supplied = parser.read(command, self.line, args)
        if command.unavailable and "force" not in args.flags and (reason := command.unavailable(args)):
            raise Refusal(f"At that point: {reason}")
        replay.forced |= "force" in args.flags
        if not self.is_begun:
            replay.dice, replay.answers = supplied
        return Action(stem, meaning_of(command, args))

    def _is_accepted(self, lines: tuple[LogLine, ...]) -> bool:
        question = Question(ACCEPT, None, "Make this correction?", "", lines, choice=_CHOICE)
        if not self.pending.given or self.pending.given[-1] != ACCEPT:
            self.replay.dice = self.replay.answers = ()
            raise Unanswered(question)
        return option_meant(question, self.pending.answers[0]) == "accept"

    def _waiting(self, question: Question) -> Outcome:
        replay = self.replay
        action = Action(self.pending.action.line, self.meaning, replay.rolls, replay.choices)
        pending = replace(self.pending, action=action, dice=replay.dice, answers=replay.answers)
        return Outcome(replace(self.state, pending=pending, draws=replay.draws), question)

    def _made(self, lines: tuple[LogLine, ...]) -> Outcome:
        replay, line = self.replay, self.pending.action.line
        old = tuple(step for past in self.past_actions for step in past.steps)
        record = Played(
            line,
            replay.fight.scene.round,
            lines,
            Patch(),
            Patch(),
            Action(line, self.meaning),
            author=self.pending.author,
            replaced=Replaced(old, len(replay.played)),
        )
        history: Stack[Played] = self.earlier.push(*replay.played)
        state = replace(self.state, draws=replay.draws)
        state, notes = undo.with_action(state, replay.fight, history, record, self.unseal)
        return Outcome(state, None, lines, notes)


def _named(meaning: Meaning) -> set[int]:
    return {id for ids in meaning.people.values() for id in ids}


def _inheriting(action: Action, old: Action) -> Action:
    """The same command keeps its defence, its place in the dice, and whatever its people spent on it."""
    meaning, was = action.meaning, old.meaning
    if meaning is None or was is None or meaning.verb != was.verb:
        return action
    if was.actor and "by" not in meaning.values and "by" not in was.values:
        meaning = replace(meaning, actor=was.actor)
    if (defence := was.values.get("defend")) and "defend" not in meaning.values:
        meaning = replace(meaning, values=meaning.values | {"defend": defence})
        action = replace(action, line=f"{action.line} defend={defence}")
    meaning = replace(
        meaning, attempt_ids=was.attempt_ids, strikers=was.strikers, joined=was.joined, stamp=was.stamp
    )
    action = replace(action, meaning=meaning)
    gone = _named(was) - _named(meaning)
    if meaning.people.get("by", (was.actor,)) != was.people.get("by", (was.actor,)):
        gone.add(was.actor)
    if any(spend.who in gone for spend in old.spends):
        return action
    return replace(action, taken=old.taken, spends=old.spends)
