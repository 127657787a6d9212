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
from tracker.ui.panels.sheet import SIDE_MARKS, SIDE_ROLES, turn_mark
from tracker.views.sheet_rows import figures, track_role
from tracker.views.status import badges

MARKS = {"": " ", "mark": "*", "half": "½", "double": "2"}


class Aside(NamedTuple):
    """What takes the place of the tags while a target is chosen."""

    heading: str
    of: Callable[[Combatant], Line]
    track: str
    """The one under attack, which never gives up its column."""


class TrackColumn(NamedTuple):
    name: str
    bar: int
    """The bar's width; 0 if there is no room for one."""
    figures: int
    """The width of the figures."""

    @property
    def width(self) -> int:
        return self.bar + 1 + self.figures if self.bar else self.figures


class Columns(NamedTuple):
    width: int
    label: int
    name: int
    tracks: tuple[TrackColumn, ...]


class OrderPanel:
    def __init__(self) -> None:
        self.top = 0
        self._focus: object = None
        self._scrolled_from: object = None
        self._rows: dict[int, tuple[tuple[object, ...], Line]] = {}

    def scroll(self, rows: int) -> None:
        """The view stays there until the cursor or the turn moves."""
        self.top, self._scrolled_from = max(0, self.top + rows), self._focus

    def draw(
        self,
        fight: Fight,
        last: Played | None,
        width: int,
        height: int,
        cursor: int | None,
        up_next: int | None,
        marks: dict[int, str],
        aside: Aside | None,
    ) -> tuple[list[Line], str]:
        """The header and the rows in view, and what to say of those that are not."""
        scene = fight.scene
        focus = cursor or scene.turn
        index = scene.order.index(focus) if focus in scene.order else 0
        if self._scrolled_from == (focus, scene.round):
            self.top = max(0, min(self.top, len(scene.order) - (height - 1)))
        else:
            self.top, self._scrolled_from = draw.window(len(scene.order), index, height - 1, self.top), None
        self._focus = focus, scene.round
        shown = [fight.combatants[id] for id in scene.order[self.top : self.top + height - 1]]
        heading = aside.heading if aside else ""
        columns = _columns(fight, shown, width, len(heading), aside.track if aside else "")
        lines, rows = [_header(fight, columns, heading)], {}
        acting = None if scene.ended else scene.turn
        common = columns, scene.rules, scene.traits, scene.holding, scene.interrupted
        for who in shown:
            turn = turn_mark(is_acting=who.id == acting, is_next=who.id == up_next)
            mark, has_cursor = marks.get(who.id, ""), who.id == cursor
            before = last.before.combatants.get(who.id) if last else None
            clock = (scene.round, scene.turn, scene.order) if who.tags or who.joins else None
            note = aside.of(who) if aside else None
            key = who, common, turn, has_cursor, mark, before, clock, note
            cached = self._rows.get(who.id)
            if cached is None or cached[0] != key:
                line = _row(fight, who, columns, turn + MARKS[mark])
                line += _tags_and_changes(fight, who, before) if note is None else note
                if has_cursor:
                    line = draw.on_band(line, width, "cursor")
                elif who.id == acting:
                    line = draw.on_band(line, width, "turn")
                else:
                    line = draw.fit(line, width)
                cached = key, draw.clickable(line, f"who:{who.id}")
            rows[who.id] = cached
            lines.append(cached[1])
        self._rows = rows
        return lines, draw.more(self.top, height - 1, len(scene.order))


def _columns(fight: Fight, shown: list[Combatant], width: int, aside: int, attacked: str) -> Columns:
    game = games.of(fight)
    creatures = [who for who in shown if who.tracks]
    tracks = []
    for name in game.tracks:
        owned = [fight.track(who, name) for who in creatures if game.display.shows_track(who, name)]
        if owned:
            tracks.append((name, _figures_width(owned)))
    label = max([len(who.label) for who in shown], default=1)
    spare = width - label - 9 - sum([figures + 1 for _, figures in tracks])
    longest = max([draw.width_of(who.name) for who in shown], default=4)
    while aside and len(tracks) > 1 and spare - aside < min(longest, 9) + 1:
        spare += tracks.pop(-2 if tracks[-1][0] == attacked else -1)[1] + 1
    name_width = max(4, min(longest, spare - (aside or 7) - 1, max(16, width // 3)))
    tags_width = width // 5 if width > 50 else 8
    bars = _bar_widths(len(tracks), spare - name_width - 1 - (aside or tags_width))
    track_columns = [TrackColumn(name, bar, room) for (name, room), bar in zip(tracks, bars, strict=True)]
    return Columns(width, label, name_width, tuple(track_columns))


def _figures_width(tracks: list[Track]) -> int:
    """Room for the widest, such as `12/12+3`."""
    width = 2 * len(str(max([track.max for track in tracks]))) + 1
    if temp := max([track.temp for track in tracks]):
        width += len(f"+{temp}")
    return max(5, width)


def _bar_widths(count: int, spare: int) -> list[int]:
    """A bar for every track if they all fit; otherwise for the first, or for none."""
    if count == 0 or spare < 5:
        return [0] * count
    each = min(14, spare // count - 1)
    if each >= 5:
        return [each] * count
    return [min(10, spare - 1)] + [0] * (count - 1)


def _header(fight: Fight, columns: Columns, aside: str) -> Line:
    text = " " * (columns.label + 2) + "Init   " + draw.cell("Name", columns.name + 1)
    for column in columns.tracks:
        spec, room = fight.game.tracks[column.name], column.width
        label = spec.label if len(spec.label) <= room else spec.short
        text += (label.ljust(room) if column.bar else label.rjust(room)) + " "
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
    for column in columns.tracks:
        if who.tracks and games.of(fight).display.shows_track(who, column.name):
            line += _track_cell(fight, who, column)
        else:
            line += plain(" " * (column.width + 1))
    return line


def _track_cell(fight: Fight, who: Combatant, column: TrackColumn) -> Line:
    track = fight.track(who, column.name)
    tone = track_role(fight.game.tracks[column.name], track)
    if who.down or who.away:
        role = "dim"
    elif track.lost and not column.bar:
        role = tone
    else:
        role = ""
    text = plain(figures(track).rjust(column.figures) + " ", role)
    if column.bar:
        return draw.gauge(track.now, track.max, column.bar, tone) + plain(" ") + text
    return text


def _tags_and_changes(fight: Fight, who: Combatant, before: dict[str, object] | None) -> Line:
    tags, changes = _badges(fight, who), _changes(fight, who, before)
    parts = (changes, tags) if _was_hurt(before) and not who.down else (tags, changes)
    return draw.joined(filter(draw.line_width, parts), " ")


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
