"""The help screen."""

import re

import pytest

from tests.helpers import Fight
from tests.keys import Keys
from tracker import games
from tracker.ui.kit.keymap import Keymap


@pytest.mark.parametrize("game", games.KEYS)
def test_every_command_and_shortcut_is_explained(game):
    words = Keys(Fight.demo(game), size=(95, 200)).open_help().words
    for action in Keymap(games.load(game), {}).actions:
        label = f"{action.key} {action.name}" if action.key else f":{action.name}"
        assert f"{label} {action.help}" in words
    assert "Take a turn" in words and "House rules" in words


def test_typing_narrows_it_and_escape_clears_and_then_leaves(mill):
    words = mill.open_help().type_text("take back").words
    assert "Put a mistake right u undo Take back the last action" in words and "attack" not in words
    assert "Nothing matches" in mill.type_text("zzz").words
    assert "a attack" in mill.back().words and "Help ·" in mill.words
    assert "Brann's turn" in mill.back().screen


def test_one_character_asks_what_that_key_does(mill):
    words = mill.open_help().type_text("X").words
    assert "X mob" in words and "x mark" not in words


def test_it_scrolls_to_the_rules_and_its_own_key_closes_it(mill):
    assert "House rules" in mill.open_help().press("<end>").words
    assert "Brann's turn" in mill.open_help().screen


def test_it_shows_the_gms_own_keys(home):
    fight = Fight.demo("dreamscape")
    (home / "settings.toml").write_text('[keys]\ndamage = "j"\nheal = ""\n')
    words = Keys(fight).open_help().words
    assert "j damage" in words and ":heal" in words


def test_a_large_window_shows_all_of_it(demo):
    words = Keys(demo, size=(200, 56)).open_help().words
    assert "House rules" in words and not re.search(r"↓ \d+ more", words)


@pytest.mark.parametrize(("word", "found"), [("boss", "extra=1"), ("potion", "Q use")])
def test_it_knows_the_words_that_a_gm_looks_for(mill, word, found):
    assert found in mill.open_help().type_text(word).words
