"""Adding by keys."""

import pytest

from tests.helpers import Fight, Keys
from tracker import games


@pytest.mark.parametrize(("choice", "side"), [("Player character", "pc"), ("Ally", "ally"), ("Foe", "foe")])
def test_a_new_name_is_asked_its_side_and_offered_its_sheet(game, choice, side):
    app = Keys(Fight(game)).add("Kara")
    assert "The library has no Kara. Which side" in app.screen and app.fight.order == []
    assert "Press e to fill in the sheet" in app.choose(choice).screen
    assert app.fight.who("Kara")["side"] == side
    assert app.press("e").screen.startswith(" Kara")


def test_enter_makes_the_first_a_player_character_and_the_rest_foes(game):
    fight = Keys(Fight(game)).add("Kara").confirm().add("Zork").confirm().fight
    assert [fight.who(name)["side"] for name in ("Kara", "Zork")] == ["pc", "foe"]


def test_the_sheet_offered_in_mid_fight_is_the_newcomers(demo):
    assert Keys(demo).add("Kara").choose("Ally").press("e").screen.startswith(" Kara")


def test_someone_with_stats_is_asked_only_their_side(game):
    app = Keys(Fight(game)).add(f"Kara {games.load(game).combat.check_stats[0]}=2").choose("Ally")
    assert app.fight.who("Kara")["side"] == "ally" and "plain stats" not in app.screen


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("2 gob", 2),
        ("Torvald", 1),
        ("Torvald, Elsbeth", 2),
        ("Wayfarers", 4),
        ("Kara pc", 1),
        ("Kara side=ally", 1),
    ],
)
def test_nothing_is_asked_when_the_side_is_known(text, count):
    assert len(Keys(Fight("dreamscape")).add(text).fight.order) == count


def test_the_command_line_still_makes_a_foe(game):
    assert Keys(Fight(game)).command("add Kara").fight.who("Kara")["side"] == "foe"
