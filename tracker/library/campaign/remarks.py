"""What the GM should be told when a fight's changes meet whatever else has happened to a character."""

from collections.abc import Iterator, Mapping

from tracker.library.campaign.results import as_last_kept, characters
from tracker.library.service import Library
from tracker.model.combatant import Combatant
from tracker.model.library.events import Change, Event, Stock
from tracker.model.sheet import Sheet
from tracker.model.text import listing, quote
from tracker.rules.commands.catalogue import everyone_in
from tracker.rules.fight import Fight
from tracker.rules.sheets.items import owned_item
from tracker.rules.sheets.library_sheet import present_sheet
from tracker.rules.sheets.things import counted
from tracker.timeline.applying import item_at
from tracker.timeline.wording import describe, displaced, label


def as_met(library: Library, fight_id: str, who: Combatant) -> tuple[Sheet | None, tuple[Change, ...] | None]:
    """Their sheet just before the fight's event, and what that does to it."""
    effect = library.timeline.effects.get(fight_id)
    if effect is None or who.origin not in effect.event.parts:
        return None, None
    entry = effect.before.get(who.origin)
    return entry.sheet if entry else None, effect.event.parts[who.origin].changes


def without_a_party(library: Library, fight: Fight) -> list[Combatant]:
    """Of those who were made in the fight."""
    new = [who for who in characters(fight) if who.is_new]
    placed = (
        {each.id for party in library.entries("party") for each in everyone_in(library, party)} if new else ()
    )
    return [who for who in new if who.origin not in placed and library.by_id(who.origin)]


def _on_meeting(
    fight: Fight, who: Combatant, base: Sheet, met: Sheet, new: tuple[Change, ...]
) -> Iterator[str]:
    game, now = fight.game, present_sheet(fight, who)
    for subject, theirs in displaced(game, base, met, new).items():
        command = f"leave {quote(who.name)} {quote(label(game, subject, base, now))}"
        ours = describe(game, subject, base, now)
        yield f"{who.name}: {ours} here replaces {theirs} from elsewhere; {command} has that back."
    for change in new:
        if isinstance(change, Stock) and change.by < 0:
            thing = item_at(met, change.path)
            if (left := thing.stats["count"] if thing else 0) < -change.by:
                spent = counted(change.item.name, -change.by)
                elsewhere = f"what they spent elsewhere had left {left or 'none'}"
                yield f"{who.name} spent {spent} here, but {elsewhere}."


def _on_character(library: Library, fight: Fight, who: Combatant, event: Event, old: Event) -> Iterator[str]:
    entry, (met, changes) = library.by_id(who.origin), as_met(library, event.id, who)
    was = old.parts.get(who.origin)
    is_news = was is None or not old.outcome
    if entry is None or who.base is None:
        if is_news:
            yield f"{who.name} is no longer in the library, so nothing carries over."
        return
    is_made_here = who.is_new and library.was_made_in(who.origin, event.id)
    is_named_here = is_made_here or who.name != who.base.name
    if is_news and is_named_here and entry.name != who.name and library.get("character", who.name):
        yield f"The library has another {who.name}, so this one is called {entry.name} there."
    elif is_made_here and was is None:
        yield f"{entry.name} joins the library."
    if met:
        new = tuple(change for change in changes or () if is_news or (was and change not in was.changes))
        yield from _on_meeting(fight, who, as_last_kept(who, who.base), met, new)
        lacking = [item.name for item in who.base.items if not owned_item(met, item.kind, item.name)]
        if who.is_new and not is_made_here and is_news and lacking:
            yield (
                f"{who.name} joined the library through another fight, without {listing(lacking, 'and')}; "
                f"keep {quote(who.name)} force stores this fight's sheet instead."
            )


def remarks_on(
    library: Library, fight: Fight, id: str, old: Event | None, members: Mapping[str, set[str]]
) -> list[str]:
    """`old` is the fight's event as it was before this step, and `members` who was then in each party."""
    event, old, remarks = library.timeline.get(id) or Event(id), old or Event(id), []
    if old.outcome and event.outcome and old.fight != event.fight:
        remarks.append(f"This is a copy of {old.fight}, so its end takes the place of that one's.")
    for who in characters(fight):
        if who.origin in event.parts:
            remarks += _on_character(library, fight, who, event, old)
    for party in filter(None, map(library.by_id, members.keys() & event.parts.keys())):
        joined = [each.name for each in everyone_in(library, party) if each.id not in members[party.id]]
        remarks += [f"{name} is now in the party {party.name}." for name in joined]
    if event.outcome and not old.outcome and (alone := without_a_party(library, fight)):
        names = listing((who.name for who in alone), "and", 6)
        remarks.append(f"{names} can be in a party: `join NAME` takes one that you have, or makes a new one.")
    return remarks
