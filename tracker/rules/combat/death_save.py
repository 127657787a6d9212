"""The roll that the dying make in place of a turn. Play and the simulator both run it."""

from typing import Literal, NamedTuple

from msgspec import Struct

from tracker.model.expressions import Expression, bound
from tracker.rules.ask import Ask
from tracker.rules.rolls import Roll

Result = Literal["passes", "fails", "fails twice", "recovers"]
Fate = Literal["dying", "stable", "dead"]


class Tally(NamedTuple):
    passes: int = 0
    failures: int = 0

    def after(self, result: Result) -> "Tally":
        failures = {"fails": 1, "fails twice": 2}.get(result, 0)
        return Tally(self.passes + (result == "passes"), self.failures + failures)


class DeathSave(Struct, frozen=True, cache_hash=True):
    """Its tests may name `roll` and `dice`."""

    roll: Roll
    passes: Expression
    fails_twice: Expression
    recovers: Expression
    passes_to_live: int
    failures_to_die: int

    def result(self, ask: Ask) -> Result:
        total = ask.roll(self.roll)
        rolled = {"roll": total, "dice": total - self.roll.bonus}
        if bound(self.recovers, rolled):
            return "recovers"
        if bound(self.fails_twice, rolled):
            return "fails twice"
        return "passes" if bound(self.passes, rolled) else "fails"

    def fate(self, tally: Tally) -> Fate:
        if tally.failures >= self.failures_to_die:
            return "dead"
        return "stable" if tally.passes >= self.passes_to_live else "dying"
