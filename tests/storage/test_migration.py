"""Files that 1.0.0 wrote. Never regenerate them: they stand for what is on GMs' disks."""

import json
import shutil

import pytest

from tests.helpers import ROOT, Fight, Keys, Saved, library, refusal, shell, shell_json
from tracker import games
from tracker.storage.migration import FORMAT

FROZEN = ROOT / "tests" / "frozen" / "format-1"


@pytest.fixture
def campaign(home):
    """In Ended, Torvald lost 7 HP and his luck. Running and Prepared were made afterwards."""
    shutil.copytree(FROZEN / "campaign", home)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def hp(name):
    return library("dreamscape")[name]["tracks"]["hp"]["now"]


def assert_contains(found, expected):
    """Later releases may add keys, but nothing may go or change."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_contains(found[key], value)
    elif isinstance(expected, list):
        for one, other in zip(found, expected, strict=True):
            assert_contains(one, other)
    else:
        assert found == expected


@pytest.mark.parametrize("game", games.BOOKS)
def test_frozen_files_open_whole(game, home):
    shutil.copytree(FROZEN / "home", home)
    expected = json.loads((FROZEN / f"{game}.json").read_text(encoding="utf-8"))
    assert_contains(shell_json("show", game), expected["show"])
    assert shell("log", game) == expected["log"]
    assert_contains(library(game), expected["library"])
    shell("do", game, "cancel", "redo", "undo 999")
    assert shell_json("show", game)["combatants"] == []


@pytest.mark.parametrize("game", games.BOOKS)
def test_the_open_question_can_be_answered_and_everything_redone(game, home):
    shutil.copytree(FROZEN / "home", home)
    fight = Saved(game)
    fight.do("best")
    state, log = fight.state, fight.log
    assert state["question"] is None
    fight.do("undo 999", "redo 999")
    assert (fight.state, fight.log) == (state, log)


def test_opening_alone_rewrites_nothing(campaign, home):
    before = contents(home)
    for fight in shell_json("list"):
        assert not fight["problem"]
        shell("show", fight["name"])
        shell("log", fight["name"])
        Keys(Saved(fight["name"])).press("?<escape>Lq")
    shell("library", "history", "--game", "dreamscape")
    assert contents(home) == before


def test_the_first_write_keeps_the_old_file_for_good(campaign, home):
    paths = home / "saves" / "Running.json", home / "library" / "dreamscape.json"
    old = [path.read_bytes() for path in paths]
    Saved("Running").do(*["roll 1"] * 120, "keep Ogre as=Ettin", "keep Ogre as=Troll2")
    assert [(path.with_suffix(".d") / "format-1.json").read_bytes() for path in paths] == old
    assert [json.loads(path.read_bytes())["about"]["1"]["format"] for path in paths] == [FORMAT, FORMAT]


def test_a_second_old_file_does_not_replace_the_first_ones_backup(campaign, home):
    path = home / "saves" / "Kept.json"
    first, second = path.read_bytes(), (home / "saves" / "Imps.json").read_bytes()
    Saved("Kept").do("roll 1")
    path.write_bytes(second)
    shell("recover", "Kept", "--use", 2)
    Saved("Kept").do("roll 1")
    assert {kept.read_bytes() for kept in path.with_suffix(".d").glob("format-1*")} == {first, second}


def test_the_old_file_serves_for_recovery(campaign, home):
    fight = Saved("Kept")
    before = fight.state
    fight.do("roll 1")
    for path in (fight.path, *fight.path.with_suffix(".d").glob("backup-*")):
        path.write_text("{")
    shell("recover", "Kept")
    assert fight.state == before


def test_undoing_an_old_end_takes_its_wounds_back(campaign):
    fight = Saved("Ended")
    assert (hp("Torvald"), fight.json["rules"]["four-thirds"]) == (11, "up")
    fight.do("undo 3")
    assert (hp("Torvald"), library("dreamscape")["Torvald"]["stats"]["luck"]) == (18, 1)
    fight.do("redo")
    assert hp("Torvald") == 11


def test_an_old_fight_still_knows_its_characters(campaign):
    Saved("Running").do("end")
    assert hp("Torvald") == 9
    assert Fight("dreamscape", "party Wayfarers").now("Torvald") == 9


def test_a_question_in_the_middle_of_an_amendment(campaign):
    fight = Saved("Amending")
    fight.do("none")
    assert (fight.now("B"), fight.who("A")["stats"]["luck"]) == (4, 0)


def test_spells_keep_their_targets_shares_and_tags(campaign):
    fight = Saved("Casting")
    fight.do("next", "next", "next dice=8", "invest Fire", "drop Ward")
    assert (fight.now("Imp 1"), fight.now("Imp 2"), fight.tags("M")) == (43 - 6, 43 - 12, [])


def test_old_notes_stay_out_of_the_recap(campaign):
    assert "SECRET" in Saved("Ended").log
    assert "SECRET" not in shell("log", "Ended", "--markdown")
    assert "PER 2 → 3" in shell("log", "Ended", "--markdown", "--gm")


def test_what_was_deleted_can_still_be_restored(campaign):
    assert "Ogre" not in library("dreamscape")
    shell("library", "restore", "Ogre", "--game", "dreamscape")
    assert "has a new Imp" in refusal("library", "restore", "Imp", "--game", "dreamscape")
    Keys().press("L1/imp foe⏎e<delete>Sprite⏎")
    shell("library", "restore", "Imp", "--game", "dreamscape")
    entries = library("dreamscape")
    assert [entries[name]["stats"]["str"] for name in ("Imp", "Sprite", "Ogre")] == [1, 2, 12]


def test_an_old_file_that_is_damaged_is_named(campaign):
    fight = Saved("Casting")
    fight.path.write_bytes(fight.path.read_bytes().replace(b'"source":"1:Ward"', b'"source":7'))
    assert "Casting.json is damaged" in fight.refuses("next")


def test_an_old_fight_is_in_the_chronicle_and_its_sword_can_still_be_kept(campaign):
    assert "Torvald: HP 18/18 → 11/18" in shell("chronicle", "Wayfarers", "--game", "dreamscape")
    Saved("Ended").do("undo 3", "end")
    names = [item["name"] for item in library("dreamscape")["Torvald"]["items"]]
    assert (hp("Torvald"), names.count("Flame")) == (11, 1)


def test_what_an_old_fight_had_kept_is_not_counted_again(campaign):
    fight = Saved("Kept")
    fight.do("end")
    assert hp("Kell") == 13 - 3
    fight.do("undo 4")
    assert "Kell" not in library("dreamscape")


def test_a_fight_prepared_by_the_old_release_follows_the_library(campaign):
    Saved("Running").do("end")
    assert Saved("Prepared").now("Torvald") == 9


def test_an_old_fight_without_its_history_still_carries_its_own_wounds(campaign, home):
    shutil.rmtree(home / "saves" / "Running.d")
    Saved("Running").do("end")
    assert hp("Torvald") == 9


def test_rewinding_and_redoing_past_an_old_keep(campaign):
    Saved("Kept").do("end", "rewind 0", "redo 99")
    assert hp("Kell") == 13 - 3


def test_a_save_from_before_a_house_rule_existed_takes_its_default(campaign):
    fight = Saved("Amending")
    fight.path.write_bytes(fight.path.read_bytes().replace(b'"four-thirds":"down",', b""))
    assert "×4/3 = 6" in fight.do("evade dice=1,1")


@pytest.mark.parametrize(
    ("game", "rules"),
    [
        (
            "dreaming-awake",
            {"standing-still": "flat", "wand-parry": "skilled", "mind-wounds": "plain", "skills": "both"},
        ),
        ("two-selves", {"dream-selves": "given"}),
    ],
)
def test_a_fight_keeps_the_rules_that_it_was_played_by(game, rules, home):
    shutil.copytree(FROZEN / "home", home)
    Saved(game).do("cancel", "rule initiative manual")
    assert rules.items() <= Saved(game).json["rules"].items()
    assert not rules.items() & Fight(game).json["rules"].items()
