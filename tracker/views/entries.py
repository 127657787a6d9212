"""Library entries in words and as JSON."""

import re
from collections.abc import Iterable
from typing import Any

from tracker import games
from tracker.library.contents import Contents
from tracker.library.editing import kinds
from tracker.library.filters import standing
from tracker.model.combatant import Combatant
from tracker.model.library.entries import Entry, describe_members
from tracker.model.sheet import Sheet, Track
from tracker.model.text import loose
from tracker.model.value_paths import ValuePath
from tracker.rules.commands.catalogue import character_names
from tracker.rules.conditions import in_words
from tracker.rules.contract.rules import Rules, TrackSpec
from tracker.rules.fight import Fight
from tracker.rules.rolled_health import dice_in
from tracker.rules.ruleset import Ruleset
from tracker.rules.sheets.items import item_summary
from tracker.rules.sheets.table_fields import is_dead
from tracker.rules.sheets.things import counted
from tracker.rules.tracks import refit
from tracker.timeline.wording import label
from tracker.views.json_parts import item_json, tag_json, track_json

_MOST_ITEMS = 8


def in_order(game: Rules, entries: Iterable[Entry]) -> list[Entry]:
    rank = {kind: index for index, kind in enumerate(kinds(game))}
    return sorted(entries, key=lambda entry: (rank[entry.kind], loose(entry.name)))


def on_show(ruleset: Ruleset, sheet: Sheet) -> Combatant:
    """A library sheet as it would stand in a fight, for whatever draws combatants."""
    return Combatant(refit(ruleset, sheet), down=is_dead(sheet))


def describe_entry(library: Contents, entry: Entry, ruleset: Ruleset | None = None) -> str:
    game = library.game
    if entry.item:
        return item_summary(game.kinds[entry.kind], entry.item)
    if entry.sheet is None:
        return describe_members(entry.members) or ", ".join(character_names(library, entry))
    ruleset = ruleset or game.usual
    who = refit(ruleset, entry.sheet)
    tracks = [f"{spec.label} {track_figure(track)}" for spec, track in tracks_of(ruleset, who)]
    shown = {game.track_key(ruleset, who, name) for name in game.tracks}
    tracks += [
        f"{label(game, ValuePath('lost', key), who, who)} {track_figure(track)}"
        for key, track in who.tracks.items()
        if track.lost and key not in shown
    ]
    return ", ".join(filter(None, [standing(who), *tracks, tags_and_gear(who)]))


def tracks_of(ruleset: Ruleset, who: Sheet) -> list[tuple[TrackSpec, Track]]:
    if who.side == "event":
        return []
    return [(spec, ruleset.track(who, name)) for name, spec in ruleset.game.tracks.items()]


def track_figure(track: Track) -> str:
    is_rolled = track.dice and dice_in(track.dice) == track.dice
    return f"{track.now}/{track.max}" if track.lost else track.dice if is_rolled else str(track.max)


def stats_in_a_line(fight: Fight, who: Combatant) -> str:
    rows = games.of(fight).display.stat_rows(fight, who) if who.side != "event" else []
    line = "  ".join(f"{row.label} {row.text}".strip() for row in rows)
    # Every figure gets room for two digits, so that those of several sheets stand in columns.
    return re.sub(r"(?<= )(\d+)(  |$)", lambda figure: figure[1].ljust(3), line)


def tags_and_gear(who: Sheet) -> str:
    parts = ["dead"] if is_dead(who) else []
    parts += [tag.name for tag in who.tags]
    parts += [counted(item.name, item.stats.get("count", 1)) for item in who.items[:_MOST_ITEMS]]
    if len(who.items) > _MOST_ITEMS:
        parts.append("…")
    return ", ".join(parts)


def entry_json(library: Contents, entry: Entry) -> dict[str, Any]:
    owner = entry.sheet or entry.item
    found: dict[str, Any] = {"name": entry.name, "kind": entry.kind, "stats": owner.stats if owner else {}}
    if who := entry.sheet:
        found |= {
            "side": who.side,
            "items": [item_json(item) for item in who.items],
            "dead": is_dead(who),
            "tags": [tag_json(tag) for tag in who.tags],
        }
        found["tracks"] = {name: track_json(track) for name, track in who.tracks.items()}
    if owner:
        return found | {"traits": owner.traits}
    members = [{"name": member.combatant.name, "count": member.count} for member in entry.members]
    if entry.kind == "party":
        purse = [{"name": thing.name} | thing.stats | thing.traits for thing in entry.purse.items]
        found |= {"rules": entry.rules, "purse": purse, "notes": entry.notes}
        found["conditions"] = [tag_json(condition) for condition in entry.conditions]
    return found | {"characters": character_names(library, entry), "members": members}


def rules_in_words(ruleset: Ruleset) -> str:
    """The house rules that are not as the book has them."""
    changed = [
        key for key, usual in ruleset.game.usual.rules.items() if ruleset.rules.get(key, usual) != usual
    ]
    return ", ".join(f"{key} {ruleset.rules[key]}" for key in changed)


def commons(game: Rules, party: Entry) -> list[tuple[str, str]]:
    """What a party has besides its members, each under a label."""
    rules = rules_in_words(Ruleset(game, party.rules, {}))
    rows = [("Purse", ", ".join(f"{each.name} ×{each.stats['count']:,}" for each in party.purse.items))]
    rows.append(("House rules", rules))
    rows.append(
        ("Conditions", "; ".join(f"{each.name} ({in_words(game, each)})" for each in party.conditions))
    )
    rows += [("Note", note) for note in party.notes]
    return [row for row in rows if row[1]]
