"""One creature of our own, the Soot Wyrm, in the shape of each format."""

import json

ABILITIES = {
    "strength": 18,
    "dexterity": 12,
    "constitution": 16,
    "intelligence": 7,
    "wisdom": 11,
    "charisma": 9,
}
MULTIATTACK = "The wyrm makes three attacks: one with its bite and two with its claws."
BITE = (
    "Melee Weapon Attack: +7 to hit, reach 10 ft., one target. "
    "Hit: 15 (2d10 + 4) piercing damage plus 3 (1d6) fire damage."
)
CLAW = "Melee Weapon Attack: +7 to hit, reach 5 ft., one target. Hit: 6 (2d6 - 1) slashing damage."
BELCH = (
    "The wyrm coughs embers in a 30-foot cone. Each creature there must make a DC 14 Dexterity saving throw, "
    "taking 21 (6d6) fire damage on a failed save, or half as much damage on a successful one."
)
SULK = "The wyrm hides in the nearest chimney; nobody can coax it out."
SWIPE = "The wyrm makes one claw attack."
SOOTY = "Whoever touches the wyrm needs a wash."
RESISTS = "bludgeoning, piercing, and slashing from nonmagical attacks"
ACTIONS = {
    "Multiattack": MULTIATTACK,
    "Bite": BITE,
    "Claw": CLAW,
    "Belch (Recharge 5-6)": BELCH,
    "Sulk (2/Day)": SULK,
}
LEGENDARY = {"Swipe (Costs 2 Actions)": SWIPE}


def named(features, name="name", text="desc"):
    return [{name: title, text: words} for title, words in features.items()]


def database(**changes):
    def lot(dice, kind):
        return {"damage_type": {"index": kind, "name": kind.title()}, "damage_dice": dice}

    actions = [
        {"name": "Multiattack", "desc": MULTIATTACK, "multiattack_type": "actions"},
        {
            "name": "Bite",
            "desc": BITE,
            "attack_bonus": 7,
            "damage": [lot("2d10+4", "piercing"), lot("1d6", "fire")],
        },
        {"name": "Claw", "desc": CLAW, "attack_bonus": 7, "damage": [lot("2d6-1", "slashing")]},
        {
            "name": "Belch",
            "desc": BELCH,
            "usage": {"type": "recharge on roll", "dice": "1d6", "min_value": 5},
            "dc": {"dc_type": {"index": "dex", "name": "DEX"}, "dc_value": 14, "success_type": "half"},
            "damage": [lot("6d6", "fire")],
        },
        {"name": "Sulk", "desc": SULK, "usage": {"type": "per day", "times": 2}},
    ]
    actions[0]["actions"] = [{"action_name": "Bite", "count": 1}, {"action_name": "Claw", "count": 2}]
    return {
        "index": "soot-wyrm",
        "name": "Soot Wyrm",
        "size": "Large",
        "type": "dragon",
        **ABILITIES,
        "armor_class": [{"type": "natural", "value": 16}],
        "hit_points": 85,
        "hit_dice": "10d10",
        "proficiencies": [
            {"value": 4, "proficiency": {"index": "saving-throw-dex", "name": "Saving Throw: DEX"}}
        ],
        "damage_resistances": ["cold", RESISTS],
        "damage_immunities": ["poison"],
        "damage_vulnerabilities": ["thunder"],
        "condition_immunities": [{"name": "Paralyzed"}],
        "challenge_rating": 5,
        "xp": 1800,
        "speed": {"walk": "40 ft."},
        "actions": actions,
        "special_abilities": named({"Sooty": SOOTY}),
        "legendary_actions": named(LEGENDARY),
    } | changes


def open5e(**changes):
    return {
        "name": "Soot Wyrm",
        "size": "Large",
        "type": "Dragon",
        **ABILITIES,
        "armor_class": 16,
        "hit_points": 85,
        "hit_dice": "10d10+30",
        "challenge_rating": "5",
        "dexterity_save": 4,
        "wisdom_save": None,
        "speed": {"walk": 40},
        "damage_resistances": f"cold; {RESISTS}",
        "damage_immunities": "poison",
        "damage_vulnerabilities": "thunder",
        "condition_immunities": "paralyzed",
        "actions": named(ACTIONS),
        "legendary_actions": named(LEGENDARY),
        "reactions": "",
        "special_abilities": named({"Sooty": SOOTY}),
    } | changes


def open5e_data():
    lists = ("actions", "legendary_actions", "special_abilities", "speed")
    fields = {key: value for key, value in open5e().items() if key not in lists}
    return {
        "model": "api.monster",
        "fields": fields | {f"{key}_json": json.dumps(open5e()[key]) for key in lists},
    }


def initiative(**changes):
    return {
        "Name": "Soot Wyrm",
        "Type": "Large dragon, neutral",
        "Challenge": "5",
        "Speed": ["40 ft."],
        "HP": {"Value": 85, "Notes": "(10d10+30)"},
        "AC": {"Value": 16, "Notes": "(scales)"},
        "Abilities": {name[:3].title(): score for name, score in ABILITIES.items()},
        "Saves": [{"Name": "Dex", "Modifier": 4}],
        "DamageResistances": ["cold", *RESISTS.split(", ")],
        "DamageImmunities": ["poison"],
        "DamageVulnerabilities": ["thunder"],
        "ConditionImmunities": ["paralyzed"],
        "Traits": named({"Sooty": SOOTY}, "Name", "Content"),
        "Actions": named(ACTIONS, "Name", "Content"),
        "LegendaryActions": named(LEGENDARY, "Name", "Content"),
    } | changes


