"""The panel for a turn with more to weigh than an attack: its budgets, and each course side by side."""

from functools import lru_cache, partial
from statistics import median_high
from typing import NamedTuple

from tracker import games
from tracker.analysis.forecast import percent
from tracker.analysis.timing import damage_a_turn, finished_by
from tracker.model.combatant import Combatant
from tracker.rules.contract.display import Course, Row, TurnPanel
from tracker.rules.fight import Fight
from tracker.rules.sheets import kept_text
from tracker.ui.kit import draw
from tracker.ui.kit.background_odds import BackgroundOdds
from tracker.ui.kit.draw import BLANK, Line, plain

NAME_WIDTH = 16
SHORT_NAME_WIDTH = 10
LEAST_TEXT = 24
"""Other cells give way until a course's text has this much room, or all that it needs."""

Cells = tuple[str, str, str, str]
"""A course's name, figures, status and damage."""


class Worded(NamedTuple):
    """A course as plain text, which is quick to compare."""

    name: str
    figures: str
    status: str
    chance: str
    rate: str
    text: str
    tone: str
    is_begun: bool

    @property
    def cells(self) -> Cells:
        return _name(self, NAME_WIDTH), self.figures, self.status + self.chance, self.rate


class DrawnCourse(NamedTuple):
    in_full: tuple[Line, ...]
    in_brief: Line


class Drawn(NamedTuple):
    title: Line
    courses: list[DrawnCourse]
    foot: str

    @property
    def least_height(self) -> int:
        return 2 + len(self.courses)

    def box(self, width: int, height: int, key: str) -> list[Line]:
        """At most that high. Long texts are cut to a line before any course is left out."""
        spare, lines = max(0, height - self.least_height), list[Line]()
        for in_full, in_brief in self.courses:
            if len(in_full) - 1 <= spare:
                lines += in_full
                spare -= len(in_full) - 1
            else:
                lines.append(in_brief)
        cut = len(lines) - height + 2
        foot = f"↓ {cut} more · {key} shows all" if cut > 0 else self.foot
        return draw.box(self.title, lines, width, min(height, len(lines) + 2), foot=foot)


def _budget(row: Row) -> Line:
    bar = draw.gauge(*row.gauge, 6, row.tone) + plain(" ") if row.gauge else BLANK
    return plain(f"{row.label} ", "dim") + bar + plain(row.text, "strong")


def _weapon_rate(fight: Fight, who: Combatant, target: Combatant) -> str:
    combat = games.of(fight).combat
    variant = combat.attack_variants(fight, who)[0]
    blows = combat.would_strike(fight, who, variant, target)
    return f"{variant.name} {float(sum(map(damage_a_turn, blows))):.1f}"


def _head(course: Worded, cells: Cells, widths: tuple[int, ...]) -> Line:
    """What comes before the text. A cell that is wider than its column pushes along its own row alone."""
    roles = ("mana" if course.is_begun else "", "dim", course.tone, "strong")
    spans, used, column_end = [], 0, 0
    for text, width, role in zip(cells, widths, roles, strict=True):
        column_end += width and width + 2
        room = max(draw.width_of(text) + 2 if text else 0, column_end - used)
        spans.append((draw.cell(text, room), role))
        used += room
    return tuple(spans)


def _has_room(course: Worded, head: Line, width: int) -> bool:
    return width - draw.line_width(head) >= min(LEAST_TEXT, draw.width_of(course.text))


@lru_cache(maxsize=32)
def _column_widths(courses: tuple[Worded, ...], width: int) -> tuple[int, ...]:
    """Those of the widest cells if that leaves room for every text, and otherwise those of typical ones."""
    rows = [course.cells for course in courses]
    columns = [list(map(draw.width_of, column)) for column in zip(*rows, strict=True)]
    widest = tuple(map(max, columns))
    heads = ((course, _head(course, cells, widest)) for course, cells in zip(courses, rows, strict=True))
    if all(_has_room(*each, width) for each in heads):
        return widest
    return min(widest[0], SHORT_NAME_WIDTH + 2), *map(median_high, columns[1:])


