"""One combatant's sheet, from the rows that their game gives."""

from functools import partial
from itertools import compress
from typing import NamedTuple

from tracker import games
from tracker.analysis.forecast import percent
from tracker.analysis.timing import by_next_turn
from tracker.model.combatant import Combatant
from tracker.rules import tags
from tracker.rules.contract.display import Row
from tracker.rules.fight import Fight
from tracker.rules.visibility import has_same_names, public_names
from tracker.ui.kit import draw
from tracker.ui.kit.background_odds import BackgroundOdds
from tracker.ui.kit.draw import Line, plain
from tracker.ui.panels.marks import SIDE_ROLES
from tracker.views.sheet_rows import sheet_rows

USUAL_LABEL, ROOMY = 11, 44
SHEETS_KEPT = 32


def sheet_title(fight: Fight, who: Combatant) -> Line:
    subtitle = "not a creature" if who.side == "event" else games.of(fight).display.subtitle(fight, who)
    return ((who.name, SIDE_ROLES[who.side] or "strong"), (f" · {subtitle}" if subtitle else "", "dim"))


def _label_width(rows: list[Row], width: int) -> int:
    """Where there is room it is the same for most sheets, so that they are in line with one another."""
    longest = max([USUAL_LABEL if width >= ROOMY else 0, *[draw.width_of(row.label) for row in rows]])
    return min(longest, max(USUAL_LABEL, width // 3)) + 1


class _PublicNames:
    """Those of the last fight drawn, which few actions change."""

    def __init__(self) -> None:
        self._fight: Fight | None = None
        self._names: dict[int, str] = {}

    def other_name(self, fight: Fight, who: Combatant) -> str:
        """The players' name for them, unless the sheet has it already."""
        if fight is not self._fight and not (self._fight and has_same_names(self._fight, fight)):
            self._names = public_names(fight) if fight.scene.round else {}
        self._fight, name = fight, self._names.get(who.id, "")
        return "" if name in (who.name, who.traits.get("alias")) else name


_other_name = _PublicNames().other_name


def shown_rows(fight: Fight, who: Combatant) -> list[Row]:
    name = _other_name(fight, who)
    return [*([Row("", f"Players see: {name}", tone="warn")] if name else []), *sheet_rows(fight, who)]


def sheet_lines(fight: Fight, who: Combatant, width: int, odds: BackgroundOdds) -> list[Line]:
    return row_lines(shown_rows(fight, who), width, odds)


def row_lines(rows: list[Row], width: int, odds: BackgroundOdds) -> list[Line]:
    labels = _label_width(rows, width)
    lines: list[Line] = []
    for label, text, gauge, tone, buildup, *_ in rows:
        if buildup:
            share = odds.get((buildup, "next turn"), partial(by_next_turn, buildup))
            if share is None:
                continue
            text = f"{text} {percent(float(share))}"
        if not label:
            lines += draw.wrap(plain(text, tone), width)
        elif gauge:
            bar = draw.gauge(*gauge, max(4, min(16, width - labels - 9)), tone)
            lines.append(((draw.cell(label, labels - 1) + " ", "dim"), *bar, (" " + text, "")))
        else:
            lines += draw.wrap(((draw.cell(label, labels - 1) + " ", "dim"), (text, tone)), width, labels)
    return lines


def sheet_box(
    fight: Fight, who: Combatant, lines: list[Line], width: int, height: int, key: str = ""
) -> list[Line]:
    cut = len(lines) - height + 2
    foot = ""
    if cut > 0:
        foot = f"↓ {cut} more · {key} shows all" if key else f"↓ {cut} more"
    return draw.box(sheet_title(fight, who), lines, width, height, foot=foot)


class _DrawnSheet(NamedTuple):
    made_from: tuple[object, ...]
    rows: list[Row]
    lines: dict[tuple[bool, ...], list[Line]]
    """By which of the rows are kept."""


class SheetCache:
    """The last few sheets drawn. A combatant who has not changed is the same object, so this is cheap."""

    def __init__(self, odds: BackgroundOdds) -> None:
        self.odds = odds
        self._drawn: dict[int, _DrawnSheet] = {}

    def lines(
        self, fight: Fight, who: Combatant, width: int, beside_panel: bool, told: tuple[str, ...]
    ) -> list[Line]:
        """Without what the turn's panel says, or the order has `told`."""
        scene = fight.scene
        clock = scene.turn == who.id, [tags.describe(fight, tag) for tag in who.tags]
        setting = scene.order, scene.rules, scene.traits
        key = who, _other_name(fight, who), width, clock, setting, self.odds.shown
        sheet = self._drawn.pop(who.id, None)
        if sheet is None or sheet.made_from != key:
            sheet = _DrawnSheet(key, shown_rows(fight, who), {})
        self._drawn[who.id] = sheet
        if len(self._drawn) > SHEETS_KEPT:
            del self._drawn[next(iter(self._drawn))]
        has_panel = beside_panel and who.id == scene.turn
        kept = tuple([not (row.same_as in told or (has_panel and row.is_in_panel)) for row in sheet.rows])
        if kept in sheet.lines:
            return sheet.lines[kept]
        waiting = self.odds.waiting
        lines = row_lines(list(compress(sheet.rows, kept)), width, self.odds)
        if self.odds.waiting == waiting:
            sheet.lines[kept] = lines
        return lines
