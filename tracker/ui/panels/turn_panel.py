"""The panel for a turn with more to weigh than an attack: its budgets, and each course side by side."""

from collections.abc import Sequence
from functools import lru_cache, partial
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


class BriefCourse(NamedTuple):
    one_row: Line
    wrapped: tuple[Line, ...]


class Drawn(NamedTuple):
    title: Line
    in_full: tuple[Line, ...]
    in_brief: tuple[BriefCourse, ...]
    """In columns that leave the texts more room."""
    foot: str

    def _within(self, room: int) -> Sequence[Line]:
        """Long texts are cut to a line before any course is left out."""
        if len(self.in_full) <= room:
            return self.in_full
        spare, lines = room - len(self.in_brief), list[Line]()
        for one_row, wrapped in self.in_brief:
            fits = len(wrapped) - 1 <= spare
            lines += wrapped if fits else [one_row]
            spare -= len(wrapped) - 1 if fits else 0
        return lines

    def box(self, width: int, height: int, key: str) -> list[Line]:
        lines = self._within(height - 2)
        cut = len(lines) - height + 2
        foot = f"↓ {cut} more · {key} shows all" if cut > 0 else self.foot
        return draw.box(self.title, lines, width, height, foot=foot)


def _budget(row: Row) -> Line:
    bar = draw.gauge(*row.gauge, 6, row.tone) + plain(" ") if row.gauge else BLANK
    return plain(f"{row.label} ", "dim") + bar + plain(row.text, "strong")


def _weapon_rate(fight: Fight, who: Combatant, target: Combatant) -> str:
    combat = games.of(fight).combat
    variant = combat.attack_variants(fight, who)[0]
    blows = combat.would_strike(fight, who, variant, target)
    return f"{variant.name} {float(sum(map(damage_a_turn, blows))):.1f}"


def _name(course: Worded, most: int) -> str:
    return f"{'▸' if course.is_begun else ' '} {draw.name_cell(course.name, most).rstrip()}"


def _ever_fewer_cells(course: Worded) -> tuple[Cells, ...]:
    """The chance gives way to the text first, then a long name, and then the damage."""
    name, short_name = _name(course, NAME_WIDTH), _name(course, SHORT_NAME_WIDTH)
    return (
        (name, course.figures, course.status + course.chance, course.rate),
        (name, course.figures, course.status, course.rate),
        (short_name, course.figures, course.status, course.rate),
        (short_name, course.figures, course.status, ""),
    )


def _heads(courses: tuple[Worded, ...], rows: Sequence[Cells]) -> list[Line]:
    """What comes before each text, in columns. A text with no name has the whole width."""
    widths = [max(map(draw.width_of, column)) for column in zip(*rows, strict=True)]
    heads = []
    for course, cells in zip(courses, rows, strict=True):
        roles = ("mana" if course.is_begun else "", "dim", course.tone, "strong")
        spans = zip(cells, widths, roles, strict=True)
        head = [(draw.cell(text, width + 2), role) for text, width, role in spans if width]
        heads.append(tuple(head) if course.name else BLANK)
    return heads


def _has_room(course: Worded, head: Line, width: int) -> bool:
    return width - draw.line_width(head) >= min(LEAST_TEXT, draw.width_of(course.text))


def _wrapped(course: Worded, head: Line, width: int) -> tuple[Line, ...]:
    if not course.text:
        return (head,)
    if not _has_room(course, head, width):
        return (head, *draw.wrap(plain(f"    {course.text}"), width, 4))
    indent = draw.line_width(head)
    first, *others = draw.wrap(plain(course.text), width - indent)
    return (head + first, *(plain(" " * indent) + other for other in others))


@lru_cache(maxsize=32)
def _courses(courses: tuple[Worded, ...], width: int) -> tuple[tuple[Line, ...], tuple[BriefCourse, ...]]:
    """In full and in brief. A cell gives way in every row or in none, so that the columns stay in line."""
    in_full: list[Line] = []
    for rows in zip(*map(_ever_fewer_cells, courses), strict=True):
        headed = list(zip(courses, _heads(courses, rows), strict=True))
        in_full = in_full or [line for course, head in headed for line in _wrapped(course, head, width)]
        if all(_has_room(course, head, width) for course, head in headed):
            break
    in_brief = [
        BriefCourse(head + plain(course.text), _wrapped(course, head, width)) for course, head in headed
    ]
    return tuple(in_full), tuple(in_brief)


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
        in_full, in_brief = _courses(tuple(map(self._worded, panel.courses)), width)
        title = draw.joined([plain(who.name, "title"), *map(_budget, panel.budgets)], "   ")
        foot = ""
        if target and (rate := self.odds.get((fight, target.id), partial(_weapon_rate, fight, who, target))):
            foot = f"Average damage a turn against {target.name} · {rate}"
        return Drawn(title, in_full, in_brief, foot)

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
