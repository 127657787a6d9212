"""A loosely written line does what the full one does, or its refusal gives the right form."""

import pytest

from tests.table import Table

SET_UP = ("add Al pc acu=4", "add Ogre", "add 2 Goblin", "set Al init=99", "set all defend=none", "start")


@pytest.mark.parametrize(
    ("loose", "full"),
    [
        ("check Al acu 14 +2", "check Al acu 14 bonus=2"),
        ("check Al acu -2", "check Al acu bonus=-2"),
        ("check Al acu 14 +1d4", "check Al acu 14 bonus=1d4"),
        ("check Al acu 30 -2 2d6 fire", 'check Al acu 30 bonus=-2 damage="2d6 fire"'),
        ("check Al acu 30 2d6 +2", "check Al acu 30 damage=2d6+2"),
        ("check Al acu 30 2d6 + 2", "check Al acu 30 damage=2d6+2"),
        ("check pcs acu dc 14", "check pcs acu 14"),
        ("check pcs acu DC=30 2d6", "check pcs acu 30 2d6"),
        ("check Al acu 30 2d6 prone", "check Al acu 30 2d6 tag=prone"),
        ("check Al acu 30 2d6 mana", "check Al acu 30 2d6 track=mp"),
        ("attack gob1 adv", "attack gob1 advantage"),
        ("attack Goblin 1 +2 --", "attack gob1 bonus=2 disadvantage"),
        ("set Ogre resist=fire, cold", "set Ogre resist=fire,cold"),
        ("damage Ogre 4 fire damage", "damage Ogre 4 fire"),
        ("damage Ogre 4 damage", "damage Ogre 4"),
        ("damage Ogre 4 hp fire", "damage Ogre 4 fire hp"),
        ("tag Ogre blessed adv 2", "tag Ogre blessed 2 advantage"),
        ("tag Ogre slowed disadv", "tag Ogre slowed disadvantage"),
        ("split 100 xp", "split pcs xp 100"),
        ("buy Al Rope for 3 force", "buy Al Rope price=3 force"),
    ],
)
def test_the_loose_form_is_the_full_one(loose, full):
    one, other = Table("dreamscape", *SET_UP), Table("dreamscape", *SET_UP)
    assert one.do(loose) == other.do(full)
    assert one.fight.combatants == other.fight.combatants


@pytest.mark.parametrize(
    ("line", "form"),
    [
        ("tag Ogre warded resist fire 3", "add resist=fire."),
        ("tag Ogre shielded immune to fire", "add immune=fire."),
        ("tag Ogre fire resistance", "add resist=fire."),
        ("tag Ogre blessed bonus 2", "add bonus=2."),
        ("tag Ogre burning damage 1d6", "add damage=1d6."),
        ("armour Al Cloak resist=fire", "set WHO resist=fire"),
        ("weapon Al Club damage=1d6 prone", "tag=prone"),
        ("buy Al 2 Rope for 6", "price="),
        ("set Ogre resist-=acid", "no “acid”"),
    ],
)
def test_a_refusal_gives_the_right_form(line, form):
    assert form in Table("dreamscape", *SET_UP).refuses(line)


def test_a_tag_may_still_have_such_a_name():
    table = Table("dreamscape", "add Ogre", 'tag Ogre "resist fire"', "tag Ogre vulnerable 2")
    assert table.tags("Ogre") == ["resist fire", "vulnerable"]


def test_a_track_and_a_shift_in_dreaming_awake():
    table = Table("dreaming-awake", "add Wren pc shiny=3", "add Drake resist=fire")
    table.do("check pcs agility 99 3 mental", "damage Drake 4 mental fire")
    assert (table.track("Wren", "mental").lost, table.track("Drake", "mental").lost) == (3, 2)
    assert "shift=-1" in table.refuses("shiny Wren 3 -1")


def test_a_list_is_added_to_taken_from_and_cleared():
    table = Table("dreamscape", "add Ogre resist=fire,cold", "set Ogre resist+=acid,fire resist-=cold")
    assert table.who("Ogre").traits["resist"] == "fire; acid"
    table.do("set Ogre resist=none")
    assert "resist" not in table.who("Ogre").traits
