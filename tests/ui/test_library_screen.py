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
