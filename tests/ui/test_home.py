"""The home screen."""

import re

import pytest

from tests.helpers import Fight, shell, shell_json
from tests.keys import Keys, under, wheel
from tracker import games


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


def section_of(app, name):
    above = app.screen[: app.screen.index(f"│ {name} ")]
    return re.findall(r"╭─ ([A-Z][a-z ]+?) [·─]", above)[-1]


def test_a_first_run_asks_which_game_and_offers_something_to_play():
    app = Keys()
    assert "Which game do you play?" in app.screen and app.highlighted == "DreamScape"
    assert (section_of(app, "Wayfarers"), section_of(app, "Goblin Raid")) == ("Parties", "Prepared")
    assert "A game of your own" in app.screen and "Unpack a backup" in app.screen


@pytest.mark.parametrize("key", games.KEYS)
def test_a_first_run_leads_to_the_demo_of_the_chosen_game(key):
    title = games.load(key).title
    words = Keys().go_to(title).confirm().choose("Try the demo").words
    assert f"· {title}" in words and "Round 1" in words


def test_a_first_run_leads_to_making_a_party():
    app = Keys().go_to("d20").confirm().choose("Make a party").enter("Owls").add("Kell")
    assert "Owls · d20" in app.words and "Kell" in app.screen
    assert section_of(app.open_home(), "Owls") == "Parties"


def test_a_first_run_leads_to_importing(tmp_path):
    (file := tmp_path / "foes.csv").write_text("name,kind,hp\nBog Imp,foe,9\n")
    app = Keys().go_to("d20").confirm().choose("Import").enter(file).confirm()
    assert "Library · d20" in app.words and "Bog Imp" in shell("library", "list", "--game", "d20")


def test_a_fight_goes_from_prepared_to_under_way_to_played():
    app = Keys().go_to("Toll Bridge").confirm().open_home().rename_to("Bridge")
    assert section_of(app, "Bridge") == "Prepared" and "not begun" in app.words
    assert section_of(app.resume_fight().start_fight().open_home(), "Bridge") == "Carry on"
    app.resume_fight().command("damage foes 99").end_fight().back().open_home()
    assert section_of(app, "Bridge") == "Played" and app.highlighted == "Bridge"
    assert "The party won against" in app.words and "just now" in app.words


def test_tab_goes_to_the_party(mill):
    assert mill.open_home().press("<tab>").highlighted == "Wayfarers"
    assert "is kept in the library" in mill.delete().words and saved_names() == {"Test"}
    assert "Between fights" in mill.confirm().screen


def test_escape_stops_at_home(mill):
    before = mill.fight.state
    mill.open_home().press("<tab>").confirm().back().back()
    assert "This is the home screen" in mill.screen
    assert mill.press("g1").stack.opened is None and mill.fight.state == before


def test_a_wide_window_shows_how_everyone_is(mill):
    mill.size = (200, 50)
    words = mill.command("damage Brann 5").open_home().words
    assert "Round 1 · Brann's turn" in words and re.search(r"Brann ━+╸?·+ 13/18", words)


@pytest.mark.parametrize("size", [(50, 16), (80, 24), (200, 50)])
def test_many_fights_leave_room_for_the_other_sections(mill, size):
    for number in range(60):
        mill.stack.folder.copy(mill.fight.path, f"Night {number}")
    mill.size = size
    mill.open_home()
    assert size < (80, 24) or all(name in mill.screen for name in ("Carry on · 61", "Wayfarers", "Played"))
    assert mill.search("night 42").highlighted == "Night 42"
    assert "Nothing matches" in mill.begin_search().type_text("zz").words


def test_what_another_window_did_is_seen_after_reading_ahead(mill):
    mill.stack.cache.read_ahead()
    Keys().open_library("dreamscape").new_entry("encounter", "Den").enter("Ogre")
    Keys(mill.fight).end_fight()
    mill.stack.open_home()
    assert (section_of(mill, "Den"), section_of(mill, "Test")) == ("Prepared", "Played")


def test_a_damaged_library_does_not_close_the_front_door(mill, home):
    (home / "library").mkdir(exist_ok=True)
    (home / "library" / "two-selves.json").write_text("{")
    assert "Wayfarers" in mill.open_home().words and "Insomniacs" not in mill.words
    assert "is damaged" in mill.press("P").words


def test_the_wheel_scrolls_the_box_under_it_and_leaves_the_highlight(mill):
    mill.open_home()
    assert "↑ 3 more" in wheel(mill, "down", "Goblin Raid", 3).screen
    assert mill.highlighted == "Test" and "↑ 2 more" in wheel(mill, "up", "Prepared ·").screen
    mill.stack.top.click(under(mill, "Prepared ·"))
    assert mill.highlighted == "Test" and "↑" not in mill.down().screen


def test_the_wheel_scrolls_the_details():
    app = Keys(Fight("dreamscape", "add 40 Goblin"), (120, 24)).open_home()
    assert "Goblin 40" not in app.screen and "Goblin 40" in wheel(app, "down", "Not started", 99).screen


def test_the_highlight_stays_on_the_second_of_two_namesakes():
    Fight("dreamscape", "add Wolf", "keep-encounter Wayfarers")
    app = Keys().go_to("Test").down()
    before = app.screen
    app.stack.catch_up()
    assert (app.highlighted, app.screen) == ("Wayfarers", before)
