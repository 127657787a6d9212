"""A door in one line, and the room that each section of them gets."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence

from tracker import games
from tracker.model.text import age, split_number
from tracker.storage.listing import Listed
from tracker.ui.kit import draw
from tracker.ui.kit.draw import Line, plain
from tracker.ui.screens.home.doors import PARTIES, UNDER_WAY, Door, FirstStep, Kept, Saved
from tracker.views.entries import describe_entry

GAME_WIDTH, STAGE_WIDTH = 16, 10
ROOM_FOR_WHEN, ROOM_FOR_AGO = 70, 96


def _roll_call(names: Iterable[str]) -> str:
    kinds: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for name in names:
        kind = split_number(name)[0]
        kinds[kind] = name
        counts[kind] += 1
    return ", ".join(name if counts[kind] == 1 else f"{kind} ×{counts[kind]}" for kind, name in kinds.items())


def about(door: Door) -> str:
    if isinstance(door, FirstStep):
        return door.about
    if isinstance(door, Kept):
        return describe_entry(door.library, door.entry) or "Nobody yet."
    return door.fight.problem or door.outcome or _roll_call(door.fight.combatants) or "Nobody yet."


def game_title(door: Saved | Kept) -> str:
    if isinstance(door, Kept):
        return door.library.game.title
    return games.load(door.fight.game).title if door.fight.game else ""


def when(fight: Listed, ago: str = " ago") -> str:
    return "just now" if time.time() - fight.played < 60 else age(fight.played).replace("minute", "min") + ago


def row(door: Door, width: int) -> Line:
    name = draw.name_cell(door.name, min(max(18, width // 5), 30)) + " "
    if isinstance(door, FirstStep):
        return (name, "strong"), *draw.key_hint(door.key, f" {door.about}")[1:-1]
    start = (
        (name, "pc" if door.section == PARTIES else "strong"),
        (draw.cell(game_title(door), GAME_WIDTH), "dim"),
    )
    if isinstance(door, Kept):
        return start + plain(about(door))
    fight = door.fight
    tone = "bad" if fight.problem else "good" if door.section == UNDER_WAY else "dim"
    line = (*start, (f"{fight.progress()} ".ljust(STAGE_WIDTH), tone), (about(door), ""))
    if width < ROOM_FOR_WHEN:
        return line
    return draw.spread(line, plain("  " + when(fight, " ago" if width >= ROOM_FOR_AGO else ""), "dim"), width)


def shared_out(wanted: Sequence[int], room: int) -> list[int]:
    """A line to each in turn, until each has what it wants or the room is gone."""
    given = [0] * len(wanted)
    while room > 0 and given != list(wanted):
        for index, most in enumerate(wanted):
            if room > 0 and given[index] < most:
                given[index] += 1
                room -= 1
    return given
