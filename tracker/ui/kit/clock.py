"""How long turns take. It is kept in memory alone, and starts afresh when a fight is opened."""

from collections import defaultdict
from statistics import fmean
from time import monotonic

from tracker.model.combatant import Combatant
from tracker.rules.fight import Fight


def _minutes(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(int(seconds), 60))


class TurnClock:
    def __init__(self) -> None:
        self._who: Combatant | None = None
        self._turn: object = None
        self._since = 0.0
        self._shown = ""
        self._taken: defaultdict[str, defaultdict[object, float]] = defaultdict(lambda: defaultdict(float))
        """By player character and by turn, so that a turn that is come back to still counts once."""

    def follow(self, fight: Fight) -> None:
        scene = fight.scene
        who = None if scene.ended else fight.current
        turn = (scene.round, who.id, len(scene.extras)) if who else None
        if turn != self._turn:
            if self._who and self._who.side == "pc":
                self._taken[self._who.name][self._turn] += monotonic() - self._since
            self._who, self._turn, self._since = who, turn, monotonic()

    def _elapsed(self) -> str:
        return _minutes(monotonic() - self._since) if self._who else ""

    def show(self) -> str:
        self._shown = self._elapsed()
        return self._shown

    def has_ticked(self) -> bool:
        return self._elapsed() != self._shown

    def averages(self) -> str:
        each = [f"{name} {_minutes(fmean(turns.values()))}" for name, turns in self._taken.items()]
        return f"Average turn: {' · '.join(each)}" if each else ""
