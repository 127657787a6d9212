"""The fields that a form leaves out at first, and what the sheet then shows."""

import pytest

from tests.helpers import Fight, Keys, library
from tracker import games

BREATHS = {
    "d20": ("Ash Drake", "DEX 13 or 5d6 fire"),
    "dreamscape": ("Ember Hound", "ACU 14 or 2d6 fire"),
    "dreaming-awake": ("Marsh Drake", "Toughness 10 or 1d4 poison"),
    "two-selves": ("Furnace Man", "Dexterity 9 or 1d6 fire"),
}


def weapon_form(game):
    return (
        Keys(Fight(game, "add Imp", "weapon Imp Fork price=1")).edit_sheet("Imp").find_field("Fork").confirm()
    )


def test_more_shows_the_rest_of_a_sheet(game):
    app = Keys(Fight(game, "add Imp")).edit_sheet("Imp").press("<end>")
    assert app.highlighted == "More…" and "XP" not in app.screen
    app.confirm().find_field("Resists").type_value("fire, cold").type_value("holy").type_value("prone")
    app.go_to("XP").type_value(50).type_value("yes")
    imp = app.fight.who("Imp")
    assert (imp["resist"], imp["vulnerable"], imp["immune"]) == (["fire", "cold"], ["holy"], ["prone"])
    assert (imp["stats"]["xp"], imp["dead"], imp["down"]) == (50, True, True)


def test_a_library_foe_is_given_xp_by_finding_the_field():
    app = Keys().open_library("dreamscape").new_entry("foe", "Imp")
    app.find_field("XP").type_value(50)
    assert library("dreamscape")["Imp"]["stats"]["xp"] == 50


def test_a_weapon_is_given_a_save_and_its_tag_every_effect(game):
    app = weapon_form(game).find_field("Saved against").next_choice().down().type_value(14)
    if game not in ("dreamscape", "d20"):
        app.type_value("2d6")
    app.next_choice().find_field("Advantage")
    for _ in range(4):
        app.next_choice().down()
    app.type_value("fire").type_value("cold").type_value("prone")
    (fork,) = app.fight.who("Imp")["items"]
    assert (fork["save"], fork["save.target"], fork["save.half"]) == (
        games.load(game).combat.check_stats[0],
        14,
        1,
    )
    assert fork["tag.advantage"] == fork["tag.attackers.disadvantage"] == 1
    assert (fork["tag.resist"], fork["tag.vulnerable"], fork["tag.immune"]) == ("fire", "cold", "prone")


def test_a_saves_figures_need_the_save_and_go_with_it(game):
    app = weapon_form(game)
    assert "without save=" in app.find_field("Save's target").type_value(14).words
    fight, stat = app.fight, games.load(game).combat.check_stats[0]
    assert "without save=" in fight.refuses("weapon Imp Fork save.half")
    fight.do(f"weapon Imp Fork save.half save.target=9 save={stat}", "weapon Imp Fork save=")
    assert not [key for key in fight.who("Imp")["items"][0] if key.startswith("save")]


def test_a_starter_shows_its_save_in_a_fight_and_in_the_library(game):
    name, save = BREATHS[game]
    in_a_fight = Keys(Fight(game, f"add {name}"), size=(240, 40)).edit_sheet(name)
    assert f"{save}, half on a pass" in in_a_fight.words
    assert save in Keys(size=(240, 40)).open_library(game).search(name).words


def test_a_spell_shows_its_save_and_its_tag():
    fight = Fight("dreamscape", "add Ann pc")
    assert "COG 10 or asleep" in fight.do("spell Ann Nap save=cog tag=asleep tag.skip")
    assert "COG 10 or asleep (loses turns)" in Keys(fight, size=(240, 40)).edit_sheet("Ann").words


@pytest.mark.parametrize("game", ["dreaming-awake", "two-selves"])
def test_a_weapons_kind_is_shown_and_goes_for_its_save_too(game):
    fight = Fight(game, "add Imp", "add Ann pc immune=fire", "weapon Imp Fork deals=fire", "start")
    assert "fire" in Keys(fight).edit_sheet("Imp").words
    assert "or nothing" in fight.do("weapon Imp Fork save=dexterity")
    assert "or 3 fire" in fight.do("weapon Imp Fork save.damage=3 save.target=99")
    assert "fire immune 3 → 0" in fight.do("attack Ann by=Imp with=Fork force")
