"""Whatever is typed or pasted stays text."""

import pytest

from tests.helpers import Fight, shell
from tests.keys import Keys


def test_pasted_text_is_never_run_as_keys(mill):
    before = mill.fight.state
    mill.paste("E d37\n")
    assert "nowhere to paste" in mill.screen and mill.fight.state == before


@pytest.mark.parametrize(
    "name", ["[/]", "Orc [boss]", "D'Arc", "7th Legionnaire", "Zoë", "竜", "🐉 {0}", "a\\b %s"]
)
def test_text_stays_text(name, game):
    """`Keys` also checks that every line of every frame is exactly as wide as the screen."""
    fight = Fight(
        game,
        f'add "{name}" pc init=9',
        "add Imp init=1",
        "start",
        f'tag @1 "{name}"',
        f"note @1 {name}",
        name=name,
    )
    app = Keys(fight, (120, 40))
    assert name in app.screen
    assert name in app.begin_attack().screen
    assert name in app.pick("Imp").screen
    assert name in app.back().back().back().view_sheet().screen
    assert name in app.back().edit_sheet(name).screen
    assert name in app.back().open_log().screen
    assert name in app.back().open_summary().screen
    assert name in app.back().keep(name).open_library().begin_search().type_text(name).screen
    assert name in app.confirm().back().back().open_home().screen
    assert all(
        name in shell(*command)
        for command in (["show", name], ["show", name, "--players"], ["log", name], ["list"])
    )


def test_control_characters_are_cleaned_on_the_way_in():
    fight = Fight("dreamscape", 'add "A\x1b[31m\x07B\u202e" str=1')
    assert fight.order == ["A[31mB"]
