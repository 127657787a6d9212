"""The GM's settings file."""

import pytest

from tests.helpers import Fight
from tests.keys import Keys


def test_settings_change_keys(home):
    fight = Fight.demo("dreamscape")
    (home / "settings.toml").write_text('theme = "light"\n[keys]\ndamage = "j"\n')
    app = Keys(fight)
    assert "j damage" in app.screen and app.press("j").pick("Goblin 1").enter(7).fight.now("Goblin 1") == 4


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ('theme = "blue"', "theme: “blue” will not do"),
        ('them = "dark"', "did you mean theme?"),
        ('[keys]\natack = "j"', "keys.atack"),
        ('[keys]\nattack = "d"', "keys.attack: d is also the key for damage"),
        ("[keys]\nattack = 3", "keys.attack"),
        ('[colours]\nbad = "red"', "colours.bad"),
        ("theme = ", "line 1"),
    ],
)
def test_a_mistake_in_the_settings_is_named(text, says, home):
    fight = Fight.demo("dreamscape")
    (home / "settings.toml").write_text(text + "\n")
    assert says in Keys(fight).words