def _name(course: Worded, most: int) -> str:
    return (
        f"{'▸' if course.is_begun else ' '} {draw.name_cell(course.name, most).rstrip()}"
        if course.name
        else ""
    )


def _in_brief(course: Worded, widths: tuple[int, ...], width: int) -> Line:
    """One line. The chance gives way to the text first, then the padding, a long name, and the damage."""
    cells = name, figures, _, rate = course.cells
    short_name, tight = _name(course, SHORT_NAME_WIDTH), (0, 0, 0, 0)
    for shown, columns in (
        (cells, widths),
        ((name, figures, course.status, rate), widths),
        ((name, figures, course.status, rate), tight),
        ((short_name, figures, course.status, rate), tight),
        ((short_name, figures, course.status, ""), tight),
    ):
        head = _head(course, shown, columns)
        if _has_room(course, head, width):
            break
    return draw.fit(head + plain(course.text), width)


def _in_full(course: Worded, head: Line, width: int) -> tuple[Line, ...]:
    if not course.text:
        return (head,)
    if not _has_room(course, head, width):
        return (head, *draw.wrap(plain(f"    {course.text}"), width, 4))
    indent = draw.line_width(head)
    first, *others = draw.wrap(plain(course.text), width - indent)
    return (head + first, *(plain(" " * indent) + other for other in others))


@lru_cache(maxsize=64)
def _drawn_course(course: Worded, widths: tuple[int, ...], width: int) -> DrawnCourse:
    in_full = _in_full(course, _head(course, course.cells, widths), width)
    return DrawnCourse(in_full, _in_brief(course, widths, width))


def _with_text(panel: TurnPanel | None, who: Combatant) -> TurnPanel | None:
    """What is kept as text comes after the game's own courses."""
    passages = kept_text.passages(who.sheet, *kept_text.UNPLAYED)
    if not passages:
        return panel
    budgets, courses = panel or ([], [])
    # The name goes with the text, where it is never cut short.
    texts = (f"{name}: {text}" if text else name for name, text in passages)
    return TurnPanel(budgets, [*courses, *(Course("", "", "", "", text) for text in texts)])


class TurnPanelView:
    """It is drawn again only when the turn, the caster or the target changes."""

    def __init__(self, odds: BackgroundOdds) -> None:
        self.odds = odds
        self._key: object = None
        self._drawn: Drawn | None = None

    def draw(self, fight: Fight, who: Combatant, target: Combatant | None, width: int) -> Drawn | None:
        key = fight, who.id, target, width, self.odds.shown
        if key != self._key:
            waiting = self.odds.waiting
            panel = _with_text(games.of(fight).display.turn_panel(fight, who, target), who)
            self._drawn = panel and self._draw(panel, fight, who, target, width - 4)
            self._key = key if self.odds.waiting == waiting else None
        return self._drawn

    def _draw(
        self, panel: TurnPanel, fight: Fight, who: Combatant, target: Combatant | None, width: int
    ) -> Drawn:
        worded = tuple(map(self._worded, panel.courses))
        widths = _column_widths(worded, width)
        courses = [_drawn_course(course, widths, width) for course in worded]
        title = draw.joined([plain(who.name, "title"), *map(_budget, panel.budgets)], "   ")
        foot = ""
        if target and (rate := self.odds.get((fight, target.id), partial(_weapon_rate, fight, who, target))):
            foot = f"Average damage a turn against {target.name} · {rate}"
        return Drawn(title, courses, foot)

    def _worded(self, course: Course) -> Worded:
        chance = rate = ""
        turns = course.buildup.turns() if course.buildup else None
        if course.buildup and turns and turns[0] != turns[1]:
            chances = self.odds.get(course.buildup, partial(finished_by, course.buildup))
            if chances:
                chance = f" ({percent(float(chances[turns[0] - 1]))} in {turns[0]})"
        if course.blow:
            key = course.blow, course.buildup
            mean = self.odds.get(key, partial(damage_a_turn, course.blow, course.buildup))
            rate = "" if mean is None else f"avg {float(mean):.1f}"
        return Worded(
            course.name,
            course.figures,
            course.status,
            chance,
            rate,
            course.text,
            course.tone,
            course.is_begun,
        )
