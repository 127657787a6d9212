"""Sheets that were written under another version of a game's file."""

from collections.abc import Callable, Container, Iterator, Mapping
from functools import cache, lru_cache, partial
from typing import TypeVar

from msgspec.structs import replace

from tracker.model import fields
from tracker.model.errors import Refusal
from tracker.model.fields import Field
from tracker.model.library.entries import Entry
from tracker.model.sheet import Item, Sheet, Track
from tracker.rules.contract.rules import Rules
from tracker.rules.tag_stats import fitted

V = TypeVar("V")
_OF_ONE_FIGHT = ("used",)


def leftovers(game: Rules, sheet: Sheet) -> dict[str, int | str]:
    """What is on the sheet that this version has no use for. It stays there until the GM drops it."""
    if not game.source:
        return {}
    values: dict[str, int | str] = {**sheet.stats, **sheet.traits}
    left = {
        key: value
        for key, value in values.items()
        if key not in game.field_names and key not in _OF_ONE_FIGHT
    }
    used = {key: track.now for key, track in sheet.tracks.items() if track.lost or track.fixed}
    return left | _but(used, game.tracks)


def spare_figures(game: Rules, item: Item) -> set[str]:
    if not game.source:
        return set()
    return {*item.stats, *item.traits} - {field.key for field in game.kinds[item.kind].fields}


def _sheets_in(entry: Entry) -> list[Sheet]:
    return [*filter(None, [entry.sheet]), *(member.combatant.sheet for member in entry.members)]


def _items_in(entry: Entry) -> list[Item]:
    return [*filter(None, [entry.item]), *(item for sheet in _sheets_in(entry) for item in sheet.items)]


def _with_sheets(entry: Entry, change: Callable[[Sheet], Sheet]) -> Entry:
    members = tuple(
        replace(member, combatant=replace(member.combatant, sheet=change(member.combatant.sheet)))
        for member in entry.members
    )
    return replace(entry, sheet=entry.sheet and change(entry.sheet), members=members)


def leftovers_in(game: Rules, entry: Entry) -> set[str]:
    of_sheets = {key for sheet in _sheets_in(entry) for key in leftovers(game, sheet)}
    return of_sheets.union(*(spare_figures(game, item) for item in _items_in(entry)))


def _but(values: dict[str, V], keys: Container[str]) -> dict[str, V]:
    return {key: value for key, value in values.items() if key not in keys}


def without_leftovers(game: Rules, entry: Entry) -> Entry:
    def of_item(item: Item) -> Item:
        spare = spare_figures(game, item)
        return replace(item, stats=_but(item.stats, spare), traits=_but(item.traits, spare))

    def of_sheet(sheet: Sheet) -> Sheet:
        spare, items = leftovers(game, sheet), tuple(map(of_item, sheet.items))
        stats, traits = _but(sheet.stats, spare), _but(sheet.traits, spare)
        tracks = {key: Track(track.max) if key in spare else track for key, track in sheet.tracks.items()}
        return replace(sheet, stats=stats, traits=traits, tracks=tracks, items=items)

    return replace(_with_sheets(entry, of_sheet), item=entry.item and of_item(entry.item))


@lru_cache(maxsize=4096)
def _fault_in(field: Field, value: int | str) -> str:
    try:
        field.parse(str(value))
    except Refusal as fault:
        return str(fault)
    return ""


def _first_fault(described: Mapping[str, Field], owner: Sheet | Item) -> str:
    values: dict[str, int | str] = {**owner.stats, **owner.traits}
    faults = (_fault_in(described[key], value) for key, value in values.items() if key in described)
    return next(filter(None, faults), "")


@cache
def _fields_of(game: Rules, kind: str) -> dict[str, Field]:
    return fields.by_name(game.kinds[kind].fields)


def misfit(game: Rules, item: Item) -> str:
    """Why this version cannot read one of the item's figures, if it cannot."""
    return _first_fault(_fields_of(game, item.kind), item)


def misfits(game: Rules, entry: Entry) -> Iterator[tuple[str, str]]:
    """Each sheet and item of the entry with a value that this version would not take, and why."""
    for sheet in _sheets_in(entry):
        if fault := _first_fault(game.field_names, sheet):
            yield sheet.name, fault
    for item in _items_in(entry):
        if fault := misfit(game, item):
            yield entry.name if item is entry.item else f"{entry.name}'s {item.name}", fault


@cache
def _default_stats(game: Rules) -> dict[str, int]:
    return fields.defaults(game.fields)[0]


def _up_to_date(game: Rules, sheet: Sheet) -> Sheet:
    if sheet.side == "event":
        return sheet
    return fitted(game.usual, replace(sheet, stats=_default_stats(game) | sheet.stats), sheet)


def up_to_date(game: Rules, entry: Entry) -> Entry:
    """With each new stat at its default, each new track, and the maxima that this version gives."""
    return _with_sheets(entry, partial(_up_to_date, game)) if game.source else entry
