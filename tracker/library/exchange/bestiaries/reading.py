"""A bestiary as library entries, with a count of what came in and a list of what did not."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import count, islice

from msgspec.json import encode

from tracker.library.exchange.bestiaries import finding
from tracker.library.exchange.bestiaries.creature import ABILITIES, TOO_MANY, Found
from tracker.library.exchange.bestiaries.sheets import SheetMaker
from tracker.library.exchange.file_contents import FileContents, KeptAsText
from tracker.model.errors import MAX_IMPORT_ROWS, MAX_NAME, Refusal
from tracker.model.library.entries import Entry, creature_entry, renamed
from tracker.model.text import clean, listing, plural, suffixed
from tracker.rules.contract.rules import Rules

_NEEDED = ("ac", *ABILITIES)
_NEEDED_ON_A_WEAPON = ("hit", "damage")


def require_a_fit(game: Rules) -> None:
    lacking = [key for key in _NEEDED if key not in game.field_names]
    of_weapons = {field.key for field in game.kinds["weapon"].fields}
    lacking += [f"weapon's {key}" for key in _NEEDED_ON_A_WEAPON if key not in of_weapons]
    if lacking:
        raise Refusal(
            f"It is a bestiary of d20 creatures, and {game.title} has no {listing(lacking)}; "
            "import it into the game d20."
        )


class _Collection:
    def __init__(self, game: Rules) -> None:
        self.game = game
        self.entries: dict[str, Entry] = {}
        self.unread: list[str] = []
        self.kept: list[KeptAsText] = []
        self.remarks: dict[str, list[str]] = {}
        self.counts: Counter[str] = Counter()
        self._namesakes: dict[str, set[bytes]] = {}

    def _under_a_free_name(self, entry: Entry) -> Entry | None:
        """None if it is only a repeat."""
        first = self.entries.get(entry.key)
        if first is None:
            return entry
        others, whole = self._namesakes.setdefault(entry.key, {encode(first)}), encode(entry)
        if whole in others:
            return None
        others.add(whole)
        numbered = (renamed(entry, suffixed(entry.name, f" ({number})")) for number in count(len(others)))
        return next(each for each in numbered if each.key not in self.entries)

    def add(self, found: Found) -> None:
        try:
            maker = SheetMaker(self.game, found.read())
            as_read = creature_entry(maker.sheet())
        except Refusal as fault:
            named = f"{found.name[:MAX_NAME]} ({found.place})" if found.name else found.place
            self.unread.append(clean(f"{named}: {fault}"))
            return
        if not (entry := self._under_a_free_name(as_read)):
            return
        self.entries[entry.key] = entry
        numbered = ["Numbered, as another has the same name"] if entry.name != as_read.name else []
        for remark in (*maker.remarks, *numbered):
            self.remarks.setdefault(remark, []).append(entry.name)
        repertoire = maker.repertoire
        own = [each.strike for each in repertoire.weapons.values() if not each.is_a_copy]
        self.counts.update("save" if strike.save else "attack" for strike in own)
        self.kept += [
            KeptAsText(entry.name, name, text, bool(mark)) for name, text, mark in repertoire.actions
        ]
        self.counts["trait"] += len(maker.traits)

    def summary(self) -> str:
        figures = (plural(self.counts[what], what) for what in ("attack", "save"))
        in_part = sum(each.is_part for each in self.kept)
        return (
            f"{plural(len(self.entries), 'creature')}, {', '.join(figures)}; "
            f"{plural(len(self.kept) - in_part, 'action')} kept as text"
            + (f", and {in_part:,} more in part." if in_part else ".")
        )


def _contents(game: Rules, everyone: Iterable[Found]) -> FileContents:
    found = list(islice(everyone, MAX_IMPORT_ROWS + 1))
    if len(found) > MAX_IMPORT_ROWS:
        raise Refusal(TOO_MANY)
    if not found:
        raise Refusal("It has no stat block with an armour class and hit points.")
    collection = _Collection(game)
    for each in found:
        collection.add(each)
    if not collection.entries:
        others = f" Nor can the {len(found) - 1:,} after it." if found[1:] else ""
        raise Refusal(f"A creature cannot be read: {collection.unread[0]}{others}")
    notes = [f"{remark}: {listing(names, 'and', 6)}." for remark, names in collection.remarks.items()]
    if traits := collection.counts["trait"]:
        notes.insert(0, f"Also kept as text: {plural(traits, 'trait')}.")
    entries = list(collection.entries.values())
    return FileContents(entries, [collection.summary(), *notes], collection.unread, collection.kept)


def read_file(game: Rules, text: str) -> FileContents:
    require_a_fit(game)
    return _contents(game, finding.in_a_file(text))


def _in_notes(notes: Mapping[str, str]) -> Iterator[Found]:
    for path, note in notes.items():
        for found in finding.in_a_note(note):
            yield found._replace(place=f"{path}, {found.place}")


def read_notes(game: Rules, notes: Mapping[str, str]) -> FileContents:
    """Each is under its path in the folder."""
    require_a_fit(game)
    return _contents(game, _in_notes(notes))
