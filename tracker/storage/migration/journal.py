"""A timeline from format 2's journal, which held entries before and after, and each fight's balance."""

from collections.abc import Mapping

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tracker.model.library.entries import Entry
from tracker.model.library.events import Add, Change, Event, Part, Refill, Stock
from tracker.model.library.journal import Write
from tracker.model.sheet import THING, Sheet, with_stats
from tracker.model.value_paths import Amount, ValuePath
from tracker.rules.contract.rules import Rules
from tracker.rules.sheets.resting import rested
from tracker.rules.sheets.things import find_thing
from tracker.storage.migration import Document, ReadSegment, as_damage, from_2, unsealed
from tracker.timeline.applying import applied_to_entry
from tracker.timeline.differences import between, between_entries
from tracker.timeline.events import beginning, fingerprint, opposite, part_for, withheld_from
from tracker.timeline.timeline import Timeline
from tracker.timeline.wording import told


class _Share(Struct):
    """One fight's part in one character."""

    amounts: tuple[Amount, ...] = ()
    party: str = ""


class _Episode(Struct):
    id: str
    name: str
    shares: dict[str, _Share] = {}
    ended: bool = False
    when: int = 0
    follows: int = 0
    outcome: str = ""


class _Edit(Struct):
    before: Entry | None
    after: Entry | None
    episode: str = ""
    shares: tuple[_Share | None, _Share | None] = (None, None)

    @property
    def id(self) -> str:
        entry = self.after or self.before
        assert entry
        return entry.id


class _Record(Struct):
    what: str
    entries: tuple[_Edit, ...]
    when: int = 0
    fight: str = ""
    undoes: int = 0
    redoes: int = 0


def _growth(before: Sheet, after: Sheet) -> dict[ValuePath, int]:
    """Of every number on the sheet."""

    def numbers(sheet: Sheet) -> dict[ValuePath, int]:
        own = {ValuePath("stat", key): n - sheet.shifted.get(key, 0) for key, n in sheet.stats.items()}
        figures = ((item, *figure) for item in sheet.items for figure in item.stats.items())
        return own | {ValuePath("item", item.kind, item.name.casefold(), key): n for item, key, n in figures}

    had = numbers(before)
    return {path: n - had.get(path, 0) for path, n in numbers(after).items()}


