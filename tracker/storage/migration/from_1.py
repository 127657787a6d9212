"""Format 1 to format 2.

Format 2 added ids to library entries, the library's journal, the sheet that a character came into a fight
with, each action's meaning, and types for what format 1 packed into text. A format-1 action has no meaning on
record, so it keeps only its line.
"""

from collections.abc import Mapping

import msgspec

from tracker import games
from tracker.model import words
from tracker.model.library.entries import entry_key
from tracker.model.sheet import Sheet
from tracker.rules.sheets.library_sheet import for_library
from tracker.storage.migration import Document
from tracker.storage.tables import Tables

SHEET = ("name", "side", "stats", "traits", "items", "tracks", "defend", "note")
"""The fields of a combatant that a library sheet has."""


def fight(tables: Tables, actions: list[Document], is_whole: bool) -> None:
    """A save of format 2 may still have some actions of format 1, in its sealed history."""
    for who in tables["combatants"].values() if is_whole else ():
        _combatant(who)
    characters = {who["origin"]: int(id) for id, who in tables["combatants"].items() if who.get("origin")}
    for played in actions:
        _played(played, characters)
    if is_whole:
        _find_bases(tables)


def _find_bases(tables: Tables) -> None:
    """Give each library character the sheet that they came in with, which only the history knows."""
    wanted = {id: who for id, who in tables["combatants"].items() if who.get("origin")}
    everyone = list(wanted.values())
    for played in reversed(tables["history"].values()) if wanted else ():
        for id, fields in played["after"].get("combatants", {}).items():
            if fields and id in wanted:
                if "kept" in fields:
                    wanted[id].setdefault("kept", fields["kept"])
                if fields.get("base"):
                    wanted.pop(id)["base"] = fields["base"]
        if not wanted:
            break
    for who in wanted.values():
        who["base"] = _without_its_wounds(who)
    present = tables["fight"]["1"]["scene"].get("order", ())
    for who in everyone:
        if who["id"] not in present:
            # Format 1 dropped the gear and the note of whoever was removed, which is no loss of theirs.
            who |= {"items": who["base"].get("items", []), "note": who["base"].get("note", "")}


def tidy_bases(tables: Tables) -> None:
    """In the present format. One that was guessed from the fight may hold what a library sheet does not."""
    game = games.load(tables["about"]["1"]["game"])
    for who in tables["combatants"].values():
        if who.get("base"):
            who["base"] = msgspec.to_builtins(
                for_library(game, msgspec.convert(who["base"], Sheet), hurt=True)
            )


def _sheet(who: Document) -> Document:
    return {key: who[key] for key in SHEET if key in who}


def _without_its_wounds(who: Document) -> Document:
    """With the history gone, the damage that they have taken is the best guess at this fight's part."""
    tracks, taken = {}, who.get("taken", 0)
    for key, track in who.get("tracks", {}).items():
        healed = min(taken, track.get("lost", 0))
        tracks[key], taken = track | {"lost": track.get("lost", 0) - healed}, taken - healed
    return _sheet(who) | {"tracks": tracks}


def _combatant(fields: Document) -> None:
    """A whole combatant, or the few fields of one that an action changed."""
    if fields.get("origin"):
        fields["origin"] = entry_key("character", fields["origin"])
    for tag in fields.get("tags", ()):
        if source := tag.pop("source", ""):
            who, _, name = source.partition(":")
            tag["source"] = {"who": int(who), "name": name}
    for item in fields.get("items", ()):
        traits = item.get("traits", {})
        halves = dict(share.split(":") for share in traits.pop("shares", "").split())
        if targets := traits.pop("targets", "").split():
            item["targets"] = [{"who": int(id), "halves": int(halves.get(id, 2))} for id in targets]


def _played(played: Document, characters: Mapping[str, int]) -> None:
    for patch in (played["before"], played["after"]):
        for fields in filter(None, patch.get("combatants", {}).values()):
            _combatant(fields)
            if fields.get("origin") and "id" in fields:
                fields["base"] = _sheet(fields)
    for change in played.get("library", ()):
        for card in filter(None, (change["before"], change["after"])):
            _entry(card)
    played["library"] = [
        change
        for change in played.get("library", ())
        if not _moved_to_the_sheet(played, change["after"], characters)
    ]
    if played["action"]["line"].startswith("remove "):
        for fields in filter(None, played["after"].get("combatants", {}).values()):
            fields.pop("items", None)
            fields.pop("note", None)
    if _holds_a_note(played["action"]["line"]):
        for line in played["lines"]:
            line["private"] = line["head"].startswith("Note on ") or line["head"].endswith(" is edited")


def _moved_to_the_sheet(played: Document, card: Document, characters: Mapping[str, int]) -> bool:
    """What a fight does to a character who is in the library now follows from their sheets in the fight."""
    if card["kind"] != "character":
        return False
    if not played["action"]["line"].startswith("keep"):
        return True
    before, after = (played[side].setdefault("combatants", {}) for side in ("before", "after"))
    for id, fields in after.items():
        if fields and fields.get("origin") == card["id"]:
            before[id]["base"], fields["base"] = None, card["sheet"]
            return False
    if card["id"] not in characters:
        return False
    id = str(characters[card["id"]])
    before.setdefault(id, {})["kept"], after.setdefault(id, {})["kept"] = None, card["sheet"]
    return True


def _holds_a_note(line: str) -> bool:
    verb = line.partition(" ")[0]
    if verb == "set":
        return any(word.key in ("note", "notes") for word in words.split(line))
    return verb in ("note", "memo")


def _entry(card: Document) -> Document:
    """Its id is the key of the name that it had, so a fight can be migrated without its library."""
    card["id"] = entry_key(card["kind"], card["name"])
    names = card.get("characters", ())
    card["characters"] = [{"name": name, "id": entry_key("character", name)} for name in names]
    return card


def library(tables: Tables) -> Tables:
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
