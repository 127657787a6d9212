"""The changes that lead from one sheet to another, or from one state of a party to another."""

from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence

from msgspec.structs import replace

from tracker.model.fields import REFILL, split_phrases, words
from tracker.model.library.entries import Entry
from tracker.model.library.events import Add, Difference, Gain, Lose, Set, Stock, Take
from tracker.model.sheet import PLAIN_VALUES, THING, Item, Sheet, Tag, with_stats
from tracker.model.value_paths import ValuePath
from tracker.rules.contract.rules import Rules
from tracker.rules.sheets.links import FOE
from tracker.rules.sheets.outdated import spare_figures
from tracker.rules.tag_stats import bare, spared
from tracker.timeline.applying import RESIZING, applied

Gains = Mapping[ValuePath, int]
"""What was added with `+=`. An item's is under its name."""


def _differing(old: Mapping[str, object], new: Mapping[str, object]) -> list[str]:
    return [key for key in {**old, **new} if old.get(key) != new.get(key)]


def _plain_values(before: Sheet, after: Sheet) -> Iterator[Difference]:
    for key in PLAIN_VALUES:
        if getattr(before, key) != getattr(after, key):
            yield Set(ValuePath("own", key), getattr(after, key))


def _number(path: ValuePath, old: int | None, new: int | None, is_pool: bool, gain: int | None) -> Difference:
    """What adds up is kept as an amount, so that it counts beside whatever else has happened."""
    by = (new or 0) - (old or 0)
    return Add(path, by) if new is not None and (is_pool or by == gain) else Set(path, new)


def _stats(game: Rules, before: Sheet, after: Sheet, gains: Gains) -> Iterator[Difference]:
    old, new = bare(game, before).stats, bare(game, after).stats
    for key in _differing(old, new):
        field, path = game.field_names.get(key), ValuePath("stat", key)
        is_pool = field.is_pool if field else not key.endswith(REFILL)
        yield _number(path, old.get(key), new.get(key), is_pool, gains.get(path))


def _phrases(path: ValuePath, old: Sequence[str], new: Sequence[str]) -> Iterator[Difference]:
    counts = Counter(new)
    counts.subtract(old)
    return (Add(path._replace(name=phrase), by) for phrase, by in counts.items() if by)


def _traits(game: Rules, before: Sheet, after: Sheet) -> Iterator[Difference]:
    for key in _differing(before.traits, after.traits):
        old, new = before.traits.get(key), after.traits.get(key)
        if key in game.field_names and game.field_names[key].is_list:
            yield from _phrases(ValuePath("phrase", key), split_phrases(old or ""), split_phrases(new or ""))
        else:
            yield Set(ValuePath("trait", key), new)


def _figures(game: Rules, old: Item, new: Item, gains: Gains) -> Iterator[Difference]:
    subject = ValuePath("item", new.kind, old.key)
    if old.name != new.name:
        yield Set(subject._replace(field="name"), new.name)
    outdated = [words(key, key) for key in sorted(spare_figures(game, old) | spare_figures(game, new))]
    for field in (*game.kinds[new.kind].fields_for(old.stats | new.stats), *outdated):
        key, path = field.key, subject._replace(field=field.key)
        if new.kind == THING and key == "count":
            continue
        if old.stats.get(key) != new.stats.get(key):
            gain = gains.get(path._replace(name=new.name.casefold()))
            yield _number(path, old.stats.get(key), new.stats.get(key), field.is_pool, gain)
        # A link within a sheet has its name put right wherever the change lands.
        has_only_followed = (
            field.refers_to != FOE and key in new.links and new.links[key] == old.links.get(key)
        )
        if old.traits.get(key) != new.traits.get(key) and not has_only_followed:
            yield Set(path, new.traits.get(key), new.links.get(key, ""))


def _stock(thing: Item, by: int) -> Stock:
    return Stock(replace(with_stats(thing, count=0), id=thing.key), by)


