"""Playing past actions again on a fight that has come out differently: the same people, targets and dice."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from tracker.model.action import Action, Meaning, Pending, Rolled, step_of
from tracker.model.errors import Limit, Refusal
from tracker.model.history import Played
from tracker.model.log import LogLine
from tracker.model.stack import Stack, Unseal
from tracker.play.history import patches
from tracker.play.history.differences import differences
from tracker.play.live_ask import LiveAsk, Unanswered
from tracker.play.running import played_of, run_action
from tracker.rules.combat.blow import ADJUST, Blow
from tracker.rules.commands.catalogue import Catalogue
from tracker.rules.fight import Fight
from tracker.rules.sheets.validation import check_fight
from tracker.rules.state import State

CORRECTIONS = ("strike", "correct", "insert")
TurnPosition = tuple[int, int, int]
"""A round, the place in the order that comes next, and for an extra turn, which of the round's it is."""


class PastAction(NamedTuple):
    number: int
    steps: tuple[Played, ...]
    """An action, and then its amendments."""
    before: Fight
    after: Fight

    @property
    def action(self) -> Action:
        return self.steps[-1].action

    @property
    def verb(self) -> str:
        return self.action.line.partition(" ")[0]

    @property
    def moves_turn(self) -> bool:
        before, after = self.before.scene, self.after.scene
        return (before.round, before.turn) != (after.round, after.turn)

    def described(self) -> str:
        return f"{self.number} ({self.action.line[:60]})"


def past_actions_from(
    state: State, number: int, unseal: Unseal[Played]
) -> tuple[list[PastAction], Stack[Played]]:
    """From that action, or the one that it amends, to the present; and the history before them."""
    past_actions: list[PastAction] = []
    steps: list[Played] = []
    after, fight = state.as_played, state.as_played.copy()
    for at, played in state.past.newest_first(unseal):
        steps.insert(0, played)
        patches.apply(fight, played.before)
        if not played.amends:
            past_actions.append(PastAction(at, tuple(steps), fight, after))
            steps, after, fight = [], fight, fight.copy()
            if at <= number:
                check_fight(after)
                return past_actions[::-1], state.past.pop(state.past.depth - at + 1, unseal)[1]
    raise Refusal(f"The history back to action {number} is missing or damaged, so it cannot be corrected.")


def _as_a_note(played: Played) -> Played:
    """What it could take back stays with the original, which the new correction holds."""
    return replace(played, replaced=None, given_up=()) if played.replaced or played.given_up else played


def _targets(past: PastAction, action: Action, ask: LiveAsk) -> list[int]:
    """Those whom its blows are aimed at, or if it has none, those whom it named and hurt."""
    if struck := [attempt.target.id for attempt in ask.attempts if isinstance(attempt.gamble, Blow)]:
        return list(dict.fromkeys(struck))
    named = action.meaning.people.get("who", ()) if action.meaning else ()
    return [id for id in named if _wounds(past.after, id) > _wounds(past.before, id)]


def _wounds(fight: Fight, id: int) -> int:
    who = fight.combatants.get(id)
    return sum(track.lost - track.temp for track in who.tracks.values()) if who else 0


def _is_down(fight: Fight, id: int) -> bool:
    return id in fight.combatants and fight.combatants[id].down


