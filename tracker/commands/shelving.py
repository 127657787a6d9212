"""The library as an action sees it, and the wounds that a finished fight leaves in it."""

from collections.abc import Iterable

from msgspec.structs import replace

from tracker.core.ask import Ask
from tracker.core.fight import Fight
from tracker.core.shelf import Card, CardChange, carry_over
from tracker.core.text import listing
from tracker.storage.library import Library


class Shelving:
    """Reads the library when first asked, and holds changes back until the action is complete."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._fresh = False
        self.changes: dict[str, CardChange] = {}

    @property
    def library(self) -> Library:
        if not self._fresh:
            self._library.refresh()
            self._fresh = True
        return self._library

    def get(self, kind: str, name: str) -> Card | None:
        return self.library.get(kind, name)

    def cards(self, *kinds: str) -> list[Card]:
        return self.library.cards(*kinds)

    def is_own(self, card: Card) -> bool:
        return self.library.is_own(card)

    def put(self, card: Card) -> None:
        before = self.get(card.kind, card.name)
        if before != card:
            self.changes[card.key] = CardChange(card, before)


def carry_wounds(before: Fight, fight: Fight, shelf: Shelving, ask: Ask) -> None:
    """When a fight ends, library characters take on its wounds.

    Later changes follow too, unless the character has been hurt or healed elsewhere since.
    """
    game, carried = fight.game, []
    for who in fight.combatants.values():
        rejoined = who.id not in fight.scene.order and any(w.origin == who.origin for w in fight.roster)
        card = shelf.get("character", who.origin) if who.origin and not rejoined else None
        if who.origin and not rejoined and card is None and not before.scene.ended:
            ask.say("keep saves them as they are now")
            ask.note("{} is no longer in the library, so nothing carries over", who, tone="reminder")
        if card is None or card.sheet is None or card.key in shelf.changes:
            continue
        sheet = carry_over(game, who, card.sheet)
        if before.scene.ended:
            was = before.combatants.get(who.id, who)
            if sheet == card.sheet or carry_over(game, was, card.sheet) != card.sheet:
                continue
        shelf.put(replace(card, sheet=sheet))
        carried.append(who.name)
    if carried:
        ask.say("the next fight begins with these wounds and pools, for {}", listing(carried, "and"))
        ask.note("Carried over")


def apply_changes(library: Library, changes: Iterable[CardChange]) -> list[str]:
    """Make the changes, sparing whatever the GM has done to those cards since. Returns remarks."""
    remarks = []
    with library.editing():
        for change in changes:
            card = change.after or change.before
            assert card
            present = library.get(card.kind, card.name)
            if present in (change.before, change.after):
                library.put(change.after) if change.after else library.forget(card)
            elif merged := _with_same_wounds(library, present, change):
                library.put(merged)
            else:
                remarks.append(f"{card.name} has changed in the library since, so it was left as it is.")
    return remarks


def _with_same_wounds(library: Library, present: Card | None, change: CardChange) -> Card | None:
    """The card with the change's wounds, if it was edited meanwhile but neither hurt nor healed."""
    old, new = (card.sheet if card else None for card in (change.before, change.after))
    if not (present and present.sheet and old and new):
        return None
    game = library.game
    if carry_over(game, new, old) != new or carry_over(game, old, present.sheet) != present.sheet:
        return None
    return replace(present, sheet=carry_over(game, new, present.sheet))
