"""The monsters of Open5e's first version, from its data files or its API."""

from tracker.library.exchange.bestiaries import values
from tracker.library.exchange.bestiaries.creature import ABILITIES, Creature, Feature
from tracker.library.exchange.bestiaries.values import SECTIONS, Table, prose, tables, text, unpacked
from tracker.model.errors import Refusal


def _as_in_the_api(record: Table) -> Table:
    """A data file has `actions_json` where the API has `actions`."""
    opened = dict(record)
    for key in (*SECTIONS, "speed", "skills"):
        if packed := record.get(f"{key}_json"):
            try:
                opened[key] = unpacked(packed)
            except Refusal as fault:
                raise Refusal(f"{key}_json: {fault}") from None
    return opened


def _listed(record: Table, key: str) -> str:
    """Some of its books have the word False where they have nothing."""
    return prose(record.get(key), "; ").removeprefix("False")


def read(record: Table) -> Creature:
    if not record.keys().isdisjoint(("ability_scores", "ability_score_strength")):
        raise Refusal("It is from Open5e's version 2; take it from version 1, as in /v1/monsters/.")
    record = _as_in_the_api(record)
    features = [
        values.feature(section, each) for key, section in SECTIONS.items() for each in tables(record, key)
    ]
    armour = prose(record.get("armor_desc")).strip("()")
    return Creature(
        text(record, "name"),
        ac=text(record, "armor_class") + (armour and f" ({armour})"),
        hp=text(record, "hit_points"),
        hit_dice=text(record, "hit_dice"),
        abilities={key: text(record, name) for key, name in ABILITIES.items()},
        saves={key: text(record, f"{name}_save") for key, name in ABILITIES.items()},
        challenge=text(record, "challenge_rating") or text(record, "cr"),
        kind=values.kind_line(record),
        resist=_listed(record, "damage_resistances"),
        vulnerable=_listed(record, "damage_vulnerabilities"),
        immune=f"{_listed(record, 'damage_immunities')}; {_listed(record, 'condition_immunities')}",
        features=[*features, Feature("legendary", "", prose(record.get("legendary_desc")))],
        details={key.title(): prose(record.get(key)) for key in ("speed", "skills", "senses", "languages")},
        lore=prose(record.get("desc")),
    )
