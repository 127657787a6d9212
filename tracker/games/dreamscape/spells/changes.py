"""Changing a spell's figures, by a mod or for good."""

from collections.abc import Iterable

from msgspec.structs import replace

from tracker.games.dreamscape.sheet import POOL_PREFIX, POOLS, SPELL, STATS
from tracker.model.combatant import Item
from tracker.model.dice import added_dice
from tracker.model.fields import Edit
from tracker.rules.contract.rules import Rules
from tracker.rules.sheets.items import edit_item, item_changes


def _relative(spell: Item, edit: Edit) -> Edit:
    """A value that starts with a sign is a change to the present one."""
    key, value = edit.key, edit.value
    if key in ("damage", "heal"):
        if edit.operator != "=":
            value = edit.operator[0] + value
        if value.startswith(("+", "-")):
            value = added_dice(spell.traits.get(key, ""), value, STATS)
        return Edit(key, value)
    is_amount = key in ("complexity", "cost", "level", *POOLS) or key.startswith(POOL_PREFIX)
    is_signed = edit.operator == "=" and value.startswith(("+", "-"))
    return Edit(key, value, "+=") if is_amount and is_signed else edit


def changed(game: Rules, spell: Item, edits: Iterable[Edit]) -> Item:
    for edit in edits:
        spell = edit_item(game.kinds[SPELL.name], spell, [_relative(spell, edit)])
    return spell


def differences(game: Rules, before: Item, after: Item, but: str = "") -> list[str]:
    """Such as `damage 1d6 → 2d6`. The field `but` is left out."""
    kind = game.kinds[SPELL.name]
    shown = replace(kind, fields=tuple(field for field in kind.fields if field.key != but))
    return item_changes(shown, before, after)
