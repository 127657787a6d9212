"""What has become of one phone's taps."""

from msgspec.structs import replace

from tracker.public.phone import Asked, Fate, FateState

REMEMBERED = 100
SHOWN = 4
"""A slow tap may arrive after a later one, so the page picks its own from the last few."""


class Fates:
    def __init__(self) -> None:
        self._by_tap: dict[str, Fate | Asked] = {}
        """A tap that only led to another step has no fate, and must not get one by arriving again."""

    def of(self, tap: str) -> Fate | Asked | None:
        return self._by_tap.get(tap)

    @property
    def latest(self) -> list[Fate]:
        return [each for each in self._by_tap.values() if isinstance(each, Fate)][-SHOWN:]

    def add(self, fate: Fate) -> None:
        self.remember(fate.tap, fate)

    def remember(self, tap: str, result: Fate | Asked) -> None:
        self._by_tap.pop(tap, None)
        self._by_tap[tap] = result
        if len(self._by_tap) > REMEMBERED:
            del self._by_tap[next(iter(self._by_tap))]

    def settle(self, tap: str, state: FateState, why: str = "") -> None:
        """A fate that is settled never changes."""
        fate = self._by_tap.get(tap)
        if isinstance(fate, Fate) and fate.state == "waiting":
            self.add(replace(fate, state=state, why=why))
