"""One combatant's sheet, from the rows that their game gives."""

from functools import partial

from tracker import games
from tracker.analysis.forecast import percent
from tracker.analysis.timing import by_next_turn
from tracker.model.combatant import Combatant, Track
from tracker.rules import tags
from tracker.rules.bosses import uses
from tracker.rules.contract.display import Row
from tracker.rules.contract.rules import TrackSpec
from tracker.rules.fight import Fight
from tracker.rules.sheets.things import THING, counted
from tracker.ui.kit import draw
from tracker.ui.kit.background_odds import BackgroundOdds
from tracker.ui.kit.draw import Line, plain

SIDE_MARKS = {"pc": "◆", "ally": "◇", "foe": " ", "event": "~"}
SIDE_ROLES = {"pc": "pc", "ally": "party", "foe": "", "event": "dim"}


def track_role(spec: TrackSpec, track: Track) -> str:
    if spec.is_resource:
        return "mana"
    if 2 * track.now > track.max:
        return "good"
    if 4 * track.now > track.max:
        return "warn"
    return "bad"


def turn_mark(*, is_acting: bool, is_next: bool) -> str:
    if is_acting:
        return "▶"
    return "›" if is_next else " "


def figures(track: Track) -> str:
    return f"{track.now}/{track.max}" + (f"+{track.temp}" if track.temp else "")


def sheet_title(fight: Fight, who: Combatant) -> Line:
    subtitle = "not a creature" if who.side == "event" else games.of(fight).display.subtitle(fight, who)
    return ((who.name, SIDE_ROLES[who.side] or "strong"), (f" · {subtitle}" if subtitle else "", "dim"))


def _rows(fight: Fight, who: Combatant) -> list[Row]:
    game = games.of(fight)
    rows = []
    if who.side != "event":
        rows += game.display.stat_rows(fight, who)
        for name, spec in game.tracks.items():
            track = fight.track(who, name)
            if track.lost or game.display.shows_track(who, name):
                rows.append(Row(spec.label, figures(track), (track.now, track.max), track_role(spec, track)))
    rows += [Row(tag.name, tags.describe(fight, tag), tone="warn") for tag in who.tags]
    if who.side != "event":
        rows += game.display.detail_rows(fight, who)
    if owned := [counted(thing.name, thing.stats["count"]) for thing in who.owned(THING)]:
        rows.append(Row("Things", ", ".join(owned)))
    rows += [
        Row(item.name, uses.left(item), tone="mana")
        for item in who.items
        if "uses" in item.stats and item.kind in game.kinds
    ]
    if extra := who.stats.get("extra"):
        rows.append(Row("Turns", f"{extra + 1} a round"))
    if alias := who.traits.get("alias"):
        rows.append(Row("Alias", alias))
    rows += [Row(f"Below {reminder.when}", reminder.text, tone="dim") for reminder in who.reminders]
    if who.defend != "ask":
        rows.append(Row("Defence", who.defend))
    if who.note:
        rows.append(Row("Note", who.note))
    return rows


def _label_width(rows: list[Row], width: int) -> int:
    longest = max([draw.width_of(row.label) for row in rows], default=0)
    return min(longest, max(10, width // 3)) + 1


def sheet_lines(
    fight: Fight, who: Combatant, width: int, odds: BackgroundOdds, beside_panel: bool = False
) -> list[Line]:
    rows = [row for row in _rows(fight, who) if not (beside_panel and row.is_in_panel)]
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
        key = who, width, beside_panel, clock, scene.order, scene.rules, scene.traits, self.odds.shown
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
