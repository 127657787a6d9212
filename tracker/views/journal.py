"""The library's journal in words and as JSON."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from tracker.model.library.journal import Write
from tracker.model.text import listing

MOST_NAMED = 4


def _moment(write: Write) -> datetime | None:
    return datetime.fromtimestamp(write.when).astimezone() if write.when else None


def heading(write: Write) -> str:
    """`2027-01-01 20:15  end, in Goblin Raid`."""
    moment = _moment(write)
    what = write.what
    if write.undoes or write.redoes:
        what = f"{'undo' if write.undoes else 'redo'} of {write.undoes or write.redoes} ({what})"
    where = f", in {write.fight}" if write.fight else ""
    when = f"{moment:%Y-%m-%d %H:%M}" if moment else "earlier"
    return f"{when}  {what}{where}"


def entry_lines(write: Write) -> Iterator[str]:
    for told in write.told.values():
        yield f"{told.name}: {'; '.join(told.words) or 'no different now'}"


def undo_sentence(write: Write) -> str:
    """What an undo or a redo has just done."""
    start = f"{'Undid' if write.undoes else 'Redid'} {write.what}"
    if len(write.told) == 1:
        return f"{start}. {next(entry_lines(write))}."
    return f"{start}, for {listing((told.name for told in write.told.values()), 'and', MOST_NAMED)}."


def change_json(number: int, write: Write) -> dict[str, Any]:
    moment = _moment(write)
    return {
        "number": number,
        "when": moment.isoformat(timespec="seconds") if moment else None,
        "what": write.what,
        "fight": write.fight or None,
        "undoes": write.undoes or None,
        "redoes": write.redoes or None,
        "entries": [
            {"name": told.name, "kind": told.kind, "changes": list(told.words)}
            for told in write.told.values()
        ],
    }
