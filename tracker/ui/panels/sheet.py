"""One combatant's sheet, from the rows that their game gives."""

from functools import partial

from tracker import games
from tracker.analysis.forecast import percent
from tracker.analysis.timing import by_next_turn
from tracker.model.combatant import Combatant
from tracker.rules.contract.display import Row
from tracker.rules.fight import Fight
from tracker.rules.visibility import has_same_names, public_names
from tracker.ui.kit import draw
from tracker.ui.kit.background_odds import BackgroundOdds
from tracker.ui.kit.draw import Line, plain
from tracker.ui.panels.marks import SIDE_ROLES
from tracker.views.sheet_rows import sheet_rows


def sheet_title(fight: Fight, who: Combatant) -> Line:
    subtitle = "not a creature" if who.side == "event" else games.of(fight).display.subtitle(fight, who)
    return ((who.name, SIDE_ROLES[who.side] or "strong"), (f" · {subtitle}" if subtitle else "", "dim"))


def _label_width(rows: list[Row], width: int) -> int:
    longest = max([draw.width_of(row.label) for row in rows], default=0)
    return min(longest, max(10, width // 3)) + 1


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


def sheet_lines(
    fight: Fight, who: Combatant, width: int, odds: BackgroundOdds, beside_panel: bool = False
) -> list[Line]:
    rows = [row for row in sheet_rows(fight, who) if not (beside_panel and row.is_in_panel)]
    if name := _other_name(fight, who):
        rows.insert(0, Row("", f"Players see: {name}", tone="warn"))
    labels = _label_width([row for row in rows if not row.gauge], width)
    gauge_labels = _label_width([row for row in rows if row.gauge], width)
    if width >= 34:
        labels = gauge_labels = max(labels, gauge_labels)
    lines: list[Line] = []
    for label, text, gauge, tone, buildup, _ in rows:
        if buildup:
            share = odds.get((buildup, "next turn"), partial(by_next_turn, buildup))
            if share is None:
                continue
            text = f"{text} {percent(float(share))}"
        if not label:
            lines += draw.wrap(plain(text, tone), width)
        elif gauge:
            bar = draw.gauge(*gauge, max(4, min(16, width - gauge_labels - 11)), tone)
            lines.append(((draw.cell(label, gauge_labels - 1) + " ", "dim"), *bar, (" " + text, "")))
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


class SheetCache:
    """The last few sheets drawn. A combatant who has not changed is the same object, so this is cheap."""

    def __init__(self, odds: BackgroundOdds) -> None:
        self.odds = odds
        self._drawn: dict[int, tuple[tuple[object, ...], list[Line]]] = {}

    def lines(self, fight: Fight, who: Combatant, width: int, beside_panel: bool) -> list[Line]:
        scene = fight.scene
        clock = (scene.round, scene.turn, fight.combatants) if who.tags else scene.turn == who.id
        setting = scene.order, scene.rules, scene.traits
        key = who, _other_name(fight, who), width, beside_panel, clock, setting, self.odds.shown
        cached = self._drawn.pop(who.id, None)
        if cached is None or cached[0] != key:
            waiting = self.odds.waiting
            cached = key, sheet_lines(fight, who, width, self.odds, beside_panel)
            if self.odds.waiting > waiting:
                return cached[1]
        self._drawn[who.id] = cached
        if len(self._drawn) > 16:
            del self._drawn[next(iter(self._drawn))]
        return cached[1]
