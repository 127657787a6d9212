"""What a spreadsheet's columns mean, and which row names them."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cache
from itertools import islice
from typing import NamedTuple

from tracker.library.exchange.spreadsheets.grid import Rows, cell_text, count_filled, letters
from tracker.model.errors import MAX_LINE, Refusal
from tracker.model.fields import Field
from tracker.model.sheet import Sheet
from tracker.model.text import loose, unknown
from tracker.rules.combat.kinds import DEALS
from tracker.rules.contract.rules import ItemKind, Rules
from tracker.rules.sheets import sheet
from tracker.rules.sheets.money import PRICE

HEADER_WITHIN = 50
MOST_COLUMNS = 2000
LONGEST_TITLE = 80
_CREATURES = re.compile(
    r"(name|combatant|character|char|creature|monster|foe|enemy|enemies|npc|opponent|villain|unit)s?(names?)?"
)
_PLAYERS = re.compile(r"(pc|playercharacter|partymember|hero|heroes|adventurer|player)s?(names?)?")
_FIGURE = re.compile(r"(?i)[+-]?[0-9]*d?[0-9]+([+-]\w+)?|pc|ally|foe")
_LIFE = ("hp", "hitpoints", "hitpoint", "health", "healthpoints", "life", "lifepoints")
_OTHER_TITLES = {
    "mp": ("mana", "manapoints", "magicpoints"),
    "privatenote": ("note", "notes", "privatenotes", "gmnote", "gmnotes", "dmnote", "dmnotes"),
    "side": ("allegiance", "disposition"),
    "thing": ("item", "items", "inventory"),
    "resist": (
        "resistance",
        "resistances",
        "resistant",
        "resistantto",
        "damageresistance",
        "damageresistances",
    ),
    "vulnerable": (
        *("vulnerability", "vulnerabilities", "vulnerableto", "weakto"),
        *("damagevulnerability", "damagevulnerabilities"),
    ),
    "immune": (
        *("immunity", "immunities", "immuneto", "immunein"),
        *("damageimmunity", "damageimmunities", "conditionimmunity", "conditionimmunities"),
    ),
    "xp": ("exp", "experience", "experiencepoints", "xpvalue", "xpreward"),
}
_DAMAGE_TYPES = ("damagetype", "damagekind", "dmgtype", "typeofdamage", "kindofdamage")
MONEY_WORDS = ("gp", "gold", "coins", "coin")
_PRICES = (
    "price",
    *(
        word + link + unit
        for word in ("price", "cost", "value")
        for link in ("", "in")
        for unit in MONEY_WORDS
    ),
)
"""Cost alone may be a spell's."""
OWN_TITLES = {"note": "Private note", "defend": "Standing defence"}
"""These win over a plain Notes column. A plain Defence column usually holds something else."""


class Column(NamedTuple):
    """What a column holds: a sheet's value, a kind of item, or a value of that item."""

    field: Field | None
    kind: ItemKind | None = None
    is_opposite: bool = False
    """It says yes where its flag is no."""

    @property
    def is_a_list(self) -> bool:
        """Several such columns add up, as Damage immunities and Condition immunities do."""
        return self.field is not None and self.field.is_list

    @property
    def label(self) -> str:
        if self.field and self.is_opposite:
            return self.field.opposite
        if self.kind:
            return f"{self.kind.name.capitalize()} {self.field.label.lower() if self.field else ''}".strip()
        return OWN_TITLES.get(self.field.key, self.field.label) if self.field else "unused"


NAME = Column(sheet.NAME)
UNUSED = Column(None)
PRICE_OF_GEAR = Column(PRICE)
"""That of the first item in its row, of whatever kind."""


class Header(NamedTuple):
    """The row that names the columns."""

    row: int
    titles: list[str]
    columns: dict[int, Column]
    """Those in use, by their index."""

    @property
    def is_missing(self) -> bool:
        """The file has no header, so `row` is just the one above the first combatant."""
        return bool(self.titles) and not any(self.titles)

    @property
    def _naming(self) -> list[int]:
        return [index for index, column in self.columns.items() if column == NAME or not column.field]

    @property
    def lists_gear(self) -> bool:
        """It has prices and one column of names, and nothing that only a combatant has."""
        own = {column.field.key for column in self.columns.values() if column.field and not column.kind}
        return own - {"name", "note"} == {PRICE.key} and len(self._naming) == 1

    @property
    def name_at(self) -> int | None:
        if self.lists_gear:
            return self._naming[0]
        return next((index for index, column in self.columns.items() if column == NAME), None)

    @property
    def score(self) -> tuple[bool, int]:
        return self.name_at is not None, len(self.columns)

    @property
    def names_players(self) -> bool:
        return self.name_at is not None and bool(_PLAYERS.fullmatch(simplified(self.titles[self.name_at])))

    def labels(self) -> list[str]:
        """What to call each column: its title, or its letter if the title would not single it out."""
        counts = Counter(map(loose, self.titles))
        return [
            title if title and counts[loose(title)] == 1 else by_letter(index)
            for index, title in enumerate(self.titles)
        ]


