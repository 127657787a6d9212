"""All of a sheet, as a page shows it. Someone with several selves has them side by side."""

from itertools import zip_longest

from tracker import games
from tracker.model.combatant import Combatant
from tracker.rules.contract.display import OTHER_SELF, Row
from tracker.rules.fight import Fight
from tracker.ui.kit import draw
from tracker.ui.kit.background_odds import BackgroundOdds
from tracker.ui.kit.draw import BLANK, Line
from tracker.ui.panels.sheet import row_lines, sheet_lines, shown_rows

LEAST_SELF, MOST_SELF, GAP = 30, 50, 2


def _under(fight: Fight, traits: dict[str, str]) -> Fight:
    other = fight.copy()
    other.scene.traits = fight.scene.traits | traits
    return other


def _in_common(fight: Fight, who: Combatant, sheets: list[list[Row]]) -> set[tuple[str, str]]:
    """The rows that every self has alike, by label and text. Stats and tracks are always a self's own."""
    stats = {row.label for row in games.of(fight).display.stat_rows(fight, who)}
    each = [{row[:2] for row in rows if not (row.gauge or row.label in stats)} for rows in sheets]
    return each[0].intersection(*each[1:])


def whole_sheet(fight: Fight, who: Combatant, width: int, odds: BackgroundOdds) -> list[Line]:
    display = games.of(fight).display
    selves = [_under(fight, traits) for traits in display.selves(fight, who)] if who.tracks else []
    if not selves:
        return sheet_lines(fight, who, width, odds)
    sheets = [[row for row in shown_rows(each, who) if row.same_as != OTHER_SELF] for each in selves]
    common, present = _in_common(fight, who, sheets), display.subtitle(fight, who)
    share = min(MOST_SELF, (width + GAP) // len(selves) - GAP)
    room, columns = share if share >= LEAST_SELF else width, []
    for each, rows in zip(selves, sheets, strict=True):
        name = display.subtitle(each, who)
        own = row_lines([row for row in rows if row[:2] not in common], room, odds)
        columns.append([draw.heading_line(name, room, "· now" if name == present else ""), *own, BLANK])
    if room == share:
        across = zip_longest(*columns, fillvalue=BLANK)
        lines = [draw.joined((draw.fit(cell, room) for cell in cells), " " * GAP) for cells in across]
    else:
        lines = [line for column in columns for line in column]
    return lines + row_lines([row for row in shown_rows(fight, who) if row[:2] in common], width, odds)
