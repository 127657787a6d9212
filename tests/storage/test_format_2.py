"""Files that 2.0.0 wrote. Never regenerate them: they stand for what is on GMs' disks."""

import json
import shutil

import pytest

from tests.helpers import ROOT, Saved, library, shell, shell_json
from tests.storage.test_migration import assert_contains
from tracker.storage.data_folder import DataFolder
from tracker.web.seating import Seating

FROZEN = ROOT / "tests" / "frozen" / "format-2"


@pytest.fixture
def expected(game, home):
    """Each game has a party, an ended fight, a prepared one, and one with a question open."""
    shutil.copytree(FROZEN / "home", home)
    return json.loads((FROZEN / f"{game}.json").read_text(encoding="utf-8"))


def test_everything_opens_whole(game, expected):
    for name, fight in expected["fights"].items():
        assert_contains(shell_json("show", name), fight["show"])
        assert shell("log", name) == fight["log"]
    assert_contains(library(game), expected["library"])
    history = shell_json("library", "history", "--game", game)
    assert [change["what"] for change in history] == expected["history"]


def test_the_open_question_is_answered_and_all_is_undone_and_redone(game, expected):
    fight = Saved(f"{game} running")
    while question := fight.json["question"]:
        fight.do(question["options"][0])
    state = fight.state
    assert fight.do("undo 999") and fight.order == []
    fight.do("redo 999")
    assert fight.state == state


def test_an_end_is_taken_back_out_of_the_library_and_put_in_again(game, expected):
    fight = Saved(f"{game} ended")
    fight.do("undo")
    assert library(game)["Ann"] != expected["library"]["Ann"]
    fight.do("redo")
    assert_contains(library(game)["Ann"], expected["library"]["Ann"])


def test_a_backup_unpacks(game):
    shell("unpack", FROZEN / "backup.zip")
    assert Saved(f"{game} ended").json["ended"] and "Ann" in library(game)


def test_the_seats_are_kept(home):
    shutil.copytree(FROZEN / "home", home)
    seating = Seating(DataFolder())
    seating.close()
    assert [(seat.name, seat.is_trusted) for seat in seating.seats.values()] == [("Ann", True)]


def test_a_newcomers_party_the_players_numbers_and_natural_gear_are_kept(home):
    shutil.copytree(FROZEN / "newcomer", home)
    fight = Saved("Cellar")
    assert "Bea" in library("two-selves")["Insomniacs"]["characters"]
    fight.do("undo")
    assert "Bea" not in library("two-selves")["Insomniacs"]["characters"]
    assert "no thing to pass on" in fight.refuses("pass Imp Claws Bea")
    assert "Claws" in fight.do("weapon Imp Claws natural=no", "pass Imp Claws Bea")
    fight.do('hide "Shade 1"')
    seen = {who["name"] for who in shell_json("show", "Cellar", "--players")["combatants"]}
    assert {"Shade 2", "Shade 3"} <= seen and "Shade 1" not in seen
