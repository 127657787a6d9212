"""How a library entry has changed, in words."""

from tracker.library.campaign.wording import sheet_changes
from tracker.library.editing import who_is_in
from tracker.model.library.entries import EntryChange
from tracker.rules.contract.rules import Rules
from tracker.rules.sheets.items import arrow, item_changes


def entry_changes(game: Rules, change: EntryChange) -> list[str]:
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
