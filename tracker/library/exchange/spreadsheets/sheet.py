"""One combatant's sheet from the cells of a row."""

import re
from collections.abc import Mapping

from msgspec.structs import replace

from tracker.library.exchange.spreadsheets.columns import Column, main_field
from tracker.model import words
from tracker.model.errors import located
from tracker.model.fields import Edit
from tracker.model.library.entries import Entry, entry_key
from tracker.model.sheet import Item, Sheet
from tracker.model.text import brief, parse_name
from tracker.rules.contract.rules import ItemKind, Rules
from tracker.rules.sheets import sheet
from tracker.rules.sheets.items import edit_item, item_summary, new_item, with_new_item
from tracker.rules.sheets.library_sheet import for_library

_FIGURE = re.compile(r"(?:(.*?)[\s(:]+)?\(?([+-]?[0-9]*[dD]?[0-9]+(?:[.,]0+)?(?:\s*[+-]\s*\w+)*)\)?")
_PIECE = re.compile(r'(?:"[^"]*"|[^";])+')


class SheetReader:
    def __init__(self, game: Rules, library: Mapping[str, Entry], side: str) -> None:
        self.game, self.library = game, library
        self.plain = replace(sheet.new_sheet(game, ""), side=side)
        self.guessed: dict[str, None] = {}
        """The items that had no figures, in order."""

    def read_sheet(self, cells: list[tuple[str, Column, str]]) -> Sheet:
        """Each cell comes with its column's title and meaning."""
        game = self.game
        edits: list[Edit] = []
        maxima: list[Edit] = []
        for title, (field, kind, _), text in cells:
            if field:
                with located(f"column {brief(title)}, value {brief(text)}"):
                    field.parse(text)
                if not kind:
                    (maxima if field.key.endswith(".max") else edits).append(Edit(field.key, text))
        who = sheet.edit(game.usual, self.plain, edits)
        # A maximum that only repeats what the stats give should go on following them.
        own = [edit for edit in maxima if edit.applied_to(0) != game.usual.track(who, edit.key[:-4]).max]
        who = sheet.edit(game.usual, who, own) if own else who
        for kind in game.item_kinds:
            extra = [Edit(field.key, text) for _, (field, of, _), text in cells if of is kind and field]
            named = [(title, text) for title, (field, of, _), text in cells if of is kind and not field]
            if extra and not named:
                named = [(kind.name, kind.name.capitalize())]
            for title, text in named:
                with located(f"column {brief(title)}, value {brief(text)}"):
                    for piece in self._pieces(kind, text):
                        who = with_new_item(game, who, *self._item(kind, piece, extra))
                        extra = []
        return for_library(game, who)

    def _pieces(self, kind: ItemKind, text: str) -> list[str]:
        """Items are listed with semicolons, or with commas where nothing else could be meant."""
        if not re.search(r'[;="(]|[0-9],[0-9]', text) and entry_key(kind.name, text) not in self.library:
            text = text.replace(",", ";")
        return [piece.strip() for piece in _PIECE.findall(text) if piece.strip()]

    def _item(self, kind: ItemKind, text: str, extra: list[Edit]) -> tuple[Item, list[str]]:
        """From `Sword`, `Sword 1d6+2`, `Sword (1d6+2)` or `Sword damage=1d6+2 hit=12`."""
        parts = words.split(text)
        edits = [Edit(word.key, word.text) for word in parts if word.key]
        exact = bool(edits)
        name = " ".join(word.text for word in parts if not word.key)
        is_known = exact or entry_key(kind.name, name) in self.library
        if not is_known and (figure := _FIGURE.fullmatch(name[:200])):
            name, edits = figure[1] or kind.name.capitalize(), [Edit(main_field(kind).key, figure[2])]
        name = parse_name(name)
        entry = None if exact else self.library.get(entry_key(kind.name, name))
        item = entry.item if entry and entry.item else new_item(kind, name)
        if not (entry or edits or extra):
            self.guessed[f"{name} ({item_summary(kind, item)})"] = None
        return edit_item(kind, item, [*edits, *extra]), [edit.key for edit in edits]
