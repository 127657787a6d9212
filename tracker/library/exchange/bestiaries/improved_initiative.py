"""Improved Initiative's stat blocks and characters."""

from collections.abc import Iterator
from typing import Any

from tracker.library.exchange.bestiaries import values
from tracker.library.exchange.bestiaries.creature import ABILITIES, Creature, Feature, Section
from tracker.library.exchange.bestiaries.values import Table, prose, table, tables, text

_SECTIONS: dict[str, Section] = {
    "Traits": "trait",
    "Actions": "action",
    "BonusActions": "bonus action",
    "Reactions": "reaction",
    "LegendaryActions": "legendary",
    "MythicActions": "mythic",
}
_LISTS = ("Creatures", "PersistentCharacters", "PlayerCharacters")


def fits(record: Table) -> bool:
    return "HP" in record or "StatBlock" in record


def in_an_export(export: Table) -> Iterator[tuple[str, Any]]:
    """Each creature under its key. The export also holds settings, spells and encounters."""
    for key, value in export.items():
        holder, _, id = key.removeprefix("ImprovedInitiative.").partition(".")
        if holder in _LISTS and id:
            yield key, value


def _feature(section: Section, record: Table) -> Feature:
    usage = text(record, "Usage").strip("()")
    return Feature(section, text(record, "Name") + (usage and f" ({usage})"), prose(record.get("Content")))


def _with_notes(block: Table, key: str) -> str:
    if not isinstance(block.get(key), dict):
        return text(block, key)
    return f"{text(block[key], 'Value')} {text(block[key], 'Notes')}".strip()


def read(record: Table) -> Creature:
    block = table(values.unpacked(record.get("StatBlock")), "Its StatBlock") or record
    scores = {key.lower(): score for key, score in table(block.get("Abilities"), "Its Abilities").items()}
    skills = (f"{text(each, 'Name')} {text(each, 'Modifier')}" for each in tables(block, "Skills"))
    edge = text(block, "InitiativeSpecialRoll") or ("advantage" if block.get("InitiativeAdvantage") else "")
    return Creature(
        text(record, "Name") or text(block, "Name"),
        ac=_with_notes(block, "AC"),
        hp=_with_notes(block, "HP"),
        abilities={key: text(scores, key) for key in ABILITIES},
        saves={
            values.ability_key(text(each, "Name")): text(each, "Modifier") for each in tables(block, "Saves")
        },
        initiative_plus=text(block, "InitiativeModifier"),
        challenge=text(block, "Challenge"),
        kind=prose(block.get("Type")),
        resist=prose(block.get("DamageResistances")),
        vulnerable=prose(block.get("DamageVulnerabilities")),
        immune=f"{prose(block.get('DamageImmunities'))}; {prose(block.get('ConditionImmunities'))}",
        features=[
            *(_feature(section, each) for key, section in _SECTIONS.items() for each in tables(block, key)),
            *([Feature("trait", "Initiative", edge)] if edge else []),
        ],
        details={
            **{key: prose(block.get(key)) for key in ("Speed", "Senses", "Languages")},
            "Skills": ", ".join(skills),
        },
        lore=prose([record.get("Notes"), block.get("Description")], " "),
        is_player=block.get("Player") == "player",
        present_hp=text(record, "CurrentHP"),
    )
