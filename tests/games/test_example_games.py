"""Each shape of game that a file can describe: its odds against icepool's, and its play against its odds."""

from collections import Counter
from fractions import Fraction
from random import Random
from types import SimpleNamespace

import pytest

from scripts.file_duels import DUELS
from tests.table import Table
from tracker import games
from tracker.analysis.odds import volley_odds
from tracker.analysis.simulation.simulated_fight import SimulatedFight
from tracker.model.expressions import thrown, value_of
from tracker.play.prospects import planned_by
from tracker.play.simulating import job_of
from tracker.rules.ask import Ask

ATTACKS = 20_000


class Thrower(Ask):
    """Throws every die, and knows nothing of the odds."""

    def __init__(self):
        self.random = Random(1).random

    def roll(self, roll, *_):
        if roll.edge:
            return self.roll_twice(roll)
        if roll.expression:
            return value_of(roll.expression, iter(thrown(roll.expression, self.random)[0])) + roll.bonus
        return sum(1 + int(self.random() * sides) for sides in roll.dice) + roll.bonus


def blow_of(duel):
    table = Table(duel.game, *duel.script.splitlines())
    [(_, [blow])] = planned_by(table.engine, table.state, duel.line).targets
    return blow


def test_every_example_has_a_duel():
    assert {duel.game for duel in DUELS.values()} == {"d20", *games.examples()}


@pytest.mark.parametrize("duel", DUELS.values(), ids=DUELS)
def test_the_odds_equal_icepools(duel):
    die = duel.damage()
    theirs = {int(value): Fraction(count, die.denominator()) for value, count in die.items() if count}
    assert volley_odds([blow_of(duel)]).chances() == theirs


@pytest.mark.parametrize("duel", DUELS.values(), ids=DUELS)
def test_thrown_attacks_agree_with_the_odds(duel):
    blow, ask, dealt = blow_of(duel), Thrower(), Counter()
    for _ in range(ATTACKS):
        total = blow.roll_attack(ask)
        degree = 0 if total is None else blow.contest(ask, total, blow.defence.replace("ask", "none"))
        wound = blow.landed(degree) if degree > 0 else None
        dealt[wound.damage(ask, degree, wound.power(ask), wound.soak(ask)) if wound else 0] += 1
    shares = volley_odds([blow]).shares()
    assert dealt.keys() <= shares.keys()
    for amount, share in shares.items():
        assert abs(dealt[amount] - share * ATTACKS) < 3 + 4.5 * (ATTACKS * share * (1 - share)) ** 0.5, amount


def test_exploding_dice_are_right_to_one_part_in_a_million():
    table = Table("plain", "add A pc", "add B", "weapon A Odd damage=1d4!")
    assert abs(table.odds("attack B by=A").mean - Fraction(10, 3)) < 1e-6


def test_the_manuals_figures_for_lantern():
    table = Table("lantern", "add Ash pc", "add Bo", "weapon Ash Spear hit=1", "armour Bo Hide soak=1")
    odds = table.odds("attack Bo by=Ash defend=none")
    assert (odds.lands, odds.mean) == (Fraction(13, 18), Fraction(175, 72))


def test_rolls_come_in_order_and_each_shows_its_sum():
    table = Table("lantern", "add Ash pc", "add Bo", "armour Bo Hide soak=1")
    log = table.do("attack Bo by=Ash", answers=[11, "dodge", 5, 4])
    assert "2d6[11] + might 2 = 13 ≥ 9 hit · dodge 2d6[5] + guard 2 = 7 ≤ 13" in log
    assert "d6[4] + [(roll - against)/2] 2 = 6 − armour.soak 1 = 5" in log
    assert "Bo avoids" in table.do("attack Bo by=Ash", answers=[7, "dodge", 8]) and table.now("Bo") == 5


def test_a_bonus_helps_in_a_game_that_rolls_under():
    table = Table("fog", "add A pc", "add B", "tag B shaken")
    line = "attack B by=A defend=none "
    lands = [table.odds(line + more).lands for more in ("", "bonus=10", "advantage", "disadvantage")]
    assert lands == [Fraction(n, 100) for n in (40, 50, 64, 16)]
    assert table.odds("attack B by=A defend=dodge").lands == Fraction(4 * 100 + 36 * 80, 100 * 100)
    assert "advantage: 12" in table.do("check A will advantage", answers=[80, 12])


