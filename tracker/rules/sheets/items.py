"""Making, editing and giving the things on a sheet."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from tracker.model import fields
from tracker.model.errors import MAX_NAME, Refusal
from tracker.model.fields import Edit
from tracker.model.sheet import THING, Item, Sheet
from tracker.model.text import parse_name, unknown
from tracker.rules.ask import Ask, Lenient
from tracker.rules.contract.rules import ItemKind, Rules
from tracker.rules.sheets.links import linked, named_among
from tracker.rules.sheets.saves import SAID_WITH_IT, calls_for_a_save, save_in_words


def new_item(kind: ItemKind, name: str) -> Item:
    return Item(kind.name, name, *fields.defaults(kind.fields))


def _drop_idle(kind: ItemKind, edits: list[Edit], stats: dict[str, int], traits: dict[str, str]) -> None:
    """A value goes with the one that it needs, and cannot be given without it."""
    for field in kind.fields:
        if field.needs and field.needs not in traits and fields.value_of(field, stats, traits) is not None:
            if any(edit.key == field.key for edit in edits):
                label = fields.by_name(kind.fields)[field.needs].label
                raise Refusal(f"{field.key} does nothing without {field.needs}=; give “{label}” first.")
            fields.store(field, Edit(field.key, ""), stats, traits)


def _zero_defaults(kind: ItemKind, edits: list[Edit], was: Item, traits: dict[str, str]) -> None:
    for field in kind.fields:
        if field.zeroed_by and field.zeroed_by <= traits.keys() and not field.zeroed_by <= was.traits.keys():
            is_given = any(edit.key == field.key for edit in edits)
            if not is_given and traits.get(field.key) == field.default:
                traits[field.key] = "0"


def edit_item(kind: ItemKind, item: Item, edits: Iterable[Edit]) -> Item:
    edits = list(edits)
    named = fields.by_name(kind.fields_for(edit.key for edit in edits))
    name, stats, traits = item.name, item.stats.copy(), item.traits.copy()
    for change in edits:
        if change.key == "name":
            name = parse_name(change.value)
        elif change.key in named:
            fields.store(named[change.key], change, stats, traits)
        else:
            raise unknown(f"{kind.name} key", change.key, list(named))
    _drop_idle(kind, edits, stats, traits)
    _zero_defaults(kind, edits, item, traits)
    links = {key: id for key, id in item.links.items() if traits.get(key) == item.traits.get(key)}
    return replace(item, name=name, stats=stats, traits=traits, links=links)


def item_summary(kind: ItemKind, item: Item, minor: bool = True) -> str:
    """`damage 1d6+STR, hit 14, ranged`, with or without its minor fields."""
    described, parts = [field for field in kind.fields_for(item.stats) if minor or not field.is_minor], []
    if calls_for_a_save(item):
        parts.append(save_in_words(item, has_target=kind.has_field("save.target")))
        described = [field for field in described if field.key not in SAID_WITH_IT]
    for field in described:
        if value := fields.shown(field, item.stats, item.traits):
            flag = field.label.lower() if field.inferred else field.key
            parts.append(flag if field.is_flag else f"{field.key} {value}")
    return ", ".join(parts)


def owned_item(sheet: Sheet, kind: str, name: str) -> Item | None:
    return next((item for item in sheet.owned(kind) if item.name.casefold() == name.casefold()), None)


def give_item(game: Rules, ask: Ask, sheet: Sheet, like: Item, edits: Sequence[Edit]) -> tuple[Sheet, Item]:
    """The sheet with its item of that name edited, or with a new one like it; and that item."""
    sheet = linked(game, sheet)
    old = owned_item(sheet, like.kind, like.name)
    item = edit_item(game.kinds[like.kind], old or like, edits)
    if owned_item(sheet, item.kind, item.name) not in (old, None):
        raise Refusal(f"{sheet.name} already has a {item.kind} called {item.name}.")
    sheet = linked(game, game.equip(ask, sheet, item, old, {edit.key for edit in edits}))
    return sheet, owned_item(sheet, item.kind, item.name) or item


def with_new_item(game: Rules, who: Sheet, item: Item, given: Iterable[str] = ()) -> Sheet:
    """The sheet with one more item, which the game puts in hand or on unless `given` says."""
    decided = {field.key for field in game.kinds[item.kind].fields if field.inferred} & set(given)
    return game.equip(Lenient(), who, item, None, decided)


def another(sheet: Sheet, item: Item) -> Item:
    """The item under a name that the sheet lacks: Sabre 2, or for a thing, whose 2 is a count, Potion #2."""
    name, number, mark = item.name, 1, "#" if item.kind == THING else ""
    while named_among(sheet.owned(item.kind), name):
        number += 1
        name = f"{item.name[: MAX_NAME - 5]} {mark}{number}"
    return replace(item, name=name)


def arrow(label: str, before: object, after: object) -> str:
    return f"{label} {before or '–'} → {after or '–'}"


def item_changes(kind: ItemKind, before: Item, after: Item) -> list[str]:
    changes = [arrow("name", before.name, after.name)] if before.name != after.name else []
    for field in kind.fields_for(before.stats | after.stats):
        old, new = (fields.shown(field, item.stats, item.traits) for item in (before, after))
        if old == new:
            continue
        if field.is_flag:
            changes.append(field.label.lower() if new else f"no longer {field.label.lower()}")
        else:
            changes.append(arrow(field.key, old, new))
    return changes
