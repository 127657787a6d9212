import pytest

from tests.table import Table
from tracker.rules.tags import rounds_left


@pytest.fixture
def abc(game):
    return Table(game, "add A pc init=30", "add B init=20", "add C init=10", "start")


def timed_tags(table, name):
    """Each of their tags, with the rounds that it has left."""
    return [(tag.name, rounds_left(table.fight, tag)) for tag in table.who(name).tags]


def ends_at(table, name="A"):
    """The turn that is beginning when the tag is first gone."""
    for _ in range(12):
        table.do("next")
        if not table.tags(name):
            return table.turn
    return None


@pytest.mark.parametrize(
    ("lines", "end"),
    [
        (["next", "next", "tag A prone 1"], (2, "C")),
        (["tag A prone 2"], (3, "A")),
        (["tag A prone"], None),
        (["tag A prone until=start:B"], (1, "B")),
        (["tag A prone until=end:B"], (1, "C")),
        (["tag A prone until=start:A"], (2, "A")),
        (["tag A prone until=end:A"], (2, "B")),
        (["next", "tag A prone 1", "remove B"], (2, "C")),
        (["next", "next", "tag A prone 1", "remove C"], (3, "A")),
        (["tag A prone until=end:B", "remove B"], (1, "C")),
        (["tag A prone until=start:B", "flee B"], (1, "C")),
        (["next", "tag A prone 1", "delay"], (2, "C")),
        (["tag A prone 1", "move A last"], (2, "B")),
        (["move A last", "tag A prone 1"], (2, "B")),
        (["add L init=15 later", "tag A prone until=end:L"], (2, "C")),
        (["tag A prone until=start:B", "move B last"], (1, "B")),
        (["hold", "interrupt A", "tag A prone 1"], (2, "B")),
    ],
)
def test_when_a_tag_ends(abc, lines, end):
    abc.do(*lines)
    assert ends_at(abc) == end


def test_it_ends_at_the_place_of_someone_who_is_down():
    table = Table(
        "dreamscape",
        "add A init=3",
        "add B init=2",
        "add C init=1",
        "start",
        "tag A prone until=end:B",
        "damage B 99",
    )
    assert ends_at(table) == (1, "C")


def test_a_tag_is_renewed_not_doubled(abc):
    abc.do("tag A prone 1 bonus=-2", "tag A PRONE 3")
    assert timed_tags(abc, "A") == [("prone", 3)]
    assert "− prone 2" in abc.do("attack B defend=best")


def test_undo_brings_a_tag_back_with_its_time(abc):
    abc.do("tag B prone 1", "next", "next")
    assert "B: prone ends" in abc.do("next")
    abc.do("undo")
    assert timed_tags(abc, "B") == [("prone", 1)]


def test_damage_and_healing_each_turn(abc):
    full = abc.now("B")
    abc.do("tag B burning damage=1d4", "tag B mending heal=1", "next", answers=[3])
    assert abc.now("B") == full - 2


def test_losing_turns(abc):
    assert "B loses the turn" in abc.do("tag B stunned 1 skip", "next")
    assert abc.turn == (1, "C")


def test_when_everyone_loses_their_turn_nobody_gets_one_until_it_ends(abc):
    assert "Nobody can act" in abc.do("tag all asleep 2 skip", "next")
    assert abc.turn == (2, None)
    abc.do("next")
    assert abc.turn == (3, "A") and not abc.tags("A")


def test_an_offset_changes_the_odds_too(abc):
    abc.do("tag B warded offset=50")
    assert abc.odds("attack B").chances() == {0: 1}


def test_an_attack_applies_its_tag_even_without_damage():
    table = Table(
        "dreamscape", "add A init=2", "weapon A Net damage=0 tag=netted rounds=2", "add B init=1", "start"
    )
    table.do("attack B", answers=[1])
    assert table.tags("B") == []
    table.do("attack B", answers=[19, "none"])
    assert timed_tags(table, "B") == [("netted", 2)]
