"""Making the players' version of a party's timeline. Sheets are compared only as their players know them."""

from collections.abc import Container, Iterator
from contextlib import suppress
from heapq import merge
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from tracker.library.campaign.outcome import outcome_of
from tracker.library.campaign.results import characters
from tracker.library.folder_cache import FolderCache
from tracker.library.service import Library
from tracker.model.errors import Refusal
from tracker.model.library.entries import Entry, creature_entry
from tracker.model.library.events import Event
from tracker.model.sheet import Sheet
from tracker.players.items import with_known_items
from tracker.players.sheets import known_sheet
from tracker.public.chronicle import Chapter, Chronicle
from tracker.rules.commands.catalogue import everyone_in
from tracker.rules.contract.rules import Rules
from tracker.rules.sheets.library_sheet import present_sheet
from tracker.rules.sheets.outdated import up_to_date
from tracker.rules.visibility import known
from tracker.storage.fight_file import FightFile
from tracker.storage.listing import Listed
from tracker.timeline.differences import between
from tracker.timeline.timeline import Effect
from tracker.timeline.wording import describe, is_minor, label, party_changes, subjects_of


class _Happening(NamedTuple):
    effect: Effect
    members: set[str]
    """Who was in the party just before it, or just after."""


def _by_name(sheet: Sheet) -> Sheet:
    """An id could tell two items apart that look the same."""
    items = tuple([replace(item, id=item.name.casefold(), links={}) for item in sheet.items])
    return replace(sheet, items=items, used_up=())


def _sheet_words(game: Rules, was: Sheet, now: Sheet, is_fight: bool) -> list[str]:
    before = _by_name(known_sheet(game.usual, was, now.traits.get("alias", "")))
    after = _by_name(known_sheet(game.usual, now))
    changes = [change for change in between(game, before, after) if not is_minor(game, change)]
    words = []
    for subject in subjects_of(changes):
        is_full = subject.part == "lost" and not after.tracks[subject.key].lost and not is_fight
        name = label(game, subject, before, after)
        words.append(f"{name} full again" if is_full else describe(game, subject, before, after))
    return words


