"""A plain check, against a number or opposed."""

from msgspec import Struct

from tracker.rules.ask import Ask
from tracker.rules.rolls import Roll


class Check(Struct, frozen=True, cache_hash=True):
    """Passed by reaching the target. A game that reads it otherwise overrides `passes`."""

    roll: Roll
    target: int | None = None
    opposed: Roll | None = None
    margin_counts: bool = False
    """A wider win does more."""
    is_trap: bool = False
    """Failing it brings something that the players would see, so they are told how it went."""

    @property
    def is_decisive(self) -> bool:
        return self.target is not None or self.opposed is not None

    def total(self, ask: Ask, roll: Roll) -> int:
        return ask.roll(roll)

    def passes(self, ask: Ask, total: int, target: int) -> bool:
        ask.say("{} {}", "≥" if total >= target else "<", target)
        return total >= target

    def margin(self, ask: Ask) -> int:
        """How far the roll beats the opposed one."""
        assert self.opposed
        total, theirs = self.total(ask, self.roll), self.total(ask, self.opposed)
        ask.say("· {} v {}", total, theirs)
        return total - theirs

    def result(self, ask: Ask) -> str:
        """`passes`, `fails`, `wins`, `loses` or `draws`; with nothing to beat, the total."""
        if self.opposed:
            margin = self.margin(ask)
            if not margin:
                return "draws"
            return "wins" if margin > 0 else "loses"
        total = self.total(ask, self.roll)
        if self.target is None:
            return f"rolls {total}"
        return "passes" if self.passes(ask, total, self.target) else "fails"

    def standing(self, ask: Ask) -> int:
        """How well it went, as a number that is higher only for a result that is better."""
        if self.opposed:
            margin = self.margin(ask)
            return max(0, margin) if self.margin_counts else max(-1, min(1, margin))
        total = self.total(ask, self.roll)
        return total if self.target is None else int(self.passes(ask, total, self.target))

    def succeeds(self, ask: Ask) -> bool:
        return self.result(ask) in ("passes", "wins")
