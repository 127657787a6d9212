"""The order: a row for each combatant in view, each drawn again only when it changes."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import msgspec

from tracker import games
from tracker.model.combatant import Combatant
from tracker.model.history import Played
from tracker.model.sheet import Track
from tracker.rules.fight import Fight
from tracker.ui.kit import draw
from tracker.ui.kit.draw import BLANK, Line, plain
from tracker.ui.panels.marks import SIDE_MARKS, SIDE_ROLES, turn_mark
from tracker.views.sheet_rows import figures, track_role
from tracker.views.status import badges

INITIATIVE, LEAST_BAR = 4, 5
"""Widths. The bar's includes the gap after it."""
ROOMY = 60
"""From this width the initiative never gives way to tags."""
LARGEST_PARTY = 10
ROWS_KEPT = 150
AIRY = 100
"""From this width the tracks stand further apart, so that no figures seem to belong to the next bar."""
MARKS = {"": " ", "mark": "*", "half": "½", "double": "2"}


class Aside(NamedTuple):
    """What takes the place of the tags while a target is chosen."""

    heading: str
    of: Callable[[Combatant], Line]
    track: str
    """The one under attack, which never gives up its column."""
    tells: tuple[str, ...] = ()
    """What a sheet need not repeat, so long as this is shown whole."""


class TrackColumn(NamedTuple):
    name: str
    bar: int
    """The bar's width; 0 if there is no room for one."""
    figures: int
    """The width of the figures."""
    gap: str

    @property
    def width(self) -> int:
        return self.bar + 1 + self.figures if self.bar else self.figures


class Columns(NamedTuple):
    width: int
    label: int
    name: int
    tracks: tuple[TrackColumn, ...]
    has_initiative: bool


class Turn(NamedTuple):
    """Who is marked in the order."""

    acting: int | None
    up_next: int | None


class RowStart(NamedTuple):
    """A row as far as its last track. It outlasts the cursor, the tags and the odds."""

    made_from: tuple[object, ...]
    line: Line
    width: int
    tracks: tuple[str, ...]


class DrawnRow(NamedTuple):
    start: RowStart
    note: Line | list[str]
    band: str
    line: Line
    told: tuple[str, ...]


class OrderPanel:
    def __init__(self) -> None:
        self.top = 0
        self._focus: object = None
        self._scrolled_from: object = None
        self._has_initiative = True
        """Once the column has given way it stays away, so that the names do not jump about."""
        self._rows: dict[bool, dict[int, DrawnRow]] = {False: {}, True: {}}
        """Those lately drawn, without an aside and with one, since an attack goes from one to the other."""
        self._in_view: dict[int, DrawnRow] = {}

    def told_of(self, who: Combatant) -> tuple[str, ...]:
        """The tracks and the tags that their row shows just now, which their sheet need not repeat."""
        row = self._in_view.get(who.id)
        return row.told if row else ()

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
        turn: Turn,
        marks: dict[int, str],
        aside: Aside | None,
        keeps_party: bool = False,
    ) -> tuple[list[Line], str]:
        """The header and the rows in view, and what to say of those that are not."""
        scene, room = fight.scene, height - 1
        focus, changed = cursor or turn.acting, last.before.combatants if last else {}
        listed, folded = _folding_the_fallen(fight, room, {focus, turn.acting, *marks, *changed})
        if self._scrolled_from == (focus, scene.round):
            self.top = max(0, min(self.top, len(listed) - room))
        else:
            index = listed.index(focus) if focus in listed else 0
            self.top, self._scrolled_from = draw.window(len(listed), index, room, self.top), None
        self._focus = focus, scene.round
        ids, more = listed[self.top : self.top + room], draw.more(self.top, room, len(listed))
        if keeps_party and not set(ids).issuperset(party := party_in(fight)):
            ids, more = _with_the_party(fight, ids, party, focus), f"{len(listed) - room} more"
        shown = [fight.combatants[id] for id in ids]
        words = {} if aside else {who.id: badges(fight, who) for who in shown}
        wanted = max([len(", ".join(each)) for each in words.values()], default=0)
        columns = _columns(fight, shown, width, aside, wanted, self._has_initiative)
        self._has_initiative = columns.has_initiative or not scene.round
        lines, rows = [_header(fight, columns, aside.heading if aside else "")], {}
        common, drawn = (columns, scene.rules, scene.traits), self._rows[bool(aside)]
        for who in shown:
            sign = turn_mark(is_acting=who.id == turn.acting, is_next=who.id == turn.up_next)
            sign, before = sign + MARKS[marks.get(who.id, "")], changed.get(who.id)
            row, key = drawn.get(who.id), (who, common, sign, before)
            if row and row.start.made_from == key:
                start = row.start
            else:
                row, start = None, _row_start(fight, who, columns, sign, before, key)
            note = aside.of(who) if aside else words[who.id]
            band = "cursor" if who.id == cursor else "turn" if who.id == turn.acting else ""
            if row is None or row.note != note or row.band != band:
                row = _finished(who, start, note, band, width, aside.tells if aside else ())
            rows[who.id] = row
            lines.append(row.line)
        self._in_view = rows
        self._rows[bool(aside)] = (drawn | rows) if len(drawn) < ROWS_KEPT else rows
        fallen = f"{len(folded)} fallen: {' '.join(folded[:12])}" if folded else ""
        return lines, "  ".join(filter(None, (more, fallen)))


