"""Corrections and amendments of edges, kinds of damage, saves, traps and criticals."""

import pytest

from tests.helpers import Fight, Keys
from tests.play.test_corrections import SET_UP, number_of, played_straight, snapshot
from tests.table import Table

ARMED = (
    *SET_UP,
    "set all hp.max=90",
    'weapon Ann Blade damage="1d8 slashing + 1d6 fire"',
    'weapon Imp Breath save=acu save.target=14 damage="2d6 fire" save.half',
)
ATTACK = "attack Imp with=Blade defend=none"
TRAP = "check pcs acu 14 2d6 fire half tag=prone rounds=1"
BREATH = "attack pcs by=Imp with=Breath"


def lost(table):
    return {name: table.track(name).lost for name in table.order if table.track(name).lost}


@pytest.mark.parametrize(
    ("line", "change", "wounds"),
    [
        (f"{ATTACK} dice=15,7,5", f"correct 9 {ATTACK} advantage", {"Imp": 12}),
        (f"{ATTACK} dice=2", f"correct 9 {ATTACK} disadvantage", {}),
        (f"{ATTACK} advantage dice=2,15,7,5", f"correct 9 {ATTACK}", {}),
        (f"{ATTACK} dice=15,7,5", f"correct 9 {ATTACK} damage.bonus=3 soak.bonus=1", {"Imp": 14}),
        (f"{ATTACK} dice=15,7,5", "insert 8 set Imp resist=fire", {"Imp": 9}),
        (f"{ATTACK} dice=15,7,5", "insert 8 tag Ann jinxed disadvantage; 2", {}),
        (f"{ATTACK} dice=15,7,5", "insert 8 tag Ann jinxed secret disadvantage; 2", {}),
        (f"{ATTACK} dice=20,7,5", "insert 8 rule critical double", {"Imp": 24}),
        (f"{ATTACK} advantage dice=2,15,7,5", "correct 9 attack Ork with=Blade advantage", {"Ork": 12}),
        (f"{ATTACK} advantage dice=2,15,7,5", "fudge 2 3", {}),
        (f"{ATTACK} dice=15,7,5", "fudge 3 1", {"Imp": 8}),
        (f"{ATTACK} dice=15,7,5", "adjust -2", {"Imp": 10}),
        (f"{ATTACK} disadvantage dice=2,15", "again dice=15,15,1,1", {"Imp": 2}),
        (f"{TRAP} dice=1,20,9", "insert 8 set Ann resist=fire", {"Ann": 4, "Bo": 4}),
        (f"{TRAP} dice=20,1,9", "insert 8 kill Ann", {"Bo": 9}),
        (f"{TRAP} dice=1,20,9", "correct 9 check Bo acu 14 2d6", {}),
        (f"{TRAP} dice=1,20,9", "correct 9 check pcs acu 30 2d6", {"Ann": 9, "Bo": 9}),
        ("check pcs acu 14 dice=1,20", "correct 9 check pcs acu 14 4 half", {"Ann": 4, "Bo": 2}),
        (f"{TRAP} dice=1,20,9", "fudge 2 1", {"Ann": 9, "Bo": 9}),
        (f"{TRAP} dice=1,20,9", "adjust Bo =0", {"Ann": 9}),
        (f"{TRAP} dice=1,20,9", "again dice=20,1,2", {"Ann": 10, "Bo": 6}),
        (f"{TRAP} dice=1,20,9", "strike 9", {}),
        (f"{BREATH} dice=1,20,9", "insert 8 tag Bo warded immune=fire", {"Ann": 9}),
        (f"{BREATH} dice=1,20,9", "correct 9 attack Bo by=Imp with=Breath", {"Bo": 4}),
        (f"{BREATH} dice=1,20,9", f"correct 9 {BREATH} defend.bonus=10", {"Ann": 4, "Bo": 4}),
        (f"{BREATH} dice=1,20,9", "fudge 1 20", {"Ann": 4, "Bo": 4}),
    ],
)
def test_a_change_keeps_the_dice_and_can_be_replayed_undone_and_redone(line, change, wounds):
    table = Table("dreamscape", *ARMED, line)
    assert number_of(table, line.partition(" dice=")[0]) == 9
    before = snapshot(table)
    table.do(*change.split("; "))
    after = snapshot(table)
    assert table.question is None
    assert {name: n for name, n in lost(table).items() if not table.who(name).down} == wounds
    lines = [played.command for played in table.state.past.recent if not played.replaced]
    assert lost(played_straight("dreamscape", 1, lines)) == lost(table)
    table.do("undo")
    assert snapshot(table) == before
    table.do("redo")
    assert snapshot(table) == after


@pytest.mark.parametrize(
    "line",
    [
        "check {} acu 14 dice=1",
        "check {} acu 14 2d6 fire half tag=prone tag.skip rounds=1 advantage dice=1,2,9",
        "attack {} defend=evade advantage defend.disadvantage damage.bonus=2 dice=2,15,1,1,20,1,7,5",
        "attack {} by=Imp with=Breath half defend.advantage dice=1,2,9",
        "damage {} 1d8 slashing + 1d6 fire dice=7,5",
    ],
)
def test_a_new_target_by_keys_keeps_every_other_word(line):
    fight = Fight("dreamscape", *ARMED, line.format("Bo"))
    app = Keys(fight).open_log().press("t4")
    assert "Make this correction?" in app.words
    right = Fight("dreamscape", *ARMED, line.format("Ork"), name="Right")
    app.confirm()
    assert [(fight.now(name), fight.tags(name)) for name in ("Bo", "Ork")] == [
        (right.now(name), right.tags(name)) for name in ("Bo", "Ork")
    ]