def test_a_check_against_ones_own_skill_takes_no_number():
    table = Table("fog", "add A pc", "add B")
    assert "A passes" in table.do("check A will dice=50") and "A fails" in table.do("check A will dice=51")
    assert "no target number" in table.refuses("check A will 40")
    results = [table.do(f"check A will vs=B dice={dice}").split()[1] for dice in ("9,90", "90,9", "9,9")]
    assert results == ["wins", "loses", "draws"]
    assert table.do("check A will damage=3 track=nerve dice=99") and table.now("A", "nerve") == 7
    assert "WILL" not in (log := table.do("weapon B Stare save=will")) and "Will or 1d3" in log


def test_a_weapon_names_its_kind_of_attack_and_its_skill():
    table = Table("fog", "add A pc guns=70", "add B", "weapon A Pistol attack=shot skill=guns")
    assert table.odds("attack B by=A").lands == Fraction(7, 10)
    table.do("weapon A Howl attack=dread damage=4", "attack B by=A with=Howl dice=20")
    assert (table.now("B", "hp"), table.now("B", "nerve")) == (11, 6)
    assert "slips or jams" in table.do("attack B by=A dice=99")
    assert "cannot have dice" in table.refuses("weapon A Odd skill=1d6")


def test_a_bonus_to_a_pool_is_more_dice():
    table = Table("neon", "add A pc", "add B")
    assert table.odds("attack B by=A bonus=2").lands == 1 - Fraction(7, 10) ** 8
    assert table.odds("attack B by=A bonus=-9").lands == 0
    assert "attack 6d10cs>=8[8, 1, 10, 2, 3, 9] = 3" in table.do("attack B by=A", answers=["8+1+10+2+3+9", 1])
    assert table.now("B") == 5


def test_a_pool_too_large_is_refused():
    assert "100 dice" in Table("neon", "add A pc combat=90", "add B").refuses("attack B by=A")


def test_a_miss_may_do_part_damage_without_its_tag():
    table = Table("tides", "add A pc", "add B", "weapon A Oar rating=2 tag=soaked")
    assert "grazes" in table.do("attack B by=A", answers=["-1 0 1 -1", 0])
    assert (table.now("B"), table.tags("B")) == (3, [])
    assert table.odds("attack B by=A").lands < 1 - table.odds("attack B by=A").chances()[0]


def test_damage_spills_into_the_next_track_which_kills():
    table = Table("barrow", "add A pc", "add B", "set B guard.temp=1", "damage B 7")
    assert (table.now("B", "guard"), table.now("B", "body"), table.who("B").down) == (0, 8, False)
    assert "B is dead" in table.do("damage B 8") and table.who("B").taken == 15
    assert "dead" in table.refuses("heal B 3")


def test_with_no_initiative_the_order_is_the_gms():
    assert Table("plain", "add B", "add A pc", "add C init=3", "start").order == ["C", "B", "A"]


def test_plain_has_weapons_and_armour_but_no_checks():
    table = Table("plain", "add A pc", "add B hp=30", "weapon A Axe damage=1d8", "armour B Mail soak=2")
    assert table.do("attack B by=A dice=7") and table.gauge("B") == (25, 30)
    assert "no checks" in table.refuses("check A luck 10")


def test_a_derived_value_can_be_given_or_changed_by_a_tag():
    table = Table("lantern", "add A pc", "add B")
    lands = lambda: table.odds("attack B by=A defend=none").lands * 36  # noqa: E731
    assert lands() == 21
    assert table.do("tag B shielded defence=1") and lands() == 15
    assert table.do("tag B nimble guard=1") and lands() == 10
    assert "worked out" in table.refuses("set B defence+=1")
    assert table.do("set B defence=5") and lands() == 33