def _is_a_character(who: Combatant) -> bool:
    return who.side == "pc"


def party_in(fight: Fight) -> list[int]:
    """Those who keep their rows beside the turn's panel. An army would leave no room for anyone else."""
    ids = fight.ids_of(_is_a_character)
    return [id for id in sorted(ids) if id in fight.scene.order] if len(ids) <= LARGEST_PARTY else []


def _with_the_party(fight: Fight, window: Sequence[int], party: list[int], focus: int | None) -> list[int]:
    """As many rows, in which the party takes the places of those who have acted, and then of the last to."""
    at = window.index(focus) if focus in window else 0
    wanted = dict.fromkeys([window[at], *party, *window[at:], *reversed(window[:at])])
    return sorted(list(wanted)[: len(window)], key=fight.scene.order.index)


def _is_a_fallen_foe(who: Combatant) -> bool:
    return (who.down or who.away) and who.side == "foe"


def _folding_the_fallen(fight: Fight, room: int, kept: set[int | None]) -> tuple[Sequence[int], list[str]]:
    """Who is listed, and the labels of the beaten foes who make way when not everyone fits."""
    order = fight.scene.order
    if len(order) <= room:
        return order, []
    beaten = {who.id: who.label for who in fight.those(_is_a_fallen_foe) if who.id not in kept}
    if not beaten:
        return order, []
    return [id for id in order if id not in beaten], [beaten[id] for id in order if id in beaten]


