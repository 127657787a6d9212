"""Several attacks that are one action, written as `Bite, 2 Claw`."""

import re

from msgspec.structs import replace

from tracker.model.amounts import in_figures
from tracker.model.errors import Refusal
from tracker.model.fields import Field
from tracker.model.sheet import Item, Sheet
from tracker.model.text import brief, parse_name, spellings, unknown

KEY = "routine"
MOST_ATTACKS = 12
_COUNTED = re.compile(r"(?:([0-9]{1,3})\s*[x×]?\s+)?(.+?)(?:\s+[x×]\s*([0-9]{1,3}))?", re.IGNORECASE)


def _parts(text: str) -> list[tuple[int, str]]:
    counted = (part.strip().partition(" ") for part in re.split("[,;]", text))
    found = (
        _COUNTED.fullmatch((in_figures(first) if rest else first) + space + rest)
        for first, space, rest in counted
    )
    return [(int(each[1] or each[3] or 1), parse_name(each[2])) for each in found if each]


def _parse(text: str) -> str:
    if text.lower() in ("none", "no", "-"):
        raise Refusal('For no routine, leave it empty: routine="".')
    parts = _parts(text)
    if not all(count for count, _ in parts) or not 1 <= sum(count for count, _ in parts) <= MOST_ATTACKS:
        raise Refusal(f"A routine is 1 to {MOST_ATTACKS} attacks, such as Bite, 2 Claw; not {brief(text)}.")
    return ", ".join(
        name if count == 1 and not name[0].isdigit() else f"{count} {name}" for count, name in parts
    )


FIELD = Field(KEY, "Routine", _parse, aliases=("multiattack",), hint="such as Bite, 2 Claw")


def weapons_of(sheet: Sheet) -> list[Item]:
    """One for each attack. It refuses if they lack one."""
    if KEY not in sheet.traits:
        raise Refusal(f'{sheet.name} has no routine; set one, such as routine="Bite, 2 Claw".')
    owned, found = {weapon.name.casefold(): weapon for weapon in sheet.owned("weapon")}, []
    for count, name in _parts(sheet.traits[KEY]):
        weapon = next((owned[each] for each in spellings(name) if each in owned), None)
        if weapon is None:
            raise unknown(
                f"weapon, for {sheet.name}'s routine, called", name, [each.name for each in owned.values()]
            )
        found += [weapon] * count
    return found


def renamed(sheet: Sheet, weapon: Item, name: str) -> Sheet:
    if KEY not in sheet.traits:
        return sheet
    parts = [
        (n, name if weapon.name.casefold() in spellings(each) else each)
        for n, each in _parts(sheet.traits[KEY])
    ]
    return replace(sheet, traits=sheet.traits | {KEY: _parse(", ".join(f"{n} {each}" for n, each in parts))})


def fault_in(sheet: Sheet) -> str:
    """Why their routine cannot be made, if they have one."""
    try:
        if KEY in sheet.traits:
            weapons_of(sheet)
    except Refusal as refusal:
        return str(refusal)
    return ""