def test_a_spell_brings_its_own_dice_where_weapons_have_none():
    table = Table("tides", "add A pc", "add B", "spell A Zap damage=1d4", "weapon A Dart rating=2 sure")
    assert table.do("cast Zap B by=A", answers=[4, 0, 3]) and table.now("B") == 2
    assert table.odds("attack B by=A").chances() == {2: 1}


def own_game(rules, *lines):
    text = (
        f'title = "Own"\n[stats]\nskill = 1\nmajor = 5\n[tracks]\nhp = 9\n[weapon]\ndamage = "1d8"\n{rules}'
    )
    return Table(games.from_text("own", text), "add A pc init=2", "add B init=1", *lines)


PARTIAL = """[turns]\nfoes_attack = false
[check]\nroll = "2d6 + stat"\npasses = "roll >= 10"\npartly = "roll >= 7"
[attack]\nroll = "2d6 + skill"\nhits = "roll >= 7"
[attack.backlash]\nwhen = "roll < 10"\ndamage = "target.weapon.damage + max(0, 7 - roll)"
"""


@pytest.mark.parametrize(("answers", "left"), [([9, 4], (9, 5)), ([7, 4, 2], (6, 5)), ([3, 2], (3, 9))])
def test_an_attacker_can_be_hurt_on_a_hit_or_a_miss(answers, left):
    table = own_game(PARTIAL, "weapon B Fang damage=1d4+1")
    table.do("attack B by=A", answers=answers)
    assert (table.now("A"), table.now("B")) == left
    assert table.odds("attack B by=A").lands == Fraction(26, 36)


def test_a_check_can_partly_pass():
    table = own_game(PARTIAL)
    results = [table.do(f"check A skill dice={dice}").partition("  ")[0] for dice in (9, 6, 5)]
    assert results == ["A passes", "A partly passes", "A fails"]


def test_the_simulator_plays_backlash_and_foes_who_never_roll():
    table = own_game(PARTIAL, "weapon A Axe damage=9", "weapon B Fang damage=1", "set A hp.max=900")
    job = job_of(SimpleNamespace(fight=table.fight, state=table.state, library=table.engine.library))
    a_turn = sum((1 + max(0, 6 - dice)) * (6 - abs(dice - 7)) for dice in range(2, 9)) / 36
    assert SimulatedFight(job).run("1", 4000).taken["A"] / 4000 == pytest.approx(a_turn * 36 / 26, rel=0.1)


def test_wounds_are_counted_from_one_roll_of_damage():
    table = own_game(
        '[attack]\nwounds = "1 + (damage >= target.major) + (damage >= 2*target.major)"', "set B major=3"
    )
    assert table.odds("attack B by=A").chances() == {1: Fraction(2, 8), 2: Fraction(3, 8), 3: Fraction(3, 8)}
    assert "wounds 1 + (4 >= 3) + (4 >= 6) = 2" in table.do("attack B by=A dice=4")


MECHS = """
title = "Mechs"
[tracks]
shield = { max = 6, spills = "hull" }
hull = 10
heat = 6
[attack]
wounds = "damage + 1"
[attacks.ion]
wounds = "2*damage"
"""


def test_a_track_that_is_named_like_a_kind_of_damage_is_the_track():
    table = Table(games.from_text("mechs", MECHS), "add Zed", "damage Zed 4 heat")
    assert (table.now("Zed", "shield"), table.now("Zed", "heat")) == (6, 2)


def test_a_spell_heals_or_harms_the_track_that_it_names():
    spells = "spell Ann Vent heal=3 track=heat", "spell Ann Bore damage=4 sure track=hull"
    table = Table(games.from_text("mechs", MECHS), "add Ann pc", "add Zed", *spells, "damage Ann 5 heat")
    table.do("cast Vent Ann by=Ann", "cast Bore Zed by=Ann")
    assert (table.now("Ann", "heat"), table.now("Zed", "shield"), table.now("Zed", "hull")) == (4, 6, 5)


def test_the_summary_of_the_rules_tells_of_wounds_and_other_attacks():
    assert games.from_text("mechs", MECHS).display.reference == (
        "Every attack hits.",
        "Damage: weapon.damage, less target.armour.soak.",
        "It takes off damage + 1.",
        "A weapon with attack=ion has rules of its own.",
    )