def _columns(
    fight: Fight, shown: list[Combatant], width: int, aside: Aside | None, tags: int, had_initiative: bool
) -> Columns:
    """`tags` is how much room the longest row of tags would like."""
    game, odds = games.of(fight), len(aside.heading) if aside else 0
    creatures = [who for who in shown if who.tracks]
    tracks = []
    for name in game.tracks:
        owned = [fight.track(who, name) for who in creatures if game.display.shows_track(who, name)]
        if owned:
            tracks.append((name, _figures_width(owned)))
    label = max([len(who.label) for who in shown], default=1)
    gap = "   " if width >= AIRY else " "
    spare = width - label - 5 - INITIATIVE - sum([figures + len(gap) for _, figures in tracks])
    longest = max([draw.width_of(who.name) for who in shown], default=4)
    while aside and len(tracks) > 1 and spare - odds < min(longest, 9) + 1:
        spare += tracks.pop(-2 if tracks[-1][0] == aside.track else -1)[1] + len(gap)
    name_width = max(4, min(longest, spare - (odds or 7) - 1, max(16, width // 3)))
    spare -= name_width + 1
    # Once the order is set, tags matter more than the numbers that it came from, or than long bars.
    is_being_set = not fight.scene.round and any(who.initiative is not None for who in shown)
    has_initiative = is_being_set or width >= ROOMY or (had_initiative and tags <= spare - LEAST_BAR)
    has_initiative = has_initiative and not fight.scene.between_fights
    spare += 0 if has_initiative else INITIATIVE
    usual = width // 5 if width > 50 else 8
    bars = _bar_widths(len(tracks), spare - (odds or max(usual, min(tags, spare - LEAST_BAR))))
    track_columns = [
        TrackColumn(name, bar, room, gap) for (name, room), bar in zip(tracks, bars, strict=True)
    ]
    return Columns(width, label, name_width, tuple(track_columns), has_initiative)


def _figures_width(tracks: list[Track]) -> int:
    """Room for the widest, such as `12/12+3`."""
    width = 2 * len(str(max([track.max for track in tracks]))) + 1
    if temp := max([track.temp for track in tracks]):
        width += len(f"+{temp}")
    return max(5, width)


def _bar_widths(count: int, spare: int) -> list[int]:
    """A bar for every track if they all fit; otherwise for the first, or for none."""
    if count == 0 or spare < LEAST_BAR:
        return [0] * count
    each = min(14, spare // count - 1)
    if each >= 5:
        return [each] * count
    return [min(10, spare - 1)] + [0] * (count - 1)


def _header(fight: Fight, columns: Columns, aside: str) -> Line:
    initiative = "Init " if columns.has_initiative else " "
    text = " " * (columns.label + 2) + initiative + "  " + draw.cell("Name", columns.name + 1)
    for column in columns.tracks:
        spec, room = fight.game.tracks[column.name], column.width
        label = spec.label if len(spec.label) <= room else spec.short
        text += (label.ljust(room) if column.bar else label.rjust(room)) + column.gap
    return plain(text + (aside.rstrip() or "Tags"), "dim")


def _row_start(
    fight: Fight,
    who: Combatant,
    columns: Columns,
    marks: str,
    before: dict[str, object] | None,
    key: tuple[object, ...],
) -> RowStart:
    out = who.down or who.away
    role = "dim" if out else SIDE_ROLES[who.side]
    initiative = "–" if who.initiative is None else str(who.initiative)
    line: Line = (
        (marks, "title"),
        (who.label.rjust(columns.label), "key"),
        (draw.cell(initiative.rjust(INITIATIVE), INITIATIVE * columns.has_initiative) + " ", "dim"),
        (f"{SIDE_MARKS[who.side]} {draw.name_cell(who.name, columns.name)} ", role),
    )
    changes, display, tracks = _changes(fight, who, before), games.of(fight).display, []
    for column in columns.tracks:
        if who.tracks and display.shows_track(who, column.name):
            line += _track_cell(fight, who, column, changes.get(column.name, 0))
            tracks.append(column.name)
        else:
            line += plain(" " * column.width + column.gap)
    return RowStart(key, line, draw.line_width(line), tuple(tracks))


def _finished(
    who: Combatant, start: RowStart, note: Line | list[str], band: str, width: int, tells: tuple[str, ...]
) -> DrawnRow:
    """`note` is an aside, or the words of their tags."""
    room = width - start.width
    if isinstance(note, list):
        rest, whole = _tags(who, note, room)
    else:
        rest, whole = note, list(tells) if draw.line_width(note) <= room else []
    line = draw.on_band(start.line + rest, width, band) if band else draw.fit(start.line + rest, width)
    return DrawnRow(start, note, band, draw.clickable(line, f"who:{who.id}"), (*start.tracks, *whole))


def _track_cell(fight: Fight, who: Combatant, column: TrackColumn, change: int) -> Line:
    """What the last action did to it is written over the end of its bar."""
    track = fight.track(who, column.name)
    tone, news = track_role(fight.game.tracks[column.name], track), "alarm" if change < 0 else "good"
    if who.down or who.away:
        role = "dim"
    elif change and not column.bar and tone != "mana":
        role = news
    elif track.lost and not column.bar:
        role = tone
    else:
        role = ""
    text = plain(figures(track).rjust(column.figures) + column.gap, role)
    if not column.bar:
        return text
    marker = f"{change:+}".replace("-", "−") if change else ""
    marker = marker if len(marker) <= column.bar else marker[0]
    marker = f" {marker}"[-column.bar :] if marker else ""
    bar = draw.gauge(track.now, track.max, column.bar, tone)
    return (*draw.cropped(bar, column.bar - len(marker)), (marker + " ", news), *text)


def _changes(fight: Fight, who: Combatant, before: dict[str, object] | None) -> dict[str, int]:
    """How much the last action moved each track."""
    sheet = before.get("sheet") if before else None
    if not isinstance(sheet, dict) or "tracks" not in sheet:
        return {}
    try:
        old = msgspec.convert(sheet["tracks"], dict[str, Track])
    except msgspec.ValidationError:
        return {}
    keys = {name: fight.game.track_key(fight.ruleset, who.sheet, name) for name in fight.game.tracks}
    return {
        name: who.tracks[key].now - old[key].now
        for name, key in keys.items()
        if key in old and key in who.tracks
    }


def _tags(who: Combatant, words: list[str], width: int) -> tuple[Line, list[str]]:
    """As many as fit whole, with how many more there are; and which. A bare `+1` would read as a modifier."""
    role = "bad" if who.down else "warn"
    for count in range(min(len(words), width), 0, -1):
        text, more = ", ".join(words[:count]), f", {len(words) - count} more" if words[count:] else ""
        if more and draw.width_of(text + more) > width:
            more = " …"
        fits = draw.width_of(text + more) <= width
        if fits or count == 1:
            return ((text, role), (more, "dim")), words[:count] if fits else []
    return BLANK, []
