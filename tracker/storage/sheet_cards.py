"""Library cards from the rows of a spreadsheet, and back. One combatant a row."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from tracker.core import fields, words
from tracker.core import sheet as sheets
from tracker.core.errors import MAX_IMPORT_ROWS, MAX_LINE, Refusal
from tracker.core.fields import Edit, Field
from tracker.core.fight import Fight
from tracker.core.game import Game, ItemKind
from tracker.core.shelf import Card, card_key, creature_card, for_library
from tracker.core.state import Combatant, Item
from tracker.core.text import brief, clean, listing, loose, parse_name, quote
from tracker.storage.toml_cards import give, located

Rows = list[list[str]]

HEADER_WITHIN = 50
_OTHER_NAMES = ("names", "combatant", "character", "creature", "monster", "foe", "enemy", "npc")
_BLANKS = ("-", "–", "—", "n/a", "none")
_FORMULA = re.compile(r"'*[=+\-@]")
_FIGURE = re.compile(r"(?:(.*?)[\s(:]+)?\(?([+-]?[0-9]*[dD]?[0-9]+(?:[.,]0+)?(?:\s*[+-]\s*\w+)*)\)?")
_PIECE = re.compile(r'(?:"[^"]*"|[^";])+')


class Column(NamedTuple):
    """What a column holds: a sheet's value, a kind of item, or a value of that item."""

    field: Field | None
    kind: ItemKind | None = None


def _simple(title: str) -> str:
    return re.sub(r"[\W_]+", "", loose(title))


@cache
def _columns(game: Game) -> dict[str, Column]:
    columns: dict[str, Column] = {}
    for kind in reversed(game.item_kinds):
        for name in (kind.name, *kind.aliases):
            columns |= {
                name: Column(None, kind),
                name + "s": Column(None, kind),
                name + "name": Column(None, kind),
            }
            for field in kind.fields:
                columns[name + _simple(field.key)] = Column(field, kind)
        columns[_main_field(kind).key] = Column(_main_field(kind), kind)
    for field in sheets.all_fields(game):
        if field.key in game.tracks:
            # A sheet's "HP" is what they have when unhurt.
            maximum = Column(sheets.field_for(game, Combatant(""), field.key + ".max"))
            columns |= {field.key: maximum, "max" + field.key: maximum}
        elif field.key not in ("init", "hidden") and not field.key.endswith(".temp"):
            columns |= {_simple(name): Column(field) for name in (field.label, *field.aliases, field.key)}
    return columns


def _main_field(kind: ItemKind) -> Field:
    """The figure that a GM writes beside an item's name."""
    return next(field for field in kind.fields if field.default is not None)


def _column(game: Game, title: str) -> Column | None:
    if game.pool_prefix and title.lower().startswith(game.pool_prefix):
        return Column(sheets.field_for(game, Combatant(""), title.lower()))
    columns = _columns(game)
    return columns.get(_simple(title)) or columns.get(_simple(re.sub(r"[(\[].*", "", title)))


def _header(game: Game, row: list[str]) -> dict[int, Column]:
    found = {
        index: column
        for index, title in enumerate(row)
        if len(title) < 80 and (column := _column(game, title))
    }
    if Column(sheets.NAME) not in found.values():
        for index, title in enumerate(row):
            if _simple(title[:80]).removesuffix("name") in _OTHER_NAMES:
                return found | {index: Column(sheets.NAME)} if found else {}
        return {}
    return found


def find_header(game: Game, rows: Rows) -> tuple[int, int]:
    """How many columns the likeliest header row names, and its index. Titles may stand above it."""
    filled = [index for index, row in enumerate(rows[: HEADER_WITHIN * 20]) if any(row)][:HEADER_WITHIN]
    scores = [(len(_header(game, [clean(cell).strip() for cell in rows[index]])), index) for index in filled]
    return max(scores, key=lambda score: score[0], default=(0, 0))


def _cell(text: str) -> str:
    if len(text) > MAX_LINE:
        raise Refusal(f"A cell has more than {MAX_LINE:,} characters.")
    text = clean(text).strip()
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


class _Reader:
    def __init__(self, game: Game, library: Mapping[str, Card]) -> None:
        self.game, self.library, self.blank = game, library, Fight.new(game)
        self.guessed: dict[str, None] = {}

    def sheet(self, cells: list[tuple[str, Column, str]]) -> Combatant:
        game = self.game
        edits: list[Edit] = []
        maxima: list[Edit] = []
        for title, (field, kind), text in cells:
            if field:
                with located(f"column {brief(title)}, value {brief(text)}"):
                    field.parse(text)
                if not kind:
                    (maxima if field.key.endswith(".max") else edits).append(Edit(field.key, text))
        who = sheets.edit(self.blank, sheets.new_sheet(game, ""), edits)
        # A maximum that only repeats what the stats give should go on following them.
        own = [edit for edit in maxima if edit.applied_to(0) != self.blank.track(who, edit.key[:-4]).max]
        who = sheets.edit(self.blank, who, own) if own else who
        for kind in game.item_kinds:
            extra = [Edit(field.key, text) for _, (field, of), text in cells if of is kind and field]
            named = [(title, text) for title, (field, of), text in cells if of is kind and not field]
            for title, text in named or [(kind.name, kind.name.capitalize())] * bool(extra):
                with located(f"column {brief(title)}, value {brief(text)}"):
                    for piece in self._pieces(kind, text):
                        who = give(game, who, *self._item(kind, piece, extra))
                        extra = []
        return for_library(game, who, who.name)

    def _pieces(self, kind: ItemKind, text: str) -> list[str]:
        """Items are listed with semicolons, or with commas where nothing else could be meant."""
        if not re.search(r'[;="(]|[0-9],[0-9]', text) and card_key(kind.name, text) not in self.library:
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
            and card_key(kind.name, name) not in self.library
            and (figure := _FIGURE.fullmatch(name[:200]))
        ):
            name, edits = figure[1] or kind.name.capitalize(), [Edit(_main_field(kind).key, figure[2])]
        name = parse_name(name)
        card = None if exact else self.library.get(card_key(kind.name, name))
        item = card.item if card and card.item else sheets.new_item(kind, name)
        if not (card or edits or extra):
            self.guessed[f"{name} ({sheets.item_summary(kind, item)})"] = None
        return sheets.edit_item(kind, item, [*edits, *extra]), [edit.key for edit in edits]


