"""Values from a document that nobody has checked. One of the wrong shape is refused by its key."""

from typing import Any

from tracker.library.exchange.bestiaries.creature import ABILITIES, Feature, Section
from tracker.library.exchange.bestiaries.documents import from_json
from tracker.library.exchange.bestiaries.markup import one_line, plain
from tracker.model.errors import MAX_LINE, Refusal
from tracker.model.text import brief

Table = dict[str, Any]
SECTIONS: dict[str, Section] = {
    "special_abilities": "trait",
    "actions": "action",
    "bonus_actions": "bonus action",
    "reactions": "reaction",
    "legendary_actions": "legendary",
    "mythic_actions": "mythic",
    "lair_actions": "lair",
}
"""As 5e-database and Open5e both name them."""


def unpacked(value: Any) -> Any:
    """Some tools keep JSON in a string."""
    if isinstance(value, str) and value.startswith(("{", "[")):
        return from_json(value)
    return None if value in ("", "null") else value


def in_words(value: Any, joiner: str = ", ") -> str:
    """Anything at all: a list as `a, b`, and a table as `walk 30, fly 60`."""
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return joiner.join(filter(None, map(in_words, value)))
    if isinstance(value, dict):
        shown = {key.replace("_", " "): in_words(each) for key, each in value.items()}
        return joiner.join(f"{key} {text}".removesuffix(" True") for key, text in shown.items() if text)
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None or value is False else str(value)


def text(table: Table, key: str) -> str:
    value = table.get(key)
    if isinstance(value, str):
        return one_line(value)
    if isinstance(value, (dict, list)):
        raise Refusal(f"Its {key} must be a number or text.")
    return in_words(value)


def prose(value: Any, joiner: str = ", ") -> str:
    written = in_words(value, joiner)
    return plain(written) if 0 < len(written) <= 2 * MAX_LINE else one_line(written)


def table(value: Any, what: str) -> Table:
    if value and not isinstance(value, dict):
        raise Refusal(f"{what} must be a table of keys and values, not {brief(prose(value))}.")
    return value or {}


def listed(owner: Table, key: str) -> list[Any]:
    value = owner.get(key) or []
    if not isinstance(value, list):
        raise Refusal(f"Its {key} must be a list.")
    return value


def tables(owner: Table, key: str) -> list[Table]:
    return [table(each, f"Each of its {key}") for each in listed(owner, key)]


def ability_key(name: str) -> str:
    """`Dexterity` and `DEX` are both dex. Any other word stays as it is."""
    word = prose(name).lower()
    return word[:3] if word[:3] in ABILITIES and ABILITIES[word[:3]].startswith(word) else word


def kind_line(record: Table) -> str:
    subtype = prose(record.get("subtype")).strip("()")
    words = prose(record.get("size")), prose(record.get("type")), subtype and f"({subtype})"
    return ", ".join(filter(None, (" ".join(filter(None, words)), prose(record.get("alignment")))))


def feature(section: Section, record: Table) -> Feature:
    """From `name` and `desc`, as three of the formats have them."""
    return Feature(section, text(record, "name"), prose(record.get("desc"), " "))
