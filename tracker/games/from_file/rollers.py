"""Whoever makes a roll: their figures, and what their tags do to it."""

from msgspec.structs import replace

from tracker.games.from_file.figures import Figures
from tracker.games.from_file.rulebook import Rulebook
from tracker.games.from_file.sums import Sum
from tracker.model.combatant import Combatant
from tracker.model.expressions import Expression
from tracker.model.sheet import Tag
from tracker.rules.combat.edges import modified
from tracker.rules.commands.args import Args
from tracker.rules.contract.rules import Rules
from tracker.rules.rolls import Roll
from tracker.rules.tag_layers import not_secret
from tracker.rules.tag_stats import shifted


class Roller:
    def __init__(self, game: Rules, book: Rulebook, who: Combatant) -> None:
        self.book, self.who = book, who
        self.figures = self.as_known = Figures(book, who.sheet)
        if any(tag.secret for tag in who.tags):
            self.as_known = Figures(
                book, shifted(game, replace(who.sheet, tags=tuple(not_secret(who.sheet))))
            )

    def sum(self, step: str, formula: Expression, defends: bool = False) -> Sum:
        """Of a formula that names nobody else."""
        own, as_known = (tuple(each.values_for(formula).items()) for each in (self.figures, self.as_known))
        return Sum(step, formula, own, as_known, defends=defends)

    def _as_it_counts(self, tag: Tag, kind: str) -> Tag:
        condition = self.book.conditions.get(tag.name.lower())
        if condition and condition.rolls and not {kind, kind.partition(".")[0]} & set(condition.rolls):
            beneath = tuple(self._as_it_counts(each, kind) for each in tag.beneath)
            return replace(tag, advantage=False, disadvantage=False, beneath=beneath)
        return tag

    def edges(self, args: Args, kind: str, defends: bool = False, attacked: Combatant | None = None) -> Roll:
        """All that their tags and the line add to a roll of that kind, such as `attack` or `save.dex`."""
        who = self.who
        if who.tags:
            tags = tuple(self._as_it_counts(tag, kind) for tag in who.tags)
            who = replace(who, sheet=replace(who.sheet, tags=tags))
        roll = modified(args, who, "", (), defends=defends, attacked=attacked)
        if self.as_known is self.figures:
            return roll
        known = replace(who, sheet=replace(who.sheet, tags=tuple(not_secret(who.sheet))))
        return replace(roll, known_terms=modified(args, known, "", (), defends=defends).terms)
