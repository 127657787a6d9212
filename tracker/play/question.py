"""The question at which an action has stopped, and what is at stake in it."""

from typing import NamedTuple

from msgspec import Struct

from tracker.model.action import Action, OwnRoll, step_of
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.log import LogLine
from tracker.model.text import brief, listing, matches
from tracker.rules.ask import Choice, Gamble
from tracker.rules.combat.blow import DEFENCE, Blow
from tracker.rules.rolls import Roll

ACCEPT = "accept@"
"""The key of a correction's last question, which shows what it would change."""


class Attempt(NamedTuple):
    """One blow at one target, or one check."""

    id: int
    """Its own rolls are kept under this."""
    shared_id: int
    """The damage roll that it shares with other targets is kept under this, negated."""
    who: Combatant
    target: Combatant
    gamble: Blow | Gamble

    def owns(self, key: str) -> bool:
        return key.rpartition("@")[2] in (str(self.id), str(-self.shared_id))

    def known(self, action: Action) -> dict[str, int | str]:
        """The answers that bear on this attempt, by step."""
        answers = {key: rolled.total for key, rolled in action.rolls.items()} | action.choices | action.taken
        return {step_of(key): answer for key, answer in answers.items() if self.owns(key)}


class Question(Struct, frozen=True):
    key: str
    who: Combatant | None
    prompt: str
    working: str
    """The sums of the line being written."""
    lines: tuple[LogLine, ...]
    """What the action has done so far, which stands only if it is finished."""
    roll: Roll | None = None
    choice: Choice | None = None
    attempt: Attempt | None = None
    stage: int = 0
    attack_total: int = 0
    """Only when a defence is asked for."""
    own_rolls: tuple[OwnRoll, ...] = ()
    """Those that have been made so far."""

    @property
    def options(self) -> list[str]:
        return [option.name for option in self.choice.options] if self.choice else ["roll"]

    def expects(self) -> str:
        if self.choice and self.choice.names_someone:
            return listing(option.marked_name for option in self.choice.options)
        return listing(self.options) if self.choice else "what the dice show, =TOTAL or roll"


def option_meant(question: Question, word: str) -> str:
    """The option with that name or key, or the only one that starts so."""
    assert question.choice
    names = [*question.options, *question.choice.unlisted]
    keys = {option.key: option.name for option in question.choice.options}
    keys |= {long: keys[short] for long, short in (("yes", "y"), ("no", "n")) if short in keys}
    if question.choice.names_someone:
        keys |= {f"@{label}": name for label, name in keys.items()}
    starts = [names[index] for index in matches(word, names)]
    if word in keys or len(starts) == 1:
        return keys.get(word) or starts[0]
    raise Refusal(
        f"{brief(word)} does not answer this: {question.prompt} Give {question.expects()}, or cancel."
    )


def is_defence(key: str) -> bool:
    return step_of(key) == DEFENCE
