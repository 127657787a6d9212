"""What one line does to a fight's state. Nothing here writes a file."""

from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from tracker.commands import parser
from tracker.commands.referee import Question, Referee, Stake, Unanswered, is_defence, option_meant
from tracker.commands.shelving import Shelving, carry_wounds
from tracker.commands.table import find_command
from tracker.core import history, words
from tracker.core.command import Args, Command
from tracker.core.dice import check_typed, tidy_typed
from tracker.core.errors import MAX_LINE, Refusal
from tracker.core.fight import Fight
from tracker.core.history import Action, Entry, Line, Pending, Stack, Unseal
from tracker.core.shelf import CardChange
from tracker.core.soundness import check_fight
from tracker.core.text import brief, clean, plural
from tracker.storage.library import Library
from tracker.storage.saves import State

REPEAT_WITHIN = 50


class Outcome(Struct, frozen=True):
    state: State
    question: Question | None = None
    lines: tuple[Line, ...] = ()
    """What was added to the log."""
    notes: tuple[str, ...] = ()
    library: tuple[CardChange, ...] = ()
    """Changes for the library to make. One whose `after` is None removes a card."""
    stakes: tuple[Stake, ...] | None = None
    """What the action put at stake, which saves running it again for the odds of its offers."""


class Run(NamedTuple):
    """An action, run as far as its answers go."""

    fight: Fight
    referee: Referee
    shelf: Shelving
    question: Question | None


