"""Each key of the library screen. What the library keeps is tested in tests/library."""

from tests.helpers import Fight, library
from tests.keys import Keys


def test_an_entry_is_made_edited_and_has_a_history():
    app = Keys().open_library("dreamscape").new_entry("foe", "Imp").set_field("STR", 6).back()
    app.edit_entry().set_field("ACU", 9).back()
    stats = library("dreamscape")["Imp"]["stats"]
    assert (stats["str"], stats["acu"]) == (6, 9)
    assert "Imp · history" in app.open_history().screen


def test_copy_delete_undo_and_redo():
    app = Keys().open_library("dreamscape").search("ogre").copy_as("Ettin").go_to("Wayfarers").delete()
    assert "Ettin" in library("dreamscape") and "Wayfarers" not in library("dreamscape")
    app.undo()
    assert "Wayfarers" in library("dreamscape")
    app.redo()
    assert "Wayfarers" not in library("dreamscape")


def test_resting_and_joining_the_open_fight():
    Fight("dreamscape", "add Torvald", "damage Torvald 6", "end", name="Before")
    app = Keys(Fight("dreamscape")).open_library().go_to("Torvald").rest().add_to_fight()
    assert app.fight.now("Torvald") == 18


def test_importing_over_an_entry_and_exporting(tmp_path):
    (tmp_path / "foes.csv").write_text("name,str\nImp,3\n")
    app = Keys().open_library("dreamscape").new_entry("foe", "Imp").set_field("STR", 6).back()
    assert "clashes" in app.import_file(tmp_path / "foes.csv").screen
    app.replace_mine().export_to(tmp_path / "all.toml")
    assert library("dreamscape")["Imp"]["stats"]["str"] == 3
    assert "Imp" in (tmp_path / "all.toml").read_text(encoding="utf-8")


def test_entries_stand_under_their_kinds_with_their_figures():
    app = Keys(size=(160, 50)).open_library("dreamscape")
    assert "Parties 1" in app.words and "Torvald HP 18 MP 6 STR 7 ACU 4 PER 2 COG 2 Sword, Mail" in app.words
    assert app.press("<tab>").highlighted == "Wayfarers"


def test_the_heading_stays_in_view_and_a_search_goes_to_the_best_match():
    app = Keys().open_library("dreamscape").press("<end>")
    for _ in range(70):
        assert app.up().highlighted and "───" in app.screen.splitlines()[2]
    assert app.search("wolf").highlighted == "Wolf"
    assert app.back().search("raid").highlighted == "Goblin Raid" and "Encounters 1" in app.words


def test_from_a_dream_fight_it_shows_the_dream_self():
    fight = Fight("two-selves", "world dream")
    app = Keys(fight, (120, 40)).open_library().search("noor")
    assert "Noor · Dream Self" in app.words
    health = app.add_to_fight().fight.who("Noor")["tracks"]["health"]["max"]
    assert health != library("two-selves")["Noor"]["tracks"]["health"]["max"]
    assert f"Hlth {health} " in app.words and f"{health}/{health}" in app.words
    assert f"{health}/{health}" in app.back().back().open_home().words
    assert "Noor · Waking Self" in app.open_library("two-selves").search("noor").words


def test_a_list_of_members_that_is_accepted_as_it_is_changes_nothing():
    party = ['add "2 Fingers" pc', "add Fingers pc", "keep-party Us"]
    Fight(
        "dreamscape", *party, 'add "3 Eyes"', 'add "Grub, the Bold"', "add Ogre later", "keep-encounter Den"
    )
    before, app = library("dreamscape"), Keys().open_library("dreamscape")
    assert "Ogre later" in app.go_to("Den").edit_entry().words
    assert "Who is in it?" not in app.confirm().go_to("Us").edit_entry().confirm().words
    assert library("dreamscape") == before and "Ogre later" in app.go_to("Den").edit_entry().words


def test_gear_and_things_are_added_edited_and_taken_away_in_the_form():
    def owned():
        return {item["name"]: item for item in library("dreamscape")["Imp"]["items"]}

    app = Keys().open_library("dreamscape").new_entry("foe", "Imp")
    app.press("/").choose("+ add weapon").confirm().enter("Fork damage=2d4")
    app.press("/").choose("+ add thing").confirm().enter("30 coin")
    assert (owned()["Fork"]["damage"], owned()["coin"]["count"]) == ("2d4", 30)
    app.press("/").choose("Fork").confirm().set_field("Damage", "3d4").back()
    assert owned()["Fork"]["damage"] == "3d4"
    app.press("<delete>")
    assert list(owned()) == ["coin"]
