"""What the form and the library do to the open fight. Each change is run as a command."""

from tracker.library.service import Library
from tracker.model.combatant import Combatant
from tracker.model.fields import Edit
from tracker.model.library.entries import Entry
from tracker.model.sheet import Item
from tracker.model.text import listing, quote
from tracker.rules.contract.rules import ItemKind
from tracker.rules.fight import Fight
from tracker.rules.ruleset import Ruleset
from tracker.ui.fight.controls import FightControls


class InFight:
    """A combatant as the form's subject."""

    skipped: tuple[str, ...] = ()

    def __init__(self, screen: FightControls, id: int) -> None:
        self.screen, self.id = screen, id

    @property
    def fight(self) -> Fight:
        return self.screen.opened.fight

    @property
    def ruleset(self) -> Ruleset:
        return self.fight.ruleset

    @property
    def who(self) -> Combatant:
        return self.fight.combatants[self.id]

    @property
    def library(self) -> Library:
        return self.screen.opened.library.refresh()

    def why_stale(self) -> str:
        return "" if self.id in self.fight.scene.order else "Another window took them out of the fight."

    def _run(self, line: str) -> None:
        self.screen.run(line)
        if self.screen.opened.question:
            self.screen.stack.back_to(self.screen)

    def set(self, edit: Edit) -> None:
        self._run(f"set @{self.who.label} {edit.key}={quote(edit.value)}")

    def set_item(self, item: Item, edit: Edit) -> None:
        self._run(
            f"{item.kind} @{self.who.label} {quote(item.name, always=True)} {edit.key}={quote(edit.value)}"
        )

    def add_item(self, kind: ItemKind, text: str) -> None:
        self._run(f"{kind.name} @{self.who.label} {text}")

    def discard(self, item: Item) -> None:
        self._run(f"discard @{self.who.label} {quote(item.name)} kind={item.kind}")

    def undo(self, *, again: bool) -> str:
        outcome = self.screen.run("redo" if again else "undo")
        if self.why_stale():
            self.screen.stack.back_to(self.screen)
        return " ".join(outcome.notes)


def add_entry(screen: FightControls, entry: Entry) -> str:
    """Bring a library entry into the fight, and say what happened. Empty if that has opened a question."""
    if entry.sheet:
        verb = "add"
    elif entry.item:
        verb = f"{entry.kind} @{screen.focus().label}"
    else:
        verb = entry.kind
    outcome = screen.run(f"{verb} {quote(entry.name, always=True)}")
    return listing((line.head for line in outcome.lines), "and", 4)
