"""The characters as they are now, when the fight on the GM's screen is over, or is not theirs."""

from contextlib import suppress
from functools import cached_property
from itertools import islice

from msgspec.structs import replace

from tracker.library.campaign.following import from_library
from tracker.library.editing import characters_in
from tracker.library.folder_cache import FolderCache
from tracker.library.service import Library
from tracker.model.errors import Refusal
from tracker.model.library.entries import Entry, Reference
from tracker.play.open_fight import OpenFight
from tracker.players.blind import blind_fight, plain_fight
from tracker.players.fights import UNNAMED
from tracker.players.knowledge import character_view
from tracker.players.sheets import public_purse
from tracker.players.table import Character, Table
from tracker.players.timeline import latest_first
from tracker.players.visible import VisibleFight
from tracker.public.fight import PublicFight
from tracker.public.phone import CharacterView, PartyView, PublicChapter, TableView
from tracker.rules import roster
from tracker.rules.ask import Lenient
from tracker.rules.fight import Fight
from tracker.rules.visibility import public_names
from tracker.storage.disk import stamp
from tracker.storage.game_files import game_named

CHAPTERS_AT_ONCE = 10


class _Kept:
    """One character, as the library has them."""

    def __init__(self, library: Library, entry: Entry) -> None:
        self.library, self.entry = library, entry
        theirs = (each for each in library.entries("party") if entry in characters_in(library, each))
        self.party = next(theirs, None)

    @cached_property
    def view(self) -> CharacterView:
        fight, party = Fight.new(self.library.game), self.party
        if party:
            fight.scene.rules, fight.scene.conditions = fight.scene.rules | party.rules, party.conditions
        (own,) = roster.add(fight, Lenient(), from_library(self.entry))
        visible = VisibleFight(fight, public_names(fight))
        held = PartyView(party.name, public_purse(party.purse)) if party else None
        return character_view(visible, blind_fight(visible, plain_fight(visible), own), own, held)


class Campaign:
    """It only reads. Why a file cannot be read is the GM's affair, so then it just knows less."""

    def __init__(self, cache: FolderCache) -> None:
        self._cache = cache
        self._kept: dict[tuple[str, str], tuple[int, _Kept]] = {}
        self._last: tuple[object, Table | None] = None, None

    def last_fight(self) -> Table | None:
        folder = self._cache.folder
        path = folder.last()
        stamps = path, path and stamp(path)
        if stamps != self._last[0]:
            self._last = stamps, None
            with suppress(Refusal, OSError):
                self._last = stamps, Table(OpenFight(folder, path, self._cache)) if path else None
        return self._last[1]

    def _find(self, who: Character) -> _Kept | None:
        try:
            library = self._cache.unread_library(game_named(self._cache.folder, who.game)).refresh()
        except (Refusal, OSError):
            return None
        entry = library.find(Reference(who.name, who.origin))
        if entry is None or entry.kind != "character":
            return None
        version, kept = self._kept.get((who.game, entry.id), (0, None))
        if kept is None or (kept.library, version) != (library, library.version):
            kept = _Kept(library, entry)
            self._kept[who.game, entry.id] = library.version, kept
        return kept

    def view_of(self, who: Character, table: Table | None) -> CharacterView | None:
        """That fight's copy of them is the newer only while it is under way, and they have not moved on."""
        there = who.among(table.party()) if table else None
        kept = self._find(there or who) if there is None or there.origin else None
        if table and there and (kept is None or table.is_ahead_of(there.id, kept.entry.sheet)):
            return table.character_view(there.id)
        return kept.view if kept else None

    def _is_hidden(self, who: Character, table: Table | None) -> bool:
        """In a fight that is under way, and that they have not moved on from."""
        there = who.among(table.party()) if table else None
        if table is None or there is None or there in table.characters_on_offer().values():
            return False
        kept = self._find(who)
        return kept is not None and table.is_ahead_of(there.id, kept.entry.sheet)

    def company(
        self, who: Character | None, table: Table | None
    ) -> dict[str, tuple[Character, CharacterView]]:
        """Their party, or else those who were in that fight, by the names that the players know."""
        fought = list(table.characters_on_offer().values()) if table else []
        leader = who or next(iter(fought), None)
        kept = self._find(leader) if leader and leader.origin else None
        if kept and kept.party:
            members = characters_in(kept.library, kept.party)
            everyone = [Character(0, kept.library.game.key, each.name, each.id) for each in members]
            own = who.among(everyone) if who else None
            everyone = [each for each in everyone if each == own or not self._is_hidden(each, table)]
        else:
            everyone = [who] if who and not who.among(fought) else fought
        views = ((each, self.view_of(each, table)) for each in everyone)
        return {view.row.name: (each, view) for each, view in views if view}

    def between_fights(self, who: Character | None, table: Table | None) -> TableView | None:
        company = [view for _, view in self.company(who, table).values()]
        if not company:
            return None
        rows, party = [view.row for view in company], company[0].party
        tones = {view.row.name: view.tones for view in company}
        name = party.name if party else UNNAMED
        return TableView(PublicFight(name, "", 0, False, None, None, rows, [], company[0].labels, ""), tones)

    def afterwards(self, table: Table, view: TableView) -> TableView:
        """That view of an ended fight, with the characters as they have become since."""
        views = {name: self.view_of(who, table) for name, who in table.characters_on_offer().items()}
        now = {name: each for name, each in views.items() if each}
        rows = [now[row.name].row if row.name in now else row for row in view.fight.combatants]
        tones = view.tones | {each.row.name: each.tones for each in now.values()}
        return TableView(replace(view.fight, combatants=rows), tones)

    def chronicle(self, who: Character, skipping: int) -> list[PublicChapter]:
        """Their party's, latest first."""
        kept = self._find(who)
        if kept is None or kept.party is None:
            return []
        try:
            chapters = latest_first(self._cache, kept.library, kept.party)
            return [
                PublicChapter(
                    each.heading, each.outcome, {name: "; ".join(told) for name, told in each.changes.items()}
                )
                for each in islice(chapters, skipping, skipping + CHAPTERS_AT_ONCE)
            ]
        except (Refusal, OSError):
            raise Refusal("The chronicle cannot be read just now.") from None
