"""What a library holds, and what commands may ask of it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

from msgspec.structs import replace

from tracker.core.fight import Fight
from tracker.core.state import Combatant, Item, Record, Track
from tracker.core.tracks import refit

if TYPE_CHECKING:
    from tracker.core.game import Game

CREATURE_KINDS = ("character", "foe")


class Member(Record, frozen=True):
    """Some alike combatants in a prepared encounter."""

    sheet: Combatant
    count: int = 1


class Card(Record, frozen=True):
    """One library entry: a character, foe, piece of gear, party or encounter."""

    kind: str
    name: str
    sheet: Combatant | None = None
    item: Item | None = None
    characters: tuple[str, ...] = ()
    """By name, so that they arrive with the wounds they have by then."""
    members: tuple[Member, ...] = ()
    rules: dict[str, str] = {}
    traits: dict[str, str] = {}

    @property
    def key(self) -> str:
        return card_key(self.kind, self.name)


class CardChange(Record, frozen=True):
    after: Card | None
    before: Card | None

    def reversed(self) -> CardChange:
        return CardChange(self.before, self.after)


class Shelf(Protocol):
    def get(self, kind: str, name: str) -> Card | None: ...

    def cards(self, *kinds: str) -> list[Card]: ...

    def is_own(self, card: Card) -> bool:
        """Whether the GM made or changed it."""

    def put(self, card: Card) -> None:
        """Store the card once the action is complete."""


def card_key(kind: str, name: str) -> str:
    """Characters and foes share their names, since `add` takes either."""
    return f"{'creature' if kind in CREATURE_KINDS else kind}:{name.casefold()}"


def creature_card(sheet: Combatant) -> Card:
    return Card("character" if sheet.side == "pc" else "foe", sheet.name, sheet)


def is_pool(game: Game, key: str) -> bool:
    return bool(game.pool_prefix) and key.startswith(game.pool_prefix)


def for_library(game: Game, who: Combatant, name: str) -> Combatant:
    """The sheet without anything that belongs to one fight. Only player characters keep their wounds."""
    items = []
    for kind in game.item_kinds:
        for item in who.owned(kind.name):
            keys = {field.key for field in kind.fields}
            items.append(replace(item, stats={k: v for k, v in item.stats.items() if k in keys}))
    sheet = Combatant(
        name,
        side=who.side,
        stats={k: v for k, v in who.stats.items() if k in game.field_names or is_pool(game, k)},
        traits={k: v for k, v in who.traits.items() if k in game.field_names},
        items=tuple(items),
        defend=who.defend,
        note=who.note,
    )
    tracks = {}
    for key, track in refit(Fight.new(game), sheet).tracks.items():
        had = who.tracks.get(key, track)
        tracks[key] = replace(had if had.fixed else track, temp=0, lost=had.lost if who.side == "pc" else 0)
    return replace(sheet, tracks=tracks)


def carry_over(game: Game, source: Combatant, onto: Combatant) -> Combatant:
    """`onto`, with the wounds, pools and consequences of `source`."""

    def carries(key: str) -> bool:
        return is_pool(game, key) or (key in game.field_names and game.field_names[key].carries)

    def wounded(track: Track, like: Track) -> Track:
        """Someone whose maximum was raised for one fight is not felled by its going back."""
        return replace(
            track, lost=min(like.lost, max(0, track.max - 1)) if like.now else max(like.lost, track.max)
        )

    tracks = {key: wounded(track, source.tracks.get(key, track)) for key, track in onto.tracks.items()}
    return replace(
        onto,
        stats={k: v for k, v in onto.stats.items() if not carries(k)}
        | {k: v for k, v in source.stats.items() if carries(k)},
        traits={k: v for k, v in onto.traits.items() if not carries(k)}
        | {k: v for k, v in source.traits.items() if carries(k)},
        tracks=tracks,
    )
