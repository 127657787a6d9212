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
    assert "Take a turn" in words and "Change a house rule" in words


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
    assert "Change a house rule" in mill.open_help().press("<end>").words
    assert "Brann's turn" in mill.open_help().screen


def test_it_shows_the_gms_own_keys(home):
    fight = Fight.demo("dreamscape")
    (home / "settings.toml").write_text('[keys]\ndamage = "j"\nheal = ""\n')
    words = Keys(fight, size=(95, 200)).open_help().words
    assert "j damage" in words and ":heal" in words


def test_a_large_window_shows_all_of_it(demo):
    words = Keys(demo, size=(200, 60)).open_help().words
    assert "Change a house rule" in words and not re.search(r"↓ \d+ more", words)


EVERYDAY_WORDS = {
    "boss": "extra=1",
    "potion": "Q use",
    "bonus": "+2 bonus",
    "critical": "double damage",
    "gold": "$ loot",
    "coin": ":purse",
    "buy": ":buy",
    "saving": "k trap",
    "trap": "k trap",
    "rename": "e rename",
    "kill": ":kill",
    "dead": ":revive",
    "visibility": "hide",
    "concentration": "t concentration",
    "ready": "H hold",
    "status": "t tag",
    "temp": "temp=5",
    "monster": "+ add",
    "healing": "h heal",
    "resist": "resist=",
}


@pytest.mark.parametrize(("word", "found"), EVERYDAY_WORDS.items())
def test_it_knows_the_words_that_a_gm_looks_for(mill, word, found):
    assert found in mill.open_help().type_text(word).words


def test_it_finds_a_house_rule_with_its_present_value(mill):
    mill.command("rule critical double")
    assert re.search(r":rule critical [^:]+: double", mill.open_help().type_text("critical").words)


def test_it_starts_with_what_applies_just_now(mill):
    assert "Just now a attack" in mill.open_help().words
    asked = mill.back().begin_attack().open_help().words
    assert "Just now / name" in asked
    assert "Whom?" in mill.back().words
    assert "Just now ⏎ resume" in mill.back().open_home().open_help().words


def test_a_question_mark_is_text_wherever_text_is_typed(mill):
    assert "Why?" in mill.command("note Brann Why?").fight.log
