"""Library entries from the rows of a spreadsheet. One combatant a row."""

import re
from collections.abc import Mapping

from tracker.library.exchange.spreadsheet_columns import (
    FORMULA,
    Column,
    Rows,
    find_header,
    main_field,
    read_header,
    simplified,
)
from tracker.library.exchange.toml_import import give, located
from tracker.model import words
from tracker.model.combatant import Combatant, Item
from tracker.model.errors import MAX_IMPORT_ROWS, MAX_LINE, Refusal
from tracker.model.fields import Edit
from tracker.model.library.entries import Entry, creature_entry, entry_key
from tracker.model.text import brief, clean, listing, parse_name
from tracker.rules.contract.rules import ItemKind, Rules
from tracker.rules.fight import Fight
from tracker.rules.sheets import sheet
from tracker.rules.sheets.items import edit_item, item_summary, new_item
from tracker.rules.sheets.library_sheet import for_library

_BLANKS = ("-", "–", "—", "n/a", "none")
_FIGURE = re.compile(r"(?:(.*?)[\s(:]+)?\(?([+-]?[0-9]*[dD]?[0-9]+(?:[.,]0+)?(?:\s*[+-]\s*\w+)*)\)?")
_PIECE = re.compile(r'(?:"[^"]*"|[^";])+')


def _cell(text: str) -> str:
    if len(text) > MAX_LINE:
        raise Refusal(f"A cell has more than {MAX_LINE:,} characters.")
    text = clean(text).strip()
    return text[1:] if text.startswith("'") and FORMULA.match(text) else text


def _count_filled(row: list[str]) -> int:
    return len(row) - row.count("")


class _Reader:
    def __init__(self, game: Rules, library: Mapping[str, Entry]) -> None:
        self.game, self.library, self.blank = game, library, Fight.new(game)
        self.guessed: dict[str, None] = {}

    def read_sheet(self, cells: list[tuple[str, Column, str]]) -> Combatant:
        game = self.game
        edits: list[Edit] = []
        maxima: list[Edit] = []
        for title, (field, kind), text in cells:
            if field:
                with located(f"column {brief(title)}, value {brief(text)}"):
                    field.parse(text)
                if not kind:
                    (maxima if field.key.endswith(".max") else edits).append(Edit(field.key, text))
        who = sheet.edit(self.blank, sheet.new_sheet(game, ""), edits)
        # A maximum that only repeats what the stats give should go on following them.
        own = [edit for edit in maxima if edit.applied_to(0) != self.blank.track(who, edit.key[:-4]).max]
        who = sheet.edit(self.blank, who, own) if own else who
        for kind in game.item_kinds:
            extra = [Edit(field.key, text) for _, (field, of), text in cells if of is kind and field]
            named = [(title, text) for title, (field, of), text in cells if of is kind and not field]
            if extra and not named:
                named = [(kind.name, kind.name.capitalize())]
            for title, text in named:
                with located(f"column {brief(title)}, value {brief(text)}"):
                    for piece in self._pieces(kind, text):
                        who = give(game, who, *self._item(kind, piece, extra))
                        extra = []
        return for_library(game, who, who.name)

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
        if (
            not exact
            and entry_key(kind.name, name) not in self.library
            and (figure := _FIGURE.fullmatch(name[:200]))
        ):
            name, edits = figure[1] or kind.name.capitalize(), [Edit(main_field(kind).key, figure[2])]
        name = parse_name(name)
        entry = None if exact else self.library.get(entry_key(kind.name, name))
        item = entry.item if entry and entry.item else new_item(kind, name)
        if not (entry or edits or extra):
            self.guessed[f"{name} ({item_summary(kind, item)})"] = None
        return edit_item(kind, item, [*edits, *extra]), [edit.key for edit in edits]


def read_rows(game: Rules, rows: Rows, library: Mapping[str, Entry]) -> tuple[list[Entry], list[str]]:
    """The entries, and notes on whatever was not used as it stood."""
    top = find_header(game, rows)[1]
    titles = [_cell(cell) for cell in rows[top]]
    header = read_header(game, titles)
    single = [column for column in header.values() if column.field]
    if twice := next((column for column in single if single.count(column) > 1), None):
        both = listing((brief(titles[index]) for index in header if header[index] == twice), "and")
        raise Refusal(f"Row {top + 1}: the columns {both} mean the same thing; remove or rename one.")
    body = [(number, row) for number, row in enumerate(rows[top + 1 :], top + 2) if any(map(str.strip, row))]
    if len(body) > MAX_IMPORT_ROWS:
        raise Refusal(f"It has more than {MAX_IMPORT_ROWS:,} rows, which is the limit for one import.")
    name_at = next(index for index, column in header.items() if column.field is sheet.NAME)
    width = max(index for index, title in enumerate(titles) if title) + 1
    has_figures = any(_count_filled(row) > 1 for _, row in body)
    reader, entries, skipped = _Reader(game, library), [], []
    for number, raw in body:
        with located(f"Row {number}"):
            row = [_cell(cell) for cell in raw] + [""] * (width - len(raw))
            if len(raw) > len(titles) and any(row[len(titles) :]):
                raise Refusal(
                    "It has more cells than the header; put quotes round a value that holds the separator."
                )
            filled = [i for i in header if row[i] and (i == name_at or row[i].lower() not in _BLANKS)]
            is_remark = has_figures and _count_filled(row) == 1 and (bool(row[name_at]) or len(raw) < width)
            if (
                is_remark
                or not filled
                or row[:width] == titles[:width]
                or simplified(row[name_at]) in ("total", "totals")
            ):
                skipped.append(f"{number} ({brief(next(filter(None, row), ''), 24)})")
            elif not row[name_at]:
                raise Refusal(f"column {brief(titles[name_at])} is empty; give the combatant a name.")
            else:
                cells = [(titles[i], header[i], row[i]) for i in filled]
                entries.append(creature_entry(reader.read_sheet(cells)))
    unused = [
        title or f"column {i + 1}"
        for i, title in enumerate(titles)
        if i not in header and (title or any(i < len(row) and row[i] for _, row in body))
    ]
    notes = [
        (unused, "Unused columns"),
        (skipped, "Rows skipped as not combatants"),
        (list(reader.guessed), "Not in the library, so given plain figures"),
    ]
    sided = any(column.field and column.field.key == "side" for column in header.values())
    foes = [] if sided else ["There is no Side column (pc, ally or foe), so all are foes."]
    return entries, foes + [f"{what}: {listing(found, 'and', 30)}." for found, what in notes if found]
