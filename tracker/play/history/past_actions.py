"""The latest part of a fight's history, as actions with the fight before and after each."""

from typing import NamedTuple

from tracker.model.action import Action
from tracker.model.errors import Refusal
from tracker.model.history import Played
from tracker.model.stack import Stack, Unseal
from tracker.play.history import patches
from tracker.rules.fight import Fight
from tracker.rules.sheets.validation import check_fight
from tracker.rules.state import State

CORRECTIONS = ("strike", "correct", "insert")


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
