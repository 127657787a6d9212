"""Checks and saves, as a game's file has them."""

from tracker.games.from_file.comparing import holds
from tracker.games.from_file.formulas import for_stat, leaning
from tracker.games.from_file.rollers import Roller
from tracker.games.from_file.rulebook import CheckRule, Rulebook
from tracker.model.errors import Refusal
from tracker.model.expressions import Expression, bound, names_in
from tracker.model.text import choose
from tracker.rules.ask import Ask
from tracker.rules.combat.check import Check
from tracker.rules.commands.args import Args
from tracker.rules.rolls import Roll

SAVE = "save"


class FileCheck(Check, frozen=True):
    test: Expression = 0
    """It names only `roll`, `dice` and `against`."""
    their_test: Expression = 0
    """An opponent's, in a game where each rolls against their own figures."""
    partly: Expression = 0

    def result(self, ask: Ask) -> str:
        if not self.partly or self.target is None:
            return super().result(ask)
        total = ask.roll(self.roll)
        if self.passes(ask, total, self.target):
            return "passes"
        rolled = {"roll": total, "dice": total - self.roll.bonus, "against": self.target}
        return "partly passes" if bound(self.partly, rolled) else "fails"

    def passes(self, ask: Ask, total: int, target: int) -> bool:
        return holds(ask, self.test, {"roll": total, "dice": total - self.roll.bonus, "against": target})

    def margin(self, ask: Ask) -> int:
        assert self.opposed
        total = ask.roll(self.roll)
        if "against" in names_in(self.test):
            theirs = ask.roll(self.opposed)
            ask.say("· {}", total)
            return 1 if self.passes(ask, total, theirs) else -1
        passes = self.passes(ask, total, 0)
        theirs = ask.roll(self.opposed)
        return passes - holds(ask, self.their_test, {"roll": theirs, "dice": theirs - self.opposed.bonus})


def has_target_numbers(book: Rulebook) -> bool:
    return all("against" in names_in(rule.passes) for rule in (book.check, book.save) if rule)


def _stat_meant(book: Rulebook, word: str) -> str:
    by_name = {name: key for key in book.check_stats for name in getattr(book.stats.get(key), "aliases", ())}
    word = word.lower().removeprefix(f"{SAVE}.")
    return by_name.get(word) or choose(word, book.check_stats, "stat")


def _made_by(
    args: Args, roller: Roller, rule: CheckRule, kind: str, word: str, defends: bool
) -> tuple[Roll, Expression]:
    stat = _stat_meant(roller.book, word)
    summed = roller.sum("opposed" if defends else kind, for_stat(rule.roll, stat), defends)
    roll = summed.with_edges(roller.edges(args, f"{kind}.{stat}", defends), leaning(rule.passes, "roll") or 1)
    return roll, roller.figures.bound(for_stat(rule.passes, stat))


def check_of(args: Args, who: Roller, opponent: Roller | None, is_a_save: bool) -> Check:
    book, word = who.book, args.text("stat")
    if book.check is None:
        raise Refusal(f"{book.title} has no checks, since its file has no [check]; roll makes any roll.")
    is_a_save = is_a_save or word.lower().startswith(f"{SAVE}.")
    rule, kind = (book.save or book.check, SAVE) if is_a_save else (book.check, "check")
    roll, test = _made_by(args, who, rule, kind, word, defends=False)
    if opponent:
        opposed, their_test = _made_by(args, opponent, rule, kind, args.text("against", word), defends=True)
        return FileCheck(roll, opposed=opposed, test=test, their_test=their_test)
    target = next((args.number(key) for key in ("target", "number") if key in args.values), None)
    partly = 0 if is_a_save else who.figures.bound(for_stat(rule.partly, _stat_meant(book, word)))
    return FileCheck(roll, target if "against" in names_in(test) else 0, test=test, partly=partly)
