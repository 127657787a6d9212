import pytest

from tests.helpers import Fight, Keys


@pytest.fixture
def abc(game):
    return Fight(game, "add A pc init=30", "add B init=20", "add C init=10", "start")


def ends_at(fight, name="A"):
    """The turn that is beginning when the tag is first gone."""
    for _ in range(12):
        fight.do("next")
        if not fight.tags(name):
            return fight.turn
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
    fight = Fight(
        "dreamscape",
        "add A init=3",
        "add B init=2",
        "add C init=1",
        "start",
        "tag A prone until=end:B",
        "damage B 99",
    )
    assert ends_at(fight) == (1, "C")


def test_a_tag_is_renewed_not_doubled(abc):
    abc.do("tag A prone 1 bonus=-2", "tag A PRONE 3")
    assert abc.who("A")["tags"] == [{"name": "prone", "rounds": 3}]
    assert "− prone 2" in abc.do("attack B defend=best")


def test_undo_brings_a_tag_back_with_its_time(abc):
    abc.do("tag B prone 1", "next", "next", "next")
    assert "B: prone ends" in Keys(abc).screen.splitlines()[-3]
    abc.do("undo")
    assert abc.who("B")["tags"] == [{"name": "prone", "rounds": 1}]


def test_damage_and_healing_each_turn(abc):
    full = abc.now("B")
    abc.do("tag B burning damage=1d4", "tag B mending heal=1", "next dice=3")
    assert abc.now("B") == full - 2


def test_losing_turns(abc):
    assert "B loses the turn" in abc.do("tag B stunned 1 skip", "next")
    assert abc.turn == (1, "C")


def test_when_everyone_loses_their_turn_the_round_still_stops(abc):
    abc.do("tag all asleep skip", "next")
    assert abc.turn == (2, "B")


def test_an_offset_changes_the_odds_too(abc):
    abc.do("tag B warded offset=50")
    assert abc.odds("attack B")["damage"] == {"0": "1"}


def test_an_attack_applies_its_tag_even_without_damage():
    fight = Fight(
        "dreamscape", "add A init=2", "weapon A Net damage=0 tag=netted rounds=2", "add B init=1", "start"
    )
    fight.do("attack B dice=1")
    assert fight.tags("B") == []
    fight.do("attack B defend=none dice=19")
    assert fight.who("B")["tags"] == [{"name": "netted", "rounds": 2}]
