"""Whom a blow could be aimed at, as the picker lists and marks them."""

from collections.abc import Sequence

from tracker.model.combatant import Combatant
from tracker.rules.ask import Option
from tracker.rules.combat.aiming import BEATEN
from tracker.ui.kit import draw
from tracker.ui.kit.draw import Line, plain

MOST_LISTED = 40
GAP = "  "


class Targets:
    def __init__(self, options: Sequence[Option] = ()) -> None:
        """`options` are those of `aiming.targets_for`. With none, anyone is as likely as anyone else."""
        self._by_label = {option.key: option for option in options}
        self._listed = [option for option in options[:MOST_LISTED] if option.detail != "self"]

    def __bool__(self) -> bool:
        return bool(self._listed)

    def mark(self, who: Combatant) -> str:
        option = self._by_label.get(who.label)
        return option.detail if option else ""

    def marked_name(self, who: Combatant) -> str:
        option = self._by_label.get(who.label)
        return option.marked_name if option else who.name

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
