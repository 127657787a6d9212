"""What one line or action does to a fight's state. Nothing here reads or writes a file."""

from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from tracker import games
from tracker.language import parser
from tracker.language.vocabulary import find_command
from tracker.library.campaign.following import enlist, finish_making, followed, follows_library
from tracker.model.action import GM, Action, Meaning, Pending, Spend
from tracker.model.errors import MAX_ITEMS_IN_A_FIGHT, MAX_LINE, MAX_TAGS_IN_A_FIGHT, Refusal
from tracker.model.history import Patch, Played
from tracker.model.stack import Stack, Unseal
from tracker.model.text import clean
from tracker.play import answers, patches, undo
from tracker.play.outcome import Outcome
from tracker.play.question import Question
from tracker.play.referee import Referee, Unanswered
from tracker.rules.commands.args import Args
from tracker.rules.commands.catalogue import Catalogue, Draft
from tracker.rules.commands.command import Command
from tracker.rules.fight import Fight
from tracker.rules.state import State

REPEAT_WITHIN = 50


class Run(NamedTuple):
    """An action, run as far as its answers go."""

    fight: Fight
    meaning: Meaning
    referee: Referee
    draft: Draft
    question: Question | None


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
        if (fight.scene, fight.combatants) == (state.fight.scene, state.fight.combatants):
            return state
        return replace(state, fight=fight, unfollowed=None if fight is played else played)

    def execute(
        self, state: State, question: Question | None, line: str, kept: Action | None = None, author: str = GM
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
        command, args = find_command(games.of(state.fight), verb), self.args(state)
        stem, supplied = parser.read(command, line, args)
        is_forced = "force" in args.flags and not command.amend
        if command.unavailable and not is_forced and (reason := command.unavailable(args)):
            raise Refusal(reason)
        if command.run:
            action = Action(stem, _meaning(command, args), kept.rolls if kept else {})
            pending = Pending(action, *supplied)
        elif command.amend and args.last:
            pending = answers.amended(args.last.action, command.amend(args.last, args), stem, supplied)
        elif command.name == "again":
            pending = Pending(Action(self._to_repeat(state)), *supplied)
        else:
            return undo.control(state, command.name, args, self.unseal)
        return self.advance(state, replace(pending, author=author), "force" in args.flags)

    def step_back(self, state: State) -> Outcome:
        """Ask the last answered question again, keeping the app's dice; from the first, cancel."""
        pending = state.pending
        if pending is None or not pending.given:
            return Outcome(replace(state, pending=None))
        return self.advance(state, answers.without_the_last(pending))

    def _to_repeat(self, state: State) -> str:
        """The line and not its meaning, since it is for whoever acts now."""
        for _, played in islice(state.past.newest_first(self.unseal), REPEAT_WITHIN):
            if find_command(games.of(state.fight), played.action.line.partition(" ")[0]).repeatable:
                return played.action.line
        raise Refusal("There is no attack, damage, tag or roll to repeat yet.")

    def before_last_action(self, state: State) -> Fight:
        """The fight as it was before the last action and all its amendments."""
        fight = state.as_played.copy()
        for _, played in state.past.newest_first(self.unseal):
            patches.apply(fight, played.before)
            if not played.amends:
                return self.follow(replace(state, fight=fight, unfollowed=None)).fight.copy()
        raise Refusal("The start of that action is in history that is missing, so it cannot be changed.")

    def run(self, state: State, pending: Pending, again: bool, any_total: bool = False) -> Run:
        """Run an action on a copy of the fight; with `again`, of the fight before the last action."""
        fight = self.before_last_action(state) if again else state.fight.copy()
        draft, round_before = Draft(self.library, state.id), fight.scene.round
        command, args = _recalled(pending.action, Args(fight, draft))
        if command.run is None:
            raise Refusal(f"{command.name} is not an action.")
        referee = Referee(fight, pending, state.seed, state.draws, "force" in args.flags)
        referee.any_total |= any_total or bool(pending.amendment and pending.amendment.typed.startswith("="))
        question = None
        try:
            command.run(fight, args, referee)
        except Unanswered as stop:
            question = stop.question
        else:
            _pay(fight, pending.action.spends)
            is_starting = bool(fight.scene.round) and not round_before
            if not state.demo and (referee.joined or is_starting or fight.scene.ended):
                _enlist(fight, draft, is_starting)
        meaning = replace(
            args.meaning(command.name), joined=tuple(referee.joined), stakes=tuple(referee.scopes)
        )
        return Run(fight, meaning, referee, draft, question)

    def advance(self, state: State, pending: Pending, any_total: bool = False) -> Outcome:
        """Take an action as far as it goes: to its next question, or into the history."""
        run = self.run(state, pending, bool(pending.amendment), any_total)
        state = replace(state, draws=run.referee.draws)
        return _waiting(state, pending, run) if run.question else _finished(state, pending, run)


def _meaning(command: Command, args: Args) -> Meaning:
    """Everyone named is looked up now, even if the dice may leave the rule no need of them."""
    for param in (*command.params, *command.options):
        if param.kind in ("who", "one"):
            args.many(param.name)
    return args.meaning(command.name)


def _recalled(action: Action, args: Args) -> tuple[Command, Args]:
    game, meaning = games.of(args.fight), action.meaning
    if meaning is None:
        command = find_command(game, action.line.partition(" ")[0])
        parser.read(command, action.line, args)
        meaning = _meaning(command, args)
    args.recall(meaning)
    return find_command(game, meaning.verb), args


def _enlist(fight: Fight, draft: Draft, is_starting: bool) -> None:
    try:
        enlist(fight, draft)
        if is_starting:
            finish_making(fight, draft)
    except Refusal:
        # A library that cannot be read stops only the end, which would otherwise lose the newcomers.
        if fight.scene.ended:
            raise


def _pay(fight: Fight, spends: tuple[Spend, ...]) -> None:
    for spend in spends:
        if who := fight.combatants.get(spend.who):
            fight.set_stat(who, spend.stat, max(0, who.stats.get(spend.stat, 0) - spend.amount))
            fight.change(who, spent=who.spent + spend.counted)


def _waiting(state: State, pending: Pending, run: Run) -> Outcome:
    action, referee = pending.action, run.referee
    rolls, choices = action.rolls | referee.rolls, action.choices | referee.choices
    action = replace(action, meaning=run.meaning, rolls=rolls, choices=choices)
    pending = replace(pending, action=action, dice=tuple(referee.dice), answers=tuple(referee.answers))
    return Outcome(replace(state, pending=pending), run.question)


def _refuse_if_overfull(before: Fight, fight: Fight, changed: Patch) -> None:
    """Each change to a list of tags or items stores all of it, so the whole fight has a limit too."""
    for part, most in (("tags", MAX_TAGS_IN_A_FIGHT), ("items", MAX_ITEMS_IN_A_FIGHT)):
        if any(fields and part in fields for fields in changed.combatants.values()):
            was, count = (sum([len(getattr(who, part)) for who in each.roster]) for each in (before, fight))
            if count > max(most, was):
                raise Refusal(f"A fight holds at most {most:,} {part} in all, and that would make {count:,}.")


def _finished(state: State, pending: Pending, run: Run) -> Outcome:
    fight, referee = run.fight, run.referee
    before, after = patches.difference(state.as_played, fight)
    _refuse_if_overfull(state.fight, fight, after)
    offers = [*games.of(fight).combat.reroll_offers(fight, referee.rolls), *referee.offers]
    played = Played(
        command=answers.echo(pending, referee),
        round=fight.scene.round,
        lines=tuple(referee.lines),
        before=before,
        after=after,
        action=replace(pending.action, meaning=run.meaning, rolls=referee.rolls, choices=referee.choices),
        offers=tuple([offer for offer in offers if offer.who in fight.scene.order]),
        amends=bool(pending.amendment),
        library=tuple(run.draft.changes.values()),
        author=pending.author,
    )
    spare = ",".join([*referee.dice, *referee.answers])
    notes = (f"Not needed, so dropped: {spare}.",) if spare else ()
    state = replace(
        state, fight=fight, past=state.past.push(played), future=Stack(), pending=None, unfollowed=None
    )
    return Outcome(state, None, played.lines, notes, played.library, tuple(referee.stakes))
