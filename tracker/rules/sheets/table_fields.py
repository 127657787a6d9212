"""What a sheet can have in every game, among the game's own fields."""

from msgspec.structs import replace

from tracker.model.fields import Field, number, parse_flag
from tracker.model.sheet import Item, Sheet
from tracker.model.text import parse_name
from tracker.rules.bosses import extra_turns
from tracker.rules.combat.kinds import RESISTANCES, resistance_fields
from tracker.rules.sheets import kept_text

ALIAS = Field(
    "alias", "Alias", parse_name, section="At the table", hint="the only name that players see", is_rare=True
)
XP = replace(
    number("xp", "XP", section="At the table", hint="earned; or for a foe, its worth", is_pool=True),
    is_rare=True,
)
# It is no flag, or the word would be lost from a name such as Walking Dead.
DEAD = Field(
    "dead",
    "Dead",
    lambda text: "yes" if parse_flag(text, "Dead") else "no",
    choices=("no", "yes"),
    section="At the table",
    is_rare=True,
)


def table_fields(*immunities: str) -> tuple[Field, ...]:
    """`immunities` are whatever else the game lets someone be immune to."""
    resistances = (replace(field, section="Resistances") for field in resistance_fields(*immunities))
    return (*resistances, extra_turns.FIELD, ALIAS, XP, DEAD, *kept_text.FIELDS)


TABLE_FIELDS = table_fields()
NEWER_THAN_POOLS = (*RESISTANCES, XP.key, DEAD.key)
"""An older save may have a pool of the GM's own under one of these names."""


def is_dead(sheet: Sheet) -> bool:
    return sheet.traits.get(DEAD.key) == "yes"


def brought_to_life(sheet: Sheet) -> Sheet:
    return replace(sheet, traits={key: text for key, text in sheet.traits.items() if key != DEAD.key})


def public_name(item: Item) -> str:
    return item.traits.get(ALIAS.key, item.name)


def seen_as(sheet: Sheet, name: str) -> str:
    """What the players call the item of that name."""
    return next((public_name(item) for item in sheet.items if item.name == name), name)
