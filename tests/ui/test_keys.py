"""Which keys work, and how the GM finds them."""

import pytest

from tests.keys import Keys


@pytest.mark.parametrize(
    ("keys", "says"),
    [
        ("c", "Brann knows no spells"),
        ("U", "nothing to redo"),
        ("y", "no question"),
        ("j", "does nothing here"),
        ("az", "Nobody has the label z"),
    ],
)
def test_a_key_that_does_not_apply_says_why(mill, keys, says):
    assert says in mill.press(keys).screen


def test_the_footer_shows_the_keys_that_work_now(mill):
    assert "cast" not in mill.footer
    assert "c cast" in mill.next_turn().footer


@pytest.mark.parametrize("key", "cvbnm")
def test_nothing_beside_the_space_bar_changes_the_fight(demo, key):
    before = demo.state
    Keys(demo).press(key)
    assert demo.state == before


def test_the_command_line_completes_shows_usage_and_recalls(mill):
    mill.open_command_line().type_text("dam").complete().type_text("og").complete()
    assert "damage WHO AMOUNT" in mill.screen
    mill.type_text("3 armo").complete().confirm()
    mill.open_command_line().up().confirm()
    assert mill.fight.now("Ogre") == 23
    assert "defend=evade" in mill.open_command_line().type_text("attack og defend=ev").complete().screen


def test_the_palette_has_keys(demo):
    app = Keys(demo)
    assert "d damage Deal damage" in app.open_palette().type_text("dam").words
