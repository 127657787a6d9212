from fractions import Fraction
from functools import cache

import pytest

from tests.helpers import Fight, refusal, shell, shell_json
from tests.keys import Keys


def simulate(*options, runs=200):
    return shell_json("simulate", "Test", "--runs", runs, "--seed", 1, *options)


def test_a_duel_whose_chance_is_known():
    lines = [
        "add A pc str=3 acu=4 init=2",
        "weapon A Sword damage=4",
        "add B str=3 acu=3 init=1",
        "weapon B Axe damage=5",
    ]
    Fight("dreamscape", *lines, "start")
    hit_a, hit_b = Fraction(15, 20), Fraction(14, 20)

    @cache
    def wins(a_needs, b_needs):
        """A strikes first. A round in which both miss starts the same position again."""
        if not a_needs or not b_needs:
            return int(not a_needs)
        after_hit = (
            1
            if a_needs == 1
            else hit_b * wins(a_needs - 1, b_needs - 1) + (1 - hit_b) * wins(a_needs - 1, b_needs)
        )
        return (hit_a * after_hit + (1 - hit_a) * hit_b * wins(a_needs, b_needs - 1)) / (
            1 - (1 - hit_a) * (1 - hit_b)
        )

    result = simulate("--defend", "never", runs=10_000)
    assert result["party_wins"] == pytest.approx(float(wins(3, 2)), abs=1.5 * result["margin"])
    assert result["party"][0]["falls"] == pytest.approx(1 - result["party_wins"])
    assert sum(result["rounds"].values()) == result["runs"] == 10_000


def test_the_same_seed_gives_the_same_result_on_any_number_of_cores(demo):
    before = demo.path.read_bytes()
    assert simulate("--cores", 1, runs=300) == simulate("--cores", 3, runs=300)
    assert demo.path.read_bytes() == before


def test_a_fight_that_nobody_can_win_is_a_stalemate(game):
    Fight(game, "add A pc", "add B", "tag all stone offset=99")
    result = simulate()
    assert (result["verdict"], result["party_wins"], result["stalemates"]) == ("stalemate", 0, 1)


def test_it_starts_from_the_present_state(game):
    fight = Fight(game, "add A pc", "add B", "start", "damage B 99")
    assert simulate()["party_wins"] == 1
    fight.do("undo", "damage A 99")
    assert (simulate()["party_wins"], simulate()["stalemates"]) == (0, 0)


def test_casters_cast_and_heal_within_their_mana():
    lines = [
        "add M pc str=9 per=5 cog=5",
        "spell M Zap cost=4 damage=1 aim=auto",
        "spell M Mend cost=4 heal=9",
    ]
    Fight("dreamscape", *lines, "add B str=30", "weapon B Club damage=3")
    assert 4 <= simulate()["party"][0]["spent"] <= 12


def test_the_defence_policy_matters():
    Fight(
        "dreamscape",
        "add A pc acu=15 str=0",
        "weapon A Pin damage=3",
        "add B acu=2 str=9",
        "weapon B Club damage=5",
    )
    assert simulate("--defend", "always")["party_wins"] > simulate("--defend", "never")["party_wins"] + 0.3


def test_how_many_make_it_even():
    Fight("dreamscape", "party Wayfarers", "add Goblin")
    found = simulate("--even", "gob")
    shares = found["party_wins"]
    assert shares[str(found["count"])] == min(shares.values(), key=lambda share: abs(share - 0.5))
    assert shares["1"] > 0.9 and min(shares.values()) <= 0.5


def test_one_side_is_not_a_fight():
    Fight("dreamscape", "add A pc")
    assert "add a foe" in refusal("simulate", "Test")


def test_the_report_in_words(demo):
    assert "the party wins" in shell("simulate", "Test", "--runs", 50)


def test_the_screen_sharpens_and_can_be_stopped():
    fight = Fight("dreamscape", "add 40 Guard ally", "add 40 Goblin")
    app = Keys(fight).open_simulator().wait_for("the party wins")
    assert "stopped" in app.back().screen
    assert "Order" in app.back().screen
