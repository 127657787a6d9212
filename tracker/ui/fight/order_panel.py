"""The order: a row for each combatant in view, each drawn again only when it changes."""

from collections.abc import Callable
from typing import NamedTuple

import msgspec

from tracker import games
from tracker.model.combatant import Combatant, Track
from tracker.model.history import Played
from tracker.rules.fight import Fight
from tracker.ui.kit import draw
from tracker.ui.kit.draw import BLANK, Line, plain
from tracker.ui.panels.sheet import SIDE_MARKS, SIDE_ROLES, figures, track_role
from tracker.views.status import badges

MARKS = {"": " ", "mark": "*", "half": "½", "double": "2"}


class Aside(NamedTuple):
    """What takes the place of the tags while a target is chosen."""

    heading: str
    of: Callable[[Combatant], Line]


class Columns(NamedTuple):
    width: int
    label: int
    name: int
    tracks: tuple[tuple[str, int, int], ...]
    """Each track's name, the width of its bar, and the width of its figures."""


class OrderPanel:
    def __init__(self) -> None:
        self.top = 0
        self._rows: dict[int, tuple[tuple[object, ...], Line]] = {}

    def draw(
        self,
        fight: Fight,
        last: Played | None,
        size: tuple[int, int],
        cursor: int | None,
        up_next: int | None,
        marks: dict[int, str],
        aside: Aside | None,
    ) -> tuple[list[Line], str]:
        """The header and the rows in view, and what to say of those that are not."""
        (width, height), scene = size, fight.scene
        focus = cursor or scene.turn
        index = scene.order.index(focus) if focus in scene.order else 0
        self.top = draw.window(len(scene.order), index, height - 1, self.top)
        shown = [fight.combatants[id] for id in scene.order[self.top : self.top + height - 1]]
        columns = _columns(fight, shown, width, len(aside.heading) if aside else 0)
        lines, rows = [_header(fight, columns, aside.heading if aside else "")], {}
        common = columns, scene.rules, scene.traits, scene.holding, scene.interrupted
        for who in shown:
            turn = "▶" if who.id == scene.turn and not scene.ended else "›" if who.id == up_next else " "
            before = last.before.combatants.get(who.id) if last else None
            clock = (scene.round, scene.turn, scene.order) if who.tags or who.joins else None
            note = aside.of(who) if aside else None
            key = who, common, turn, who.id == cursor, marks.get(who.id), before, clock, note
            cached = self._rows.get(who.id)
            if cached is None or cached[0] != key:
                changes, words = _changes(fight, who, before), _badges(fight, who)
                after = (
                    note
                    if note is not None
                    else draw.joined(
                        filter(
                            draw.line_width,
                            (words, changes) if who.down or not _was_hurt(before) else (changes, words),
                        ),
                        " ",
                    )
                )
                line = _row(fight, who, columns, turn + MARKS[marks.get(who.id, "")]) + after
                band = "cursor" if who.id == cursor else "turn" if turn == "▶" else ""
                line = draw.on_band(line, width, band) if band else draw.fit(line, width)
                cached = key, draw.clickable(line, f"who:{who.id}")
            rows[who.id] = cached
            lines.append(cached[1])
        self._rows = rows
        return lines, draw.more(self.top, height - 1, len(scene.order))


def _columns(fight: Fight, shown: list[Combatant], width: int, aside: int) -> Columns:
    game = games.of(fight)
    creatures = [who for who in shown if who.tracks]
    tracks = []
    for name in game.tracks:
        owned = [fight.track(who, name) for who in creatures if game.display.shows_track(who, name)]
        if owned:
            digits = len(str(max([track.max for track in owned])))
            temp = max([track.temp for track in owned])
            tracks.append((name, max(5, 2 * digits + 1 + (len(str(temp)) + 1 if temp else 0))))
    label = max([len(who.label) for who in shown], default=1)
    spare = width - label - 9 - sum([figures + 1 for _, figures in tracks])
    longest = max([draw.width_of(who.name) for who in shown], default=4)
    while aside and len(tracks) > 1 and spare - aside < min(longest, 9) + 1:
        spare += tracks.pop()[1] + 1
    name_width = max(4, min(longest, spare - (aside or 7) - 1, max(16, width // 3)))
    spare -= name_width + 1 + (aside or (width // 5 if width > 50 else 8))
    bars = [0] * len(tracks)
    if tracks and spare >= 5:
        each = min(14, spare // len(tracks) - 1)
        bars = [each] * len(tracks) if each >= 5 else [min(10, spare - 1), *bars[1:]]
    return Columns(
        width, label, name_width, tuple((name, bar, w) for (name, w), bar in zip(tracks, bars, strict=True))
    )


def _header(fight: Fight, columns: Columns, aside: str) -> Line:
    text = " " * (columns.label + 2) + "Init   " + draw.cell("Name", columns.name + 1)
    for name, bar, figures_width in columns.tracks:
        label, room = fight.game.tracks[name].label, figures_width + bar + bool(bar)
        label = label if len(label) <= room else fight.game.tracks[name].short
        text += (label.ljust(room) if bar else label.rjust(room)) + " "
    return plain(text + (aside or "Tags"), "dim")


def _row(fight: Fight, who: Combatant, columns: Columns, marks: str) -> Line:
    out = who.down or who.away
    role = "dim" if out else SIDE_ROLES[who.side]
    initiative = "–" if who.initiative is None else str(who.initiative)
    line: Line = (
        (marks, "title"),
        (who.label.rjust(columns.label), "key"),
        (draw.cell(initiative.rjust(4), 4) + " ", "dim"),
        (f"{SIDE_MARKS[who.side]} {draw.name_cell(who.name, columns.name)} ", role),
    )
    for name, bar, width in columns.tracks:
        if who.tracks and games.of(fight).display.shows_track(who, name):
            track = fight.track(who, name)
            tone = track_role(fight.game.tracks[name], track)
            if bar:
                line += draw.gauge(track.now, track.max, bar, tone) + plain(" ")
            line += plain(
                figures(track).rjust(width) + " ", "dim" if out else "" if bar or not track.lost else tone
            )
        else:
            line += plain(" " * (width + 1 + bar + bool(bar)))
    return line


def _changes(fight: Fight, who: Combatant, before: dict[str, object] | None) -> Line:
    """How much the last action moved each track."""
    if not before or "tracks" not in before:
        return BLANK
    try:
        old = msgspec.convert(before["tracks"], dict[str, Track])
    except msgspec.ValidationError:
        return BLANK
    parts = []
    for name, spec in fight.game.tracks.items():
        key = fight.game.track_key(fight, who, name)
        if key in old and key in who.tracks and (change := who.tracks[key].now - old[key].now):
            label = "" if name == fight.game.first_track else " " + spec.short
            parts.append(plain(f"{change:+}{label}".replace("-", "−"), "alarm" if change < 0 else "good"))
    return draw.joined(parts, " ")


def _was_hurt(before: dict[str, object] | None) -> bool:
    """Whether the last action hurt them. Only then does its figure go before the tags."""
    return before is not None and "taken" in before


def _badges(fight: Fight, who: Combatant) -> Line:
    return plain(", ".join(badges(fight, who)), "bad" if who.down else "warn")
