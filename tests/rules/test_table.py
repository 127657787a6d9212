"""The table must notice a wrong list of answers, or the rules' tests could pass by luck."""

import pytest

from tests.table import Table


@pytest.fixture
def table():
    return Table("dreamscape", "add A init=2", "add B init=1", "start")


def test_an_answer_left_over_fails(table):
    with pytest.raises(AssertionError, match="left over"):
        table.do("attack B", answers=[1, "evade"])


def test_a_missing_roll_fails(table):
    with pytest.raises(AssertionError, match="no answer for"):
        table.do("attack B", answers=[19, "evade"])


def test_the_app_rolls_again_once_the_answers_are_used(table):
    table.do("attack B", answers=[1])
    table.do("roll d6")
    assert table.question is None