class _Upgrade:
    """It goes through the records in order, keeping a timeline of what it has made so far."""

    def __init__(
        self,
        game: Rules,
        starters: Mapping[str, Entry],
        entries: Mapping[str, Entry],
        episodes: list[_Episode],
    ) -> None:
        self.game = game
        self.parties = [entry for entry in {**starters, **entries}.values() if entry.kind == "party"]
        self.timeline = Timeline(game, starters)
        self.episodes = {episode.id: episode for episode in episodes}
        self.groundwork: list[Event] = []

    def lay(self, event: Event) -> None:
        self.timeline.put([event])
        self.groundwork.append(event)

    def begin(self, entry: Entry | None) -> None:
        if entry and entry.id not in self.timeline.now:
            self.lay(beginning(entry))

    def fights_event(self, id: str, position: int) -> Event:
        episode = self.episodes.get(id, _Episode(id, ""))
        position = from_2.position_of(episode.when, episode.follows + 0.5) if episode.when else position
        outcome = episode.outcome or "It ended." if episode.ended else ""
        return self.timeline.get(id) or Event(
            id, {}, {}, position, position, episode.when, episode.name, outcome=outcome
        )

    def lay_share(self, episode: _Episode, entry: Entry, share: _Share, is_counted: bool) -> None:
        """One that no record put in: it has no changes, or it came from format 1 or from another laptop."""
        self.begin(entry)
        changes: list[Change] = []
        for path, by in share.amounts:
            thing = find_thing(entry.sheet, path.name) if entry.sheet and path.key == THING else None
            if thing:
                changes.append(Stock(with_stats(thing, count=0), by))
            elif path.part != "item":
                changes.append(Add(path, by))
        event = self.fights_event(episode.id, from_2.position_of(0, 0))
        if changes and is_counted:
            undoing = {entry.id: Part(opposite(changes))}
            self.lay(Event(f"ahead of {episode.id} {entry.id}", undoing, position=event.position - 1))
        self.lay(replace(event, parts=event.parts | {entry.id: Part(tuple(changes))}))

    def with_edit(self, event: Event, edit: _Edit, share: _Share | None) -> Event:
        """The fight's event, with one more of its steps."""
        id, changes = edit.id, event.parts.get(edit.id, Part()).changes
        if share is None or edit.after is None:
            return replace(event, parts={key: part for key, part in event.parts.items() if key != id})
        before = edit.before or applied_to_entry(
            self.game,
            edit.after,
            opposite([Add(*each) for each in share.amounts if each.path.part == "lost"]),
        )
        if edit.before is None:
            event, changes = replace(event, firsts=event.firsts | {id: before}), ()
        if before.sheet and edit.after.sheet:
            had = dict(edit.shares[0].amounts) if edit.shares[0] else {}
            has = dict(share.amounts)
            gains = {path: has.get(path, 0) - had.get(path, 0) for path in had | has}
            changes += tuple(between(self.game, before.sheet, edit.after.sheet, gains))
        else:
            changes += tuple(between_entries(self.game, before, edit.after))
        return replace(event, parts=event.parts | {id: Part(changes)})

    def part(self, record: _Record, edit: _Edit, is_rest: bool) -> Part:
        now = self.timeline.now.get(edit.id)
        if now is None:
            return Part()
        if edit.after and record.what.startswith("combine with"):
            # As a difference, it would count twice once the other laptop's own events arrive.
            return Part(whole=edit.after, is_deleted=False)
        rest = (Refill(),) if is_rest and now.sheet else ()
        part = part_for(self.game, applied_to_entry(self.game, now, rest), edit.after)
        is_gain = record.what.startswith(("level ", "raise ")) or "+=" in record.what
        if is_gain and now.sheet and edit.after and edit.after.sheet and not part.whole:
            return Part(
                tuple(between(self.game, now.sheet, edit.after.sheet, _growth(now.sheet, edit.after.sheet)))
            )
        return part if part.whole else replace(part, changes=(*rest, *part.changes))

    def also_rested(self, ids: set[str]) -> list[str]:
        """A rest was recorded only for those whom it changed. The rest of their party were there too."""
        parties = [{each.id for each in party.characters} for party in self.parties]
        others = [
            self.timeline.now.get(id) for party in parties if ids <= party for id in sorted(party - ids)
        ]
        return [
            each.id for each in others if each and each.sheet and rested(self.game, each.sheet) == each.sheet
        ]

    def revisited(self, record: _Record, original: Write, position: int) -> dict[str, Event]:
        """For an undo or a redo: the original's events, with these parts as before it or after it."""
        ids, events = [edit.id for edit in record.entries], {}
        if set(ids) >= original.told.keys():
            ids += [id for event in original.events if not event.fight for id in event.parts]
        earlier = {event.id: event.parts for event in original.earlier}
        for written in original.events:
            now, wanted = self.timeline.get(written.id) or written, written.parts
            wanted = wanted if record.redoes else earlier.get(written.id, {})
            parts = {id: part for id, part in now.parts.items() if id not in ids}
            parts |= {id: wanted[id] for id in ids if id in wanted}
            events[now.id] = replace(now, parts=parts, withheld=withheld_from(now, parts), written=position)
        return events

    def made(self, number: int, record: _Record, position: int) -> dict[str, Event]:
        events, parts, firsts = dict[str, Event](), dict[str, Part](), dict[str, Entry]()
        is_rest = record.what.split()[:1] == ["rest"] and not (record.undoes or record.fight)
        joined = {
            share.party: edit for edit in record.entries for share in edit.shares if share and share.party
        }
        for edit in record.entries:
            self.begin(edit.before)
            if by := edit if edit.episode else joined.get(edit.id):
                share = by.shares[1] if by is edit or (by.shares[1] and by.shares[1].party) else None
                event = events.get(by.episode) or self.fights_event(by.episode, position)
                events[by.episode] = replace(self.with_edit(event, edit, share), written=position)
            else:
                parts[edit.id] = self.part(record, edit, is_rest)
                firsts |= {edit.id: edit.after} if edit.after and edit.id not in self.timeline.now else {}
        if record.what == "rest" and is_rest:
            parts |= {id: Part((Refill(),)) for id in self.also_rested(set(parts))}
        if parts:
            id = f"{record.when}-{number}-{fingerprint((record.what, list(parts)))}"
            when = 0 if record.what.startswith("combine with") else record.when
            events[id] = Event(id, parts, firsts, position, position, when)
        return events

    def write(self, number: int, record: _Record, original: Write | None) -> Write:
        position = from_2.position_of(record.when, number)
        events = (
            self.revisited(record, original, position) if original else self.made(number, record, position)
        )
        earlier = tuple(filter(None, map(self.timeline.get, events)))
        self.timeline.put(events.values())
        words = {edit.id: told(self.game, edit.before, edit.after) for edit in record.entries}
        groundwork, self.groundwork = tuple(self.groundwork), []
        return Write(
            record.what,
            tuple(events.values()),
            earlier,
            groundwork,
            words,
            record.when,
            record.fight,
            record.undoes,
            record.redoes,
        )