def by_letter(index: int) -> str:
    return f"column {letters(index)}"


def simplified(title: str) -> str:
    return re.sub(r"[\W_]+", "", loose(title))


@cache
def columns_of(game: Rules) -> dict[str, Column]:
    columns: dict[str, Column] = {}
    for kind in reversed(game.item_kinds):
        for name in (kind.name, *kind.aliases):
            columns |= dict.fromkeys((name, name + "s", name + "name"), Column(None, kind))
            for field in kind.fields:
                columns[name + simplified(field.key)] = Column(field, kind)
        if kind.has_figure_column:
            columns[main_field(kind).key] = Column(main_field(kind), kind)
    for field in sheet.all_fields(game):
        if field.key in game.tracks:
            # A column called "HP" holds what they have when unhurt.
            maximum = Column(sheet.field_for(game, Sheet(""), field.key + ".max"))
            columns |= {field.key: maximum, "max" + field.key: maximum}
        elif field.key in OWN_TITLES:
            columns[simplified(OWN_TITLES[field.key])] = Column(field)
        elif field.key not in ("init", "hidden") and not field.key.endswith(".temp"):
            columns |= {simplified(name): Column(field) for name in (field.label, *field.aliases, field.key)}
        if field.opposite:
            columns[simplified(field.opposite)] = Column(field, is_opposite=True)
    if "weapon" in game.kinds:
        columns |= dict.fromkeys(_DAMAGE_TYPES, Column(DEALS, game.kinds["weapon"]))
    return columns | dict.fromkeys(_PRICES, PRICE_OF_GEAR)


def main_field(kind: ItemKind) -> Field:
    """The figure that a GM writes beside an item's name."""
    return next((field for field in kind.fields if field.default is not None), kind.fields[0])


@cache
def _other_spellings(game: Rules) -> dict[str, Column]:
    """These count only where no column has the proper title."""
    columns = columns_of(game)
    others = {title: key for key, titles in _OTHER_TITLES.items() if key in columns for title in titles}
    others |= dict.fromkeys(_LIFE, next(iter(game.tracks)))
    for title, key in (others | {key: key for key in game.tracks}).items():
        if key in game.tracks:
            for word in ("max", "maximum", "total"):
                others |= {word + title: key, title + word: key}
    return {title: columns[key] for title, key in others.items()}


@cache
def meanings(game: Rules) -> dict[str, Column]:
    """All that a column can be said to hold, by label, with the likeliest first."""
    columns = dict.fromkeys(columns_of(game).values())
    ordered = sorted(
        columns, key=lambda column: (column.kind is not None, bool(column.kind and column.field))
    )
    return {column.label: column for column in (UNUSED, *ordered)}


def _titled(game: Rules, title: str, columns: Mapping[str, Column]) -> Column | None:
    if game.pool_prefix and title.lower().startswith(game.pool_prefix):
        return Column(sheet.field_for(game, Sheet(""), title.lower()))
    # A remark in brackets does not matter, unless it says that this is not the usual figure.
    bare = re.sub(r"(?i)[(\[](?!current|now|left|temp).*", "", title)
    return columns.get(simplified(title)) or columns.get(simplified(bare))


def meaning(game: Rules, word: str) -> Column:
    """What the GM says that a column holds."""
    labelled = {simplified(label): column for label, column in meanings(game).items()}
    if column := _titled(game, word, _other_spellings(game) | labelled | columns_of(game)):
        return column
    raise unknown("kind of column", word, list(meanings(game)))


def _read_header(game: Rules, titles: list[str], chosen: Mapping[str, Column]) -> dict[int, Column]:
    """What the GM chose comes first, then proper titles, then other spellings."""
    found = {
        index: column
        for index, title in enumerate(titles)
        if (column := chosen.get(loose(by_letter(index))) or chosen.get(loose(title)))
    }
    short = {index: title for index, title in enumerate(titles) if 0 < len(title) < LONGEST_TITLE}
    taken = {column for column in found.values() if column.field}
    for index, title in short.items():
        if index not in found and (column := _titled(game, title, columns_of(game))) and column not in taken:
            found[index] = column
    for index, title in short.items():
        column = _titled(game, title, _other_spellings(game))
        if index not in found and column and (column.is_a_list or column not in found.values()):
            found[index] = column
    names = [
        index
        for pattern in (_CREATURES, _PLAYERS)
        for index, title in short.items()
        if index not in found and pattern.fullmatch(simplified(title))
    ]
    if names and NAME not in found.values():
        # Beside a column of characters, one of players holds the people at the table.
        found[min(names, key=lambda index: simplified(titles[index]).removesuffix("name") == "player")] = NAME
    return {index: column for index, column in sorted(found.items()) if column != UNUSED}