class _Telling:
    def __init__(self, library: Library, party: Entry) -> None:
        self.library, self.game, self.party = library, library.game, party
        self._others: dict[str, list[Effect]] = {}
        for effect in library.timeline.effects.values():
            if effect.event.belongs_to and effect.event.fight:
                self._others.setdefault(effect.event.belongs_to, []).append(effect)

    def _members(self, party: Entry | None) -> list[str]:
        return [each.id for each in everyone_in(self.library, party)] if party else []

    def _name(self, id: str) -> str:
        entry = self.library.timeline.now.get(id) or self.library.by_id(id)
        return entry.sheet.traits.get("alias", entry.name) if entry and entry.sheet else self.party.name

    def happenings(self) -> Iterator[_Happening]:
        """Latest first. A fight is theirs if anyone was in it who is, or was later, in the party."""
        timeline, members = self.library.timeline, set(self._members(self.party))
        ever = members.copy()
        for event in reversed(timeline.events):
            effect, around = timeline.effects[event.id], members
            if self.party.id in effect.after:
                members = set(self._members(effect.before[self.party.id]))
                around = members | set(self._members(effect.after[self.party.id]))
                ever |= members
            if event.outcome:
                around = around | (ever & event.parts.keys())
            is_chapter = event.when and (event.outcome or not event.fight)
            if is_chapter and effect.after.keys() & {self.party.id, *around}:
                yield _Happening(effect, around)

    def of_fight(self, own: _Happening) -> dict[str, list[str]]:
        """With what was kept from it before its end, and what was played after."""
        event = own.effect.event
        run = [own, *(_Happening(effect, own.members) for effect in self._others.get(event.id, ()))]
        return self.changes(sorted(run, key=lambda each: each.effect.event.position), event.unseen)

    def _told(self, id: str, before: Entry | None, after: Entry, is_fight: bool) -> Iterator[tuple[str, str]]:
        if id == self.party.id:
            was, now = self._members(before), self._members(after)
            yield from ((each, "joins the party") for each in now if each and each not in was)
            yield from ((each, "leaves the party") for each in was if each and each not in now)
            purses = [(each, _by_name(with_known_items(each.purse))) for each in (before or after, after)]
            seen = [Entry("party", each.name, rules=each.rules, purse=purse) for each, purse in purses]
            yield from ((id, words) for words in party_changes(self.game, *seen))
        elif before and before.sheet and after.sheet:
            yield from ((id, words) for words in _sheet_words(self.game, before.sheet, after.sheet, is_fight))

    def changes(self, run: list[_Happening], unseen: Container[str] = ()) -> dict[str, list[str]]:
        """The net change to each, from events that are given in order."""
        spans: dict[str, list[tuple[Entry | None, Entry]]] = {self.party.id: []}
        for effect, members in run:
            for id in (id for id in effect.after if id in members or id == self.party.id):
                own, before = spans.setdefault(id, []), effect.before[id]
                if id != self.party.id and not before and id in effect.event.firsts:
                    before = up_to_date(self.game, effect.event.firsts[id])
                if own and own[-1][1] is before:
                    before, _ = own.pop()
                own.append((before, effect.after[id]))
        is_fight, told = bool(run[0].effect.event.fight), dict[str, list[str]]()
        for id, own in spans.items():
            for whose, words in (each for span in own for each in self._told(id, *span, is_fight)):
                told.setdefault(whose, []).append(words)
        order = [*self._members(self.party), *sorted(told.keys() - {self.party.id}), self.party.id]
        return {self._name(id): told[id] for id in order if id in told and id not in unseen}

    def interlude(self, latest_first: list[_Happening]) -> Iterator[Chapter]:
        """Its date is that of the last thing in it that the players know of."""
        if changes := self.changes(latest_first[::-1]):
            last = next((each for each in latest_first if self.changes([each])), latest_first[0])
            yield Chapter("", last.effect.event.when, "", changes)


def _unrecorded(saves: list[Listed], library: Library, members: set[str]) -> Iterator[_Happening]:
    """Fights whose saves say that they ended, though the timeline has never heard of them."""
    for listed in saves:
        with suppress(Refusal):
            if listed.ended and library.timeline.get(listed.id) is None:
                fight, when = FightFile(Path(listed.path)).load().fight, int(listed.played)
                event = Event(listed.id, when=when, fight=listed.name, outcome=outcome_of(fight))
                everyone = [who for who in characters(fight) if who in known(fight)]
                before = {who.origin: creature_entry(who.base) if who.base else None for who in everyone}
                after = {who.origin: creature_entry(present_sheet(fight, who)) for who in everyone}
                yield _Happening(Effect(event, before, after, False), members)


def latest_first(cache: FolderCache, library: Library, party: Entry) -> Iterator[Chapter]:
    """Each chapter is worked out only as it is reached."""
    telling, members = _Telling(library, party), {each.id for each in everyone_in(library, party)}
    saves = cache.fights_with(library.game.key, members)
    names = {fight.id: fight.name for fight in reversed(saves) if fight.id}
    happenings = merge(
        telling.happenings(), _unrecorded(saves, library, members), key=lambda each: -each.effect.event.when
    )
    for is_fight, run in groupby(happenings, key=lambda each: bool(each.effect.event.fight)):
        if not is_fight:
            yield from telling.interlude(list(run))
            continue
        for each in run:
            event = each.effect.event
            yield Chapter(names.get(event.id, event.fight), event.when, event.outcome, telling.of_fight(each))


def chronicle(cache: FolderCache, library: Library, party: Entry) -> Chronicle:
    return Chronicle(party.name, library.game.title, list(latest_first(cache, library, party))[::-1])
