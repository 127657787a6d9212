"""The present format, and how the tables of an older one become it. Nothing else knows an older format.

Format 2 added ids to library entries, the library's journal, each action's meaning, and types for what
format 1 packed into text. A format-1 action has no meaning on record, so it keeps only its line.
"""

from typing import Any

from tracker.model import words
from tracker.model.entries import entry_key
from tracker.model.errors import Refusal
from tracker.storage.database import Tables

FORMAT = 2

Document = dict[str, Any]


def migrate(tables: Tables) -> Tables:
    """A save, a library or a segment of history, from format 1. Only a segment has no `about`."""
    try:
        if "about" in tables:
            tables["about"]["1"] |= {"format": FORMAT, "holds": "library" if "cards" in tables else "fight"}
        return _library(tables) if "cards" in tables else _fight(tables)
    except (AttributeError, KeyError, TypeError) as fault:
        raise Refusal(f"a value in it is missing or of the wrong type: {fault}") from None


def _fight(tables: Tables) -> Tables:
    for who in tables.get("combatants", {}).values():
        _combatant(who)
    for played in (*tables.get("history", {}).values(), *tables.get("redo", {}).values()):
        _played(played)
    return tables


def _character_id(name: str) -> str:
    """An entry's id is the key of the name that it had, so a fight can be migrated without its library."""
    return entry_key("character", name)


def _combatant(fields: Document) -> None:
    """A whole combatant, or the few fields of one that an action changed."""
    if fields.get("origin"):
        fields["origin"] = _character_id(fields["origin"])
    for tag in fields.get("tags", ()):
        if source := tag.pop("source", ""):
            who, _, name = source.partition(":")
            tag["source"] = {"who": int(who), "name": name}
    for item in fields.get("items", ()):
        traits = item.get("traits", {})
        halves = dict(share.split(":") for share in traits.pop("shares", "").split())
        if targets := traits.pop("targets", "").split():
            item["targets"] = [{"who": int(id), "halves": int(halves.get(id, 2))} for id in targets]


def _played(played: Document) -> None:
    for patch in (played["before"], played["after"]):
        for fields in filter(None, patch.get("combatants", {}).values()):
            _combatant(fields)
    for change in played.get("library", ()):
        for card in filter(None, (change["before"], change["after"])):
            _entry(card)
    if _holds_a_note(played["action"]["line"]):
        for line in played["lines"]:
            line["private"] = line["head"].startswith("Note on ") or line["head"].endswith(" is edited")


def _holds_a_note(line: str) -> bool:
    verb = line.partition(" ")[0]
    if verb == "set":
        return any(word.key in ("note", "notes") for word in words.split(line))
    return verb in ("note", "memo")


def _entry(card: Document) -> Document:
    card["id"] = entry_key(card["kind"], card["name"])
    card["characters"] = [{"name": name, "id": _character_id(name)} for name in card.get("characters", ())]
    return card


def _library(tables: Tables) -> Tables:
    entries = {number: _entry(card) for number, card in tables["cards"].items()}
    in_use = {entry["id"] for entry in entries.values()}
    deletions = []
    for number, card in reversed(tables.get("deleted", {}).items()):
        entry = _entry(card)
        if entry["id"] in in_use:
            entry["id"] += f":deleted {number}"
        in_use.add(entry["id"])
        deletions.append({"what": "delete", "entries": [{"before": entry, "after": None}]})
    return {
        "about": tables["about"],
        "entries": entries,
        "withdrawn": {number: {"id": each["key"]} for number, each in tables.get("withdrawn", {}).items()},
        "journal": {str(number): change for number, change in enumerate(reversed(deletions), 1)},
    }
