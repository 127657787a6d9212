"""How a rule asks for what it cannot know, and says what it did.

A rule touches no screen, file or random generator. The same rule gives play, exact odds and simulation,
depending on which `Ask` answers it.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from msgspec import Struct

from tracker.model.combatant import Combatant
from tracker.model.errors import Limit, Refusal
from tracker.rules.rolls import Bands, Roll, Term

if TYPE_CHECKING:
    from tracker.rules.combat.blow import Blow


class Option(Struct, frozen=True):
    name: str
    key: str
    detail: str = ""
    told: str = ""
    """What a player is shown in place of the detail, which may hold secret figures."""

    @property
    def marked_name(self) -> str:
        return f"{self.name} ({self.detail})" if self.detail else self.name


class Choice(Struct, frozen=True):
    """A question for the GM. In the prompt, {0} is whoever acts and {1} is their opponent."""

    step: str
    prompt: str
    options: tuple[Option, ...]
    defends: bool = False
    unlisted: tuple[str, ...] = ()
    """Answers that are accepted but not suggested."""
    names_someone: bool = False
    """Its options are combatants, by name, with their labels as keys. The unlikely have a detail."""


class Offer(Struct, frozen=True):
    """Something that one may do. It never stops an action: `verb` amends the action afterwards."""

    verb: str
    text: str
    defends: bool = False
    repeats: bool = False
    """It stays on offer after it is taken."""
    costs: str = ""
    """The stat that pays for it."""
    weighed: bool = False
    """It changes a roll, so odds can say what it is worth."""
    needs_them_up: bool = False
    """It is withdrawn if they are down by the end of the action."""

    @property
    def step(self) -> str:
        return f"{self.verb} defender" if self.defends else self.verb


class Gamble(Protocol):
    """Something hashable that either comes off or does not."""

    @property
    def is_decisive(self) -> bool:
        """False for a roll with nothing to beat."""

    def __hash__(self) -> int: ...

    def succeeds(self, ask: Ask) -> bool: ...


class Ask:
    """The silent base. Log text is a template and its values, so that only play pays to format it."""

    stage = 0
    """How far the present attack has got, as an index into its steps."""
    plays_out = True
    """False if only the attempts are wanted, so that no blow is struck."""

    def roll(self, roll: Roll, alike_up_to: int | None = None, alike_from: int | None = None) -> int:
        """The total. Odds are quicker if the rule says which totals play alike, and wrong if it misleads."""
        raise NotImplementedError

    def roll_in_bands(self, roll: Roll, bands: Bands) -> int:
        """The total, for a rule that tells only those bands apart."""
        return self.roll(roll)

    def roll_twice(self, roll: Roll, alike_up_to: int | None = None, alike_from: int | None = None) -> int:
        """What `roll` does with one that has an edge."""
        first, second = (self.roll(each, alike_up_to, alike_from) for each in roll.both())
        total = {1: max(first, second), -1: min(first, second), 0: first}[roll.keeps]
        self.say("· {} {}", {1: "advantage:", -1: "disadvantage:", 0: "no edge, so"}[roll.edge], total)
        return total

    def add_to_roll(self, term: Term, defends: bool) -> None:
        """Tell the player what has been added to their last roll since it was made."""

    def judge_roll(self, who: Combatant, verdict: str) -> None:
        """Tell the player how their last roll came out, if they know of the roll."""

    def choose(self, choice: Choice) -> str:
        raise Refusal("That is the GM's call, so it has no odds.")

    def defend(self, blow: Blow, attack_total: int) -> str:
        raise NotImplementedError

    def offer(self, offer: Offer, amount: int = 0) -> int:
        """How much of the offer was taken up: 0 until the action is amended. `amount` is what is at stake."""
        return 0

    def suggest(self, verb: str, text: str, who: Combatant) -> None:
        """Show a command among the offers, for use on someone who is still up. It amends nothing."""

    def new_id(self, highest: int) -> int:
        """The id for someone who joins. An action that is run again gives them the one they had."""
        return highest + 1

    def limit(self, reason: str) -> None:
        """Refuse for a reason in the rules, unless the GM forces it."""
        raise Limit(reason)

    def about(
        self, who: Combatant | None, opponent: Combatant | None = None, attempt: int | None = None
    ) -> None:
        """Say whose the next rolls and choices are, and which attempt they settle.

        A roll that several attempts share goes under the first one's number, negated.
        """

    def declare(self, who: Combatant, attempts: Sequence[tuple[Combatant, Blow | Gamble]]) -> int:
        """Declare what is about to be rolled for. Returns the number of the first attempt."""
        return 1

    def say(self, template: str, *values: object) -> None:
        """Add to the working of the line being written."""

    def note(
        self, template: str, *values: object, tone: str = "", public: bool = False, private: bool = False
    ) -> None:
        """Finish a log line under this heading.

        The players see the heading of a `public` one. A `private` one holds a note of the GM's.
        """

    def lead(self) -> None:
        """Move the last line to the head of the action's lines."""

    def tell(self, template: str, *values: object) -> None:
        """Give the last line a heading for the players."""

    def confide(self, template: str, *values: object) -> None:
        """Give the last line a heading for just the players of those whom it names."""


class Lenient(Ask):
    """Lets every limit pass, for work that only looks at a sheet or builds one."""

    def limit(self, reason: str) -> None:
        pass