def export(*characters):
    kept = {f"PersistentCharacters.{number}": each for number, each in enumerate(characters)}
    others = {"ImprovedInitiative.User.Settings": "{}", "ImprovedInitiative.Creatures": '["a1"]'}
    return json.dumps(others | {"ImprovedInitiative.Creatures.a1": json.dumps(initiative())} | kept)


def _in_yaml(features):
    return "\n".join(f"  - name: {name}\n    desc: {text}" for name, text in features.items())


NOTE = f"""# The wyrm of [[Cinder Lane]]

```statblock
image: [[wyrm.png]]
name: Soot Wyrm
size: Large
type: [[Dragon]]
ac: 16
hp: 85
hit_dice: 10d10 + 30
speed: 40 ft.
stats: [18, 12, 16, 7, 11, 9]
saves:
  - dexterity: +4
damage_resistances: cold; {RESISTS}
damage_immunities: poison
damage_vulnerabilities: thunder
condition_immunities: [[Conditions#Paralyzed|paralyzed]]
cr: 5
traits:
  - [Sooty, "{SOOTY}"]
actions:
{_in_yaml(ACTIONS).replace("Melee Weapon Attack:", "*Melee Weapon Attack:*")}
legendary_actions:
{_in_yaml(LEGENDARY)}
```
"""


def _paragraphs(features, mark="***"):
    return "\n\n".join(f"{mark}{name}.{mark} {text}" for name, text in features.items())


_BODY = f"""## Soot Wyrm
*Large dragon, neutral*
___
- **Armor Class** 16 (scales)<br>**Hit Points** 85 (10d10 + 30)
- **Speed** 40 ft.
___
|STR|DEX|CON|INT|WIS|CHA|
|:---:|:---:|:---:|:---:|:---:|:---:|
|18 (+4)|12 (+1)|16 (+3)|7 (−2)|11 (+0)|9 (−1)|
___
- **Saving Throws** Dex +4
- **Damage Vulnerabilities** thunder
- **Damage Resistances** cold; {RESISTS}
- **Damage Immunities** poison
- **Condition Immunities** [paralyzed](rules.md#paralyzed)
- **Challenge** 5 (1,800 XP)
___
***Sooty.*** {SOOTY}
### Actions
{_paragraphs(ACTIONS).replace("2d6 - 1", "2d6 − 1").replace("Hit:", "*Hit:*")}
### Legendary Actions
{_paragraphs(LEGENDARY)}"""
QUOTED = (
    "# Chapter 2\nIt lives here.\n\n___\n"
    + "\n".join(f"> {line}" for line in _BODY.split("\n"))
    + "\n\nThe end."
)
FRAMED = "{{monster,frame\n" + _BODY.replace("- **Speed**", "**Speed** ::") + "\n}}\nThe end.\n\\page"
NEWER = f"""Soot Wyrm
Large Dragon, Neutral
AC 16 Initiative +1 (11)
HP 85 (10d10 + 30)
Speed 40 ft.
MOD SAVE MOD SAVE
Str 18 +4 +4 Dex 12 +1 +4 Con 16 +3 +3
Int 7 −2 −2 Wis 11 +0 +0 Cha 9 −1 −1
Vulnerabilities Thunder
Resistances Cold; {RESISTS}
Immunities Poison; Paralyzed
CR 5 (XP 1,800; PB +3)
Traits
Sooty. {SOOTY}
Actions
Multiattack. The wyrm makes one Bite attack and two Claw attacks.
Bite. Melee Attack Roll: +7, reach 10 ft. Hit: 15 (2d10 + 4)
Piercing damage plus 3 (1d6) Fire damage.
Claw. Melee Attack Roll: +7, reach 5 ft. Hit: 6 (2d6 − 1) Slashing damage.
Belch (Recharge 5–6). Dexterity Saving Throw: DC 14, each creature in a 30-foot
Cone. Failure: 21 (6d6) Fire damage. Success: Half damage.
Sulk (2/Day). {SULK}
Legendary Actions
Swipe (Costs 2 Actions). {SWIPE}
"""
PASTED = f"""Soot Wyrm
Large dragon, neutral
Armor Class 16 (scales)
Hit Points 85 (10d10 + 30)
Speed 40 ft.
STR
18 (+4)
DEX
12 (+1)
CON
16 (+3)
INT
7 (-2)
WIS
11 (+0)
CHA
9 (-1)
Saving Throws DEX +4
Damage Vulnerabilities Thunder
Damage Resistances Cold; bludgeoning, piercing, and
slashing from nonmagical attacks
Damage Immunities Poison
Condition Immunities Paralyzed
Challenge 5 (1,800 XP)
Sooty. {SOOTY}
Actions
{_paragraphs(ACTIONS, "").replace(" Hit:", chr(10) + "Hit:")}
Legendary Actions
{_paragraphs(LEGENDARY, "")}
"""

FILES = {
    "database.json": json.dumps([database()]),
    "one.json": json.dumps(database()),
    "open5e.json": json.dumps([open5e_data()]),
    "reply.json": json.dumps({"count": 1, "results": [open5e()]}),
    "ogl.json": json.dumps([initiative()]),
    "export.json": export(),
    "note.md": NOTE,
    "windows.md": NOTE.replace("\n", "\r\n"),
    "properties.md": "---\nstatblock: true\n" + NOTE.split("```")[1].removeprefix("statblock\n") + "---\n",
    "bare.yaml": NOTE.split("```")[1].removeprefix("statblock\n"),
    "quoted.md": QUOTED,
    "framed.md": FRAMED,
    "newer.txt": NEWER,
    "pasted.txt": PASTED,
}
