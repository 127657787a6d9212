"""A library entry as the form's subject."""

from collections.abc import Callable

from msgspec.structs import replace

from tracker import games
from tracker.language import parser
from tracker.language.verbs.gear import item_meant
from tracker.language.verbs.things import given
from tracker.language.vocabulary import find_command
from tracker.library import editing, undoing
from tracker.library.service import Library
from tracker.model.combatant import Combatant
from tracker.model.fields import Edit
from tracker.model.library.entries import Entry, creature_entry
from tracker.model.sheet import THING, Item, Sheet, with_item, without_item
from tracker.rules import roster
from tracker.rules.ask import Lenient
from tracker.rules.commands.args import Args
from tracker.rules.commands.catalogue import Draft
from tracker.rules.contract.rules import ItemKind
from tracker.rules.fight import Fight
from tracker.rules.sheets import sheet
from tracker.rules.sheets.items import give_item
from tracker.rules.sheets.library_sheet import for_library
from tracker.rules.tracks import refit
from tracker.views.journal import undo_sentence


class InLibrary:
    """Gear is shown on a plain sheet, so that its figures can be seen in use."""

    skipped: tuple[str, ...] = ("init", "hidden", ".temp")
    fight = None

    def __init__(self, library: Library, entry: Entry) -> None:
        self.library, self.entry = library, entry
        self.game, self.ruleset = library.game, library.game.usual

    @property
    def who(self) -> Combatant:
        return Combatant(self._sheet(self.entry))

    def _sheet(self, entry: Entry) -> Sheet:
        if entry.item:
            return with_item(refit(self.ruleset, sheet.new_sheet(self.game, "With plain stats")), entry.item)
        assert entry.sheet
        return entry.sheet

    def why_stale(self) -> str:
        return "" if self.library.by_id(self.entry.id) else f"{self.entry.name} is no longer in the library."

    def _save(self, change: Callable[[Sheet], Sheet]) -> None:
        def changed(entry: Entry) -> Entry:
            who = for_library(self.game, change(self._sheet(entry)))
            if entry.item:
                return replace(entry, name=who.items[0].name, item=who.items[0])
            return creature_entry(who, entry.id)

        self.entry = editing.edit(self.library, self.entry.id, changed)

    def set(self, edit: Edit) -> None:
        self._save(lambda who: sheet.edit(self.ruleset, who, [edit]))

    def _give(self, like: Item, edits: list[Edit]) -> None:
        self._save(lambda who: give_item(self.game, Lenient(), who, like, edits)[0])

    def set_item(self, item: Item, edit: Edit) -> None:
        self._give(item, [edit])

    def add_item(self, kind: ItemKind, text: str) -> None:
        # The text is the end of a command, and the parser looks for its owner in a fight.
        fight = Fight.under(self.ruleset)
        roster.add(fight, Lenient(), self.who)
        args = Args(fight, Draft(self.library))
        line = f"{kind.name} all {text}" + (" kind=thing" if kind.name == THING else "")
        parser.read(find_command(games.of(fight), kind.name), line, args)
        if kind.name == THING:
            self._save(lambda who: given(self.game, Lenient(), args, who)[0])
        else:
            self._give(*item_meant(kind, args, self.who.sheet))

    def discard(self, item: Item) -> None:
        self._save(lambda who: without_item(who, item))

    def undo(self, *, again: bool) -> str:
        """Only this entry's changes, since no other can be seen from here."""
        change = undoing.undo(self.library, self.entry.name, again)
        self.entry = self.library.by_id(self.entry.id) or self.entry
        return undo_sentence(change)
