"""A long history, of which only the newest part is kept at hand."""

from collections.abc import Callable, Iterator

from msgspec import Struct

from tracker.model.history import Played


class Stack(Struct, frozen=True):
    """Entries, newest last. Older ones are sealed away in a chain of segments, each a Stack too."""

    entries: tuple[Played, ...] = ()
    older: str = ""
    sealed: int = 0
    """How many entries the chain holds."""

    @property
    def depth(self) -> int:
        return self.sealed + len(self.entries)

    def push(self, *entries: Played) -> "Stack":
        return Stack(self.entries + entries, self.older, self.sealed)

    def pop(self, count: int, unseal: "Unseal") -> tuple[list[Played], "Stack"]:
        """Up to `count` entries, newest first, and what is left."""
        popped: list[Played] = []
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

    def newest_first(self, unseal: "Unseal") -> Iterator[tuple[int, Played]]:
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
