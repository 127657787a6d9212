"""What a character takes from a fight into the library."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec.structs import replace

from tracker.library.draft import LibraryDraft
from tracker.library.service import Library
from tracker.model.combatant import Combatant, Track
from tracker.model.entries import Entry, EntryChange
from tracker.model.text import listing
from tracker.rules.ask import Ask
from tracker.rules.contract.game import Game
from tracker.rules.fight import Fight
from tracker.rules.sheet import is_pool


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


def carry_wounds(before: Fight, fight: Fight, shelf: LibraryDraft, ask: Ask) -> None:
    """When a fight ends, library characters take on its wounds.

    Later changes follow too, unless the character has been hurt or healed elsewhere since.
    """
    game, carried = fight.game, []
    for who in fight.combatants.values():
        rejoined = who.id not in fight.scene.order and any(w.origin == who.origin for w in fight.roster)
        card = shelf.get("character", who.origin) if who.origin and not rejoined else None
        if who.origin and not rejoined and card is None and not before.scene.ended:
            ask.say("keep saves them as they are now")
            ask.note("{} is no longer in the library, so nothing carries over", who, tone="reminder")
        if card is None or card.sheet is None or card.key in shelf.changes:
            continue
        sheet = carry_over(game, who, card.sheet)
        if before.scene.ended:
            was = before.combatants.get(who.id, who)
            if sheet == card.sheet or carry_over(game, was, card.sheet) != card.sheet:
                continue
        shelf.put(replace(card, sheet=sheet))
        carried.append(who.name)
    if carried:
        ask.say("the next fight begins with these wounds and pools, for {}", listing(carried, "and"))
        ask.note("Carried over")


def apply_changes(library: Library, changes: Iterable[EntryChange]) -> list[str]:
    """Make the changes, sparing whatever the GM has done to those cards since. Returns remarks."""
    remarks = []
    with library.editing():
        for change in changes:
            card = change.after or change.before
            assert card
            present = library.get(card.kind, card.name)
            if present in (change.before, change.after):
                library.put(change.after) if change.after else library.forget(card)
            elif merged := _with_same_wounds(library, present, change):
                library.put(merged)
            else:
                remarks.append(f"{card.name} has changed in the library since, so it was left as it is.")
    return remarks


def _with_same_wounds(library: Library, present: Entry | None, change: EntryChange) -> Entry | None:
    """The card with the change's wounds, if it was edited meanwhile but neither hurt nor healed."""
    old, new = (card.sheet if card else None for card in (change.before, change.after))
    if not (present and present.sheet and old and new):
        return None
    game = library.game
    if carry_over(game, new, old) != new or carry_over(game, old, present.sheet) != present.sheet:
        return None
    return replace(present, sheet=carry_over(game, new, present.sheet))
