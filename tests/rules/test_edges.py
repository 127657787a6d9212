"""Advantage, bonuses to damage and soak, and DreamScape's criticals."""

from fractions import Fraction

import pytest
from icepool import d, highest, lowest

from tests.table import Table
from tracker import games
from tracker.analysis.odds import chance
from tracker.play.prospects import planned_by


def duel(*lines):
    return Table(
        "dreamscape",
        "add A pc acu=4 init=9",
        "weapon A Club damage=7",
        "add B foe acu=3 hp.max=90 init=1",
        "start",
        *lines,
    )


def exact(die):
    return {value: Fraction(weight, die.denominator()) for value, weight in die.items() if weight}


def passing(table, line):
    return chance(planned_by(table.engine, table.state, line).targets[0][1][0])


@pytest.mark.parametrize(("edge", "lost"), [("advantage", 7), ("disadvantage", 0)])
def test_the_better_or_the_worse_of_two_rolls_counts(edge, lost):
    table = duel()
    log = table.do(f"attack B {edge} defend=none", answers=[2, 15])
    assert "d20[2] + ACU 4 = 6 · accuracy again d20[15] + ACU 4 = 19" in log and f"{edge}: " in log
    assert table.now("B") == 90 - lost


@pytest.mark.parametrize(
    ("lines", "words", "die"),
    [
        ((), "advantage", highest(d(20), d(20))),
        ((), "disadvantage", lowest(d(20), d(20))),
        ((), "advantage disadvantage", d(20)),
        (("tag A blessed advantage",), "", highest(d(20), d(20))),
        (("tag A advantage 2",), "", highest(d(20), d(20))),
        (("tag A blessed advantage", "tag B hidden2 attackers.disadvantage"), "advantage", d(20)),
        (("tag B prone attackers.advantage",), "", highest(d(20), d(20))),
        (("tag A prone attackers.advantage", "tag B blessed advantage"), "", d(20)),
        (("condition prone attackers.advantage", "tag B prone"), "", highest(d(20), d(20))),
    ],
)
def test_edges_come_from_the_line_and_from_tags_and_cancel(lines, words, die):
    assert duel(*lines).odds(f"attack B defend=none {words}").lands == (die + 4).probability(">=", 10)


def test_each_side_has_its_own_edge_in_an_evasion():
    best, worst = highest(d(20), d(20)) + 4, lowest(d(20), d(20)) + 3

    def outcome(first):
        return 0 if first < 10 else (worst > highest(first, best)).if_else(0, 9)

    odds = duel().odds("attack B advantage defend.disadvantage defend=evade")
    assert odds.chances() == exact(best.map(outcome))


@pytest.mark.parametrize("game", games.BOOKS)
def test_every_games_attacks_and_checks_take_an_edge(game):
    table = Table(game, "add A pc init=9", "add B foe init=1", "start")
    attacks = [table.odds(f"attack B {words}").lands for words in ("disadvantage", "", "advantage")]
    assert attacks == sorted(set(attacks))
    defence = table.game.defences[0] if game != "dreaming-awake" else "dodge"
    defended = [table.odds(f"attack B defend={defence} {w}").lands for w in ("defend.advantage", "")]
    assert defended[0] < defended[1]
    stat = table.game.combat.check_stats[0]
    plain = passing(table, f"check A {stat} 9")
    assert passing(table, f"check A {stat} 9 advantage") == 1 - (1 - plain) ** 2
    assert passing(table, f"check A {stat} 9 disadvantage") == plain**2


def test_a_correction_that_adds_an_edge_keeps_the_first_roll():
    table = duel()
    table.do("attack B defend=none dice=2")
    table.do(f"correct {table.state.past.depth} attack B defend=none advantage dice=2,15")
    assert table.now("B") == 83
    assert "accuracy again" in " ".join(table.state.past.recent[-2].action.rolls)


def test_luck_rolls_one_of_the_two_again():
    table = duel("set A luck=1", "attack B defend=none disadvantage dice=15,2")
    table.do("reroll dice=18")
    assert table.now("B") == 83 and table.who("A").stats["luck"] == 0


def test_an_edge_that_no_roll_uses_is_said_or_refused():
    table = duel("spell A Slow cost=99 damage=1", "set A per=60")
    outcome = table.engine.execute(table.state, None, "cast Slow B advantage force dice=1")
    assert "No roll used advantage" in " ".join(outcome.notes)
    assert "for an opponent" in table.refuses("check A acu 10 defend.advantage")


def test_bonuses_to_damage_and_soak_come_before_any_multiplying():
    table = duel("armour B Hide offset=1")
    table.do("attack B defend=evade damage.bonus=2 soak.bonus=3 double", answers=[15, 15, 1])
    assert table.now("B") == 90 - 2 * ((7 + 2) * 4 // 3 - 1 - 3)


def test_in_dreaming_awake_they_go_on_the_two_rolls():
    table = Table("dreaming-awake", "add A pc init=9", "add B foe toughness=9 init=1", "start")
    log = table.do("attack B defend=none damage.bonus=10 soak.bonus=2", answers=[6, 3, 3])
    assert "18 v 14, margin 4 → 2" in log and table.now("B") == 7


def test_in_two_selves_they_go_on_what_the_blow_deals():
    table = Table("two-selves", "add A pc init=9", "add B foe physical=30 init=1", "start")
    table.do("attack B defend=dodge damage.bonus=4 soak.bonus=1", answers=["=12", "=10"])
    assert table.now("B") == 30 - (1 + 4 - 1)


def test_a_critical_hits_unasked_and_deals_double_before_offsets():
    table = duel("rule critical double", "armour B Hide offset=3", "weapon A Club hit=99")
    assert "a critical" in table.do("attack B", answers=[20]) and table.now("B") == 79
    assert "misses" in table.do("attack B", answers=[19])
    assert table.odds("attack B").chances() == {0: Fraction(19, 20), 11: Fraction(1, 20)}


def test_without_the_rule_a_twenty_is_an_ordinary_hit():
    table = duel()
    table.do("attack B defend=none", answers=[20])
    assert table.now("B") == 83


def test_with_several_accuracy_dice_all_must_show_their_best():
    def outcome(first):
        if first == 24:
            return 14
        return 0 if first < 10 else (2 @ d(10) + 3 > highest(first, 2 @ d(10) + 4)).if_else(0, 9)

    table = duel("rule critical double", "rule accuracy-die 2d10")
    assert table.odds("attack B defend=evade").chances() == exact((2 @ d(10) + 4).map(outcome))
    assert "such as 2d10" in table.refuses("rule accuracy-die d6+d8")


def test_a_shot_that_names_its_dodge_can_be_dodged_by_anyone():
    table = Table("dreaming-awake", "add A pc init=9", "add B foe init=1", "weapon A Bolt ranged", "start")
    assert "no Shiny" in table.refuses("attack B defend=dodge")
    table.do("weapon A Bolt dodge=agility")
    assert "dodges" in table.do("attack B defend=dodge", answers=[1, 6])
    assert "no Shiny" in table.refuses("attack B defend=parry")


def test_a_tag_can_add_to_its_bearers_damage():
    assert duel("tag A raging damage.bonus=2").odds("attack B defend=none bonus=20 damage.bonus=1").mean == 10