def _read(earlier: Document, read_segment: ReadSegment) -> tuple[list[_Record], int, list[_Episode]]:
    """The records, how many before them are missing, and the fights."""
    documents, link = unsealed(earlier["journal"], earlier["link"].get("1", {}), read_segment)
    records = []
    for _, record in documents:
        edits = [
            each | {side: from_2.entry(each[side]) for side in ("before", "after")}
            for each in record["entries"]
        ]
        records.append(msgspec.convert(record | {"entries": edits}, _Record))
    return records, link.get("sealed", 0), msgspec.convert(list(earlier["episodes"].values()), list[_Episode])


def writes_from(
    game: Rules,
    earlier: Document,
    read_segment: ReadSegment,
    entries: Mapping[str, Entry],
    starters: Mapping[str, Entry],
) -> list[Write]:
    """One for each record, under the same number. `entries` are the GM's own, as they are now."""
    with as_damage():
        records, missing, episodes = _read(earlier, read_segment)
        upgrade, writes = _Upgrade(game, starters, entries, episodes), [Write("") for _ in range(missing)]
        oldest_last = [edit for record in reversed(records) for edit in record.entries]
        first_seen = {**starters, **entries, **{edit.id: edit.before for edit in oldest_last}}
        shares: dict[tuple[str, str], _Share | None] = {
            (episode.id, id): share for episode in episodes for id, share in episode.shares.items()
        }
        shares |= {(edit.episode, edit.id): edit.shares[0] for edit in oldest_last if edit.episode}
        is_counted = not any(record.what.startswith("combine with") for record in records)
        later = []
        for (episode, id), share in shares.items():
            if share and episode in upgrade.episodes and (entry := first_seen.get(id)):
                upgrade.lay_share(upgrade.episodes[episode], entry, share, is_counted)
            elif share and episode in upgrade.episodes:
                later.append((upgrade.episodes[episode], id, share))
        for number, record in enumerate(records, missing + 1):
            original = record.undoes or record.redoes
            writes.append(upgrade.write(number, record, writes[original - 1] if original > missing else None))
        for each, id, share in later:
            if entry := upgrade.timeline.now.get(id):
                upgrade.lay_share(each, entry, share, is_counted)
        return [*writes, Write("", groundwork=tuple(upgrade.groundwork))] if upgrade.groundwork else writes
