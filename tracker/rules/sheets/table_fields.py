"""What a sheet can have in every game, among the game's own fields."""

from msgspec.structs import replace

from tracker.model.fields import Field, number
from tracker.model.sheet import Item, Sheet
from tracker.model.text import parse_name
from tracker.rules.bosses import extra_turns

ALIAS = Field(
    "alias", "Alias", parse_name, section="At the table", hint="the only name that players see", is_rare=True
)
XP = replace(
    number("xp", "XP", section="At the table", hint="earned; or for a foe, its worth", is_pool=True),
    is_rare=True,
)
TABLE_FIELDS = (extra_turns.FIELD, ALIAS, XP)


def public_name(item: Item) -> str:
    return item.traits.get(ALIAS.key, item.name)


def seen_as(sheet: Sheet, name: str) -> str:
    """What the players call the item of that name."""
    return next((public_name(item) for item in sheet.items if item.name == name), name)
