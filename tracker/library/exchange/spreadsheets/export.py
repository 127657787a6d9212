"""Characters and foes as the rows of a spreadsheet."""

from collections.abc import Iterable

from tracker.library.exchange.spreadsheets.columns import OWN_TITLES, Column, columns_of
from tracker.library.exchange.spreadsheets.grid import FORMULA, Rows
from tracker.model import fields
from tracker.model.sheet import Item, Sheet
from tracker.model.text import quote
from tracker.rules.contract.rules import ItemKind, Rules
from tracker.rules.sheets import sheet


def _as_text(text: str) -> str:
    """An apostrophe stops a spreadsheet from reading the cell as a formula. Import takes it off."""
    return "'" + text if FORMULA.match(text) else text


def _item_cell(kind: ItemKind, item: Item) -> str:
    def quoted(text: str) -> str:
        return quote(text, always=";" in text)

    parts = [quoted(item.name)]
    for field in kind.fields_for(item.stats):
        if value := fields.shown(field, item.stats, item.traits):
            parts.append(f"{field.key}={quoted(value)}")
        elif field.inferred:
            parts.append(f"{field.key}=no")
    return " ".join(parts)


def write_rows(game: Rules, everyone: Iterable[Sheet]) -> Rows:
    everyone = list(everyone)
    pools = {field.key: field for who in everyone for field in sheet.pool_fields(game, who)}
    wanted = [field for field in sheet.all_fields(game) if Column(field) in columns_of(game).values()]
    cells = {}
    for field in (*wanted, *pools.values()):
        values = [sheet.read(game.usual, who, field) for who in everyone]
        if field is sheet.NAME or any(value not in ("", "ask") for value in values):
            title = OWN_TITLES.get(field.key, field.key)
            cells[title] = values if field.is_number else [_as_text(value) for value in values]
    for kind in game.item_kinds:
        cells[kind.name] = [
            _as_text("; ".join(_item_cell(kind, item) for item in who.owned(kind.name))) for who in everyone
        ]
    return [list(cells), *map(list, zip(*cells.values(), strict=True))]
