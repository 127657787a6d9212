"""A library on disk: the GM's entries, what fights have done to them, and the journal."""

from tracker.model.errors import Refusal
from tracker.model.library.entries import Entry
from tracker.model.library.episodes import Episode
from tracker.model.library.journal import Change, Stored
from tracker.model.record import Record
from tracker.model.text import age
from tracker.rules.contract.rules import Rules
from tracker.rules.sheets.validation import check_entries
from tracker.storage.data_folder import DataFolder
from tracker.storage.database import Database
from tracker.storage.safe_file import About, SafeFile
from tracker.storage.segments import Link, Segments, link_of, numbered, stack_of


class _Withdrawn(Record, frozen=True):
    id: str


def _weight(change: Change) -> int:
    """An entry, before and after, takes the room of several lines of a fight's log."""
    return 4 * len(change.entries)


class LibraryFile(SafeFile[Stored]):
    holds = "library"

    def __init__(self, folder: DataFolder, game: Rules) -> None:
        advice = f"`dreamtrack library recover --game {game.key}` restores a backup."
        super().__init__(folder.path / "library" / f"{game.key}.json", advice)
        self.game = game
        self.history = Segments(self.folder, self.scratch, Change, _weight)

    def _parse(self, database: Database, about: About) -> Stored:
        if about.game != self.game.key:
            raise Refusal(f"it is not a {self.game.title} library")
        entries = database.read("entries", Entry).values()
        check_entries(self.game, entries)
        by_id = {entry.id: entry for entry in entries}
        if len(by_id) < len(entries) or "" in by_id:
            raise Refusal("an entry has no id of its own")
        withdrawn = {each.id for each in database.read("withdrawn", _Withdrawn).values()}
        link = database.read("link", Link).get(1, Link())
        episodes = {episode.id: episode for episode in database.read("episodes", Episode).values()}
        return Stored(by_id, withdrawn, stack_of(database.read("journal", Change), link), episodes)

    def describe(self, value: Stored) -> str:
        _, last = next(value.journal.newest_first(self.history.unseal), (0, None))
        count = len(value.entries)
        entries = f"{count:,} {'entry' if count == 1 else 'entries'}"
        return f"{entries}, after “{last.what[:30]}” {age(last.when)} ago" if last and last.when else entries

    def write(self, stored: Stored) -> None:
        """Save it, under the lock. Its old journal is sealed."""
        stored.journal = self.history.sealed(stored.journal, 0)
        database = self.database
        database.store("entries", dict(enumerate(stored.entries.values(), 1)))
        database.store("withdrawn", dict(enumerate(map(_Withdrawn, sorted(stored.withdrawn)), 1)))
        database.store("episodes", dict(enumerate(stored.episodes.values(), 1)))
        database.store("link", {1: link_of(stored.journal)})
        database.store("journal", numbered(stored.journal))
        self.save(self.game.key)
