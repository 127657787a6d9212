"""The library's journal in words and as JSON."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from tracker.library.campaign.wording import sheet_changes
from tracker.library.editing import who_is_in
from tracker.model.library.entries import EntryChange
from tracker.model.library.journal import Change
from tracker.model.text import listing
from tracker.rules.contract.rules import Rules
from tracker.rules.sheets.items import arrow, item_changes

MOST_NAMED = 4


def _moment(change: Change) -> datetime | None:
    return datetime.fromtimestamp(change.when).astimezone() if change.when else None


def heading(change: Change) -> str:
    """`2027-01-01 20:15  end, in Goblin Raid`."""
    moment = _moment(change)
    what = change.what
    if change.undoes or change.redoes:
        what = f"{'undo' if change.undoes else 'redo'} of {change.undoes or change.redoes} ({what})"
    where = f", in {change.fight}" if change.fight else ""
    when = f"{moment:%Y-%m-%d %H:%M}" if moment else "earlier"
    return f"{when}  {what}{where}"


def _entry_changes(game: Rules, change: EntryChange) -> list[str]:
    before, after = change.before, change.after
    if before is None or after is None:
        return [f"a new {change.entry.kind}" if after else "deleted"]
    if before.sheet and after.sheet:
        return sheet_changes(game, before.sheet, after.sheet)
    if before.item and after.item:
        return item_changes(game.kinds[after.kind], before.item, after.item)
    changes = [arrow("name", before.name, after.name)] if before.name != after.name else []
    if who_is_in(before) != who_is_in(after):
        changes.append(arrow("has", who_is_in(before), who_is_in(after)))
    return changes or ["its set-up is changed"]


def entry_lines(game: Rules, change: Change) -> Iterator[str]:
    for part in change.entries:
        yield f"{part.entry.name}: {'; '.join(_entry_changes(game, part))}"


def undo_sentence(game: Rules, change: Change) -> str:
    """What an undo or a redo has just done."""
    start = f"{'Undid' if change.undoes else 'Redid'} {change.what}"
    if len(change.entries) == 1:
        return f"{start}. {next(entry_lines(game, change))}."
    return f"{start}, for {listing((part.entry.name for part in change.entries), 'and', MOST_NAMED)}."


def change_json(game: Rules, number: int, change: Change) -> dict[str, Any]:
    moment = _moment(change)
    return {
        "number": number,
        "when": moment.isoformat(timespec="seconds") if moment else None,
        "what": change.what,
        "fight": change.fight or None,
        "undoes": change.undoes or None,
        "redoes": change.redoes or None,
        "entries": [
            {"name": part.entry.name, "kind": part.entry.kind, "changes": _entry_changes(game, part)}
            for part in change.entries
        ],
    }
