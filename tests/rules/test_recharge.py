"""Weapons and spells that come back on a roll."""

import pytest

from tests.helpers import Fight, Keys, library
from tests.table import Table


def drake(game):
    lines = ["add Drake init=20", "add Bo pc init=1 defend=best", "set Bo hp.max=500"]
    return Table(game, *lines, "weapon Drake Breath recharge=5", "weapon Drake Talon", "start")


def test_it_is_spent_until_a_d6_at_the_start_of_their_turn_brings_it_back(game):
    table = drake(game)
    table.do("attack Bo with=Breath")
    assert "until it recharges, on 5 or more" in table.refuses("attack Bo with=Breath")
    table.do("attack Bo")
    assert table.who("Drake").traits["used"] != "Breath"
    assert "still spent" in table.do("next", "next", answers=[4])
    table.refuses("attack Bo with=Breath")
    assert "ready again" in table.do("next", "next", answers=[5])
    assert "recharge" not in table.do("next", "next")
    table.do("attack Bo with=Breath")


def test_it_is_rolled_once_a_round_and_not_for_the_fallen():
    table = drake("dreamscape")
    table.do("set Drake extra=1", "attack Bo with=Breath")
    assert table.do("next", "next", "next dice=1").count("recharge") == 1
    assert "recharge" not in table.do("damage Drake 99", "next", "next", "next")


def test_a_spell_recharges_too():
    table = Table(
        "dreamscape", "add Bo pc per=9 cog=9", "spell Bo Zap cost=1 complexity=1 recharge=6", "start"
    )
    table.do("cast Zap invest=all")
    assert "until it recharges" in table.refuses("cast Zap")
    assert "Zap is ready again" in table.do("next", answers=[6, 1])


def test_the_sheet_shows_it_and_it_is_ready_after_the_fight():
    fight = Fight("dreamscape", "add Bo pc init=9", "add Rat init=1", "weapon Bo Horn recharge=5", "start")
    assert "ready, recharges on 5+" in Keys(fight, (160, 40)).words
    fight.do("attack Rat defend=none")
    assert "spent, recharges on 5+" in Keys(fight, (160, 40)).words
    fight.do("end")
    assert "used" not in library("dreamscape")["Bo"]["items"][0]


def test_a_starter_foe_has_one(game):
    assert any("recharge" in item for entry in library(game).values() for item in entry.get("items", ()))


@pytest.mark.parametrize("die", [1, 6])
@pytest.mark.parametrize("inserted", ["surprise Xa", "next"])
def test_an_inserted_action_that_passes_the_turn_keeps_the_recharge_die(inserted, die):
    fight = Fight("dreamscape", "add Xa pc", "add Ogre", "weapon Ogre Breath damage=1d6 save=acu recharge=5")
    fight.do("start dice=20,1", "attack Xa by=Ogre with=Breath dice=15,1", f"next dice={die}")
    before = fight.who("Ogre")["items"]
    fight.do(f"insert 5 {inserted}")
    assert fight.who("Ogre")["items"] == before
