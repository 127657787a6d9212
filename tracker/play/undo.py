"""Cancel, undo, redo and rewind. They apply stored results, and never run a rule."""

from msgspec.structs import replace

from tracker.model.errors import Refusal
from tracker.model.history import Played
from tracker.model.stack import Unseal
from tracker.model.text import plural
from tracker.play import patches
from tracker.play.outcome import Outcome
from tracker.rules.commands.args import Args
from tracker.rules.sheets.validation import check_fight
from tracker.rules.state import State


def control(state: State, verb: str, args: Args, unseal: Unseal[Played]) -> Outcome:
    if verb == "cancel":
        if not state.pending:
            raise Refusal("No question is open; undo takes back the last action.")
        return Outcome(replace(state, pending=None), notes=("Cancelled.",))
    if verb == "rewind":
        count = state.past.depth - args.number("number", low=0, high=state.past.depth)
        if not count:
            raise Refusal("The fight is already at that action.")
        return _step_through(state, unseal, count, back=True, all_or_none=True)
    count = args.number("count", 1, low=1)
    if verb == "undo" and state.pending:
        state, count = replace(state, pending=None), count - 1
        if not count or not state.past.depth:
            return Outcome(state, notes=("Cancelled.",))
    return _step_through(state, unseal, count, back=verb == "undo")


def _step_through(
    state: State, unseal: Unseal[Played], count: int, back: bool, all_or_none: bool = False
) -> Outcome:
    source, other = (state.past, state.future) if back else (state.future, state.past)
    verb = "undo" if back else "redo"
    moved, source = source.pop(count, unseal)
    gap = ""
    if len(moved) < count and source.depth:
        gap = f"the rest of the history is not beside this save, or is damaged (history-{source.older}.json)"
    if gap and all_or_none:
        raise Refusal(f"It can be rewound no further than action {source.depth}: {gap}.")
    if not moved:
        raise Refusal(f"There is nothing to {verb}: {gap}." if gap else f"There is nothing to {verb}.")
    fight, library = state.as_played.copy(), []
    for played in moved:
        patches.apply(fight, played.before if back else played.after)
        library += [change.reversed() if back else change for change in played.library]
    try:
        check_fight(fight, {id for played in moved for id in played.after.combatants})
    except Refusal as fault:
        raise Refusal(f"The history does not fit this fight ({fault}), so it cannot {verb}.") from None
    past, future = (source, other.push(*moved)) if back else (other.push(*moved), source)
    what = moved[0].command if len(moved) == 1 else plural(len(moved), "action")
    note = f"{'Undid' if back else 'Redid'}: {what}"
    state = replace(state, fight=fight, unfollowed=None, past=past, future=future)
    return Outcome(state, notes=(f"{note}, and no more: {gap}." if gap else note,), library=tuple(library))
