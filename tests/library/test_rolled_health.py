"""Health that is rolled for each creature as it joins."""

import pytest

from tests.helpers import Fight, Keys, library, shell, shell_json
from tests.table import Table


def maxima(fight):
    return [next(iter(who["tracks"].values()))["max"] for who in fight.json["combatants"]]


def test_each_has_their_own_roll_and_is_otherwise_the_librarys(game):
    table = Table(game, "add 3 Goblin hp=2d6+1", answers=[2, 7, 12])
    assert [table.gauge(f"Goblin {n}") for n in (1, 2, 3)] == [(3, 3), (8, 8), (13, 13)]
    assert table.who("Goblin 1").owned("weapon")


def test_nobody_starts_with_less_than_1_and_set_rolls_only_what_it_names():
    table = Table("dreamscape", "add Imp hp=1d4-3 mp=1d6", answers=[1, 6])
    assert (table.gauge("Imp"), table.gauge("Imp", "mp")) == ((1, 1), (6, 6))
    table.do("set Imp hp=3d6", answers=[11])
    assert (table.gauge("Imp"), table.gauge("Imp", "mp")) == ((11, 11), (6, 6))


@pytest.mark.parametrize("figures", ["hp=2d6 hp.max=9", "hp=2d0", "hp+=1d6", "hp.temp=1d6", "hp=2d6!"])
def test_bad_dice_are_refused(figures):
    assert Table("dreamscape").refuses(f"add Goblin {figures}")


def test_a_correction_keeps_the_rolls():
    fight = Fight("dreamscape", "add Rat", "start", "damage Rat 1", "add 3 Goblin hp=9d20")
    before = maxima(fight)
    fight.do("strike 3")
    assert maxima(fight) == before


def test_the_library_keeps_the_dice_for_a_foe_and_the_result_for_a_character(game):
    Fight(game, "add 2 Imp hp=2d6 dice=2,3", "add Bo pc hp=2d6 dice=11", "keep imp1", "keep-encounter Pit")
    assert maxima(Fight(game, "add Imp dice=12", "add Imp hp=4", "add Bo", name="Two")) == [12, 4, 11]
    assert maxima(Fight(game, "encounter Pit dice=5,9", name="Three")) == [11, 5, 9]


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.csv", "Name,HP\nImp,2d6 + 1\n"), ("a.toml", '[[foe]]\nname = "Imp"\nhp = "2d6+1"\n')],
)
@pytest.mark.parametrize("ending", ["csv", "toml"])
def test_dice_survive_import_and_export(name, text, ending, bring, on, tmp_path):
    shell(*bring(name, text))
    shell("library", "export", tmp_path / f"out.{ending}", "--game", "dreamscape")
    on("other")
    shell("library", "import", tmp_path / f"out.{ending}", "--game", "dreamscape")
    assert maxima(Fight("dreamscape", "add 2 Imp dice=2,12")) == [3, 13]


def test_the_form_takes_dice_and_the_designer_uses_their_middle():
    app = Keys().open_library("dreamscape").search("Rat foe").edit_entry().set_field("HP maximum", "4d6")
    assert "4d6" in app.screen
    assert library("dreamscape")["Rat"]["tracks"]["hp"]["max"] == 14
    fight = Fight("dreamscape", "add Torvald", "add Rat dice=4")
    assert maxima(fight)[1] == 4
    assert shell_json("design", fight.name, "--foes", "Rat", "--verdict", "easy", "--cores", 1)


def test_the_log_gives_no_figure_that_was_never_rolled():
    logged = Table("dreamscape", "add Troll").do("set Troll hp=2d6 dice=5")
    assert "has 5 HP" in logged and "7" not in logged
