"""What `do` and `odds` print, and what `do` carries from one call to the next."""

import pytest

from tests.helpers import Fight


@pytest.fixture
def duel():
    return Fight(
        "dreamscape",
        "add Brann pc str=7 acu=4 per=2 cog=2",
        "weapon Brann Sword damage=7",
        "add Goblin str=20 acu=3 per=2 cog=1",
        "start dice=18,2",
    )


def test_do_prints_the_log_with_its_working(duel):
    said = duel.do("attack gob defend=none dice=6")
    assert "d20[6] + ACU 4 = 10 ≥ 10 hit" in said and "HP 43 → 36" in said


def test_a_question_waits_for_the_next_call(duel):
    assert "Answer: evade or none" in duel.do("attack gob dice=13")
    assert "evade or none" in duel.refuses("next")
    assert "17 v 17, evade fails" in duel.do("evade dice=5,14")
    assert duel.now("Goblin") == 34


def test_an_action_is_amended_by_a_later_call(duel):
    duel.do("set gob luck=2", "attack gob defend=evade dice=13,5,1")
    assert "17 v 18" in duel.do("reroll dice=15")
    assert duel.now("Goblin") == 43


def test_dice_that_are_not_needed_are_dropped(duel):
    assert "Not needed, so dropped: 3." in duel.do("attack gob dice=2,3")


def test_odds_are_printed_as_exact_fractions(duel):
    assert duel.odds("attack gob defend=none")["damage"] == {"0": "1/4", "7": "3/4"}
    assert duel.odds("attack gob defend=none")["mean"] == "21/4"
    assert duel.odds("attack gob defend=evade")["mean"] == "21267/4000"
    duel.do("tag gob warded offset=50")
    assert duel.odds("attack gob")["damage"] == {"0": "1"}