def _has_number(row: list[str]) -> bool:
    return any(map(str.isdecimal, row))


def _is_figure(cell: str) -> bool:
    """A number, dice or a side, as found in a combatant's row."""
    return bool(_FIGURE.fullmatch(cell))


def _is_a_combatant(row: list[str], below: list[str]) -> bool:
    """It has a figure where the next row has one too, as a title would not."""
    return any(_is_figure(cell) and _is_figure(under) for cell, under in zip(row, below, strict=False))


def _below(rows: dict[int, list[str]], at: int) -> list[str]:
    return next((row for index, row in rows.items() if index > at), [])


def _likeliest(game: Rules, rows: dict[int, list[str]], chosen: Mapping[str, Column]) -> int | None:
    """The row whose titles are best understood, if any are."""
    # A column's letter fits every row alike, so it cannot help to find the header.
    by_title = {label: column for label, column in chosen.items() if not re.fullmatch("column [a-z]+", label)}
    widest, widest_above, scores = max(map(count_filled, rows.values())), 0, {}
    for index, titles in rows.items():
        header, width = Header(index, titles, _read_header(game, titles, by_title)), count_filled(titles)
        # One word such as “foe” may be a cell or a title, so by itself it counts only atop the table.
        is_top = width > widest_above and (width > 1 or widest == 1) and not _has_number(titles)
        is_named = any(simplified(title) == "name" or loose(title) in by_title for title in titles)
        is_understood = len(header.columns) > 1 or (header.columns and is_top)
        if is_named or (is_understood and not _is_a_combatant(titles, _below(rows, index))):
            scores[index] = (*header.score, is_named)
        widest_above = max(widest_above, width)
    return max(scores, key=scores.__getitem__, default=None)


def _no_header(game: Rules, rows: dict[int, list[str]], at: int, chosen: Mapping[str, Column]) -> Header:
    untitled = [""] * max(map(len, rows.values()))
    return Header(at - 1, untitled, _read_header(game, untitled, chosen))


def _with_likeliest_names(header: Header, row: list[str], chosen: Mapping[str, Column]) -> Header:
    """Unless the GM has said otherwise, they are in the first column that holds words."""
    free = (i for i, cell in enumerate(row) if loose(by_letter(i)) not in chosen and not _is_figure(cell))
    at = next((i for i in free if row[i]), None)
    if header.name_at is not None or at is None:
        return header
    return header._replace(columns=dict(sorted((header.columns | {at: NAME}).items())))


def is_surely_titles(game: Rules, titles: list[str]) -> bool:
    """Whether the row could not just as well be someone called Monster, or Imp."""
    if any("name" in simplified(title) for title in titles):
        return True
    return len(_read_header(game, titles, {})) > 1 and not any(map(_is_figure, titles))


def find_header(game: Rules, rows: Rows, chosen: Mapping[str, Column], has_header: bool | None) -> Header:
    """Titles may stand above it. `chosen`, by loose labels, and `has_header` are what the GM has said."""
    filled = ((index, row) for index, row in enumerate(rows[: HEADER_WITHIN * 20]) if any(row))
    first = {}
    for index, row in islice(filled, HEADER_WITHIN):
        if len(row) > MOST_COLUMNS:
            raise Refusal(f"It has more than {MOST_COLUMNS:,} columns, which is the limit.")
        first[index] = [cell_text(cell[:MAX_LINE]) for cell in row]
    if not any(map(any, first.values())):
        return Header(0, [], {})
    widest = max(map(count_filled, first.values()))
    top = next(index for index, row in first.items() if 2 * count_filled(row) > widest)
    if has_header is False:
        return _with_likeliest_names(_no_header(game, first, min(first), chosen), first[top], chosen)
    at = _likeliest(game, first, chosen)
    if at is None:
        at = top
        if not has_header and (_has_number(first[at]) or _is_a_combatant(first[at], _below(first, at))):
            return _no_header(game, first, at, chosen)
    return Header(at, first[at], _read_header(game, first[at], chosen))