def _items(
    game: Rules, before: Sheet, after: Sheet, gains: Gains, gear: Mapping[str, Item]
) -> Iterator[Difference]:
    olds, news = (
        {(item.kind, item.key): item for item in (*sheet.used_up, *sheet.items)} for sheet in (before, after)
    )
    gone = {}
    for key, old in olds.items():
        if key not in news and old.kind == THING and old in before.items:
            gone[key] = replace(
                old, stats={k: n for k, n in old.stats.items() if k != "refill"} | {"count": 0}
            )
        elif key not in news and old.kind != THING:
            yield Lose(ValuePath("item", *key))
    # What is gone comes first, so that its name is free.
    for key, new in (gone | news).items():
        was = olds.get(key)
        if was == new:
            continue
        if was is None and new.key in gear:
            was = gear[new.key]
            yield Take(ValuePath("item", *key))
        if was:
            yield from _figures(game, was, new, gains)
        if new.kind != THING and was is None:
            yield Gain(new)
        elif new.kind == THING and (was is None or was.stats["count"] != new.stats["count"]):
            yield _stock(new, new.stats["count"] - (was.stats["count"] if was else 0))
        if key in gone:
            yield Lose(ValuePath("item", *key))


def changed_by_name(before: Sequence[Tag], after: Sequence[Tag]) -> dict[str, Tag | None]:
    """What each tag that differs has become, by its name in lower case."""
    old, new = ({tag.name.casefold(): tag for tag in each} for each in (before, after))
    return {name: new.get(name) for name in _differing(old, new)}


def _tags(before: Sheet, after: Sheet) -> Iterator[Difference]:
    changed = changed_by_name(before.tags, after.tags)
    return (Set(ValuePath("tag", "", name), tag) for name, tag in changed.items())


def _maxima(before: Sheet, after: Sheet) -> Iterator[Difference]:
    old, new = (
        {key: each.max for key, each in sheet.tracks.items() if each.fixed} for sheet in (before, after)
    )
    return (Set(ValuePath("maximum", key), new.get(key)) for key in _differing(old, new))


def _wounds(game: Rules, resized: Sheet, after: Sheet) -> Iterator[Difference]:
    for key, track in resized.tracks.items():
        wanted = after.tracks.get(key, track)
        lost = spared(game, key, replace(track, lost=wanted.lost), wanted).lost
        if by := min(lost, track.max) - min(track.lost, track.max):
            yield Add(ValuePath("lost", key), by)


def between(
    game: Rules,
    before: Sheet,
    after: Sheet,
    gains: Mapping[ValuePath, int] = {},
    gear: Mapping[str, Item] = {},
    but: Container[ValuePath] = (),
) -> list[Difference]:
    """Both are library sheets. `gear` is what other characters had, by id, and `but` holds subjects to omit.

    Wounds come last, and are counted on the tracks as the other changes leave them.
    """
    changes = [
        *_plain_values(before, after),
        *_traits(game, before, after),
        *_items(game, before, after, gains, gear),
        *_stats(game, before, after, gains),
        *_tags(before, after),
        *_maxima(before, after),
    ]
    changes = [change for change in changes if change.path.subject not in but]
    resized = applied(game, before, [change for change in changes if change.path.part in RESIZING])
    return changes + [wound for wound in _wounds(game, resized, after) if wound.path not in but]


def between_parties(game: Rules, before: Entry, after: Entry) -> list[Difference]:
    old, new = ({each.id or each.name: each.name for each in party.characters} for party in (before, after))
    staying = [id for id in old if id in new]
    if staying != list(new)[: len(staying)]:
        staying = []  # For a new order, they all leave and join again.
    conditions = changed_by_name(before.conditions, after.conditions)
    return [
        *([Set(ValuePath("own", "name"), after.name)] if before.name != after.name else []),
        *(Set(ValuePath("member", id), None) for id in old if id not in staying),
        *(Set(ValuePath("member", id), name) for id, name in new.items() if id not in staying),
        *(Set(ValuePath("rule", key), after.rules.get(key)) for key in _differing(before.rules, after.rules)),
        *(Set(ValuePath("condition", name), condition) for name, condition in conditions.items()),
        *_items(game, before.purse, after.purse, {}, {}),
        *_phrases(ValuePath("note", ""), before.notes, after.notes),
    ]


def has_a_timeline(*versions: Entry) -> bool:
    """Whether these are all a character, or all a party. Any other entry is only ever set whole."""
    return {entry.kind for entry in versions} in ({"character"}, {"party"})


def between_entries(game: Rules, before: Entry, after: Entry) -> list[Difference]:
    """Of two characters, or two parties."""
    if before.sheet and after.sheet:
        return between(game, before.sheet, after.sheet)
    return between_parties(game, before, after)
