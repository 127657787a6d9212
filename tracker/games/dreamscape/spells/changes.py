"""Changing a spell's figures, by a mod or for good."""

from collections.abc import Iterable

from msgspec.structs import replace

from tracker.games.dreamscape.attack import hit_number
from tracker.games.dreamscape.sheet import SPELL, STATS
from tracker.model.dice import added_dice
from tracker.model.fields import Edit, by_name
from tracker.model.sheet import Item
from tracker.rules.contract.rules import ItemKind, Rules
from tracker.rules.sheets.items import edit_item, item_changes


def _relative(kind: ItemKind, spell: Item, edit: Edit) -> Edit:
    """A value that starts with a sign is a change to the present one."""
    key, value = edit.key, edit.value
    if key in ("damage", "heal", "tag.damage", "tag.heal"):
        if edit.operator != "=":
            value = edit.operator[0] + value
        if value.startswith(("+", "-")):
            value = added_dice(spell.traits.get(key, ""), value, STATS)
        return Edit(key, value)
    field = by_name(kind.fields_for([key])).get(key)
    if field is None or not field.is_number or field.is_flag:
        return edit
    if edit.operator == "=" and value.startswith(("+", "-")):
        edit = Edit(key, value, "+=")
    # A spell that names no hit number still has one.
    return Edit(key, str(edit.applied_to(hit_number(spell)))) if key == "hit" and value else edit


def changed(game: Rules, spell: Item, edits: Iterable[Edit]) -> Item:
    kind = game.kinds[SPELL.name]
    for edit in edits:
        spell = edit_item(kind, spell, [_relative(kind, spell, edit)])
    return spell


def differences(game: Rules, before: Item, after: Item, but: str = "") -> list[str]:
    """Such as `damage 1d6 → 2d6`. The field `but` is left out."""
    kind = game.kinds[SPELL.name]
    shown = replace(kind, fields=tuple(field for field in kind.fields if field.key != but))
    return item_changes(shown, before, after)
