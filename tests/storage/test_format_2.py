"""Files that 2.0.0 wrote. Never regenerate them: they stand for what is on GMs' disks."""

import json
import re
import shutil

import pytest

from tests.helpers import ROOT, Keys, Saved, attempt, library, shell, shell_json
from tests.storage.test_migration import assert_contains
from tracker import games
from tracker.storage.data_folder import DataFolder
from tracker.web.seating import Seating

FROZEN = ROOT / "tests" / "frozen" / "format-2"


@pytest.fixture
def expected(game, home):
    """Each game has a party, an ended fight, a prepared one, and one with a question open."""
    shutil.copytree(FROZEN / "home", home)
    return json.loads((FROZEN / f"{game}.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("game", games.BOOKS)
def test_everything_opens_whole(game, expected):
    for name, fight in expected["fights"].items():
        assert_contains(shell_json("show", name), fight["show"])
        assert shell("log", name) == fight["log"]
    assert_contains(library(game), expected["library"])
    history = shell_json("library", "history", "--game", game)
    assert [change["what"] for change in history] == expected["history"]


@pytest.mark.parametrize("game", games.BOOKS)
def test_the_open_question_is_answered_and_all_is_undone_and_redone(game, expected):
    fight = Saved(f"{game} running")
    while question := fight.json["question"]:
        fight.do(question["options"][0])
    state = fight.state
    assert fight.do("undo 999") and fight.order == []
    fight.do("redo 999")
    assert fight.state == state


@pytest.mark.parametrize("game", games.BOOKS)
def test_an_end_is_taken_back_out_of_the_library_and_put_in_again(game, expected):
    fight = Saved(f"{game} ended")
    fight.do("undo")
    assert library(game)["Ann"] != expected["library"]["Ann"]
    fight.do("redo")
    assert_contains(library(game)["Ann"], expected["library"]["Ann"])


@pytest.mark.parametrize("game", games.BOOKS)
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


@pytest.fixture
def campaign(home):
    """Mill ended; then a rest, levels and a pass; then Bridge. Cave is under way, and Tower prepared."""
    shutil.copytree(FROZEN / "campaign", home)
    return json.loads((FROZEN / "campaign.json").read_text(encoding="utf-8"))


def sheets():
    """Items are in an order of kinds now."""
    found = library("dreamscape")
    for entry in found.values():
        entry.get("items", []).sort(key=lambda item: item["name"])
    return found


def hp(name):
    return library("dreamscape")[name]["tracks"]["hp"]["now"]


def gear(name):
    return {item["name"]: item for item in library("dreamscape")[name]["items"]}


def undated(chronicle):
    return re.sub(r"\d{4}-\d\d-\d\d", "", chronicle).splitlines()


@pytest.mark.parametrize("is_written", [False, True])
def test_a_campaign_opens_whole(campaign, is_written):
    for entry in campaign["library"].values():
        entry.get("items", []).sort(key=lambda item: item["name"])
    if is_written:
        shell("party", "Wayfarers", "memo hello", "undo")
    # Starter foes and gear are in no file of the GM's, and a release may improve them.
    theirs = {
        name: entry
        for name, entry in campaign["library"].items()
        if not entry["starter"] or entry["kind"] in ("character", "encounter")
    }
    assert_contains(sheets(), theirs)
    history = shell_json("library", "history", "--game", "dreamscape")[: len(campaign["history"])]
    assert [[each[key] for key in ("number", "what", "fight", "undoes")] for each in history] == campaign[
        "history"
    ]
    for name, fight in campaign["fights"].items():
        assert shell("log", name) == fight["log"]
        shown = Saved(name).json
        for who in (*shown["combatants"], *fight["show"]["combatants"]):
            who["items"].sort(key=lambda item: item["name"])
        assert_contains(shown, fight["show"])
    told = undated(shell("chronicle", "Wayfarers"))
    assert told == undated(campaign["chronicle"])


@pytest.mark.parametrize("name", ["Mill", "Bridge", "Cave", "Tower"])
def test_touching_an_old_fight_changes_nobody(campaign, name):
    before = sheets()
    Saved(name).do("roll 1")
    assert sheets() == before


def test_an_old_fight_is_corrected_in_its_old_place(campaign):
    Saved("Mill").do("correct 4 damage Elsbeth 7", "insert 4 give Torvald coin 100")
    assert (hp("Torvald"), hp("Elsbeth"), gear("Torvald")["coin"]["count"]) == (14, 10, 109)
    assert ("Flame" in gear("Torvald"), "Flame" in gear("Elsbeth"), "Rope" in gear("Osric")) == (
        False,
        True,
        False,
    )


def test_old_ends_are_undone_alone(campaign):
    Saved("Mill").do("undo 2")
    assert (hp("Torvald"), library("dreamscape")["Tamsin"]["stats"]["level"]) == (14, 4)
    Saved("Bridge").do("undo")
    assert hp("Torvald") == 17 and "Kell" not in sheets()["Wayfarers"]["characters"]
    Saved("Bridge").do("undo 2", "end")
    assert hp("Torvald") == 15 and "Kell" in sheets()["Wayfarers"]["characters"]


def test_an_old_fight_under_way_keeps_its_spell_and_counts_once(campaign):
    cave = Saved("Cave")
    assert cave.tags("Torvald") == ["shielded"]
    cave.do("drop Aegis by=Elsbeth", "end")
    assert (cave.tags("Torvald"), hp("Torvald"), Saved("Tower").now("Torvald")) == ([], 13, 13)
    Saved("Tower").do("end")
    assert [name for name in gear("Osric") if "Axe" in name] == ["Axe"]


def test_the_old_journal_is_undone_to_its_start(campaign):
    undone = [attempt("library", "undo", "--game", "dreamscape").code for _ in range(20)]
    assert undone[-1] == 1
    assert all(entry["starter"] for entry in library("dreamscape").values())


def test_two_laptops_with_the_same_old_campaign_count_it_once(campaign, tmp_path, monkeypatch):
    shell("party", "Wayfarers", "give Torvald coin 10")
    shell("backup", tmp_path / "all.zip")
    shutil.copytree(FROZEN / "campaign", tmp_path / "other")
    monkeypatch.setenv("DREAMTRACK_HOME", str(tmp_path / "other"))
    shell("party", "Wayfarers", "give Torvald coin 100")
    shell("unpack", tmp_path / "all.zip")
    assert (hp("Torvald"), gear("Torvald")["coin"]["count"]) == (14, 119)


def test_a_correction_gives_the_party_no_old_rule_or_memo_and_splits_no_newcomer(home):
    shutil.copytree(FROZEN / "ruled", home)
    before = library("dreamscape")
    Saved("Ford").do("correct 2 add Ogre")
    assert "Ogre" in Saved("Ford").order and library("dreamscape") == before


def test_words_keep_the_meaning_that_they_had_when_a_correction_plays_them_again(home):
    shutil.copytree(FROZEN / "words", home)
    fight = Saved("Words")
    before = fight.json["combatants"]
    fight.do("correct 3 damage all 2", "insert 3 heal all 1")
    assert fight.json["combatants"] == before and fight.who("Osric")["note"] == "b"


def test_an_old_note_is_moved_to_someone_else_with_its_own_words(home):
    shutil.copytree(FROZEN / "words", home)
    fight = Saved("Words")
    Keys(fight).open_log().press("<up>" * 6 + "t1").confirm()
    assert (fight.who("Torvald")["note"], fight.who("Osric")["note"]) == ("b", "a")
