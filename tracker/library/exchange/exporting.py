"""Exporting the library to a file."""

import csv
import io
from pathlib import Path

from tracker.library.exchange.spreadsheets.columns import OWN_TITLES, Column, columns_of
from tracker.library.exchange.spreadsheets.grid import FORMULA, Rows
from tracker.library.exchange.toml_export import as_document
from tracker.library.service import Library
from tracker.model import fields
from tracker.model.errors import Refusal
from tracker.model.sheet import Item, Sheet
from tracker.model.text import plural, quote
from tracker.rules.contract.rules import ItemKind, Rules
from tracker.rules.sheets import sheet
from tracker.storage.disk import write_atomically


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


def _rows(game: Rules, everyone: list[Sheet]) -> Rows:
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


def export(
    library: Library, path: Path, may_replace: bool = False, advice: str = ", or add --replace"
) -> str:
    game, entries = library.game, [library.identified(entry) for entry in library.refresh().entries()]
    caveat = ""
    if path.suffix.lower() == ".toml":
        import tomlkit

        data, what = tomlkit.dumps(as_document(game, entries)).encode(), f"all {len(entries):,} entries"
    elif path.suffix.lower() == ".csv":
        everyone = [entry.sheet for entry in entries if entry.sheet]
        text = io.StringIO()
        csv.writer(text).writerows(_rows(game, everyone))
        # Excel reads UTF-8 only after a byte-order mark.
        data, what = text.getvalue().encode("utf-8-sig"), plural(len(everyone), "combatant")
        if any(who.tags or any(track.lost for track in who.tracks.values()) for who in everyone):
            caveat = " To take their wounds and tags to another library, export a .toml file."
    else:
        raise Refusal(f"{path.name} must end in .toml (everything) or .csv (characters and foes).")
    if path.exists() and not may_replace and path.read_bytes() != data:
        raise Refusal(f"{path} already exists; choose another name{advice}.")
    write_atomically(path, data)
    return f"Wrote {what} to {path}.{caveat}"
