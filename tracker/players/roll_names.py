"""What a roll is called for the player who makes it."""

from tracker.model.action import Action
from tracker.model.sheet import Sheet
from tracker.play.question import Attempt
from tracker.players.items import items_named
from tracker.rules.combat.blow import Blow
from tracker.rules.rolls import AGAIN, Roll

EDGES = {1: "advantage", -1: "disadvantage"}
WHICH_COUNTS = {1: "advantage: the higher counts", -1: "disadvantage: the lower counts"}


def _uses_an_alias(own: Sheet, action: Action) -> bool:
    named = items_named(action)
    return any("alias" in item.traits and item.name in named for item in own.items)


def step_told(own: Sheet, action: Action, step: str, attempt: Attempt | None = None) -> str:
    """Damage goes by its kind, unless the weapon is not what it seems."""
    if _uses_an_alias(own, action):
        return "more damage" if step.endswith(" damage") else step
    dealt = attempt.gamble.dealt if attempt and isinstance(attempt.gamble, Blow) else None
    return f"{dealt.kinds[0]} {step}".strip() if dealt and step == dealt.rolls[0].step else step


def prompt_for(step: str, roll: Roll) -> str:
    if not roll.pairs_for:
        return f"Roll for {step}"
    number = 2 if step.endswith(AGAIN) else 1
    return f"Roll for {step.removesuffix(AGAIN)} with {EDGES[roll.pairs_for]} ({number} of 2)"
