"""Library entries from TOML, with the keys that commands use."""

import tomllib
from collections.abc import Iterator, Mapping
from functools import reduce
from typing import Any

from msgspec.structs import replace

from tracker.library.exchange.file_contents import FileContents
from tracker.library.exchange.typed_toml import as_strict_toml
from tracker.model.combatant import Combatant
from tracker.model.errors import MAX_COMBATANTS, MAX_IMPORT_ROWS, MAX_LINE, Refusal, located
from tracker.model.fields import Edit, parse_flag, parse_number, split_phrases
from tracker.model.library.entries import CREATURE_KINDS, Entry, Member, Reference, creature_entry, entry_key
from tracker.model.scene import EMPTY_PURSE, Reminder
from tracker.model.sheet import THING, Item, Tag, with_item
from tracker.model.text import brief, choose, clean, loose, parse_name, unknown
from tracker.rules import tag_layers, tags
from tracker.rules.conditions import with_condition
from tracker.rules.contract.rules import ItemKind, Rules
from tracker.rules.rolled_health import is_rolled, with_dice
from tracker.rules.sheets import sheet
from tracker.rules.sheets.editing import edited
from tracker.rules.sheets.items import edit_item, new_item, with_new_item
from tracker.rules.sheets.library_sheet import as_member, for_library
from tracker.rules.sheets.links import as_a_copy
from tracker.rules.tag_stats import shifted
from tracker.rules.tracks import refit

Table = dict[str, Any]


def _text(key: str, value: Any) -> str:
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        value = "; ".join(value)
    if not isinstance(value, str | int | float) or len(str(value)) > MAX_LINE:
        raise Refusal(f"{key} must be a number or a line of text.")
    return clean(str(value))


def _edits(table: Table, prefix: str = "") -> Iterator[Edit]:
    for key, value in table.items():
        if isinstance(value, dict) and not prefix:
            yield from _edits(value, f"{key}.")
        else:
            yield Edit(prefix + key, _text(key, value))


def _table(value: Any, what: str) -> Table:
    if not isinstance(value, dict):
        raise Refusal(f"{what} must be a table.")
    return {clean(key).lower(): item for key, item in value.items()}


