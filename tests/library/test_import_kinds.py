"""Kinds of damage, saves, prices and xp, in files."""

import pytest

from tests.helpers import Fight, library, refusal, shell
from tracker import games

EDGES = ("advantage", "disadvantage", "attackers.advantage", "attackers.disadvantage")
EFFECTS = (
    *(f"{edge} = true" for edge in EDGES),
    'resist = "fire, cold"',
    'vulnerable = "acid"',
    'immune = "prone"',
)
TAG = ", ".join(EFFECTS)


def everything(game):
    rules = games.load(game)
    has_dice = not rules.kinds["weapon"].has_field("save.damage")
    kinds = 'damage = "1d8 slashing + 1d6 fire"' if has_dice else 'deals = "fire"'
    dice = "damage" if has_dice else '"save.damage"'
    save = f'save = "{rules.combat.check_stats[1]}", "save.target" = 14, "save.half" = true'
    tag = ", ".join('"tag.' + effect.replace(" =", '" =') for effect in EFFECTS)
    return f"""
        [[foe]]
        name = "Drake"
        resist = ["fire", "cold"]
        vulnerable = "holy"
        immune = "poison, prone"
        xp = 450
        {rules.first_track} = "2d6+3"
        weapon = [
          {{ name = "Brand", {kinds}, price = 25, tag = "marked", {tag} }},
          {{ name = "Breath", {save}, {dice} = "2d6 fire + 1d4 acid", recharge = 5 }},
        ]
        [[character]]
        name = "Ann"
        dead = true
        [[character]]
        name = "Bo"
        tags = [{{ name = "cursed", lasting = true, {TAG} }}]
        [[party]]
        name = "Pair"
        characters = ["Ann", "Bo"]
        conditions = [{{ name = "prone", {TAG} }}]
    """


@pytest.mark.parametrize("ending", ["toml", "csv"])
def test_it_all_goes_round_unchanged(game, ending, bring, on, tmp_path):
    shell(*bring("in.toml", everything(game), game=game))
    before = library(game)
    brand, breath = before["Drake"]["items"]
    assert (brand["tag.attackers.advantage"], breath["save.target"], before["Ann"]["dead"]) == (1, 14, True)
    assert before["Drake"]["tracks"][games.load(game).first_track]["dice"] == "2d6+3"
    for tag in (*before["Bo"]["tags"], *before["Pair"]["conditions"]):
        assert (tag["attackers.disadvantage"], tag["resist"]) == (True, "fire; cold")
    shell("library", "export", tmp_path / f"out.{ending}", "--game", game)
    on("other")
    shell("library", "import", tmp_path / f"out.{ending}", "--game", game)
    after = library(game)
    for name in ("Drake", "Ann", "Bo", "Pair") if ending == "toml" else ("Drake", "Ann"):
        assert after[name] == before[name]


BESTIARY = """\
Monster,STR,Weapon,Damage,Damage Type,Cost in gp,Resistances,Immunities,Condition Immunities,Weak to,XP
Imp,2,Sting,1d4+3,Piercing,-,"Fire, Cold",Poison,Poisoned,none,200 XP
Efreet,9,Blade,2d6 Fire,fire,"1,500 gp",-,fire,-,cold/water,"7,200"
Hound,4,Bite (1d6 Piercing + 1d4 Fire),,,,None,,,,
"""


def test_a_bestiary_as_a_gm_writes_it(bring):
    said = shell(*bring("a.csv", BESTIARY))
    found = library("dreamscape")
    imp, efreet, hound = found["Imp"], found["Efreet"], found["Hound"]
    assert imp["traits"] == {"resist": "fire; cold", "immune": "poison; poisoned"}
    assert efreet["traits"] == {"immune": "fire", "vulnerable": "cold; water"} and not hound["traits"]
    assert (imp["stats"]["xp"], efreet["stats"]["xp"], efreet["items"][0]["price"]) == (200, 7200, 1500)
    damage = [who["items"][0]["damage"] for who in (imp, efreet, hound)]
    assert damage == ["1d4+3 piercing", "2d6 fire", "1d6 piercing + 1d4 fire"] and "Unused" not in said


@pytest.mark.parametrize("game", ["dreaming-awake", "two-selves"])
def test_a_kind_beside_damage_that_is_a_number(game, bring):
    shell(*bring("a.csv", "Name,Weapon,Damage type\nImp,Fork 2,Cold\nElf,Torch +1 Fire,\n", game=game))
    assert [library(game)[name]["items"][0]["deals"] for name in ("Imp", "Elf")] == ["cold", "fire"]


def test_the_column_that_two_selves_had_for_immunity(bring):
    shell(*bring("a.csv", "Name,Immune in\nImp,so\n", game="two-selves"))
    assert library("two-selves")["Imp"]["traits"]["immune"] == "social"


@pytest.mark.parametrize("title", ["Name", "Item"])
def test_a_price_list_is_gear(title, bring):
    rows = "Whip,1d4,Slashing,,2 gp\nCloak,,,1,$5\nRope,,,,1\nSword,,,,30\n"
    assert "list of gear" in shell(*bring("a.csv", f"{title},Damage,Damage type,Offset,Cost (gp)\n{rows}"))
    found = library("dreamscape")
    listed = [
        (found[name]["kind"], found[name]["stats"]["price"]) for name in ("Whip", "Cloak", "Rope", "Sword")
    ]
    assert listed == [("weapon", 2), ("armour", 5), ("thing", 1), ("weapon", 30)]
    assert [found[name]["traits"]["damage"] for name in ("Whip", "Sword")] == ["1d4 slashing", "1d6+STR"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Name,Resistances\nImp,fier", "did you mean fire"),
        ("Name,Resistances\nImp,fire 5", "not the name of one kind"),
        ('Name,Damage type\nImp,"fire, cold"', "not the name of one kind"),
        ("Name,Damage,Damage type\nImp,2d6 fire,cold", "mend one"),
        ("Name,STR,Price\nImp,3,25", "no gear"),
        ("Weapon,Price\nWhip,5 sp", "whole number"),
        ("Weapon,Offset,Price\nWhip,1,5", "has no “Offset”"),
        ("Name,Weapon\nImp,Sting save.target=12", "without save="),
    ],
)
def test_what_cannot_be_meant_is_refused(text, cause, bring):
    assert cause in refusal(*bring("a.csv", text))


def test_json_has_resistances_from_tags_and_the_xp_to_share():
    fight = Fight(
        "dreamscape", "add Skeleton", "condition wet resist=fire", "tag Skeleton wet", "kill Skeleton"
    )
    skeleton = fight.who("Skeleton")
    assert (skeleton["resist"], skeleton["dead"], fight.json["xp_to_share"]) == (
        ["cold", "fire"],
        True,
        40,
    )
    assert skeleton["tags"] == fight.json["conditions"] == [{"name": "wet", "resist": "fire"}]
