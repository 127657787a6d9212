"""The present format, and how the tables of an older one become it. Nothing else knows an older format."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from tracker.model.errors import Refusal
from tracker.model.library.entries import entry_key
from tracker.storage.tables import Tables

FORMAT = 3
EARLIER = "earlier"
"""A library's table of an older journal. That is slow to convert, so it waits until it is needed."""
Document = dict[str, Any]
ReadSegment = Callable[[str], Tables]
"""Gives a segment's tables as they are on disk, or nothing."""


@contextmanager
def as_damage() -> Iterator[None]:
    try:
        yield
    except (AttributeError, LookupError, TypeError) as fault:
        raise Refusal(f"a value in it is missing or of the wrong type: {fault}") from None


def unsealed(
    recent: Document, link: Document, read: ReadSegment
) -> tuple[list[tuple[int, Document]], Document]:
    """A stack's records, oldest first, each with its segment's format or 0; and the link to any gap."""
    records, format, visited = list[tuple[int, Document]](), 0, set()
    while True:
        records += [(format, recent[number]) for number in sorted(recent, key=int, reverse=True)]
        older = link.get("older", "")
        segment = read(older) if re.fullmatch("[0-9a-f]+", older) and older not in visited else {}
        if not segment:
            return records[::-1], link
        visited.add(older)
        recent, link = segment.get("history", {}), segment["link"]["1"]
        format = segment["about"]["1"]["format"] if "about" in segment else 1


def migrate(tables: Tables, read_segment: ReadSegment) -> Tables:
    """A save or a library. A save's old history is all brought in, and is sealed again at the next write."""
    from tracker.storage.migration import from_1, from_2

    with as_damage():
        about = tables["about"]["1"]
        is_first, about["format"] = about["format"] == 1, FORMAT
        about.setdefault("holds", "library" if "cards" in tables else "fight")
        if about["holds"] == "library":
            return from_2.library(from_1.library(tables) if is_first else tables)
        header, first_actions = tables["fight"]["1"], []
        for stack in ("history", "redo"):
            records, header[stack] = unsealed(tables.get(stack, {}), header[stack], read_segment)
            numbered = enumerate(records, header[stack].get("sealed", 0) + 1)
            tables[stack] = {str(number): played for number, (_, played) in numbered}
            first_actions += [played for format, played in records if is_first or format == 1]
        from_1.fight(tables, first_actions, is_first)
        from_2.fight(tables)
        if is_first:
            from_1.tidy_bases(tables)
        return tables


def outlined(format: int, who: Document) -> tuple[str, str]:
    """A combatant's name and library id, without migrating the fight."""
    origin = who.get("origin", "")
    return who.get("sheet", who)["name"], entry_key("character", origin) if origin and format == 1 else origin