class Engine:
    def __init__(self, library: Library, unseal: Unseal) -> None:
        self.library = library
        self.unseal = unseal

    def args(self, state: State) -> Args:
        return Args(
            state.fight, Shelving(self.library), state.past.entries[-1] if state.past.entries else None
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
        if question and verb not in ("cancel", "undo"):
            return self._answer(state, question, line)
        command, args = find_command(state.fight.game, verb), self.args(state)
        stem, supplied = parser.read(command, line, args)
        if command.unavailable and "force" not in args.flags and (reason := command.unavailable(args)):
            raise Refusal(reason)
        if command.run:
            pending = Pending(Action(stem, kept.rolls if kept else {}), *supplied)
        elif command.amend:
            pending = self._amended(command, args, stem, supplied)
        elif command.name == "again":
            pending = Pending(Action(self._to_repeat(state)), *supplied)
        else:
            return self._control(state, command.name, args)
        return self.advance(state, pending, "force" in args.flags)

    def _answer(self, state: State, question: Question, line: str) -> Outcome:
        assert state.pending
        parts = words.split(line)
        forced = any(word.text.lower() == "force" for word in parts)
        if stray := [word.key for word in parts if word.key not in ("", "defend", *parser.Supplied._fields)]:
            advice = (
                "cancel, and give it on the command itself"
                if len(parts) - len(stray) == 1
                else f"answer with {question.expects()}, or cancel"
            )
            raise Refusal(f"A question is open, and an answer does not take {brief(stray[0])}; {advice}.")
        answer = " ".join(
            w.text for w in parts if w.key in ("", "defend") and w.text.lower() != "force"
        ).lower()
        supplied, pending = parser.supplied(parts), state.pending
        dice, answers = supplied.dice or pending.dice, supplied.answers or pending.answers
        if question.choice:
            answers = (
                answer if answer == "best" and is_defence(question.key) else option_meant(question, answer),
                *answers,
            )
        elif answer or not supplied.dice:
            answer = tidy_typed(answer)
            try:
                check_typed(answer)
            except Refusal:
                raise Refusal(
                    f"A question is open: {question.prompt}. Give {question.expects()}, or cancel."
                ) from None
            dice = (answer, *dice)
        pending = replace(pending, dice=dice, answers=answers, given=(*pending.given, question.key))
        return self.advance(state, pending, forced)

    def step_back(self, state: State) -> Outcome:
        """Ask the last answered question again, keeping the app's dice; from the first, cancel."""
        pending = state.pending
        if pending is None or not pending.given:
            return Outcome(replace(state, pending=None))
        key, action = pending.given[-1], pending.action
        rolls = {k: rolled for k, rolled in action.rolls.items() if k != key}
        choices = {k: choice for k, choice in action.choices.items() if k != key}
        action = replace(action, rolls=rolls, choices=choices)
        return self.advance(
            state, replace(pending, action=action, given=pending.given[:-1], dice=(), answers=())
        )

    def _amended(self, command: Command, args: Args, stem: str, supplied: parser.Supplied) -> Pending:
        assert command.amend
        if command.unavailable and (reason := command.unavailable(args)):
            raise Refusal(reason)
        assert args.last
        amendment, action = command.amend(args.last, args), args.last.action
        key = amendment.key
        if amendment.taken is None:
            action = replace(action, rolls={k: rolled for k, rolled in action.rolls.items() if k != key})
        else:
            action = replace(action, taken=action.taken | {key: action.taken.get(key, 0) + amendment.taken})
        if amendment.spend:
            action = replace(action, spends=(*action.spends, amendment.spend))
        typed = [amendment.typed] if amendment.typed else []
        inherited = (*action.rolls, *action.choices, *[key] * len(typed))
        return Pending(action, (*typed, *supplied.dice), supplied.answers, (), amendment, stem, inherited)

    def _to_repeat(self, state: State) -> str:
        for _, (_, entry) in zip(range(REPEAT_WITHIN), state.past.newest_first(self.unseal), strict=False):
            if find_command(state.fight.game, entry.action.line.split()[0]).repeatable:
                return entry.action.line
        raise Refusal("There is no attack, damage, tag or roll to repeat yet.")

    def before_last_action(self, state: State) -> Fight:
        """The fight as it was before the last action and all its amendments."""
        fight = state.fight.copy()
        for _, entry in state.past.newest_first(self.unseal):
            history.apply(fight, entry.before)
            if not entry.amends:
                return fight
        raise Refusal("The start of that action is in history that is missing, so it cannot be changed.")

    def run(self, state: State, pending: Pending, again: bool, any_total: bool = False) -> Run:
        """Run an action on a copy of the fight; with `again`, of the fight before the last action."""
        fight = self.before_last_action(state) if again else state.fight.copy()
        line, shelf = pending.action.line, Shelving(self.library)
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
        entry = Entry(
            _echo(pending, referee),
            fight.scene.round,
            lines,
            *history.difference(state.fight, fight),
            action,
            tuple(offer for offer in offers if offer.who in fight.scene.order),
            bool(pending.amendment),
            tuple(shelf.changes.values()),
        )
        spare = ",".join([*referee.dice, *referee.answers])
        notes = (f"Not needed, so dropped: {spare}.",) if spare else ()
        state = replace(state, fight=fight, past=state.past.push(entry), future=Stack(), pending=None)
        return Outcome(state, None, lines, notes, entry.library, tuple(referee.stakes))

    def _control(self, state: State, verb: str, args: Args) -> Outcome:
        if verb == "cancel":
            if not state.pending:
                raise Refusal("No question is open; undo takes back the last action.")
            return Outcome(replace(state, pending=None), notes=("Cancelled.",))
        if verb == "rewind":
            count = state.past.depth - args.number("number", low=0, high=state.past.depth)
            if not count:
                raise Refusal("The fight is already at that action.")
            return self._travel(state, count, back=True)
        count = args.number("count", 1, low=1)
        if verb == "undo" and state.pending:
            state, count = replace(state, pending=None), count - 1
            if not count or not state.past.depth:
                return Outcome(state, notes=("Cancelled.",))
        return self._travel(state, count, back=verb == "undo")

    def _travel(self, state: State, count: int, back: bool) -> Outcome:
        source, other = (state.past, state.future) if back else (state.future, state.past)
        verb = "undo" if back else "redo"
        entries, source = source.pop(count, self.unseal)
        if not entries:
            why = "the rest of the history is not beside this save" if source.depth else ""
            raise Refusal(f"There is nothing {'more ' * bool(why)}to {verb}{': ' * bool(why)}{why}.")
        fight, library = state.fight.copy(), []
        for entry in entries:
            history.apply(fight, entry.before if back else entry.after)
            library += [change.reversed() if back else change for change in entry.library]
        try:
            check_fight(fight, {id for entry in entries for id in entry.after.combatants})
        except Refusal as fault:
            raise Refusal(f"The history does not fit this fight ({fault}), so it cannot {verb}.") from None
        past, future = (source, other.push(*entries)) if back else (other.push(*entries), source)
        what = entries[0].command if len(entries) == 1 else plural(len(entries), "action")
        note = f"{'Undid' if back else 'Redid'}: {what}"
        return Outcome(
            replace(state, fight=fight, past=past, future=future), None, (), (note,), tuple(library)
        )


def _echo(pending: Pending, referee: Referee) -> str:
    """The line that would replay the action, dice included."""
    parts = [pending.amend_line or pending.action.line]
    choices = {key: answer for key, answer in referee.choices.items() if key not in pending.inherited}
    if (
        len(choices) == len(referee.stakes) == 1
        and not pending.amendment
        and "defend=" not in parts[0].lower()
    ):
        parts += [f"{'defend' if is_defence(key) else 'answers'}={answer}" for key, answer in choices.items()]
    elif choices:
        parts.append("answers=" + ",".join(choices.values()))
    fresh = [key for key in referee.rolls if key not in pending.inherited]
    if fresh:
        parts.append("dice=" + ",".join(referee.rolls[key].typed() for key in fresh))
    if not referee.forced and set(fresh) & set(referee.odd_totals):
        parts.append("force")
    return " ".join(parts)
