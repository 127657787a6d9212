"""Adding, changing, exporting and carrying a game of the GM's own."""

import pytest

from tests.helpers import Fight, Keys, Saved, library, refusal, shell, shell_json
from tracker import games

LANTERN = games.examples()["lantern"].read_text(encoding="utf-8")
LATER = (
    LANTERN.replace("guard = 2", "poise = 5")
    .replace("guard", "poise")
    .replace('hp = "6 + 2*might"', 'hp = "20 + might"\nspirit = 4')
    .replace("hit = 0", "hit = 0\nreach = 1")
)
"""It drops a stat, and has a new stat, a new track, a new figure and another maximum."""


@pytest.fixture
def add(tmp_path):
    def command(text, *options):
        (tmp_path / "lantern.toml").write_text(text, encoding="utf-8")
        return "game", "add", tmp_path / "lantern.toml", *options

    return command


@pytest.fixture
def campaign(add):
    shell(*add(LANTERN))
    lines = "add Ash pc might=3 guard=4", "weapon Ash Spear hit=1", "add Imp", "keep-party Us", "start"
    return Fight("lantern", *lines, "tag Ash lame guard=-1 lasting", "damage Ash 5", "end")


def ash():
    return library("lantern")["Ash"]


def test_adding_shows_a_sheet_and_the_odds(add):
    said = shell(*add(LANTERN))
    assert "Might 2  Guard 2  Defence 9" in said and "58% to hit, average 2.4" in said
    assert [each["key"] for each in shell_json("game", "list")] == [*games.KEYS, "lantern"]
    assert "--replace" in refusal(*add(LANTERN))


@pytest.mark.parametrize("key", [*games.examples(), "d20", "plain"])
def test_whatever_is_exported_can_be_added_and_played(key, tmp_path):
    shell("game", "export", key, tmp_path / "My Game.toml")
    shell("game", "add", tmp_path / "My Game.toml")
    fight = Fight("my game", "add A pc", "add B foe", "set all defend=best", "start", "attack B by=A")
    assert fight.json["game"] == "my-game" and "wins" in shell("simulate", "Test", "--runs", 50)
    assert "exists" in refusal("game", "export", key, tmp_path / "My Game.toml")


def test_a_books_game_has_no_file(tmp_path):
    assert "not written in a file" in refusal("game", "export", "dreamscape", tmp_path / "a.toml")


def test_a_new_game_takes_no_name_from_another(tmp_path):
    shell("game", "export", "plain", tmp_path / "two-worlds.toml")
    shell("game", "add", tmp_path / "two-worlds.toml")
    assert Fight("two").json["game"] == "two-selves"


def test_a_fight_opens_on_a_laptop_that_lacks_the_file(add, home, tmp_path):
    shell(*add(LANTERN))
    fight = Fight("lantern", "add A pc", "add B", "start")
    (home / "games/lantern.toml").unlink()
    assert "hits" in fight.do("attack B by=A defend=none dice=9,1") and "Lantern" in Keys().screen
    assert "Library" in Keys(fight).press("L").screen and fight.do("end")
    shell("game", "export", "lantern", tmp_path / "again.toml")
    assert (tmp_path / "again.toml").read_text(encoding="utf-8") == LANTERN


def test_sheets_survive_a_change_and_keep_what_was_dropped(add, campaign):
    assert "no longer has guard, which the library keeps on 1 entry" in shell(*add(LATER, "--replace"))
    assert ash()["stats"].items() >= {"might": 3, "poise": 5, "guard": 4}.items()
    later = Fight(
        "lantern", "party Us", "add Imp init=0", "start", "damage Ash 2", "damage Ash 1 spirit", name="Later"
    )
    assert "Not in the game guard 4" in Keys(later).press("v").words
    later.do("attack Imp by=Ash defend=none", "end")
    assert [(track["now"], track["max"]) for track in ash()["tracks"].values()] == [(16, 23), (3, 4)]
    shell(*add(LANTERN, "--replace"))
    assert (
        ash()["tracks"]["hp"]["now"],
        Fight("lantern", "party Us", name="Back").who("Ash")["stats"]["guard"],
    ) == (5, 3)


