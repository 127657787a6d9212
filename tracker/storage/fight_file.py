"""A fight on disk: one main file of bounded size, and old history sealed beside it."""

import os
import re
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tracker import games
from tracker.model.action import Pending
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.history import Played
from tracker.model.record import Count, Record
from tracker.model.scene import Scene
from tracker.model.stack import Stack
from tracker.model.text import quote
from tracker.rules.fight import Fight
from tracker.rules.state import State
from tracker.rules.validation import check_fight
from tracker.storage.database import AtomicStorage, Tables
from tracker.storage.names import name_of
from tracker.storage.safe_file import SafeFile

SEAL_AT = 140
KEEP = 40
"""History is weighed in log lines and changed combatants. At SEAL_AT, all but the newest KEEP is sealed."""
CACHED_SEGMENTS = 3


class _Link(Record, frozen=True):
    older: str = ""
    sealed: Count = 0


class _Header(Record, frozen=True):
    scene: Scene
    seed: int
    draws: Count
    history: _Link
    redo: _Link
    pending: Pending | None = None
    demo: Count = 0


class _About(Struct):
    game: str


class _File(Struct):
    about: dict[int, _About]
    fight: dict[int, _Header]
    combatants: dict[int, Combatant]
    history: dict[int, Played] = {}
    redo: dict[int, Played] = {}


class _Segment(Struct):
    link: dict[int, _Link]
    history: dict[int, Played]


def _stack(entries: dict[int, Played], link: _Link) -> Stack:
    if not re.fullmatch("[0-9a-f]*", link.older):
        raise Refusal("its link to older history is wrong")
    return Stack(tuple(entries[number] for number in sorted(entries)), link.older, link.sealed)


def _numbered(stack: Stack) -> dict[Any, Played]:
    return dict(enumerate(stack.entries, stack.sealed + 1))


def _parse(tables: Tables) -> State:
    file = msgspec.convert(tables, _File, str_keys=True)
    if 1 not in file.fight:
        raise Refusal("it holds no fight")
    header = file.fight[1]
    fight = Fight(games.load(file.about[1].game), header.scene, file.combatants)
    check_fight(fight)
    past, future = _stack(file.history, header.history), _stack(file.redo, header.redo)
    return State(fight, past, future, header.pending, header.seed, header.draws, header.demo)


def _weight(played: Played) -> int:
    return 1 + len(played.lines) + len(played.after.combatants)


class FightFile(SafeFile[State]):
    def __init__(self, path: Path) -> None:
        self.name = name_of(path)
        super().__init__(path, _parse, f"`dreamtrack recover {quote(self.name)}` restores a backup.")
        self._segments: dict[str, Stack] = {}

    def write(self, state: State) -> State:
        """Save it, under the lock. The state that comes back has its old history sealed."""
        past, future = self._sealed(state.past), self._sealed(state.future)
        links = _Link(past.older, past.sealed), _Link(future.older, future.sealed)
        header = _Header(state.fight.scene, state.seed, state.draws, *links, state.pending, state.demo)
        combatants: dict[Any, Combatant] = state.fight.combatants
        tables: Tables = {"combatants": combatants, "history": _numbered(past), "redo": _numbered(future)}
        self.save({"game": state.fight.game.key}, {"fight": {"1": header}, **tables})
        return replace(state, past=past, future=future)

    def _segment(self, id: str) -> AtomicStorage:
        return AtomicStorage(self.folder / f"history-{id}.json", self.storage.scratch)

    def _sealed(self, stack: Stack) -> Stack:
        """Segments never change once written, so every backup's links to them stay true."""
        weights = [_weight(played) for played in stack.entries]
        if sum(weights) < SEAL_AT or len(weights) == 1:
            return stack
        cut, kept = len(weights) - 1, weights[-1]
        while kept + weights[cut - 1] <= KEEP:
            cut -= 1
            kept += weights[cut]
        start = weight = 0
        older, sealed = stack.older, stack.sealed
        for end in range(1, cut + 1):
            weight += weights[end - 1]
            if weight >= SEAL_AT or end == cut:
                segment = Stack(stack.entries[start:end], older, sealed)
                older = os.urandom(8).hex()
                link = _Link(segment.older, segment.sealed)
                self._segment(older).write({"link": {"1": link}, "history": _numbered(segment)})
                self._remember(older, segment)
                sealed, start, weight = segment.depth, end, 0
        return Stack(stack.entries[cut:], older, sealed)

    def _remember(self, id: str, segment: Stack) -> None:
        if len(self._segments) >= CACHED_SEGMENTS:
            del self._segments[next(iter(self._segments))]
        self._segments[id] = segment

    def unseal(self, id: str) -> Stack | None:
        """The segment, or None if it is missing or damaged: history is then shorter, and play goes on."""
        if id not in self._segments:
            try:
                file = msgspec.convert(self._segment(id).read(), _Segment, str_keys=True)
                self._remember(id, _stack(file.history, file.link[1]))
            except (OSError, Refusal, KeyError, ValueError, msgspec.MsgspecError, RecursionError):
                return None
        return self._segments[id]

    def lacks_history(self, state: State) -> bool:
        return any(s.older and not self._segment(s.older).path.exists() for s in (state.past, state.future))