def _several(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _take_tables(table: Table, key: str) -> Iterator[Table]:
    return (_table(each, key) for each in _several(table.pop(key, [])))


def _take_names(table: Table, key: str) -> tuple[Reference, ...]:
    return tuple(Reference(parse_name(_text(key, each))) for each in _several(table.pop(key, [])))


def _name(table: Table) -> str:
    if "name" not in table:
        raise Refusal("It has no name.")
    return parse_name(_text("name", table.pop("name")))


def _read_item(kind: ItemKind, table: Table) -> Item:
    name = _name(table)
    with located(name):
        return edit_item(kind, new_item(kind, name), _edits(table))


def _read_tag(game: Rules, table: Table) -> Tag:
    name = _name(table)
    with located(name):
        until = _text("until", table.pop("until", ""))
        rounds = parse_number(_text("rounds", table.pop("rounds", 0)), "rounds", 0)
        tag = tags.from_edits(game, name, _edits(table))
        if until:
            is_start = choose(until, ("start", "end"), "edge of a turn") == "start"
            return replace(tag, ends="start" if is_start else "end")
        return replace(tag, ends="place", round=1 + rounds) if rounds else tag


def _read_reminders(table: Table, when: str) -> tuple[Reminder, ...]:
    reminders = []
    for each in _take_tables(table, "reminder"):
        if each.keys() != {"text", when}:
            raise Refusal(f"A reminder here has just text and {when}.")
        text = _text("text", each["text"])
        reminders.append(Reminder(text, parse_number(_text(when, each[when]), when, 1)))
    return tuple(reminders)


def _read_sheet(game: Rules, table: Table, side: str, known: Mapping[str, Entry]) -> Combatant:
    name = _name(table)
    with located(name):
        gear = [
            (kind, table.pop(key))
            for kind in game.item_kinds
            for key in (kind.name, *kind.aliases)
            if key in table
        ]
        figures = {key: _table(table.pop(key, {}), key) for key in ("maxima", "wounds", "temporary")}
        held_tags = tag_layers.by_name(
            _read_tag(game, _table(each, "tag")) for each in _several(table.pop("tags", []))
        )
        member = edited(
            game.usual, Combatant(sheet.new_sheet(game, name)), [Edit("side", side), *_edits(table)]
        )
        who = member.sheet
        for kind, value in gear:
            for each in _several(value):
                if not isinstance(each, str):
                    given = _table(each, kind.name)
                    who = with_new_item(game, who, _read_item(kind, given), given)
                elif (entry := known.get(entry_key(kind.name, each))) and entry.item:
                    who = with_new_item(game, who, entry.item)
                else:
                    names = [other.name for other in known.values() if other.kind == kind.name]
                    raise unknown(kind.name, clean(each), names)
        tracks = who.tracks.copy()
        for what, values in figures.items():
            for edit in _edits(values):
                key = choose(edit.key, list(tracks), "track")
                if what == "maxima" and is_rolled(edit.value):
                    tracks[key] = with_dice(tracks[key], edit.value)
                    continue
                amount = parse_number(edit.value, what, 0)
                if what == "wounds":
                    tracks[key] = replace(tracks[key], lost=amount)
                elif what == "temporary":
                    tracks[key] = replace(tracks[key], temp=amount)
                else:
                    tracks[key] = replace(tracks[key], max=amount, fixed=True, dice="")
        who = refit(game.usual, shifted(game, replace(who, tracks=tracks, tags=held_tags)))
        return as_member(game, replace(member, sheet=who))


def _read_rules(game: Rules, table: Table) -> dict[str, str]:
    rules, by_key = {}, {rule.key: rule for rule in game.house_rules}
    for edit in _edits(_table(table.pop("rules", {}), "rules")):
        rule = by_key[choose(edit.key, list(by_key), "rule")]
        rules[rule.key] = str(rule.parse(edit.value))
    return rules


def _read_conditions(game: Rules, party: Table) -> tuple[Tag, ...]:
    conditions: tuple[Tag, ...] = ()
    for each in _take_tables(party, "conditions"):
        tag = _read_tag(game, each)
        if tag.ends or tag.secret or tag == Tag(tag.name):
            raise Refusal(f"The condition {tag.name} needs effects, and takes no rounds, until or secret.")
        conditions = with_condition(conditions, tag.name, tag)
    return conditions


def _read_group(game: Rules, kind: str, table: Table, known: Mapping[str, Entry]) -> Entry:
    name = _name(table)
    with located(name):
        entry = Entry(kind, name, characters=_take_names(table, "characters"), rules=_read_rules(game, table))
        if kind == "party":
            held = [_read_item(game.kinds[THING], each) for each in _take_tables(table, "purse")]
            notes = tuple(split_phrases(_text("notes", table.pop("notes", ""))))
            entry = replace(entry, purse=reduce(with_item, held, EMPTY_PURSE), notes=notes)
            entry = replace(entry, conditions=_read_conditions(game, table))
        else:
            entry = replace(
                entry,
                parties=_take_names(table, "party"),
                members=tuple(_read_member(game, each, known) for each in _take_tables(table, "combatant")),
                traits={edit.key: edit.value for edit in _edits(_table(table.pop("scene", {}), "scene"))},
                reminders=_read_reminders(table, "round"),
            )
        if table:
            keys = ["party", "characters", "combatant", "rules", "scene", "purse", "notes", "conditions"]
            raise unknown("key", next(iter(table)), keys)
    return entry


def _read_member(game: Rules, table: Table, known: Mapping[str, Entry]) -> Member:
    """A whole sheet, or with `like`, a copy of a library entry."""
    count = parse_number(_text("count", table.pop("count", 1)), "count", 1, MAX_COMBATANTS)
    group = parse_number(_text("group", table.pop("group", 0)), "group", 0)
    is_later = parse_flag(_text("later", table.pop("later", False)), "later")
    reminders = _read_reminders(table, "below")
    if "like" in table:
        like = _text("like", table.pop("like"))
        entry = known.get(entry_key("foe", like))
        if entry is None or entry.sheet is None:
            raise unknown("foe", like, [entry.name for entry in known.values() if entry.sheet])
        who = edited(game.usual, Combatant(as_a_copy(entry.sheet)), _edits(table))
    else:
        who = _read_sheet(game, table, "foe", known)
    return Member(replace(who, group=group, joins=2 if is_later else 0, reminders=reminders), count)


def read_toml(game: Rules, text: str, library: Mapping[str, Entry]) -> list[Entry]:
    """Gear and foes may be given by name, if this file or `library` has them."""
    try:
        document = _table(tomllib.loads(text), "The file")
    except (ValueError, RecursionError) as error:
        raise Refusal(f"It is not valid TOML: {error}.") from None
    if "tracks" in document and "title" in document:
        raise Refusal("It is the file of a game; add it with `dreamtrack game add`.")
    meant_for = _text("game", document.pop("game", game.key))
    if loose(meant_for) not in (game.key, loose(game.title)):
        raise Refusal(f"It is for {brief(meant_for)}, not {game.key}.")
    if sum(len(_several(value)) for value in document.values()) > MAX_IMPORT_ROWS:
        raise Refusal(f"It has more than {MAX_IMPORT_ROWS:,} entries, which is the limit for one import.")
    gear = {name: kind for kind in game.item_kinds if kind.in_library for name in (kind.name, *kind.aliases)}
    kinds = [*gear, *CREATURE_KINDS, "party", "encounter"]
    if strange := [key for key in document if key not in kinds]:
        raise unknown("kind of entry", strange[0], kinds)
    entries, known = [], dict(library)
    for kind in kinds:
        for number, value in enumerate(_several(document.get(kind, [])), 1):
            with located(f"{kind} {number}"):
                table = _table(value, kind)
                if kind in gear:
                    item = _read_item(gear[kind], table)
                    entry = Entry(item.kind, item.name, item=item)
                elif kind in CREATURE_KINDS:
                    who = _read_sheet(game, table, "pc" if kind == "character" else "foe", known)
                    lasting = tuple(tag_layers.lasting(who.sheet))
                    entry = creature_entry(for_library(game, replace(who.sheet, tags=lasting)))
                else:
                    entry = _read_group(game, kind, table, known)
            known[entry.key] = entry
            entries.append(entry)
    return entries


def read_typed_toml(game: Rules, text: str, library: Mapping[str, Entry]) -> FileContents:
    """A file of the GM's own. All of it is used as it stands, so there are no notes."""
    return FileContents(read_toml(game, as_strict_toml(text), library), [])