def read_rows(game: Game, rows: Rows, library: Mapping[str, Card]) -> tuple[list[Card], list[str]]:
    """The cards, and notes on whatever was not used as it stood."""
    top = find_header(game, rows)[1]
    titles = [_cell(cell) for cell in rows[top]]
    header = _header(game, titles)
    single = [column for column in header.values() if column.field]
    if twice := next((column for column in single if single.count(column) > 1), None):
        both = listing((brief(titles[index]) for index in header if header[index] == twice), "and")
        raise Refusal(f"Row {top + 1}: the columns {both} mean the same thing; remove or rename one.")
    body = [(number, row) for number, row in enumerate(rows[top + 1 :], top + 2) if any(map(str.strip, row))]
    if len(body) > MAX_IMPORT_ROWS:
        raise Refusal(f"It has {len(body):,} rows, and the limit for one import is {MAX_IMPORT_ROWS:,}.")
    name_at = next(index for index, column in header.items() if column.field is sheets.NAME)
    width = max(index for index, title in enumerate(titles) if title) + 1
    has_figures = any(sum(map(bool, row)) > 1 for _, row in body)
    reader, cards, skipped = _Reader(game, library), [], []
    for number, raw in body:
        with located(f"Row {number}"):
            row = [_cell(cell) for cell in raw] + [""] * (width - len(raw))
            if len(raw) > len(titles) and any(row[len(titles) :]):
                raise Refusal(
                    "It has more cells than the header; put quotes round a value that holds the separator."
                )
            filled = [i for i in header if row[i] and (i == name_at or row[i].lower() not in _BLANKS)]
            is_remark = has_figures and sum(map(bool, row)) == 1 and (bool(row[name_at]) or len(raw) < width)
            if (
                is_remark
                or not filled
                or row[:width] == titles[:width]
                or _simple(row[name_at]) in ("total", "totals")
            ):
                skipped.append(f"{number} ({brief(next(filter(None, row), ''), 24)})")
            elif not row[name_at]:
                raise Refusal(f"column {brief(titles[name_at])} is empty; give the combatant a name.")
            else:
                cards.append(creature_card(reader.sheet([(titles[i], header[i], row[i]) for i in filled])))
    unused = [
        title or f"column {i + 1}"
        for i, title in enumerate(titles)
        if i not in header and (title or any(row[i:][:1] != [""] and row[i:] for _, row in body))
    ]
    notes = [
        (unused, "Unused columns"),
        (skipped, "Rows skipped as not combatants"),
        (list(reader.guessed), "Not in the library, so given plain figures"),
    ]
    sided = any(column.field and column.field.key == "side" for column in header.values())
    foes = [] if sided else ["There is no Side column (pc, ally or foe), so all are foes."]
    return cards, foes + [f"{what}: {listing(found, 'and', 30)}." for found, what in notes if found]


def _as_text(text: str) -> str:
    """An apostrophe stops a spreadsheet from reading the cell as a formula. Import takes it off."""
    return "'" + text if _FORMULA.match(text) else text


def _item_cell(kind: ItemKind, item: Item) -> str:
    def quoted(text: str) -> str:
        return quote(text, always=";" in text)

    shown = [
        (field, fields.shown(field, item.stats, item.traits) or "no" * field.inferred)
        for field in kind.fields
    ]
    return " ".join([quoted(item.name), *(f"{field.key}={quoted(value)}" for field, value in shown if value)])


def write_rows(game: Game, everyone: Iterable[Combatant]) -> Rows:
    everyone, blank = list(everyone), Fight.new(game)
    pools = {field.key: field for who in everyone for field in sheets.pool_fields(game, who)}
    wanted = [field for field in sheets.all_fields(game) if Column(field) in _columns(game).values()]
    cells = {}
    for field in (*wanted, *pools.values()):
        values = [sheets.read(blank, who, field) for who in everyone]
        if field is sheets.NAME or any(value not in ("", "ask") for value in values):
            cells[field.key] = values if field.is_number else [_as_text(value) for value in values]
    for kind in game.item_kinds:
        cells[kind.name] = [
            _as_text("; ".join(_item_cell(kind, item) for item in who.owned(kind.name))) for who in everyone
        ]
    return [list(cells), *map(list, zip(*cells.values(), strict=True))]
