"""What a character takes from a fight into the library."""

from __future__ import annotations

from msgspec.structs import replace

from tracker.model.combatant import Combatant, Track
from tracker.model.text import listing
from tracker.rules.ask import Ask
from tracker.rules.commands.catalogue import Draft
from tracker.rules.contract.rules import Rules
from tracker.rules.fight import Fight
from tracker.rules.sheet import is_pool


def carry_over(game: Rules, source: Combatant, onto: Combatant) -> Combatant:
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


def carry_wounds(before: Fight, fight: Fight, draft: Draft, ask: Ask) -> None:
    """When a fight ends, library characters take on its wounds.

    Later changes follow too, unless the character has been hurt or healed elsewhere since.
    """
    game, carried = fight.game, []
    for who in fight.combatants.values():
        rejoined = who.id not in fight.scene.order and any(w.origin == who.origin for w in fight.roster)
        entry = draft.catalogue.by_id(who.origin) if who.origin and not rejoined else None
        if who.origin and not rejoined and entry is None and not before.scene.ended:
            ask.say("keep saves them as they are now")
            ask.note("{} is no longer in the library, so nothing carries over", who, tone="reminder")
        if entry is None or entry.sheet is None or entry.id in draft.changes:
            continue
        sheet = carry_over(game, who, entry.sheet)
        if before.scene.ended:
            was = before.combatants.get(who.id, who)
            if sheet == entry.sheet or carry_over(game, was, entry.sheet) != entry.sheet:
                continue
        draft.put(replace(entry, sheet=sheet))
        carried.append(who.name)
    if carried:
        ask.say("the next fight begins with these wounds and pools, for {}", listing(carried, "and"))
        ask.note("Carried over")
