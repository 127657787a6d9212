"""Format 2 to format 3.

Format 3 put each combatant's sheet in a record of its own, gave characters' gear ids, and replaced the
library's balance of each fight with a timeline. `journal.py` makes that timeline.
"""

from collections.abc import Iterator

import msgspec

from tracker.model.fields import split_phrases
from tracker.model.sheet import GEAR, Item, Sheet
from tracker.storage.migration import EARLIER, Document
from tracker.storage.tables import Tables

_AS_THEN = {"rule": "here", "note": "instead", "memo": "instead"}
"""The flag that has each of these commands do what it did in format 2."""


def _gear_id(owner: str, item: Document) -> str:
    """Made from names, so that a fight and its library arrive at the same without each other."""
    return f"{owner}/{item['name'].casefold()}"


def _sheet(who: Document, owner: str) -> Document:
    """Takes the sheet's fields out of a combatant, or out of the few fields that an action changed."""
    sheet = {key: who.pop(key) for key in Sheet.__struct_fields__ if key in who}
    for item in sheet.get("items", ()):
        if owner and item["kind"] in GEAR:
            item["id"] = _gear_id(owner, item)
    for top in sheet.get("tags", ()):
        for tag in (top, *top.get("beneath", ())):
            if source := tag.get("source"):
                tag["source"] = {"who": source["who"], "item": source["name"].casefold()}
    return sheet


def _copy(document: Document) -> Document:
    """Format 1's migration shares one sheet among several places."""
    copy: Document = msgspec.json.decode(msgspec.json.encode(document))
    return copy


def _combatant(fields: Document, owner: str, keys: dict[tuple[str, str], str]) -> Document:
    who = _copy(fields)
    if sheet := _sheet(who, owner):
        who["sheet"] = sheet
    if who.get("base"):
        who["base"] = _sheet(who["base"], owner)
    if kept := who.get("kept"):
        who["kept"] = {"gains": kept.get("gains", []), "sheet": _sheet(kept, owner)}
    for place in who.get("left_behind", ()):
        if place[0] == "item":
            place[2] = keys.get((place[1], place[2]), place[2])
    return who


def entry(old: Document | None) -> Document | None:
    if old is None:
        return None
    new = _copy(old)
    if new.get("sheet"):
        new["sheet"] = _sheet(new["sheet"], new.get("id", "") if new["kind"] == "character" else "")
    for member in new.get("members", ()):
        member["combatant"] = _combatant(member.pop("sheet"), "", {})
    return new


def _action(action: Document) -> None:
    if meaning := action.get("meaning"):
        entries = {name: entry(each) for name, each in meaning.get("entries", {}).items()}
        # Played again, it makes the ids that are made here, and takes no house rules from a party.
        meaning |= {"entries": entries | {"the party": None}, "stamp": ""}
        if flag := _AS_THEN.get(meaning["verb"]):
            meaning["flags"] = [*meaning.get("flags", ()), flag]


def _keeping(played: Document, owners: dict[str, str]) -> None:
    """A `keep` now records the library's sheet. An old one met no other, unless it took that for its base."""
    meaning = played["action"].get("meaning")
    for id in owners if meaning and meaning["verb"].startswith("keep") else ():
        before, after = (
            (played[side].get("combatants", {}).get(id) or {}).get("base") for side in ("before", "after")
        )
        theirs = {"kind": "character", "name": after["name"], "sheet": after} if before and after else None
        meaning["entries"][f"elsewhere {id}"] = theirs


def _with_those_inside(actions: list[Document]) -> Iterator[Document]:
    for played in actions:
        yield played
        yield from _with_those_inside((played.get("replaced") or {}).get("actions", []))
        yield from _with_those_inside(played.get("given_up", []))


def fight(tables: Tables) -> None:
    actions = list(_with_those_inside([*tables["history"].values(), *tables["redo"].values()]))
    holders = [played[side].get("combatants", {}) for played in actions for side in ("before", "after")]
    holders.append(tables["combatants"])
    versions = [(id, fields) for holder in holders for id, fields in holder.items() if fields]
    owners = {id: fields["origin"] for id, fields in versions if fields.get("origin")}
    keys: dict[str, dict[tuple[str, str], str]] = {id: {} for id in owners}
    for id, fields in versions:
        for item in fields.get("items", ()) if id in owners else ():
            key = _gear_id(owners[id], item) if item["kind"] in GEAR else msgspec.convert(item, Item).key
            keys[id][item["kind"], item["name"].casefold()] = key
    for holder in holders:
        for id, fields in holder.items():
            holder[id] = fields and _combatant(fields, owners.get(id, ""), keys.get(id, {}))
    for played in actions:
        _action(played["action"])
        _keeping(played, owners)
        if meaning := played["action"].get("meaning"):
            changed = played["after"].get("combatants", {}).items()
            meaning["facts"] = {f"id {id}": who["origin"] for id, who in changed if who and who.get("is_new")}
        changes = played.get("library", ())
        played["library"] = [
            {side: entry(change[side]) for side in ("before", "after")} for change in changes
        ]
    scene = tables["fight"]["1"]["scene"]
    if scene.get("ended"):  # No party had notes then.
        scene["left_behind"] = [["note", "", phrase] for phrase in split_phrases(scene.get("note", ""))]
    if pending := tables["fight"]["1"].get("pending"):
        _action(pending["action"])


def place_of(when: int, number: float) -> int:
    """For what came at that second, and after that many records. It leaves room around each."""
    return 100 + when * 1_000_000 + int(4 * number)


def library(tables: Tables) -> Tables:
    earlier = {name: tables.pop(name, {}) for name in ("journal", "link", "episodes")}
    entries = {number: entry(each) or {} for number, each in tables.get("entries", {}).items()}
    endings = {
        number: {"id": each["id"], "place": place_of(each.get("when", 0), each.get("follows", 0) + 0.5)}
        | {"when": each.get("when", 0), "outcome": each.get("outcome", "")}
        for number, each in earlier["episodes"].items()
        if each.get("ended")
    }
    return tables | {"entries": entries, "endings": endings, EARLIER: {"1": earlier}}
