"""A save as the list of fights shows it, read without loading all of it."""

from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from tracker import games
from tracker.model.errors import Refusal
from tracker.model.text import clean
from tracker.storage.disk import read_bytes
from tracker.storage.fight_file import FightFile
from tracker.storage.migration import FORMAT, outlined
from tracker.storage.names import name_of
from tracker.storage.tables import UNREADABLE, tables_in
from tracker.storage.versions import original_of


class Listed(Struct):
    """A fight as the list shows it."""

    name: str
    path: str
    played: float
    game: str = ""
    title: str = ""
    """Its game's, if that is from a file."""
    round: int = 0
    ended: bool = False
    combatants: list[str] = []
    problem: str = ""
    copy_of: str = ""
    """The fight that a sync tool, or the GM, copied it from."""
    id: str = ""
    characters: list[str] = []
    """The library ids of those in it."""

    def progress(self) -> str:
        if self.problem:
            return "cannot open"
        if self.copy_of:
            return "stray copy"
        if self.ended:
            return "ended"
        return f"round {self.round}" if self.round else "not begun"


class _Part(Struct):
    """The few values that the list needs from any table, so that the rest is skipped unread."""

    format: int = 0
    game: str = ""
    title: str = ""
    scene: "_Part | None" = None
    round: int = 0
    ended: bool = False
    order: list[int] = []
    id: str | int = ""


class _Outline(Struct):
    about: dict[int, _Part]
    fight: dict[int, _Part]
    combatants: dict[int, dict[str, Any]]
    game: dict[int, _Part] = {}


def outline(path: Path) -> Listed:
    listed = Listed(name_of(path), str(path), last_played(path))
    try:
        tables = tables_in(read_bytes(path), only=_Outline.__struct_fields__)
        file = msgspec.convert(tables, _Outline, str_keys=True)
        scene = file.fight[1].scene or _Part()
        if 0 < file.about[1].format <= FORMAT and (file.game or file.about[1].game in games.KEYS):
            everyone = {id: outlined(file.about[1].format, who) for id, who in file.combatants.items()}
            listed.combatants = [clean(str(everyone[id][0])) for id in scene.order]
            listed.characters = [str(origin) for _, origin in everyone.values() if origin]
            listed.title = clean(file.game[1].title) if file.game else ""
            listed.id = str(file.fight[1].id)
            listed.game, listed.round, listed.ended = file.about[1].game, scene.round, scene.ended
            if original := original_of(path):
                listed.copy_of = name_of(original)
            return listed
    except (OSError, KeyError, TypeError, *UNREADABLE):
        pass
    try:
        FightFile(path).load()
    except Refusal as fault:
        listed.problem = str(fault)
    return listed


def last_played(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0.0