def test_what_was_dropped_goes_when_the_gm_agrees_and_undo_brings_it_back(add, campaign):
    shell(*add(LATER, "--replace", "--drop"))
    assert "guard" not in ash()["stats"]
    shell("library", "undo", "--game", "lantern")
    assert ash()["stats"]["guard"] == 4


@pytest.mark.parametrize("has_begun", [True, False])
def test_a_fight_keeps_its_rules_and_still_counts(add, campaign, has_begun):
    old = Fight("lantern", "party Us", "add Imp", *["start"] * has_begun, name="Old")
    shell(*add(LATER, "--replace"))
    assert old.who("Ash")["tracks"]["hp"] == {"now": 7, "max": 12}
    assert "guard 3" in old.do("attack Ash by=Imp defend=dodge dice=9,2,3", *["start"] * (not has_begun))
    old.do("end")
    assert (ash()["tracks"]["hp"]["now"], ash()["stats"]["poise"]) == (23 - 5 - 3, 5)
    assert "Old" in shell("chronicle", "Us")
    Saved("Test").do("undo")
    assert ash()["tracks"]["hp"]["now"] == 23 - 3


def test_a_change_that_would_break_a_weapon_is_refused(add, campaign, home):
    shell("party", "Us", "weapon Ash Spear damage=1d6+guard")
    assert "Ash's Spear" in refusal(*add(LATER, "--replace"))
    assert (home / "games/lantern.toml").read_text(encoding="utf-8") == LANTERN


def test_a_game_travels_in_a_backup(add, campaign, tmp_path, monkeypatch):
    shell("backup", tmp_path / "all.zip")
    monkeypatch.setenv("DREAMTRACK_HOME", str(tmp_path / "other"))
    assert "the game lantern" in shell("unpack", tmp_path / "all.zip")
    assert Fight("lantern", "party Us", name="There").now("Ash") == 7
    shell(*add(LATER, "--replace"))
    assert "from-backup" in shell("unpack", tmp_path / "all.zip") and ash()["stats"]["poise"] == 5


def test_a_file_spoilt_in_the_data_folder_stops_only_its_new_fights(campaign, home):
    (home / "games/lantern.toml").write_text("title = ", encoding="utf-8")
    assert "not TOML" in refusal("new", "Other", "--game", "lantern") and "not TOML" in shell("game", "list")
    assert "Ash" in shell("show", "Test") and "DreamScape" in Keys().press("n").screen


def test_importing_a_games_file_says_what_it_is(add):
    assert "game add" in refusal("library", "import", add(LANTERN)[2], "--game", "dreamscape")


def test_a_dropped_track_and_figure_are_kept_and_then_dropped(add):
    shell(*add(LATER))
    Fight("lantern", "add Ash pc", "weapon Ash Pike reach=3", "keep-party Us", "damage Ash 1 spirit", "end")
    assert "no longer has poise, reach or spirit" in shell(*add(LANTERN, "--replace"))
    later = Fight("lantern", "party Us", "add Imp", "start", name="Later")
    assert later.players and later.do("attack Imp by=Ash defend=none", "end") and shell("chronicle", "Us")
    shell(*add(LATER, "--replace"))
    assert (ash()["tracks"]["spirit"]["now"], ash()["items"][0]["reach"]) == (3, 3)
    shell(*add(LANTERN, "--replace", "--drop"))
    assert "no longer has" not in shell(*add(LANTERN, "--replace"))


def test_a_change_alters_no_chapter_of_the_chronicle_and_the_export_still_comes_back(add, campaign, tmp_path):
    before = shell("chronicle", "Us")
    shell(*add(LANTERN.replace("guard = 2", "guard = 2\nluck = 2"), "--replace"))
    assert shell("chronicle", "Us") == before
    assert "Ash" in refusal(
        *add(LANTERN.replace("might = 2", "might = { default = 1, max = 2 }"), "--replace")
    )
    shell(*add(LANTERN.replace("hp =", "body ="), "--replace"))
    shell("library", "export", tmp_path / "all.toml", "--game", "lantern")
    assert shell("library", "import", tmp_path / "all.toml", "--game", "lantern")
