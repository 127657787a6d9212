"""Files in format 3. Never regenerate them: they stand for what is on GMs' disks."""

import json
import shutil

import pytest

from tests.helpers import ROOT, Saved, library, shell, shell_json
from tests.storage.test_format_2 import undated
from tests.storage.test_migration import assert_contains
from tracker import games

FROZEN = ROOT / "tests" / "frozen" / "format-3"


@pytest.fixture
def expected(game, home):
    """Each game has a party, a corrected fight with a keep and a rest, and one that is under way."""
    shutil.copytree(FROZEN / "home", home)
    return json.loads((FROZEN / f"{game}.json").read_text(encoding="utf-8"))


def coin(game):
    return next(item["count"] for item in library(game)["Ann"]["items"] if item["name"] == "coin")


@pytest.mark.parametrize("game", games.BOOKS)
def test_everything_opens_whole(game, expected):
    for name, fight in expected["fights"].items():
        assert_contains(shell_json("show", name), fight["show"])
        assert shell("log", name) == fight["log"]
    assert_contains(library(game), expected["library"])
    assert undated(shell("chronicle", "Owls", "--game", game)) == undated(expected["chronicle"])


@pytest.mark.parametrize("game", games.BOOKS)
def test_its_fights_go_on_and_are_corrected_and_undone(game, expected):
    assert coin(game) == 19
    Saved(f"{game} running").do("end")
    assert coin(game) == 119
    Saved(f"{game} ended").do("correct 4 give Ann coin 50")
    assert coin(game) == 157
    Saved(f"{game} running").do("undo")
    assert coin(game) == 57


def test_a_game_from_a_file_opens_by_the_rules_that_its_fights_hold(home):
    """Its file has changed since the first of them was played."""
    shutil.copytree(FROZEN / "file-game", home)
    expected = json.loads((FROZEN / "file-game.json").read_text(encoding="utf-8"))
    for name, fight in expected["fights"].items():
        assert_contains(shell_json("show", name), fight)
    assert_contains(library("salt"), expected["library"])
    assert "guard 4" in Saved("Old").do("attack Ash by=Imp defend=dodge dice=11,2,1")
    assert "2 failed" in Saved("Dying").do("death-save Pim dice=2")


@pytest.mark.parametrize("is_a_backup", [False, True])
def test_a_d20_campaign_with_an_imported_foe_opens_whole_and_goes_on(home, is_a_backup):
    """The window that had Stairs open was killed, so its last three saves are still `change` tables."""
    if is_a_backup:
        shell("unpack", str(FROZEN / "d20-backup.zip"))
    else:
        shutil.copytree(FROZEN / "d20", home)
    expected = json.loads((FROZEN / "d20.json").read_text(encoding="utf-8"))
    for name, fight in expected["fights"].items():
        assert_contains(shell_json("show", name), fight["show"])
        assert shell("log", name) == fight["log"]
    assert_contains(library("d20"), expected["library"])
    stairs = Saved("Stairs")
    assert "cold resisted 8 → 4" in stairs.do("damage cellar 8 cold")
    stairs.do("undo", "undo", "undo")
    assert (stairs.now("Pim"), stairs.now("Cellar Aunt")) == (22, 35)
