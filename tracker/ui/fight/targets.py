"""Whom a blow could be aimed at, as the picker lists and marks them."""

from collections.abc import Callable, Iterable
from itertools import islice

from tracker.model.combatant import Combatant
from tracker.rules.ask import Option
from tracker.rules.combat.aiming import BEATEN
from tracker.ui.kit import draw
from tracker.ui.kit.draw import Line, plain

MOST_LISTED = 20
GAP = "  "


class Targets:
    def __init__(
        self, options: Iterable[Option] = (), mark: Callable[[Combatant], str] = lambda _: ""
    ) -> None:
        """`options` come the likeliest first. With none, anyone is as likely as anyone else."""
        self._listed = [option for option in islice(options, MOST_LISTED) if option.detail != "self"]
        self.mark = mark

    def __bool__(self) -> bool:
        return bool(self._listed)

    def marked_name(self, who: Combatant) -> str:
        return Option(who.name, who.label, self.mark(who)).marked_name

    def is_likely_a_slip(self, who: Combatant) -> bool:
        return self.mark(who) not in ("", BEATEN)

    def line(self, width: int) -> Line:
        """As many as fit. The order has the rest."""
        parts = [
            ((f"{option.key} ", "key"), (option.marked_name, "dim" if option.detail else ""))
            for option in self._listed
        ]
        first, *rest = draw.flowed(parts, width - len(GAP) - 1, GAP)
        return first + plain(f"{GAP}…" if rest else "", "dim")
