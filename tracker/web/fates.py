"""What has become of one phone's taps."""

from msgspec.structs import replace

from tracker.public.phone import Fate, FateState

REMEMBERED = 100
SHOWN = 4
"""A slow tap may arrive after a later one, so the page picks its own from the last few."""


class Fates:
    def __init__(self) -> None:
        self._by_tap: dict[str, Fate] = {}

    def of(self, tap: str) -> Fate | None:
        return self._by_tap.get(tap)

    @property
    def latest(self) -> list[Fate]:
        return list(self._by_tap.values())[-SHOWN:]

    def add(self, fate: Fate) -> None:
        self._by_tap.pop(fate.tap, None)
        self._by_tap[fate.tap] = fate
        if len(self._by_tap) > REMEMBERED:
            del self._by_tap[next(iter(self._by_tap))]

    def settle(self, tap: str, state: FateState, why: str = "") -> None:
        """A fate that is settled never changes."""
        fate = self._by_tap.get(tap)
        if fate and fate.state == "waiting":
            self.add(replace(fate, state=state, why=why))
