"""Choosing one combatant by their label, on a screen that does not show the order."""

from collections.abc import Callable

from tracker.model.combatant import Combatant
from tracker.rules.commands.command import Pick
from tracker.ui.kit.prompts import LabelMenu


class ByLabel(LabelMenu):
    def __init__(
        self,
        title: str,
        question: str,
        everyone: list[Combatant],
        accept: Callable[[Combatant], None],
        back: Callable[[], None],
    ) -> None:
        # In a long fight, the label of someone who was removed may have gone to a later arrival.
        holders = {who.label: who.id for who in sorted(everyone, key=lambda who: who.id)}
        picks = [Pick(who.name, label=who.label if holders[who.label] == who.id else "") for who in everyone]

        def take(chosen: Pick) -> None:
            accept(next(who for who, pick in zip(everyone, picks, strict=True) if pick is chosen))

        super().__init__(title, question, picks, take, back)
