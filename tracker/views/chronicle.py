"""A party's campaign in order, fit to send to its players."""

from collections.abc import Collection, Iterator, Mapping
from datetime import datetime
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from tracker.library.campaign.outcome import outcome_of
from tracker.library.campaign.sheet_values import amount_at, differing
from tracker.library.campaign.takings import characters, due
from tracker.library.campaign.wording import label, public_changes
from tracker.library.editing import characters_in
from tracker.library.journal import still_standing
from tracker.library.merging import MERGE
from tracker.library.service import Library
from tracker.library.shelf import Shelf
from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.library.entries import Entry
from tracker.model.library.episodes import Episode, Share
from tracker.model.library.journal import Change
from tracker.model.text import plural
from tracker.play.open_fight import OpenFight
from tracker.public.markdown import escaped
from tracker.rules.contract.rules import Rules
from tracker.storage.data_folder import DataFolder
from tracker.storage.listing import Listed

Changes = dict[str, list[str]]
"""What changed, by each character's name."""


class Chapter(NamedTuple):
    title: str
    """A fight's name. Empty for what happened between fights."""
    when: int
    outcome: str
    changes: Changes


def _unrecorded(folder: DataFolder, listed: Listed) -> Episode | None:
    """A fight that ended before the library kept a record of them, or on another laptop."""
    try:
        fight = OpenFight(folder, Path(listed.path)).fight
    except Refusal:
        return None
    shares = {}
    for who in characters(fight):
        if takings := due(fight, who):
            shares[who.origin] = Share(
                told=tuple(public_changes(fight.game, takings.before, takings.after, takings.amounts))
            )
    return Episode(listed.id, listed.name, shares, True, int(listed.played), 0, outcome_of(fight))


def _episodes(shelf: Shelf, library: Library, ids: Collection[str]) -> list[Episode]:
    saved = shelf.fights_with(library.game.key, ids)
    names = {fight.id: fight.name for fight in reversed(saved)}
    found = [replace(each, name=names.get(each.id, each.name)) for each in library.episodes() if each.ended]
    unrecorded = [fight for fight in saved if fight.ended and library.episode(fight.id) is None]
    found += filter(None, (_unrecorded(shelf.folder, fight) for fight in unrecorded))
    theirs = [each for each in found if any(id in each.shares for id in ids)]
    return sorted(theirs, key=lambda each: (each.when, each.follows))


def _between_fights(library: Library, ids: Collection[str]) -> Iterator[tuple[tuple[int, int], Change]]:
    """Each standing change to these characters that came through no fight, newest first, with its moment."""
    for number, change, standing in still_standing(library.history()):
        parts = tuple(part for part in standing if part.entry.id in ids and part.before and part.after)
        if parts and not change.fight:
            yield (change.when, number), replace(change, entries=parts)


def _interlude(game: Rules, changes: list[Change], names: Mapping[str, str]) -> Iterator[Chapter]:
    """Newest first. What came in from another laptop is passed over, because its fights tell it."""
    runs = [list(run) for is_merge, run in groupby(changes, key=_is_merge) if not is_merge]
    for run in reversed(runs):
        if told := _net_changes(game, run, names):
            yield Chapter("", run[-1].when, "", told)


def _is_merge(change: Change) -> bool:
    return change.what.startswith(MERGE)


def _told(game: Rules, before: Combatant, after: Combatant) -> list[str]:
    """A refilled track has no figures, since the fight before may have raised its maximum after the rest."""
    places = differing(game, before, after)
    full = [place for place in places if place.part == "lost" and not amount_at(game, after, place)]
    return [
        *(f"{label(game, place, before, after)} full again" for place in full),
        *public_changes(game, before, after, [place for place in places if place not in full]),
    ]


def _net_changes(game: Rules, changes: list[Change], names: Mapping[str, str]) -> Changes:
    first: dict[str, Combatant] = {}
    last: dict[str, Combatant] = {}
    for part in (part for change in changes for part in change.entries):
        if part.before and part.before.sheet and part.after and part.after.sheet:
            first.setdefault(part.entry.id, part.before.sheet)
            last[part.entry.id] = part.after.sheet
    told = {name: _told(game, first[id], last[id]) for id, name in names.items() if id in first}
    return {name: words for name, words in told.items() if words}


def _chapter(episode: Episode, names: Mapping[str, str]) -> Chapter:
    changes = {}
    for id, name in names.items():
        share = episode.shares.get(id, Share())
        if told := ["joins the party", *share.told] if share.joined else list(share.told):
            changes[name] = told
    return Chapter(episode.name, episode.when, episode.outcome, changes)


def _public_name(character: Entry) -> str:
    return character.sheet.traits.get("alias", character.name) if character.sheet else character.name


def latest_first(shelf: Shelf, library: Library, party: Entry) -> Iterator[Chapter]:
    """Old parts of the journal are read only as they are reached."""
    names = {each.id: _public_name(each) for each in characters_in(library, party)}
    changes = _between_fights(library, names)
    waiting = next(changes, None)
    episodes = _episodes(shelf, library, names)
    first_fights = {id: episode for episode in reversed(episodes) for id in episode.shares}
    # What changed before a character's first fight is part of making them.
    names = {id: name for id, name in names.items() if id in first_fights}
    for episode in reversed(episodes):
        later: list[Change] = []
        while waiting and waiting[0] > (episode.when, episode.follows):
            later.insert(0, waiting[1])
            waiting = next(changes, None)
        yield from _interlude(library.game, later, names)
        yield _chapter(episode, names)
        names = {id: name for id, name in names.items() if first_fights[id] is not episode}


def chronicle(folder: DataFolder, library: Library, party: Entry) -> list[Chapter]:
    return list(latest_first(Shelf(folder), library, party))[::-1]


def heading_of(chapter: Chapter) -> str:
    title = chapter.title or "Between fights"
    return f"{datetime.fromtimestamp(chapter.when):%Y-%m-%d} · {title}" if chapter.when else title


def _byline(game: Rules, chapters: list[Chapter]) -> str:
    fights = len([chapter for chapter in chapters if chapter.title])
    return f"{game.title} · {plural(fights, 'fight')}"


def chronicle_text(game: Rules, party: Entry, chapters: list[Chapter]) -> Iterator[str]:
    yield f"{party.name} · {_byline(game, chapters)}"
    for chapter in chapters:
        yield from ("", heading_of(chapter))
        if chapter.outcome:
            yield f"  {chapter.outcome}"
        yield from (f"  {name}: {'; '.join(told)}" for name, told in chapter.changes.items())


def chronicle_markdown(game: Rules, party: Entry, chapters: list[Chapter]) -> Iterator[str]:
    yield from (f"# {escaped(party.name)}", "", _byline(game, chapters))
    for chapter in chapters:
        title = escaped(chapter.title)
        yield from ("", f"## {heading_of(chapter._replace(title=title))}")
        if chapter.outcome:
            yield from ("", escaped(chapter.outcome))
        if chapter.changes:
            yield ""
        yield from (
            f"- **{escaped(name)}**: {escaped('; '.join(told))}" for name, told in chapter.changes.items()
        )
