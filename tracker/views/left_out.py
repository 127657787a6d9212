"""What a simulation leaves out, because it is on a sheet only as text."""

from collections.abc import Iterable

from tracker.model.sheet import Sheet
from tracker.model.text import listing, split_number
from tracker.rules.fight import Fight
from tracker.rules.sheets import kept_text


def sheets_in_play(fight: Fight) -> list[Sheet]:
    return [who.sheet for who in fight.roster if not who.away and (who.side == "pc" or not who.down)]


def left_out(sheets: Iterable[Sheet]) -> dict[str, list[str]]:
    """The names of each kind of creature's actions and traits."""
    found: dict[str, dict[str, None]] = {}
    for sheet in sheets:
        for name, _ in kept_text.passages(sheet, *kept_text.UNPLAYED):
            found.setdefault(split_number(sheet.name)[0], {})[name] = None
    return {kind: list(names) for kind, names in found.items()}


def _overrated(kinds: dict[str, list[str]], most: int) -> str:
    found = [
        kind for kind, names in kinds.items() if any(name.endswith(kept_text.SHAKEN_OFF) for name in names)
    ]
    return (
        f"Nobody saves again to end a condition, which favours {listing(found, 'and', most)}. "
        if found
        else ""
    )


def left_out_in_brief(sheets: Iterable[Sheet], most: int = 6) -> str:
    """It names only the creatures."""
    kinds = left_out(sheets)
    return f"{_overrated(kinds, most)}It leaves out what is kept as text for {listing(kinds, 'and', most)}."


def left_out_in_words(sheets: Iterable[Sheet], most: int = 12) -> str:
    """It names at most so many creatures, and so many passages of each."""
    kinds = left_out(sheets)
    each = [f"{kind}: {listing(names, 'and', most)}" for kind, names in kinds.items()]
    if len(each) > most:
        each[most - 1 :] = [f"and text of {len(each) - most + 1} more"]
    return f"{_overrated(kinds, most)}It leaves out what is kept as text. {'; '.join(each)}." if each else ""
