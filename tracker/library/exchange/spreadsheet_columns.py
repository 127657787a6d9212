"""What a spreadsheet's columns mean, and which row names them."""

import re
from functools import cache
from typing import NamedTuple

from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.fields import Field
from tracker.model.text import clean, loose
from tracker.rules.contract.rules import ItemKind, Rules
from tracker.rules.sheets import sheet
from tracker.rules.sheets.things import THING

Rows = list[list[str]]

HEADER_WITHIN = 50
MOST_COLUMNS = 2000
_OTHER_NAMES = ("names", "combatant", "character", "creature", "monster", "foe", "enemy", "npc")
FORMULA = re.compile(r"'*[=+\-@]")
OWN_TITLES = {"note": "Private note", "defend": "Standing defence"}
"""Plain Notes and Defence columns often hold something else, so these need their full titles."""


class Column(NamedTuple):
    """What a column holds: a sheet's value, a kind of item, or a value of that item."""

    field: Field | None
    kind: ItemKind | None = None


def simplified(title: str) -> str:
    return re.sub(r"[\W_]+", "", loose(title))


@cache
def columns_of(game: Rules) -> dict[str, Column]:
    columns: dict[str, Column] = {}
    for kind in reversed(game.item_kinds):
        for name in (kind.name, *kind.aliases):
            columns |= {
                name: Column(None, kind),
                name + "s": Column(None, kind),
                name + "name": Column(None, kind),
            }
            for field in kind.fields:
                columns[name + simplified(field.key)] = Column(field, kind)
        if kind.name != THING:  # A column called Count is more likely to count the foes.
            columns[main_field(kind).key] = Column(main_field(kind), kind)
    for field in sheet.all_fields(game):
        if field.key in game.tracks:
            # A column called "HP" holds what they have when unhurt.
            maximum = Column(sheet.field_for(game, Combatant(""), field.key + ".max"))
            columns |= {field.key: maximum, "max" + field.key: maximum}
        elif field.key in OWN_TITLES:
            columns[simplified(OWN_TITLES[field.key])] = Column(field)
        elif field.key not in ("init", "hidden") and not field.key.endswith(".temp"):
            columns |= {simplified(name): Column(field) for name in (field.label, *field.aliases, field.key)}
    return columns


def main_field(kind: ItemKind) -> Field:
    """The figure that a GM writes beside an item's name."""
    return next(field for field in kind.fields if field.default is not None)


def _column(game: Rules, title: str) -> Column | None:
    if game.pool_prefix and title.lower().startswith(game.pool_prefix):
        return Column(sheet.field_for(game, Combatant(""), title.lower()))
    columns = columns_of(game)
    return columns.get(simplified(title)) or columns.get(simplified(re.sub(r"[(\[].*", "", title)))


def read_header(game: Rules, row: list[str]) -> dict[int, Column]:
    found = {
        index: column
        for index, title in enumerate(row)
        if len(title) < 80 and (column := _column(game, title))
    }
    if Column(sheet.NAME) not in found.values():
        for index, title in enumerate(row):
            if simplified(title[:80]).removesuffix("name") in _OTHER_NAMES:
                return found | {index: Column(sheet.NAME)} if found else {}
        return {}
    return found


def find_header(game: Rules, rows: Rows) -> tuple[int, int]:
    """How many columns the likeliest header row names, and its index. Titles may stand above it."""
    filled = [index for index, row in enumerate(rows[: HEADER_WITHIN * 20]) if any(row)][:HEADER_WITHIN]
    if any(len(rows[index]) > MOST_COLUMNS for index in filled):
        raise Refusal(f"It has more than {MOST_COLUMNS:,} columns, which is the limit.")
    scores = [
        (len(read_header(game, [clean(cell).strip() for cell in rows[index]])), index) for index in filled
    ]
    return max(scores, key=lambda score: score[0], default=(0, 0))
