"""A library entry as the form's subject."""

from collections.abc import Callable

from msgspec.structs import replace

from tracker import games
from tracker.language import parser
from tracker.language.verbs.sheets import item_meant
from tracker.language.verbs.things import given
from tracker.language.vocabulary import find_command
from tracker.library import editing
from tracker.library.service import Library
from tracker.model.combatant import Combatant, Item, with_item, without_item
from tracker.model.fields import Edit
from tracker.model.library.entries import Entry, creature_entry
from tracker.rules.ask import Lenient
from tracker.rules.commands.args import Args
from tracker.rules.commands.catalogue import Draft
from tracker.rules.contract.rules import ItemKind
from tracker.rules.fight import Fight
from tracker.rules.sheets import sheet
from tracker.rules.sheets.items import give_item
from tracker.rules.sheets.library_sheet import for_library
from tracker.rules.sheets.things import THING
from tracker.rules.tracks import refit
from tracker.views.journal import undo_sentence


class InLibrary:
    """Gear is shown on a plain sheet, so that its figures can be seen in use."""

    skipped: tuple[str, ...] = ("init", "hidden", ".temp")

    def __init__(self, library: Library, entry: Entry) -> None:
        self.library, self.entry = library, entry
        self.fight = Fight.new(library.game)

    @property
    def who(self) -> Combatant:
        return self._sheet(self.entry)

    def _sheet(self, entry: Entry) -> Combatant:
        if entry.item:
            return with_item(
                refit(self.fight, sheet.new_sheet(self.fight.game, "With plain stats")), entry.item
            )
        assert entry.sheet
        return entry.sheet

    def why_stale(self) -> str:
        return "" if self.library.by_id(self.entry.id) else f"{self.entry.name} is no longer in the library."

    def _save(self, change: Callable[[Combatant], Combatant]) -> None:
        def changed(entry: Entry) -> Entry:
            who = change(self._sheet(entry))
            who = for_library(self.fight.game, who, who.name)
            if entry.item:
                return replace(entry, name=who.items[0].name, item=who.items[0])
            return creature_entry(who, entry.id)

        self.entry = editing.edit(self.library, self.entry.id, changed)

    def set(self, edit: Edit) -> None:
        self._save(lambda who: sheet.edit(self.fight, who, [edit]))

    def _give(self, like: Item, edits: list[Edit]) -> None:
        self._save(lambda who: give_item(self.fight.game, Lenient(), who, like, edits)[0])

    def set_item(self, item: Item, edit: Edit) -> None:
        self._give(item, [edit])

    def add_item(self, kind: ItemKind, text: str) -> None:
        args = Args(self.fight, Draft(self.library))
        parser.read(find_command(games.of(self.fight), kind.name), f'{kind.name} "owner" {text}', args)
        if kind.name == THING:
            self._save(lambda who: given(self.fight.game, Lenient(), args, who)[0])
        else:
            self._give(*item_meant(kind, args, self.who))

    def discard(self, item: Item) -> None:
        self._save(lambda who: without_item(who, item))

    def undo(self, *, again: bool) -> str:
        """Only this entry's changes, since no other can be seen from here."""
        change = self.library.redo(self.entry.name) if again else self.library.undo(self.entry.name)
        self.entry = self.library.by_id(self.entry.id) or self.entry
        return undo_sentence(self.library.game, change)
