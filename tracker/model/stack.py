"""A long history, of which only the newest part is kept at hand."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

from msgspec import Struct

T = TypeVar("T")


class Stack(Struct, Generic[T], frozen=True):
    """Newest last. Older ones are sealed away in a chain of segments, each a Stack too."""

    recent: tuple[T, ...] = ()
    older: str = ""
    sealed: int = 0
    """How many the chain holds."""

    @property
    def depth(self) -> int:
        return self.sealed + len(self.recent)

    @property
    def last(self) -> T | None:
        return self.recent[-1] if self.recent else None

    def push(self, *more: T) -> Stack[T]:
        return Stack(self.recent + more, self.older, self.sealed)

    def pop(self, count: int, unseal: Unseal[T]) -> tuple[list[T], Stack[T]]:
        """Up to `count`, newest first, and what is left."""
        popped: list[T] = []
        stack = self
        while True:
            keep = max(0, len(stack.recent) - (count - len(popped)))
            popped += reversed(stack.recent[keep:])
            if keep or (segment := stack._segment(unseal)) is None:
                return popped, Stack(stack.recent[:keep], stack.older, stack.sealed)
            stack = segment

    def unsealed(self, unseal: Unseal[T]) -> Stack[T]:
        """The same stack, with everything that can be reached brought in."""
        everything, rest = self.pop(self.depth, unseal)
        return rest.push(*reversed(everything))

    def newest_first(self, unseal: Unseal[T]) -> Iterator[tuple[int, T]]:
        """Each that can be reached, with its number."""
        stack: Stack[T] | None = self
        while stack:
            yield from zip(range(stack.depth, 0, -1), reversed(stack.recent), strict=False)
            stack = stack._segment(unseal)

    def _segment(self, unseal: Unseal[T]) -> Stack[T] | None:
        """The next one down. Each is shallower than the last, so a damaged chain cannot loop."""
        segment = unseal(self.older) if self.older else None
        return segment if segment and segment.recent and segment.depth == self.sealed else None


Unseal = Callable[[str], Stack[T] | None]
