"""Where the home screen's parts go: the name, a box for each section, and the details beside them."""

from collections.abc import Sequence

from tracker.ui.kit import draw
from tracker.ui.kit.draw import BLANK, Line, plain
from tracker.ui.kit.list_screen import ListScreen
from tracker.ui.screens.home.doors import PARTIES, PLAYED, PREPARED, START, UNDER_WAY, Door
from tracker.ui.screens.home.rows import details

ROOM_FOR_DETAILS, ROOM_FOR_NAME = 120, 30
DETAILS = "details"
_NAME = (
    "█▀▄ █▀█ █▀▀ ▄▀█ █▀▄▀█ ▀█▀ █▀█ ▄▀█ █▀▀ █▄▀",
    "█▄▀ █▀▄ ██▄ █▀█ █ ▀ █  █  █▀▄ █▀█ █▄▄ █ █",
)
_WHEN_EMPTY = {
    UNDER_WAY: "No fight is under way. Start a prepared one, or press n for a new one.",
    PARTIES: "No party yet. Make one in the library, with L.",
    PREPARED: "Nothing is prepared. Make an encounter in the library, with L.",
    PLAYED: "A fight is listed here once it has ended.",
}


def _name(width: int) -> list[Line]:
    motto = plain("You run the fight. It does the sums.".center(width), "dim")
    lines = [BLANK, *(plain(text.center(width), "accent") for text in _NAME), motto]
    return [draw.fit(line, width) for line in lines]


def _shared_out(wanted: Sequence[int], room: int) -> list[int]:
    """A line to each in turn, until each has what it wants or the room is gone."""
    given = [0] * len(wanted)
    while room > 0 and given != list(wanted):
        for index, most in enumerate(wanted):
            if room > 0 and given[index] < most:
                given[index] += 1
                room -= 1
    return given


class HomeLayout:
    def __init__(self, doors: ListScreen[Door]) -> None:
        self.doors = doors
        self._tops: dict[str, int] = {}
        """The first line in view in each box."""
        self.has_boxes = True
        """False in a window so low that the sections are one list."""
        self.follows_cursor = True
        """False from a turn of the wheel until the next key."""
        self._details: tuple[Door | None, int, list[Line]] = None, 0, []

    def scroll(self, box: str, rows: int) -> None:
        self._tops[box] = self._tops.get(box, 0) + rows
        self.follows_cursor = self.follows_cursor and box == DETAILS

    def _within(self, box: str, count: int, room: int) -> int:
        top = self._tops[box] = max(0, min(self._tops.get(box, 0), count - room))
        return top

    def _sections(self) -> list[str]:
        doors = self.doors
        return list(doors.groups if doors.search.text or START in doors.groups else _WHEN_EMPTY)

    def _box(self, section: str, width: int, room: int) -> list[Line]:
        doors = self.doors
        place = doors.groups.get(section)
        if not place:
            return draw.box(section, [plain(_WHEN_EMPTY[section], "dim")], width, room + 2)
        is_here = doors.cursor in place
        if self.follows_cursor:
            focus = doors.cursor - place.start if is_here else 0
            self._tops[section] = draw.window(len(place), focus, room, self._tops.get(section, 0))
        top = self._within(section, len(place), room)
        lines = [doors.row_line(index, width - 4) for index in place[top : top + room]]
        count = "" if section == START else f" · {len(place):,}"
        if doors.search.text:
            count += f" with “{doors.search.text}”"
        title = ((section, "title" if is_here else "strong"), (count, "dim"))
        foot = draw.more(top, room, len(place))
        return draw.box(title, lines, width, room + 2, active=is_here and not doors.prompt, foot=foot)

    def _boxes(self, width: int, height: int) -> list[Line]:
        doors, sections = self.doors, self._sections()
        self.has_boxes = bool(doors.found) and height >= 3 * len(sections)
        if not self.has_boxes:
            return doors.grouped_box("Home", width, height)
        wanted = [len(doors.groups.get(section, "")) or 1 for section in sections]
        if START in sections:
            has_name = height >= len(_NAME) + 2 + 3 * len(sections) + wanted[0] + 1
        else:
            has_name = height >= ROOM_FOR_NAME and not doors.search.text
        lines = _name(width) if has_name else []
        room = height - len(lines) - 2 * len(sections)
        # A newcomer sees every way to begin before anything else.
        first = [min(wanted[0], room - len(sections) + 1)] if START in sections else []
        rooms = first + _shared_out(wanted[len(first) :], room - sum(first))
        spare = _shared_out([room] * len(sections), room - sum(rooms))
        for section, needed, extra in zip(sections, rooms, spare, strict=True):
            lines += draw.targeted(self._box(section, width, needed + extra), section)
        return lines

    def body(self, width: int, height: int) -> list[Line]:
        if width < ROOM_FOR_DETAILS:
            return self._boxes(width, height)
        side, door = min(70, width * 9 // 25), self.doors.chosen
        if self._details[0] is not door or self._details[1] != side:
            self._details = door, side, details(door, side - 4) if door else []
            self._tops[DETAILS] = 0
        lines = self._details[2]
        top = self._within(DETAILS, len(lines), height - 2)
        title = plain(door.name, "strong") if door else BLANK
        panel = draw.box(title, lines[top:], side, height, foot=draw.more(top, height - 2, len(lines)))
        return draw.beside(self._boxes(width - side, height), draw.targeted(panel, DETAILS))
