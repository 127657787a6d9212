"""What happened, stored as results. Undo, redo and loading never run a rule."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import astuple

from tracker.core.errors import Refusal
from tracker.core.fight import Fight
from tracker.core.shelf import CardChange
from tracker.core.state import Combatant, Record, Scene

Fields = dict[str, Any]
Saved = TypeVar("Saved", Combatant, Scene)


class Line(Record, frozen=True):
    head: str
    working: str = ""
    tone: str = ""
    who: tuple[int, ...] = ()
    public: tuple[str | int, ...] = ()
    """The players' version: text, and the ids of those whom it names."""


class Rolled(Record, frozen=True):
    dice: str
    shown: tuple[int, ...]
    """Each face, or just their sum."""
    who: int = 0
    total: int = 0
    finished: bool = False
    """It was given as a finished total."""

    def typed(self) -> str:
        return f"={self.total}" if self.finished else str(sum(self.shown))


class Offered(Record, frozen=True):
    key: str
    verb: str
    text: str
    who: int
    amount: int = 0
    weighed: bool = False


class Spend(Record, frozen=True):
    who: int
    stat: str
    amount: int
    counted: int = 0
    """How much of it the summary counts as spent."""


class Action(Record, frozen=True):
    """A command and its answers: enough to run it again.

    Answers are kept under `step@scope`, not by position, so changing one leaves the others their meaning.
    """

    line: str
    rolls: dict[str, Rolled] = {}
    choices: dict[str, str] = {}
    taken: dict[str, int] = {}
    spends: tuple[Spend, ...] = ()


class Amendment(Record, frozen=True):
    """One change to the answers of the last action."""

    note: Line
    key: str
    taken: int | None = None
    """More of the offer `key`. With None, `key` is a roll, to be made again."""
    typed: str = ""
    """What that roll becomes, if the GM says."""
    spend: Spend | None = None


class Pending(Record, frozen=True):
    """An action that waits on a question."""

    action: Action
    dice: tuple[str, ...] = ()
    answers: tuple[str, ...] = ()
    given: tuple[str, ...] = ()
    """The questions that the GM has answered, in order."""
    amendment: Amendment | None = None
    amend_line: str = ""
    inherited: tuple[str, ...] = ()
    """Answers that came from the action being amended."""


class Patch(Record, frozen=True):
    """New values for some fields. A combatant who does not exist is None."""

    scene: Fields = {}
    combatants: dict[int, Fields | None] = {}


class Entry(Record, frozen=True):
    command: str
    """The line that would replay it, dice included."""
    round: int
    lines: tuple[Line, ...]
    before: Patch
    after: Patch
    action: Action
    offers: tuple[Offered, ...] = ()
    amends: bool = False
    library: tuple[CardChange, ...] = ()


def step_of(key: str) -> str:
    return key.rpartition("@")[0]


def _changed(old: Struct, new: Struct) -> tuple[Fields, Fields]:
    pairs = zip(old.__struct_fields__, astuple(old), astuple(new), strict=True)
    differing = [(name, a, b) for name, a, b in pairs if a is not b and a != b]
    return {name: a for name, a, _ in differing}, {name: b for name, _, b in differing}


def difference(old: Fight, new: Fight) -> tuple[Patch, Patch]:
    """The patches that lead back to `old` and on to `new`."""
    before: dict[int, Fields | None] = {}
    after: dict[int, Fields | None] = {}
    for id, who in new.combatants.items():
        was = old.combatants.get(id)
        if was is None:
            before[id], after[id] = None, msgspec.to_builtins(who)
        elif was is not who and was != who:
            before[id], after[id] = _changed(was, who)
    for id in old.combatants.keys() - new.combatants.keys():
        before[id], after[id] = msgspec.to_builtins(old.combatants[id]), None
    scene_before, scene_after = _changed(old.scene, new.scene)
    return Patch(scene_before, before), Patch(scene_after, after)


def _patched(kind: type[Saved], old: Saved | None, fields: Fields) -> Saved:
    try:
        return msgspec.convert((msgspec.structs.asdict(old) if old else {}) | fields, kind)
    except msgspec.ValidationError as fault:
        raise Refusal(f"That part of the history is damaged ({fault}).") from None


def apply(fight: Fight, patch: Patch) -> None:
    if patch.scene:
        fight.scene = _patched(Scene, fight.scene, patch.scene)
    for id, fields in patch.combatants.items():
        if fields is None:
            fight.combatants.pop(id, None)
        else:
            fight.combatants[id] = _patched(Combatant, fight.combatants.get(id), fields)


class Stack(Struct, frozen=True):
    """Entries, newest last. Older ones are sealed away in a chain of segments, each a Stack too."""

    entries: tuple[Entry, ...] = ()
    older: str = ""
    sealed: int = 0
    """How many entries the chain holds."""

    @property
    def depth(self) -> int:
        return self.sealed + len(self.entries)

    def push(self, *entries: Entry) -> "Stack":
        return Stack(self.entries + entries, self.older, self.sealed)

    def pop(self, count: int, unseal: "Unseal") -> tuple[list[Entry], "Stack"]:
        """Up to `count` entries, newest first, and what is left."""
        popped: list[Entry] = []
        stack = self
        while True:
            keep = max(0, len(stack.entries) - (count - len(popped)))
            popped += reversed(stack.entries[keep:])
            if keep or (segment := stack._segment(unseal)) is None:
                return popped, Stack(stack.entries[:keep], stack.older, stack.sealed)
            stack = segment

    def unsealed(self, unseal: "Unseal") -> "Stack":
        """The same stack, with everything that can be reached brought in."""
        entries, rest = self.pop(self.depth, unseal)
        return rest.push(*reversed(entries))

    def newest_first(self, unseal: "Unseal") -> Iterator[tuple[int, Entry]]:
        """Each entry that can be reached, with its number."""
        stack: Stack | None = self
        while stack:
            yield from zip(range(stack.depth, 0, -1), reversed(stack.entries), strict=False)
            stack = stack._segment(unseal)

    def _segment(self, unseal: "Unseal") -> "Stack | None":
        """The next one down. Each is shallower than the last, so a damaged chain cannot loop."""
        segment = unseal(self.older) if self.older else None
        return segment if segment and segment.entries and segment.depth == self.sealed else None


Unseal = Callable[[str], Stack | None]
