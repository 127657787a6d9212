"""Combining two libraries that have both changed. Each entry is weighed alone, and nothing is lost."""

from collections import defaultdict
from itertools import count

from msgspec.structs import replace

from tracker.library.service import Library
from tracker.model.errors import MAX_NAME
from tracker.model.library.entries import Entry, renamed
from tracker.model.library.episodes import Share
from tracker.model.library.journal import Change

MERGE = "combine with"


class Merger:
    def __init__(self, ours: Library, suffix: str) -> None:
        """Where an entry has changed in both, theirs is added with `suffix` after its name."""
        self.ours, self.suffix = ours, suffix
        self.added: list[str] = []
        self.updated: list[str] = []
        self.remarks: list[str] = []

    def take_in(self, theirs: Library, what: str) -> None:
        """It is one change, which undo takes back."""
        ours = self.ours
        with ours.changing(what):
            our_past, their_past = _past(ours), _past(theirs)
            taken = set()
            for entry in theirs.entries():
                if not (theirs.is_own(entry) or their_past[entry.id]):
                    continue
                present, past = ours.by_id(entry.id), our_past[entry.id]
                if entry == present or (
                    entry in _versions(past) and not _is_news(their_past[entry.id], past)
                ):
                    continue
                namesake = ours.get(entry.kind, entry.name)
                if namesake in (present, None) and self._is_behind(present, past, their_past[entry.id]):
                    ours.put(entry)
                    taken.add(entry.id)
                    (self.updated if present else self.added).append(entry.name)
                elif (present or namesake) and entry not in _versions(past):
                    self._keep_beside(entry)
            for episode in theirs.episodes():
                known = ours.episode(episode.id)
                # Where our sheet stays, the fight is in its story but has done nothing to it.
                shares = {id: Share(told=share.told) for id, share in episode.shares.items()}
                shares |= known.shares if known else {}
                shares |= {id: share for id, share in episode.shares.items() if id in taken}
                ours.put_episode(replace(known if known and known.ended else episode, shares=shares))

    def _is_behind(self, present: Entry | None, past: list[Change], their_past: list[Change]) -> bool:
        """Whether nothing has been done to the entry here that the other library does not know of."""
        if not past:
            return present is None or not self.ours.is_own(present) or present in _versions(their_past)
        if past[0].what.startswith(MERGE):
            return present is not None and present in _versions(their_past)
        return past[0] in their_past

    def _keep_beside(self, entry: Entry) -> None:
        ours, stem = self.ours, entry.name[: MAX_NAME - len(self.suffix) - 8].rstrip() + self.suffix
        for number in count(1):
            name = f"{stem} {number}" if number > 1 else stem
            copy, namesake = replace(renamed(entry, name), id=""), ours.get(entry.kind, name)
            if namesake is None:
                ours.put(copy)
                self.remarks.append(f"{entry.name} has changed in both, so the other is now {name}.")
                return
            if ours.identified(copy) == ours.identified(namesake):
                return


def _past(library: Library) -> defaultdict[str, list[Change]]:
    """Each entry's own part of each change, newest first."""
    found = defaultdict(list)
    for _, change in library.history():
        for part in change.entries:
            found[part.entry.id].append(replace(change, entries=(part,)))
    return found


def _versions(past: list[Change]) -> list[Entry | None]:
    return [entry for change in past for entry in (change.entries[0].before, change.entries[0].after)]


def _is_news(their_past: list[Change], past: list[Change]) -> bool:
    """A rest can bring a sheet back to how it once was here, and still be newer."""
    return bool(their_past) and their_past[0] not in past
