"""Library entries in words and as JSON."""

from collections.abc import Iterable
from typing import Any

from tracker.library.editing import kinds
from tracker.model.entries import Entry, describe_members
from tracker.model.text import loose
from tracker.rules import sheet
from tracker.rules.contract.game import Game


def in_order(game: Game, cards: Iterable[Entry]) -> list[Entry]:
    rank = {kind: index for index, kind in enumerate(kinds(game))}
    return sorted(cards, key=lambda card: (rank[card.kind], loose(card.name)))


def describe_entry(game: Game, card: Entry) -> str:
    if card.item:
        return sheet.item_summary(game.kinds[card.kind], card.item)
    if card.sheet is None:
        return describe_members(card.members) or ", ".join(card.characters)
    who = card.sheet
    tracks = [(spec.label, who.tracks[name]) for name, spec in game.tracks.items() if name in who.tracks]
    figures = [f"{label} {f'{track.now}/' * bool(track.lost)}{track.max}" for label, track in tracks]
    return ", ".join([*figures, *(item.name for item in who.items[:8]), *["…"] * (len(who.items) > 8)])


def entry_json(card: Entry) -> dict[str, Any]:
    owner = card.sheet or card.item
    found: dict[str, Any] = {"name": card.name, "kind": card.kind, "stats": owner.stats if owner else {}}
    if who := card.sheet:
        found |= {
            "side": who.side,
            "items": [{"kind": i.kind, "name": i.name} | i.stats | i.traits for i in who.items],
        }
        found["tracks"] = {name: {"now": track.now, "max": track.max} for name, track in who.tracks.items()}
    if owner:
        return found | {"traits": owner.traits}
    members = [{"name": member.sheet.name, "count": member.count} for member in card.members]
    return found | {"characters": card.characters, "members": members}
