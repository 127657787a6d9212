"""How a library entry has changed, in words."""

from tracker.library.campaign.wording import sheet_changes
from tracker.model.library.entries import Entry, EntryChange, describe_members
from tracker.rules.contract.rules import Rules
from tracker.rules.sheets.items import arrow, item_changes


def _who_is_in(entry: Entry) -> str:
    return ", ".join(
        filter(
            None,
            [*(each.name for each in (*entry.parties, *entry.characters)), describe_members(entry.members)],
        )
    )


def entry_changes(game: Rules, change: EntryChange) -> list[str]:
    before, after = change.before, change.after
    if before is None or after is None:
        return [f"a new {change.entry.kind}" if after else "deleted"]
    if before.sheet and after.sheet:
        return sheet_changes(game, before.sheet, after.sheet)
    if before.item and after.item:
        return item_changes(game.kinds[after.kind], before.item, after.item)
    changes = [arrow("name", before.name, after.name)] if before.name != after.name else []
    if _who_is_in(before) != _who_is_in(after):
        changes.append(arrow("has", _who_is_in(before), _who_is_in(after)))
    return changes or ["its set-up is changed"]
