"""Cancel, undo, redo and rewind. They apply stored results, and never run a rule."""

from collections.abc import Iterable

from msgspec.structs import replace

from tracker.model.errors import Refusal
from tracker.model.history import Played, Replaced
from tracker.model.library.entries import EntryChange
from tracker.model.stack import Stack, Unseal
from tracker.model.text import brief, plural
from tracker.play.history import patches
from tracker.play.outcome import Outcome
from tracker.rules.commands.args import Args
from tracker.rules.fight import Fight
from tracker.rules.sheets.validation import check_fight
from tracker.rules.state import State


def control(state: State, verb: str, args: Args, unseal: Unseal[Played]) -> Outcome:
    if verb == "cancel":
        if not state.pending:
            raise Refusal("No question is open; undo takes back the last action.")
        return Outcome(replace(state, pending=None), notes=("Cancelled.",))
    if verb == "rewind":
        return _rewind(state, unseal, args.number("number", low=0, high=state.past.depth))
    count = args.number("count", 1, low=1)
    if verb == "undo" and state.pending:
        state, count = replace(state, pending=None), count - 1
        if not count or not state.past.depth:
            return Outcome(state, notes=("Cancelled.",))
    walk = _Walk(state, unseal, back=verb == "undo")
    walk.go(count)
    if not walk.done:
        raise Refusal(
            f"There is nothing to {verb}: {walk.gap}." if walk.gap else f"There is nothing to {verb}."
        )
    if walk.back and count == 1 and (given_up := walk.done[0].given_up):
        walk.future = Stack(given_up)
        return walk.outcome(f"Redo can bring back the {plural(len(given_up), 'action')} that it gave up.")
    return walk.outcome()


def with_action(
    state: State, fight: Fight, past: Stack[Played], played: Played, unseal: Unseal[Played]
) -> tuple[State, tuple[str, ...]]:
    """The state with a new action on top of that past, and what to say of anything that it gives up."""
    notes: tuple[str, ...] = ()
    if (first := state.future.last) and first.rewound:
        played = replace(played, given_up=state.future.unsealed(unseal).recent)
        what = f"{plural(len(played.given_up), 'later action')}, from {brief(first.command, 40)}"
        notes = (f"That gives up {what}; undo, and then redo, brings that back.",)
    state = replace(state, fight=fight, past=past.push(played), future=Stack(), pending=None, unfollowed=None)
    return state, notes


def _rewind(state: State, unseal: Unseal[Played], number: int) -> Outcome:
    """It goes through the log as it now reads, so corrections stand."""
    count = state.past.depth - number
    if not count:
        raise Refusal("The fight is already at that action.")
    walk = _Walk(state, unseal, back=True)
    moved, walk.past = state.past.pop(count, unseal)
    if len(moved) < count:
        raise Refusal(f"It can be rewound no further than action {walk.past.depth}: {_gap(walk.past)}.")
    walk.apply(moved, back=True)
    walk.done, walk.future = moved, state.future.push(*(replace(played, rewound=True) for played in moved))
    return walk.outcome()


def _gap(stack: Stack[Played]) -> str:
    return f"the rest of the history is not beside this save, or is damaged (history-{stack.older}.json)"


class _Walk:
    """Some steps of undo, or of redo."""

    def __init__(self, state: State, unseal: Unseal[Played], back: bool) -> None:
        self.state, self.unseal, self.back = state, unseal, back
        self.fight, self.past, self.future = state.as_played.copy(), state.past, state.future
        self.done: list[Played] = []
        self.gap = ""
        self._library: list[EntryChange] = []
        self._touched: set[int] = set()

    def go(self, count: int) -> None:
        while len(self.done) < count:
            source = self.past if self.back else self.future
            moved, rest = source.pop(count - len(self.done), self.unseal)
            # A correction changes what lies beneath it, so nothing more is taken until it is passed.
            until = next((n for n, played in enumerate(moved, 1) if self._swaps(played)), len(moved))
            if until < len(moved):
                moved, rest = source.pop(until, self.unseal)
            if not moved:
                self.gap = _gap(source) if source.depth else ""
                return
            self._move(moved, rest)

    def _swaps(self, played: Played) -> bool:
        return played.replaced is not None and (self.back or played.replaced.is_undone)

    def _move(self, moved: list[Played], rest: Stack[Played]) -> None:
        self.done += moved
        self.apply(moved, self.back)
        *earlier, last = (replace(played, rewound=False) if played.rewound else played for played in moved)
        if self.back:
            self.past, self.future = rest, self.future.push(*earlier)
        else:
            self.past, self.future = self.past.push(*earlier), rest
        if last.replaced and self._swaps(last):
            last = replace(last, replaced=self._swap(last.replaced))
        if self.back:
            self.future = self.future.push(last)
        else:
            self.past = self.past.push(last)

    def _swap(self, replaced: Replaced) -> Replaced:
        taken, rest = self.past.pop(replaced.count, self.unseal)
        if len(taken) < replaced.count:
            raise Refusal(f"That correction cannot be passed: {_gap(rest)}.")
        self.apply(taken, back=True)
        self.apply(replaced.actions, back=False)
        self.past = rest.push(*replaced.actions)
        return Replaced(tuple(reversed(taken)), len(replaced.actions), is_undone=self.back)

    def apply(self, actions: Iterable[Played], back: bool) -> None:
        for played in actions:
            patches.apply(self.fight, played.before if back else played.after)
            self._library += [change.reversed() if back else change for change in played.library]
            self._touched.update(played.after.combatants)

    def outcome(self, *more: str) -> Outcome:
        try:
            check_fight(self.fight, self._touched)
        except Refusal as fault:
            verb = "undo" if self.back else "redo"
            raise Refusal(f"The history does not fit this fight ({fault}), so it cannot {verb}.") from None
        what = self.done[0].command if len(self.done) == 1 else plural(len(self.done), "action")
        note = f"{'Undid' if self.back else 'Redid'}: {what}"
        if self.gap:
            note += f", and no more: {self.gap}."
        state = replace(self.state, fight=self.fight, unfollowed=None, past=self.past, future=self.future)
        return Outcome(state, notes=(note, *more), library=tuple(self._library))
