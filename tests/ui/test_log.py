"""The log screen."""

from tests.helpers import Fight
from tests.keys import Keys


def test_the_log_is_searched_filtered_and_rewound(mill):
    mill.fight.do("damage Mira 1", "damage Ogre 2", *["roll 1"] * 200, "damage Mira 3")
    app = Keys(mill.fight).begin_search().type_text("ogre takes").wait_for("Ogre takes 2")
    assert "Mira" not in app.screen
    app.back().show_only("Mira").wait_for("Mira takes 1")
    assert "Ogre takes" not in app.screen
    app.up().rewind()
    assert (mill.fight.now("Mira"), mill.fight.now("Ogre")) == (9, 25)
    assert app.redo().fight.now("Ogre") == 23


def test_the_log_follows_another_window(mill):
    mill.open_log()
    mill.fight.do("damage Ogre 3")
    mill.stack.catch_up()
    assert "Ogre takes 3" in mill.screen


def test_an_empty_log_says_so():
    assert "Nothing has happened yet" in Keys(Fight("dreamscape")).open_log().words
