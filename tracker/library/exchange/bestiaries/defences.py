"""A stat block's lists of resistances, vulnerabilities and immunities."""

import re
from functools import lru_cache

from tracker.library.exchange.bestiaries.damage_prose import KINDS
from tracker.library.exchange.bestiaries.prose import CONDITIONS
from tracker.model.damage import NONMAGICAL, WEAPON_KINDS

_KNOWN = {*KINDS, *CONDITIONS, "exhaustion"}
_WEAPON_KIND = "|".join(WEAPON_KINDS)
_WEAPONS = rf"(?:{_WEAPON_KIND})(?:,? (?:and )?(?:{_WEAPON_KIND})){{0,2}}(?: damage)?"
_NONMAGICAL = re.compile(
    rf"(?:(?P<before>{_WEAPONS})|(?:^|(?<=, ))damage) (?:from|with|by) non-? ?magical"
    r"(?: (?:weapon attacks|attacks|weapons|damage|sources))?"
    r"(?P<but>(?:,? non-| (?:that|not|which) |/)[^;]*)?(?=$|[,.])"
    rf"|non-? ?magical (?P<after>{_WEAPONS})(?=$|[,.])"
)
_ON_TERMS = re.compile(
    r"\(|\b(?:from|while|when|if|except|only|unless|against|either|or|one of|by|with|in)\b"
)


def _plain_list(text: str) -> tuple[list[str], bool]:
    """A qualifier may reach back over all that is before it, so a list that has one is not taken."""
    if _ON_TERMS.search(text):
        return [], False
    words = [word.strip(" .-—").removesuffix(" damage") for word in re.split(r",|\band\b|&", text)]
    words = [word for word in words if word and word != "none"]
    return [word for word in words if word in _KNOWN], _KNOWN.issuperset(words)


@lru_cache(maxsize=1024)
def read_defences(text: str) -> tuple[str, str]:
    """The names as a sheet has them, and the clauses that say more than those do."""
    names, rest = [], []
    for clause in map(str.strip, text.split(";")):
        lower = clause.lower()
        found = _NONMAGICAL.search(lower)
        plain, is_whole = _plain_list(lower.replace(found[0], "") if found else lower)
        names += plain
        if found:
            kinds = re.findall(_WEAPON_KIND, found["before"] or found["after"] or "") or WEAPON_KINDS
            names += [f"{NONMAGICAL} {kind}" for kind in kinds]
        if not is_whole or (found and found["but"]):
            rest.append(clause)
    return "; ".join(dict.fromkeys(names)), "; ".join(rest)
