"""The monsters of 5e-database, and of its API."""

import re
from typing import Any

from tracker.library.exchange.bestiaries import values
from tracker.library.exchange.bestiaries.creature import ABILITIES, Creature, Feature, Section, Strike
from tracker.library.exchange.bestiaries.values import SECTIONS, Table, prose, table, tables, text
from tracker.model.damage import Part
from tracker.model.fields import parse_number


def fits(record: Table) -> bool:
    return isinstance(record.get("armor_class"), list) or not record.keys().isdisjoint(
        ("proficiencies", "hit_points_roll", "index")
    )


def _named(value: Any) -> str:
    """The database refers to a thing by a table that has its name."""
    if isinstance(value, list):
        return ", ".join(map(_named, value))
    return prose(value.get("name") or value.get("index") if isinstance(value, dict) else value)


def _armour_class(record: Table) -> str:
    """The first is the usual one, unless another counts the armour that they wear."""
    if not isinstance(record.get("armor_class"), list):
        return text(record, "armor_class")
    every = sorted(tables(record, "armor_class"), key=lambda each: each.get("type") != "armor")
    if not every:
        return ""

    def cause(each: Table) -> str:
        named = (_named(each.get(key)) for key in ("armor", "spell", "condition", "desc", "type"))
        return next((name for name in named if name and name != "dex"), "")

    causes = [cause(every[0]), *(f"{text(each, 'value')} if {cause(each)}" for each in every[1:])]
    return f"{text(every[0], 'value')} ({', '.join(filter(None, causes))})".removesuffix(" ()")


def _usage(usage: Table) -> str:
    """As a stat block prints it after the name."""
    match text(usage, "type"):
        case "":
            return ""
        case "recharge on roll":
            return f" (Recharge {text(usage, 'min_value')}-6)".replace("6-6", "6")
        case "per day":
            return f" ({text(usage, 'times')}/Day)"
        case "recharge after rest":
            return f" (Recharges after a {prose(usage.get('rest_types'), ' or ') or 'long'} rest)"
    return f" ({prose(usage)})"


def strike_in_fields(action: Table) -> Strike | None:
    """Damage that has a save of its own, or a choice, is more than one strike can say."""
    lots, save = tables(action, "damage"), table(action.get("dc"), "An action's dc")
    if not lots or any("damage_dice" not in lot or "dc" in lot for lot in lots):
        return None
    damage = tuple(
        Part(text(lot, "damage_dice").replace(" ", ""), _named(lot.get("damage_type")).lower())
        for lot in lots
    )
    if text(action, "attack_bonus"):
        return Strike(damage, hit=parse_number(text(action, "attack_bonus"), "attack_bonus"))
    if not save:
        return None
    return Strike(
        damage,
        save=values.ability_key(_named(save.get("dc_type"))),
        dc=parse_number(text(save, "dc_value"), "dc_value"),
        half=save.get("success_type") == "half",
    )


def _feature(section: Section, action: Table) -> Feature:
    feature = values.feature(section, action)
    usage = _usage(table(action.get("usage"), "An action's usage"))
    steps = [(text(step, "action_name"), text(step, "count")) for step in tables(action, "actions")]
    is_fixed = all(re.fullmatch("[1-9]", count) for _, count in steps)
    return feature._replace(
        name=feature.name.removesuffix(usage) + usage,
        strike=strike_in_fields(action),
        routine=tuple((name, int(count)) for name, count in steps) if is_fixed else (),
    )


def read(record: Table) -> Creature:
    saves, skills = {}, []
    for each in tables(record, "proficiencies"):
        what, _, name = _named(each.get("proficiency")).replace("saving-throw-", "Sav: ").partition(": ")
        if what.startswith("Sav"):
            saves[values.ability_key(name)] = text(each, "value")
        else:
            skills.append(f"{name or what} {text(each, 'value')}")
    conditions = _named(record.get("condition_immunities"))
    return Creature(
        text(record, "name"),
        ac=_armour_class(record),
        hp=text(record, "hit_points"),
        hit_dice=text(record, "hit_points_roll") or text(record, "hit_dice"),
        abilities={key: text(record, name) for key, name in ABILITIES.items()},
        saves=saves,
        challenge=text(record, "challenge_rating"),
        xp=text(record, "xp"),
        kind=values.kind_line(record),
        resist=prose(record.get("damage_resistances"), "; "),
        vulnerable=prose(record.get("damage_vulnerabilities"), "; "),
        immune=f"{prose(record.get('damage_immunities'), '; ')}; {conditions}",
        features=[
            _feature(section, each) for key, section in SECTIONS.items() for each in tables(record, key)
        ],
        details={
            "Speed": prose(record.get("speed")),
            "Skills": ", ".join(skills),
            "Senses": prose(record.get("senses")),
            "Languages": prose(record.get("languages")),
        },
        lore=prose(record.get("desc"), " "),
    )
