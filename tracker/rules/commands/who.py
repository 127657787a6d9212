"""Finding combatants from what was typed, and naming them so that they are found again."""

import re
from fnmatch import fnmatchcase

from tracker.model.combatant import Combatant
from tracker.model.errors import Refusal
from tracker.model.text import brief, find, listing, loose, quote
from tracker.rules.fight import Fight

GROUPS = {
    "pcs": ("pc",),
    "foes": ("foe",),
    "allies": ("ally",),
    "party": ("pc", "ally"),
    "all": ("pc", "ally", "foe"),
}


def find_many(fight: Fight, text: str) -> list[Combatant]:
    """Everyone that the text means, in turn order."""
    roster = fight.roster
    if not roster:
        raise Refusal("Nobody is in the fight; add someone first.")
    folded = text.casefold()
    whole = None if text.startswith("@") else next((w for w in roster if w.name.casefold() == folded), None)
    if whole:
        return [whole]
    parts = dict.fromkeys(part.strip() for part in text.split(",") if part.strip()) or [text]
    ids = {who.id for part in parts for who in _find_part(roster, part)}
    return [who for who in roster if who.id in ids]


def _is_a_pattern(word: str) -> bool:
    return "*" in word or "?" in word


def _find_part(roster: list[Combatant], word: str) -> list[Combatant]:
    folded = word.casefold()
    if word.startswith("@"):
        label = folded.removeprefix("@")
        if labelled := [who for who in roster if who.label == label]:
            return labelled
    if exact := [who for who in roster if who.name.casefold() == folded]:
        return exact
    if word.startswith("@"):
        raise Refusal(f"Nobody has the label {brief(word)}; labels are in the first column of the order.")
    if word.isdigit():
        raise Refusal(f"{brief(word)} is no name; write @{word} for that label, or the name with its number.")
    if folded in GROUPS:
        found = [who for who in roster if who.side in GROUPS[folded]]
    elif _is_a_pattern(word):
        pattern = loose(word).replace("[", "[[]")
        found = [who for who in roster if fnmatchcase(loose(who.name), pattern)]
    else:
        return [roster[find(word, [who.name for who in roster], "combatant")]]
    if not found:
        raise Refusal(f"Nobody in the fight matches {brief(word)}.")
    return found


def named_outright(fight: Fight, text: str) -> set[int]:
    """The ids of those whom the text names one by one, and not by a word for a group."""
    names = {who.name.casefold() for who in fight.roster}
    parts = [text] if text.casefold() in names else [part.strip() for part in text.split(",")]
    ids: set[int] = set()
    for part in filter(None, parts):
        if part.casefold() in names or not (part.casefold() in GROUPS or _is_a_pattern(part)):
            ids.update(who.id for who in find_many(fight, part))
    return ids


def only(found: list[Combatant], text: str) -> Combatant:
    if not found:
        raise Refusal("Say who is meant.")
    if len(found) > 1:
        raise Refusal(f"{brief(text)} means {listing((who.name for who in found), 'and')}; name just one.")
    return found[0]


def refer_to(everyone: list[Combatant]) -> str:
    """These combatants as one word of a command: by name where that is safe, else by label."""
    if len(everyone) > 4:
        return ",".join(f"@{who.label}" for who in everyone)
    safe = [w.name if re.fullmatch(r"[^@,][^,]*", w.name) else f"@{w.label}" for w in everyone]
    return ",".join(quote(word) for word in safe)
