"""The home screen."""

from tests.helpers import shell_json
from tests.keys import Keys


def test_the_home_screen_lists_and_makes_fights(mill):
    assert "Test DreamScape round 1" in mill.open_home().words and "Brann, Mira" in mill.screen
    assert "Two Selves" in mill.new_fight("two-selves", "Night").screen and "Press + to add" in mill.screen
    assert {fight["name"] for fight in shell_json("list")} == {"Test", "Night"}


def saved_names():
    return {fight["name"] for fight in shell_json("list")}


def test_fights_are_renamed_copied_deleted_and_brought_back(mill):
    mill.open_home().rename_to("Mill").copy_as("Twin")
    assert saved_names() == {"Mill", "Twin"}
    mill.go_to("Mill").delete()
    assert saved_names() == {"Twin"}
    assert "Brann's turn" in mill.undo().resume_fight().screen
    assert saved_names() == {"Mill", "Twin"}


def test_a_prepared_fight_opens_ready_to_start():
    app = Keys().prepared_fight("Toll Bridge")
    assert "Round 1" in app.start_fight().screen
    assert saved_names() == {"Toll Bridge"}