class Replay:
    """Answers that it had to get are kept under `KEY~N`, where N counts the actions that it has run."""

    def __init__(
        self, state: State, pending: Pending, library: Catalogue, fight: Fight, forced: bool
    ) -> None:
        self.state, self.library, self.fight, self.forced = state, library, fight, forced
        self.rolls, self.choices = dict(pending.action.rolls), dict(pending.action.choices)
        self.dice, self.answers, self.draws = pending.dice, pending.answers, state.draws
        self.author, self.is_watched = pending.author, pending.is_watched
        self.played: list[Played] = []
        self.remarks: list[LogLine] = []
        self._runs = 0

    # One action

    def _live_ask(
        self, action: Action, always_asks: bool = False, replacing: Action | None = None
    ) -> tuple[LiveAsk, Pending]:
        self._runs += 1
        mark = f"~{self._runs}"
        rolls = {key.removesuffix(mark): roll for key, roll in self.rolls.items() if key.endswith(mark)}
        choices = {key.removesuffix(mark): word for key, word in self.choices.items() if key.endswith(mark)}
        action = replace(action, rolls=action.rolls | rolls, choices=action.choices | choices)
        pending = Pending(action, self.dice, self.answers, author=self.author, is_watched=self.is_watched)
        ask = LiveAsk(
            self.fight.copy(),
            pending,
            self.state.seed,
            self.draws,
            any_total=self.forced,
            always_asks=always_asks,
            replacing=replacing,
        )
        return ask, pending

    def _run(self, ask: LiveAsk, pending: Pending, about: str) -> Played:
        run, mark, given = run_action(ask, self.library, self.state), f"~{self._runs}", pending.action
        for key, rolled in ask.rolls.items():
            if key not in given.rolls or rolled.shown != given.rolls[key].shown:
                self.rolls[key + mark] = rolled
        for key, answer in ask.choices.items():
            if answer != given.choices.get(key):
                self.choices[key + mark] = answer
        self.dice, self.answers, self.draws = tuple(ask.dice), tuple(ask.answers), ask.draws
        if question := run.question:
            prompt = f"{about}: {question.prompt}"
            raise Unanswered(
                replace(question, key=question.key + mark, prompt=prompt, lines=(), attempt=None)
            )
        if given.spends and any(step_of(key) != ADJUST.step for key in given.taken.keys() - ask.offered):
            raise Refusal("what was spent on it can no longer be spent")
        played = played_of(self.fight, pending, run)
        self.fight = run.fight
        return played

    def new(self, action: Action, replacing: Action | None, later: Sequence[PastAction]) -> None:
        """If it passes the turn, as a surprise may, the next turn begins with the dice that it had."""
        ask, pending = self._live_ask(action, replacing=replacing)
        ask.rolled_ahead = self._rolls_of_turns(self._position(self.fight), later)
        self.played.append(self._run(ask, pending, f"For {action.line[:60]}"))

    # The actions since

    def as_it_was(self, past: PastAction) -> None:
        self.played += map(_as_a_note, past.steps)
        self.fight = past.after

    def again(self, past_actions: Sequence[PastAction]) -> None:
        for index, past in enumerate(past_actions):
            if self.fight.is_same_as(past.before):
                self.as_it_was(past)
            elif past.verb in CORRECTIONS:
                self.played.append(replace(_as_a_note(past.steps[0]), round=self.fight.scene.round))
            else:
                self._try(past, past_actions[index + 1 :])

    def _try(self, past: PastAction, later: Sequence[PastAction]) -> None:
        action = self.checked(past)
        try:
            if past.moves_turn:
                self._move_turn(past, action, later)
            else:
                self._repeat(past, action)
        except Refusal as refusal:
            sentence = refusal.reason if isinstance(refusal, Limit) else str(refusal)
            reason = sentence.partition(";")[0].rstrip(".")
            if not self.forced:
                raise Limit(
                    f"Action {past.described()} could no longer happen, and would be dropped: {reason}"
                ) from None
            self.remarks.append(LogLine(f"Dropped action {past.described()}", reason, "warn"))

    def _repeat(self, past: PastAction, action: Action) -> None:
        ask, pending = self._live_ask(action, always_asks=True)
        first, *amendments = past.steps
        ask.lines += [amendment.lines[0] for amendment in amendments]
        before = self.fight
        played = self._run(ask, pending, f"For action {past.described()}")
        for id in _targets(past, action, ask):
            if _is_down(before, id) and not _is_down(past.before, id):
                head = f"Action {past.number} now targets {before.combatants[id].name}, who is already down"
                self.remarks.append(LogLine(head, action.line[:60], "warn", (id,)))
        # What it sent to the library is there already.
        self.played.append(
            replace(played, author=first.author, answered_by=first.answered_by, library=first.library)
        )

    def checked(self, past: PastAction) -> Action:
        """Its action, with a meaning. Where there is room for doubt, it must first give its old result."""
        has_meaning = past.action.meaning is not None
        if past.before.scene.round and has_meaning:
            return past.action
        ask = LiveAsk(past.before.copy(), Pending(past.action), 0, 0, always_asks=True)
        try:
            run = run_action(ask, self.library, self.state)
            if not (run.question or differences(run.fight, past.after)):
                return replace(past.action, meaning=run.meaning)
        except Refusal:
            pass
        if has_meaning:
            why = "the library changed the characters at that point"
        else:
            why = "only its line was saved, and that no longer gives the same result"
        raise Refusal(f"Action {past.described()} cannot be played again safely: {why}.")

    # Turns

    def _position(self, like: Fight) -> TurnPosition | None:
        """Where that fight had got to, in this one's order. None if the two cannot be compared."""
        scene, order = like.scene, self.fight.scene.order
        if scene.interrupted or scene.turn is None or scene.turn not in order:
            return None
        if scene.order != order:
            both = set(order) & set(scene.order)
            if [id for id in order if id in both] != [id for id in scene.order if id in both]:
                return None
        if scene.resume is None:
            return scene.round, order.index(scene.turn) + 1, 0
        place = order.index(scene.resume) if scene.resume in order else len(order)
        return scene.round, place, len(scene.extras)

    def _move_turn(self, past: PastAction, action: Action, later: Sequence[PastAction]) -> None:
        """The turn goes to whoever had it then, or past them if they can no longer take it."""
        wanted, now = self._position(past.after), self._position(self.fight)
        is_gone = past.after.scene.turn not in self.fight.scene.order
        if past.verb == "next" and now and (is_gone or (wanted and now >= wanted)):
            return
        action = replace(action, rolls=self._rolls_of_the_lap(past, later) | action.rolls)
        self._repeat(past, action)
        while (wanted := self._position(past.after)) and (now := self._position(self.fight)) and now < wanted:
            if who := self.fight.current:
                self.remarks.append(
                    LogLine(f"{who.name} missed a turn in round {now[0]}", "", "warn", (who.id,))
                )
            ask, pending = self._live_ask(Action("next", Meaning("next"), action.rolls, action.choices))
            self.played.append(self._run(ask, pending, f"For the turn after action {past.number}"))

    def _rolls_of_the_lap(self, past: PastAction, later: Sequence[PastAction]) -> dict[str, Rolled]:
        """If the turn now passes someone over, it needs the dice that began the turns after theirs."""
        who = self.fight.combatants.get(past.after.scene.turn or 0)
        if who is None or not (who.down or who.away or who.tags or self.fight.scene.acted):
            return {}
        return self._rolls_of_turns(self._position(past.after), later)

    def _rolls_of_turns(self, start: TurnPosition | None, later: Sequence[PastAction]) -> dict[str, Rolled]:
        """The dice that began each turn, for one lap from there."""
        rolls: dict[str, Rolled] = {}
        if start is None:
            return rolls
        for other in later:
            position = self._position(other.after)
            if position and position >= (start[0] + 1, *start[1:]):
                break
            if other.verb == "next":
                rolls = other.action.rolls | rolls
        return rolls
