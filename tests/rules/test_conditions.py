"""Conditions that are defined once, and surprise."""

import pytest

from tests.helpers import Fight, Keys
from tests.table import Table
from tracker import games

PASSIVE = {"dreamscape": "none", "dreaming-awake": "none", "two-selves": "resist"}


def duel(game, *lines):
    return Table(game, "add A pc init=20", "add B init=10", "add C init=5", *lines)


def bonuses(table, name):
    return [tag.bonus for tag in table.who(name).tags]


def test_a_plain_tag_has_the_conditions_effects_and_its_own_length(game):
    table = duel(game, "condition prone bonus=-2", "start", "tag B Prone 1", "tag C prone bonus=-5")
    assert (bonuses(table, "B"), bonuses(table, "C")) == ([-2], [-5])
    table.do("tag C prone", "next", "next", "next")
    assert (bonuses(table, "B"), bonuses(table, "C")) == ([], [-5])


def test_weapons_and_things_put_on_conditions(game):
    table = duel(game, "condition netted skip", "weapon A Net tag=netted", "give A Web tag=netted", "start")
    table.do("attack B with=Net bonus=99 defend=best", "use Web C", "next")
    assert table.turn == (2, "A")


def test_those_who_bear_a_condition_follow_its_changes():
    table = duel("dreamscape", "tag A weak", "tag B weak str=-2", "condition weak str=-1")
    assert [table.who(name).stats["str"] for name in "AB"] == [2, 1]
    table.do("condition weak str=3")
    assert (table.who("A").stats["str"], table.gauge("A")) == (6, (15, 15))
    table.do("condition weak remove")
    assert [table.who(name).stats["str"] for name in "AB"] == [3, 1]
    assert (table.tags("A"), table.fight.scene.conditions) == (["weak"], ())


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("condition prone", "prone is now: -2 to rolls"),
        ("condition dazed", "Say what it does"),
        ("condition dazed remove", "no condition dazed"),
        ("condition prone remove skip", "not both"),
        ("condition prone bonsu=1", "did you mean bonus"),
        ("condition prone 2 skip", "looks like an amount"),
        ("condition cursed secret bonus=-1", "secret"),
        ("condition prone,dazed skip", "one condition at a time"),
    ],
)
def test_a_bad_condition_is_refused(line, reason):
    assert reason in duel("dreamscape", "condition prone bonus=-2").refuses(line)


@pytest.mark.parametrize("game", games.BOOKS)
def test_conditions_are_listed_and_shown_in_the_tag_prompt(demo):
    assert "no conditions" in demo.do("condition")
    demo.do("condition prone bonus=-2")
    assert demo.do("condition").strip() == "prone: -2 to rolls"
    assert "prone -2 to rolls" in Keys(demo).press("t3").words


def test_a_correction_to_a_condition_reaches_later_tags():
    fight = Fight("dreamscape", "add A pc init=9", "add B str=9 init=1", "start", "condition lit damage=1")
    fight.do("tag B lit", "next", "correct 4 condition lit damage=5")
    assert fight.now("B") == 21 - 5


@pytest.mark.parametrize("line", ["surprise B", "tag B surprised"])
@pytest.mark.parametrize("game", games.BOOKS)
def test_the_surprised_lose_a_turn_and_have_no_defence_until_then(game, line):
    table = duel(game, line, "set B defend=best", "start")
    assert table.odds("attack B") == duel(game, "start").odds(f"attack B defend={PASSIVE[game]}")
    assert "no defence" in table.refuses(f"attack B defend={table.game.defences[0]}")
    table.do("attack B defend=ask")
    assert table.question is None
    table.do("heal B 99", "next")
    assert (table.turn, table.tags("B")) == ((1, "C"), [])
    assert table.odds("attack B by=A") == duel(game, "start", "set B defend=best").odds("attack B")


def test_surprise_just_after_the_start_takes_the_turn_that_has_begun(game):
    table = duel(game, "start", "surprise A,B")
    assert (table.turn, table.tags("A"), table.tags("B")) == ((1, "C"), [], [])
    table.do("next", "surprise A")
    assert table.turn == (2, "A")
    table.do("next", "next", "next")
    assert table.turn == (3, "B")


def test_each_of_the_surprised_recovers_at_their_own_turn_by_keys(demo):
    Keys(demo).press("t,34su⏎")
    assert [who["tags"] for who in demo.json["combatants"] if who["label"] in "34"] == [
        [{"name": "surprised", "skip": True, "defenceless": True}]
    ] * 2
    demo.do(*["next"] * len(demo.order))
    assert demo.log.count("loses the turn: surprised") == demo.log.count("surprised ends") == 2
