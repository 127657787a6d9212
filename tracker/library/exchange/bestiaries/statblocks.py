"""The stat blocks of Obsidian's Fantasy Statblocks, in a note's fences or its properties."""

import re
from collections.abc import Iterator
from typing import Any

from tracker.library.exchange.bestiaries import markup, values
from tracker.library.exchange.bestiaries.creature import ABILITIES, Creature, Feature, Section
from tracker.library.exchange.bestiaries.values import Table, listed, prose, text
from tracker.model.errors import Refusal
from tracker.model.text import brief

_SECTIONS: dict[str, Section] = {
    "traits": "trait",
    **values.SECTIONS,
    "regional_effects": "lair",
}
_DETAILS = {"speed": "Speed", "skillsaves": "Skills", "senses": "Senses", "languages": "Languages"}
_POINTERS = ("monster", "creature", "extends")
_READ = {
    *("name", "size", "type", "subtype", "alignment", "ac", "ac_class", "hp", "hit_dice", "stats", "saves"),
    *(
        "cr",
        "xp",
        "damage_resistances",
        "damage_vulnerabilities",
        "damage_immunities",
        "condition_immunities",
    ),
    *("initiative", "modifier", "spells", "legendary_description", "description", *_SECTIONS, *_DETAILS),
}
_FOR_OBSIDIAN = {
    *("layout", "image", "token", "columns", "columnWidth", "columnHeight", "forceColumns", "dice", "render"),
    *("bestiary", "statblock", "tags", "aliases", "cssclass", "cssclasses", "export", "fage_stats"),
}
_PROPERTIES = re.compile(r"---\n(.*?)\n---", re.DOTALL)


def fits(record: Table) -> bool:
    return "stats" in record or "hp" in record or not record.keys().isdisjoint(_POINTERS)


def in_a_note(note: str) -> Iterator[tuple[int, str]]:
    """The YAML of each, with the line that it starts on."""
    properties = _PROPERTIES.match(note)
    if properties and re.search(r"(?m)^statblock: *[\"']?true", properties[1]):
        yield 1, properties[1]
    for token in markup.outliner().parse(note):
        if token.type == "fence" and token.info.strip() == "statblock" and token.map:
            yield token.map[0] + 1, token.content


def only_shows_another(record: Table) -> bool:
    return not record.keys().isdisjoint(_POINTERS) and record.keys() <= {*_POINTERS, *_FOR_OBSIDIAN}


def _pairs(value: Any) -> Iterator[tuple[str, Any]]:
    """From a table, or a list of tables, whose keys are either the names or `name` and `desc`."""
    for each in value if isinstance(value, list) else [value]:
        if isinstance(each, dict) and ("name" in each or "desc" in each):
            yield prose(each.get("name")), each.get("desc")
        elif isinstance(each, dict):
            yield from each.items()
        elif isinstance(each, list) and each:
            yield prose(each[0]), each[1:]
        elif each:
            yield "", each


def _features(section: Section, value: Any) -> list[Feature]:
    features: list[Feature] = []
    for name, description in _pairs(value):
        if not name and features and not features[-1].text:
            name = features.pop().name  # A stray dash has parted the name from its text.
        features.append(Feature(section, name, prose(description, " ")))
    return features


def _saves(value: Any) -> dict[str, str]:
    saves: dict[str, str] = {}
    for name, bonus in _pairs(value):
        written = re.findall(r"([A-Za-z]+):? *([^\s,]+)", prose(bonus)) if not name else [(name, bonus)]
        saves |= {values.ability_key(key): prose(each) for key, each in written if prose(each)}
    return saves


def _refuse_other_kinds(record: Table) -> None:
    if base := next(filter(None, (prose(record.get(key)) for key in _POINTERS)), ""):
        raise Refusal(f"It only gives changes to {brief(base)}, whose figures are inside Obsidian.")
    layout = text(record, "layout")
    if layout and "stats" not in record and not re.search("(?i)5e|dnd|d&d", layout):
        raise Refusal(f"Its layout, {brief(layout)}, is for another game.")


def read(record: Table) -> Creature:
    _refuse_other_kinds(record)
    scores = [prose(score) for score in listed(record, "stats")]
    if len(scores) not in (0, len(ABILITIES)):
        raise Refusal(f"Its stats must be six numbers, not {len(scores)}.")
    features = [each for key, section in _SECTIONS.items() for each in _features(section, record.get(key))]
    if spells := " ".join(
        f"{name}: {prose(each)}".lstrip(": ") for name, each in _pairs(record.get("spells"))
    ):
        features.append(Feature("trait", "Spellcasting", spells))
    features.append(Feature("legendary", "", prose(record.get("legendary_description"))))
    labels = _DETAILS | {key: prose(key) for key in record if key not in _READ | _FOR_OBSIDIAN}
    armour = prose(record.get("ac_class"))
    return Creature(
        text(record, "name"),
        ac=prose(record.get("ac")) + (armour and f" ({armour})"),
        hp=prose(record.get("hp")),
        hit_dice=prose(record.get("hit_dice")),
        abilities=dict(zip(ABILITIES, scores, strict=False)),
        saves=_saves(record.get("saves")),
        initiative=prose(record.get("initiative")) or prose(record.get("modifier")),
        challenge=prose(record.get("cr")),
        xp=prose(record.get("xp")),
        kind=values.kind_line(record),
        resist=prose(record.get("damage_resistances")),
        vulnerable=prose(record.get("damage_vulnerabilities")),
        immune=f"{prose(record.get('damage_immunities'))}; {prose(record.get('condition_immunities'))}",
        features=features,
        details={
            label: ", ".join(f"{name} {prose(each)}".strip() for name, each in _pairs(record.get(key)))
            for key, label in labels.items()
        },
        lore=prose(record.get("description"), " "),
    )
