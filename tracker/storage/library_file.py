"""A library on disk: the journal, which holds its timeline, and the GM's entries as they are now."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial

from tracker.model.errors import Refusal
from tracker.model.library.entries import Entry
from tracker.model.library.journal import Ending, Stored, Write
from tracker.model.record import Record
from tracker.model.stack import Stack
from tracker.model.text import age, plural
from tracker.rules.contract.rules import Rules
from tracker.rules.sheets.outdated import up_to_date
from tracker.rules.sheets.validation import check_entries
from tracker.storage.data_folder import DataFolder
from tracker.storage.database import Database
from tracker.storage.migration import EARLIER
from tracker.storage.safe_file import About, SafeFile
from tracker.storage.segments import Link, Segments, link_of, numbered, segment_tables, stack_of


class _Withdrawn(Record, frozen=True):
    id: str


def _weight(write: Write) -> int:
    """A whole entry takes the room of several changes to one."""
    events = (*write.events, *write.earlier, *write.groundwork)
    parts = [part for event in events for part in event.parts.values()]
    wholes = sum(bool(part.whole) for part in parts) + sum(len(event.firsts) for event in events)
    return 1 + len(parts) + 3 * wholes


class LibraryFile(SafeFile[Stored]):
    holds = "library"

    def __init__(self, folder: DataFolder, game: Rules) -> None:
        advice = f"`dreamtrack library recover --game {game.key}` restores a backup."
        super().__init__(folder.path / "library" / f"{game.key}.json", advice)
        self.game = game
        self.history = Segments(self.folder, self.scratch, Write, _weight)

    def _parse(self, database: Database, about: About) -> Stored:
        if about.game != self.game.key:
            raise Refusal(f"it is not a {self.game.title} library")
        entries = list(database.read("entries", Entry).values())
        check_entries(self.game, entries)
        entries = [up_to_date(self.game, entry) for entry in entries]
        by_id = {entry.id: entry for entry in entries}
        if len(by_id) < len(entries) or "" in by_id:
            raise Refusal("an entry has no id of its own")
        withdrawn = {each.id for each in database.read("withdrawn", _Withdrawn).values()}
        endings = {ending.id: ending for ending in database.read("endings", Ending).values()}
        link = database.read("link", Link).get(1, Link())
        journal = stack_of(database.read("journal", Write), link)
        return Stored(by_id, withdrawn, journal, endings, dict(database.first(EARLIER)))

    def upgrade(self, stored: Stored, starters: Mapping[str, Entry]) -> None:
        """Convert a journal that is in an older form. If that is damaged, the entries still stand."""
        if stored.earlier:
            from tracker.storage.migration.journal import writes_from

            read = partial(segment_tables, self.folder)
            with suppress(Refusal, ValueError):
                writes = writes_from(self.game, stored.earlier, read, stored.entries, starters)
                stored.journal = Stack(tuple(writes))
            stored.earlier = {}

    def describe(self, value: Stored) -> str:
        _, last = next(value.journal.newest_first(self.history.unseal), (0, None))
        entries = plural(len(value.entries), "entry", "entries")
        return f"{entries}, after “{last.what[:30]}” {age(last.when)} ago" if last and last.when else entries

    def write(self, stored: Stored) -> None:
        """Save it, under the lock. Its old journal is sealed."""
        stored.journal = self.history.sealed(stored.journal, 0)
        database = self.database
        database.store("entries", dict(enumerate(stored.entries.values(), 1)))
        database.store("withdrawn", dict(enumerate(map(_Withdrawn, sorted(stored.withdrawn)), 1)))
        database.store("endings", dict(enumerate(stored.endings.values(), 1)))
        database.store(EARLIER, {})
        database.store("link", {1: link_of(stored.journal)})
        database.store("journal", numbered(stored.journal))
        self.save(self.game.key)
