"""One combatant's sheet, or one piece of gear, from the cells of a row."""

import re
from collections.abc import Mapping

from msgspec.structs import replace

from tracker.library.exchange.spreadsheets.columns import NAME, PRICE_OF_GEAR, Column, main_field
from tracker.model import words
from tracker.model.damage import KINDS, kind_meant
from tracker.model.errors import Refusal, located
from tracker.model.fields import Edit
from tracker.model.library.entries import Entry, entry_key
from tracker.model.sheet import THING, Item, Sheet
from tracker.model.text import brief, parse_name
from tracker.rules.combat.kinds import DEALS
from tracker.rules.contract.rules import ItemKind, Rules
from tracker.rules.rolled_health import is_rolled
from tracker.rules.sheets import sheet
from tracker.rules.sheets.items import edit_item, item_summary, new_item, with_new_item
from tracker.rules.sheets.library_sheet import for_library
from tracker.rules.sheets.money import PRICE

Cells = list[tuple[str, Column, str]]
"""Each comes with its column's title and meaning."""

_KIND = rf"\s+(?i:{'|'.join(KINDS)})\b"
_FIGURE = re.compile(rf"(?:(.*?)[\s(:]+)?\(?([+-]?[0-9]*[dD]?[0-9]+(?:[.,]0+)?(?:\s*[+-]\s*\w+|{_KIND})*)\)?")
_PIECE = re.compile(r'(?:"[^"]*"|[^";])+')


def _checked(cells: Cells) -> Cells:
    for title, (field, _, _), text in cells:
        if field:
            with located(f"column {brief(title)}, value {brief(text)}"):
                field.parse(text)
    return cells


def _figures(cells: Cells, kind: ItemKind | None) -> list[Edit]:
    """For an item of that kind, or with none, for the sheet."""
    texts: dict[str, list[str]] = {}
    for _, column, text in cells:
        if column.field and column.kind is kind and column != PRICE_OF_GEAR:
            texts.setdefault(column.field.key, []).append(text)
    return [Edit(key, "; ".join(each)) for key, each in texts.items()]


def _price(cells: Cells) -> list[Edit]:
    return [Edit(PRICE.key, text) for _, column, text in cells if column == PRICE_OF_GEAR]


def _main_figure(kind: ItemKind, text: str) -> list[Edit]:
    """Where it is a number, the kind in `+1 fire` has a field of its own."""
    figure, *deals = re.split(f"({_KIND})$", text)[:2] if DEALS in kind.fields else [text]
    return [Edit(main_field(kind).key, figure), *(Edit(DEALS.key, each) for each in deals)]


def _edited(kind: ItemKind, item: Item, edits: list[Edit]) -> Item:
    """Where damage is dice, its kind is written after them."""
    if not edits:
        return item
    typed = [] if DEALS in kind.fields else [edit for edit in edits if edit.key == DEALS.key]
    item = edit_item(kind, item, [edit for edit in edits if edit not in typed])
    for edit in typed:
        damage, deals = item.traits.get("damage", ""), kind_meant(edit.value)
        if " " not in damage:
            item = edit_item(kind, item, [Edit("damage", f"{damage} {deals}")])
        elif deals not in damage:
            raise Refusal(f"Its damage is {damage}, but its type is given as {deals}; mend one of them.")
    return item


class SheetReader:
    def __init__(self, game: Rules, library: Mapping[str, Entry], side: str) -> None:
        self.game, self.library = game, library
        self.plain = replace(sheet.new_sheet(game, ""), side=side)
        self.guessed: dict[str, None] = {}
        """The items that had no figures, in order."""

    def read_gear(self, cells: Cells) -> Entry:
        """A row of a price list."""
        named_as, text = next((c, text) for _, c, text in _checked(cells) if c == NAME or not c.field)
        kind = self._kind_of(named_as, text, cells)
        if strays := [title for title, c, _ in cells if c.field and c.kind and c.kind is not kind]:
            raise Refusal(f"{brief(text)} was taken for a {kind.name}, which has no {brief(strays[0])}.")
        item, _ = self._item(kind, text, [*_figures(cells, kind), *_price(cells)])
        return Entry(item.kind, item.name, item=item)

    def _kind_of(self, named_as: Column, name: str, cells: Cells) -> ItemKind:
        """A title such as Name or Item leaves it to the figures in the row, and then to the library."""
        kinds = [named_as.kind] if named_as.kind and named_as.kind.name != THING else []
        kinds += [column.kind for _, column, _ in cells if column.kind and column.field]
        kinds += [kind for kind in self.game.item_kinds if entry_key(kind.name, name) in self.library]
        return next((kind for kind in kinds if kind.in_library), self.game.kinds[THING])

    def read_sheet(self, cells: Cells) -> Sheet:
        game, given, price = self.game, _figures(_checked(cells), None), _price(cells)
        maxima = [edit for edit in given if edit.key.endswith(".max")]
        edits = [edit for edit in given if edit not in maxima]
        who = sheet.edit(game.usual, self.plain, edits)
        # A maximum that only repeats what the stats give should go on following them.
        own = [
            edit
            for edit in maxima
            if is_rolled(edit.value) or edit.applied_to(0) != game.usual.track(who, edit.key[:-4]).max
        ]
        who = sheet.edit(game.usual, who, own) if own else who
        for kind in game.item_kinds:
            extra = _figures(cells, kind)
            named = [(title, text) for title, (field, of, _), text in cells if of is kind and not field]
            if extra and not named:
                named = [(kind.name, kind.name.capitalize())]
            if named and kind.in_library:
                extra, price = extra + price, []
            for title, text in named:
                with located(f"column {brief(title)}, value {brief(text)}"):
                    for piece in self._pieces(kind, text):
                        who = with_new_item(game, who, *self._item(kind, piece, extra))
                        extra = []
        if price:
            raise Refusal(f"{who.name} has a price, but no gear; empty the cell, or leave that column out.")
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
            name, edits = figure[1] or kind.name.capitalize(), _main_figure(kind, figure[2])
        name = parse_name(name)
        entry = None if exact else self.library.get(entry_key(kind.name, name))
        item = entry.item if entry and entry.item else new_item(kind, name)
        has_figures = any(edit.key != PRICE.key or kind.name == THING for edit in extra)
        if not (entry or edits or has_figures):
            self.guessed[f"{name} ({item_summary(kind, item)})"] = None
        return _edited(kind, item, [*edits, *extra]), [edit.key for edit in edits]
