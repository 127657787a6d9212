"""What a fight has done to its characters and their party, as changes. It depends on the fight alone."""

from collections.abc import Container, Iterator, Mapping
from itertools import takewhile
from typing import NamedTuple

from msgspec.structs import replace

from tracker.model.combatant import Combatant, Pause, Progress
from tracker.model.fields import split_phrases
from tracker.model.library.entries import Entry
from tracker.model.library.events import Change, Difference, Gain, Lose, Refill, Set, Take
from tracker.model.scene import PartyHere
from tracker.model.sheet import GEAR, Item, Sheet
from tracker.model.value_paths import ValuePath
from tracker.rules.contract.rules import Rules
from tracker.rules.fight import Fight
from tracker.rules.sheets.library_sheet import present_sheet
from tracker.rules.sheets.resting import rested
from tracker.timeline.differences import between, between_parties

REST, JOINING = ValuePath("own", "rest"), ValuePath("own", "party")
"""These can be left behind, though they are on no sheet."""


def characters(fight: Fight) -> list[Combatant]:
    """Everyone whom the library knows or will know, whether or not they are still in the order."""
    linked = [who for who in fight.combatants.values() if who.base]
    latest = {
        who.origin: who for who in sorted(linked, key=lambda who: (who.id in fight.scene.order, who.id))
    }
    return [
        who
        for who in linked
        if latest[who.origin] is who and (not who.is_new or who.kept or _stays(fight, who))
    ]


def _stays(fight: Fight, who: Combatant) -> bool:
    return who.id in fight.scene.order and (who.side == "pc" or bool(fight.scene.round))


def is_counted(fight: Fight) -> bool:
    """Whether the library should have anything from it."""
    return fight.scene.ended or any(who.kept for who in fight.combatants.values())


def progress(fight: Fight, who: Combatant) -> Progress:
    return Progress(present_sheet(fight, who), who.gains, who.pauses)


def paused(
    fight: Fight, who: Combatant, is_rest: bool = False, opens: str = "", closes: str = ""
) -> Combatant:
    pause = Pause(present_sheet(fight, who), who.gains, is_rest, opens, closes)
    return fight.change(who, pauses=(*who.pauses, pause))


def as_last_kept(who: Combatant, base: Sheet) -> Sheet:
    """What the changes in the fight's own event start from."""
    before_the_end = takewhile(lambda pause: not pause.opens, who.pauses)
    return [base, *(pause.sheet for pause in before_the_end if pause.closes)][-1]


def gear_brought(fight: Fight) -> dict[str, Item]:
    """What the characters came in with, by id."""
    bases = filter(None, (who.base for who in fight.combatants.values()))
    return {item.key: item for base in bases for item in base.items if item.kind in GEAR}


def left_behind(fight: Fight, who: Combatant) -> set[ValuePath]:
    """A piece of gear that changed hands is left behind by both, or by neither."""
    anyones = (subject for each in fight.combatants.values() for subject in each.left_behind)
    return {*who.left_behind, *(subject for subject in anyones if subject.key in GEAR)}


class EventKey(NamedTuple):
    """Which of a fight's events, by the stamps of the pauses around it. The fight's own has neither."""

    opened: str = ""
    closed: str = ""

    @property
    def rank(self) -> tuple[str, bool, str]:
        return self.opened, not self.closed, self.closed


def stretches(
    game: Rules, base: Sheet, done: Progress, gear: Mapping[str, Item], but: Container[ValuePath] = ()
) -> Iterator[list[Change]]:
    """The changes up to each pause, and then those since the last. A rest starts the stretch after it."""
    gains, rest = dict[ValuePath, int](), list[Change]()
    for pause in (*done.pauses, Pause(done.sheet, done.gains)):
        gained = {path: by - gains.get(path, 0) for path, by in pause.gains}
        yield [*rest, *between(game, base, pause.sheet, gained, gear, but)]
        base = rested(game, pause.sheet) if pause.is_rest else pause.sheet
        gains, rest = dict(pause.gains), [Refill()] if pause.is_rest and REST not in but else []


def _event_keys(pauses: tuple[Pause, ...]) -> list[EventKey]:
    """One for each stretch."""
    keys = [EventKey()]
    for pause in pauses:
        if pause.closes:
            keys = [EventKey(each.opened, pause.closes) if each == keys[-1] else each for each in keys]
        keys.append(EventKey(pause.opens or keys[-1].opened))
    return keys


def results_by_event(fight: Fight, is_over: bool) -> dict[EventKey, dict[str, list[Change]]]:
    """By event, in order, and then by character. Until the end, only what was kept is due."""
    events: dict[EventKey, dict[str, list[Change]]] = {EventKey(): {}}
    gear, held = gear_brought(fight), set[str]()
    # Newcomers are first, since what they start with may be taken by another.
    for who in sorted(characters(fight), key=lambda who: not who.is_new):
        done = progress(fight, who) if is_over else who.kept
        if who.base and done:
            held.update(item.key for item in done.sheet.items)
            own = stretches(fight.game, who.base, done, gear, left_behind(fight, who))
            for key, changes in zip(_event_keys(done.pauses), own, strict=True):
                if changes or who.id in fight.scene.order or who.seen or who.kept:
                    events.setdefault(key, {}).setdefault(who.origin, []).extend(changes)
    lists = [changes for by_character in events.values() for changes in by_character.values()]
    arrived = {change.path for changes in lists for change in changes if isinstance(change, Take | Gain)}
    passed = [Lose(path) for path in arrived if path.key in GEAR and path.name in held]
    for changes in lists:
        # The taker's change moves it. If the giver's came first, there would be nothing left to take.
        changes[:] = [change for change in changes if change not in passed]
    return {key: events[key] for key in sorted(events, key=lambda key: key.rank)}


def party_before_and_after(fight: Fight, party: PartyHere) -> tuple[Entry, Entry]:
    scene = fight.scene
    before = Entry(
        "party",
        party.name,
        rules=party.rules,
        purse=party.purse,
        notes=party.notes,
        conditions=party.conditions,
    )
    notes = tuple(split_phrases(scene.note))
    return before, replace(
        before, rules=party.rules | scene.ruled, purse=scene.purse, notes=notes, conditions=scene.conditions
    )


def party_results(fight: Fight, party: PartyHere) -> list[Difference]:
    """Its purse, house rules, conditions and notes, before anything is left behind."""
    return between_parties(fight.game, *party_before_and_after(fight, party))


def newcomers(fight: Fight, party: PartyHere) -> list[Combatant]:
    """Those who get a place in it, if it was the only party added to the fight, or is in it whole."""
    here, added = {who.origin for who in fight.roster}, fight.scene.parties.keys()
    has_fought = added == {party.id} if added else here.issuperset(party.members)
    new = [who for who in characters(fight) if who.is_new and who.origin not in party.members]
    return new if has_fought and not here.isdisjoint(party.members) else []


def due_to_party(fight: Fight, party: PartyHere) -> list[Change]:
    joining = [who for who in newcomers(fight, party) if JOINING not in who.left_behind]
    changes = [
        each for each in party_results(fight, party) if each.path.subject not in fight.scene.left_behind
    ]
    return [*(Set(ValuePath("member", who.origin), who.name) for who in joining), *changes]
