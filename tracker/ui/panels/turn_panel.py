"""The panel for a turn with more to weigh than an attack: its budgets, and each course side by side."""

from functools import partial
from typing import NamedTuple

from tracker import games
from tracker.analysis.forecast import percent
from tracker.analysis.timing import damage_a_turn, finished_by
from tracker.model.combatant import Combatant
from tracker.rules.ask import Lenient
from tracker.rules.commands.args import Args
from tracker.rules.contract.display import Course, Row, TurnPanel
from tracker.rules.fight import Fight
from tracker.ui.kit import draw
from tracker.ui.kit.background_odds import BackgroundOdds
from tracker.ui.kit.draw import BLANK, Line, plain

NAME_WIDTH = 16
LEAST_TEXT = 18


class Drawn(NamedTuple):
    title: Line
    courses: list[tuple[Line, ...]]
    """Each course's lines, of which the first can stand alone."""
    foot: str

    @property
    def least_height(self) -> int:
        return 2 + len(self.courses)

    def box(self, width: int, height: int, key: str) -> list[Line]:
        """At most that high. Long texts are cut to a line before any course is left out."""
        spare, lines = max(0, height - self.least_height), []
        for first, *others in self.courses:
            if len(others) <= spare:
                lines += [first, *others]
                spare -= len(others)
            else:
                lines.append((*first, ("…", "dim")))
        cut = len(lines) - height + 2
        foot = f"↓ {cut} more · {key} shows all" if cut > 0 else self.foot
        return draw.box(self.title, lines, width, min(height, len(lines) + 2), foot=foot)


def _budget(row: Row) -> Line:
    bar = draw.gauge(*row.gauge, 6, row.tone) + plain(" ") if row.gauge else BLANK
    return plain(f"{row.label} ", "dim") + bar + plain(row.text, "strong")


def _weapon_rate(fight: Fight, who: Combatant, target: Combatant) -> str:
    combat = games.of(fight).combat
    variant = combat.attack_variants(fight, who)[0]
    blows = combat.blows(variant.apply(Args(fight)), Lenient(), who, target)
    return f"{variant.name} {float(sum(map(damage_a_turn, blows))):.1f}"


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
            panel = games.of(fight).display.turn_panel(fight, who, target)
            self._drawn = panel and self._draw(panel, fight, who, target, width - 4)
            self._key = key if self.odds.waiting == waiting else None
        return self._drawn

    def _draw(
        self, panel: TurnPanel, fight: Fight, who: Combatant, target: Combatant | None, width: int
    ) -> Drawn:
        cells = [self._cells(course) for course in panel.courses]
        widths = [max(map(draw.width_of, column)) for column in zip(*cells, strict=True)]
        widths[0] = min(widths[0], NAME_WIDTH + 2)
        indent = sum(each + 2 for each in widths if each)
        courses = []
        for course, texts in zip(panel.courses, cells, strict=True):
            roles = ("mana" if course.is_begun else "", "dim", course.tone, "strong")
            columns = zip(texts, widths, roles, strict=True)
            line = tuple((draw.cell(text, each) + "  ", role) for text, each, role in columns if each)
            if width - indent >= LEAST_TEXT or not course.text:
                first, *others = draw.wrap(plain(course.text), width - indent if course.text else width)
                courses.append((line + first, *(plain(" " * indent) + other for other in others)))
            else:
                courses.append((line, *draw.wrap(plain(f"    {course.text}"), width, 4)))
        title = draw.joined([plain(who.name, "title"), *map(_budget, panel.budgets)], "   ")
        foot = ""
        if target and (rate := self.odds.get((fight, target.id), partial(_weapon_rate, fight, who, target))):
            foot = f"Average damage a turn against {target.name} · {rate}"
        return Drawn(title, courses, foot)

    def _cells(self, course: Course) -> tuple[str, str, str, str]:
        status, rate = course.status, ""
        turns = course.buildup.turns() if course.buildup else None
        if course.buildup and turns and turns[0] != turns[1]:
            chances = self.odds.get(course.buildup, partial(finished_by, course.buildup))
            if chances:
                status += f" ({percent(float(chances[turns[0] - 1]))} in {turns[0]})"
        if course.blow:
            key = course.blow, course.buildup
            mean = self.odds.get(key, partial(damage_a_turn, course.blow, course.buildup))
            rate = "" if mean is None else f"avg {float(mean):.1f}"
        return f"{'▸' if course.is_begun else ' '} {course.name}", course.figures, status, rate
