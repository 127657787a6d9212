"""Dice that are more than a sum, wherever dice can be written."""

from fractions import Fraction

import pytest
from icepool import d

from tests.table import Table

EXPECTED = {
    "d%": d(100),
    "1d6+-1": d(6) - 1,
    "1d8 + 3": d(8) + 3,
    "2d20kh1": d(20).highest(2, 1),
    "2d20kl1+2": d(20).lowest(2, 1) + 2,
    "4d6dl1": d(6).highest(4, 3),
    "5D6DH2": d(6).lowest(5, 3),
    "2*(1d6+3)": 2 * (d(6) + 3),
    "2 * (1d6 + STR)": 2 * (d(6) + 3),
    "2d6/2": (2 @ d(6)) // 2,
    "(3d4kh2+1d6)/3": (d(4).highest(3, 2) + d(6)) // 3,
}


@pytest.fixture
def table():
    return Table("dreamscape", "add A init=2", "add Bob hp=9000 init=1", "start")


@pytest.mark.parametrize("dice", EXPECTED)
def test_the_odds_are_exact_and_the_app_rolls_within_them(table, dice):
    table.do(f"weapon A Odd damage={dice}")
    die, attack = EXPECTED[dice], "attack Bob with=Odd bonus=30 defend=none"
    expected = {value: Fraction(ways, die.denominator()) for value, ways in die.items()}
    assert table.odds(attack).chances() == expected
    for _ in range(20):
        before = table.now("Bob")
        table.do(attack)
        assert before - table.now("Bob") in expected


@pytest.mark.parametrize(
    ("dice", "typed", "total"),
    [("2d20kh1", "4+17", 17), ("2d20kh1", 17, 17), ("2*(1d6+3)", 4, 14), ("2d6/2", 7, 3), ("1d6!", 9, 9)],
)
def test_what_the_dice_show_is_typed_and_the_line_replays(table, dice, typed, total):
    table.do(f"damage Bob {dice}", answers=[typed])
    table.do(table.state.past.last.command)
    assert table.track("Bob").lost == 2 * total


def test_exploding_dice_go_past_their_sides(table):
    totals = {int(table.do("roll 1d2!").split()[1]) for _ in range(60)}
    assert max(totals) > 4 and all(total % 2 for total in totals)
    assert "no middle" in table.refuses("add Odd hp=1d6!")


@pytest.mark.parametrize(
    "dice",
    ["2d6/0", "1d6*1d6", "2d6kh3", "2d6dl2", "1d1!", "(1d6", "2**1d6", "1d6*9999999", "99d99*2", "1if 2d6"],
)
def test_what_is_refused(table, dice):
    assert table.refuses(f'roll "{dice}"').endswith(".")


def test_spaces_work_everywhere(table):
    table.do("damage Bob 1d8 + 3 dice=5", "tag Bob burn damage=1d6 +2", "heal Bob 1d4 -1 hp dice=3")
    (tag,) = table.who("Bob").tags
    assert (table.track("Bob").lost, tag.damage, tag.ends) == (6, "1d6+2", "")
    table.do("damage b* 1d4 dice=1")
    assert table.track("Bob").lost == 7


@pytest.mark.parametrize(
    ("sum", "total"),
    [("2+3*4", 14), ("(2+3)*4", 20), ("9-3-2", 4), ("24/2/3", 4), ("-7/2", -4), ("0-7/2", -3), ("07*2", 14)],
)
def test_arithmetic_has_its_usual_order_and_rounds_down(table, sum, total):
    assert table.do(f"roll {sum}").startswith(f"Rolled {total}")


def test_a_sum_may_be_long_but_brackets_may_not_be_deep(table):
    assert table.do("roll " + "+".join(["1"] * 4000)).startswith("Rolled 4000")
    assert "not a number or dice" in table.refuses("roll " + "(" * 4000 + "1" + ")" * 4000)
