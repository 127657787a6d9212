"""Exact odds against icepool, with the rules written out again here from the manual."""

from fractions import Fraction
from random import Random

import icepool
import pytest
from icepool import d

from tests.helpers import Fight, refusal, shell
from tests.keys import Keys

SEEDS = range(8)


def assert_same(odds, die, left):
    expected = {
        str(amount): str(Fraction(weight, die.denominator())) for amount, weight in die.items() if weight
    }
    assert odds["damage"] == expected
    assert Fraction(odds["mean"]) == die.mean()
    assert Fraction(odds["empties_track"]) == die.probability(">=", left)


def least(*dice):
    return min(dice, key=lambda die: die.mean())


@pytest.mark.parametrize("seed", SEEDS)
def test_dreamscape(seed):
    pick = Random(seed).randint
    acu, their_acu, strength, hit, count, offset, bonus = (
        pick(*r) for r in ((1, 8), (1, 8), (1, 6), (6, 16), (1, 3), (0, 4), (-2, 2))
    )
    sides, rounding = (20, 12)[seed % 2], seed % 3
    fight = Fight(
        "dreamscape",
        f"add A pc acu={acu} str={strength}",
        f"weapon A Axe damage={count}d6+STR hit={hit}",
        f"add B acu={their_acu}",
        f"armour B Hide offset={offset}",
        f"tag A blessed bonus={bonus}",
        f"rule accuracy-die d{sides}",
        f"rule four-thirds {('down', 'nearest', 'up')[rounding]}",
    )
    accuracy, damage = d(sides) + acu + bonus, count @ d(6) + strength
    plain = damage.map(lambda n: max(0, n - offset))
    raised = damage.map(
        lambda n: max(0, (4 * n // 3, round(Fraction(4 * n, 3)), -(-4 * n // 3))[rounding] - offset)
    )

    def evading(first):
        return (d(sides) + their_acu > icepool.highest(first, accuracy)).if_else(0, raised)

    ways = {
        "defend=none": lambda _: plain,
        "defend=evade": evading,
        "": lambda first: least(plain, evading(first)),
    }
    for defence, after in ways.items():
        expected = accuracy.map(lambda first, after=after: after(first) if first >= hit else 0, star=False)
        assert_same(fight.odds(f"attack B by=A {defence}"), expected, fight.now("B"))


@pytest.mark.parametrize("seed", SEEDS)
def test_dreaming_awake(seed):
    pick = Random(seed).randint
    dexterity, strength, agility, toughness = (pick(2, 9) for _ in range(4))
    skill, power, weight, armour, burden = (pick(0, 4) for _ in range(5))
    fight = Fight(
        "dreaming-awake",
        f"add A pc dexterity={dexterity} strength={strength}",
        f"weapon A Sword power={power} life={skill}",
        f"add B agility={agility} toughness={toughness}",
        f"weapon B Axe weight={weight} item=1",
        f"armour B Mail power={armour} weight={burden}",
    )
    wound = (d(6) + strength + skill + power - (d(6) + toughness + armour)).map(
        lambda margin: max(0, -(-margin // 2))
    )
    values = {"defend=parry": agility + 1 - weight, "defend=dodge": agility - burden}
    for defence, value in (values | {"": max(values.values())}).items():
        expected = (d(6) + dexterity + skill >= d(6) + value).if_else(wound, 0)
        assert_same(fight.odds(f"attack B by=A {defence}"), expected, toughness)


@pytest.mark.parametrize("seed", SEEDS)
def test_two_selves(seed):
    pick = Random(seed).randint
    mine, theirs = pick(3, 12), pick(3, 12)
    strength, dexterity, fortitude, melee, dodge, defense, modifier = (pick(0, 3) for _ in range(7))
    fight = Fight(
        "two-selves",
        f"add A pc physical={mine} strength={strength} melee={melee}",
        f"weapon A Bat skill=melee damage={modifier - 1}",
        f"add B physical={theirs} dexterity={dexterity} fortitude={fortitude}",
        f"set B dodge={dodge} defense={defense}",
    )

    def pool(pips, skill):
        return (pips // 3) @ d(6) + pips % 3 + skill

    def against(defence):
        return lambda total: (total - defence).map(
            lambda gap: max(0, -(-gap // 2) + modifier - 1) if gap > 0 else 0
        )

    dodging, resisting = against(pool(theirs + dexterity, dodge)), against(pool(theirs + fortitude, defense))
    ways = {
        "defend=dodge": dodging,
        "defend=resist": resisting,
        "": lambda total: least(dodging(total), resisting(total)),
    }
    for defence, after in ways.items():
        odds = fight.odds(f"attack B by=A {defence}")
        assert_same(odds, pool(mine + strength, melee).map(after, star=False), theirs + fortitude)
        assert odds["down"] == "0"


def test_checks_and_spells():
    fight = Fight.demo("dreamscape")
    assert fight.odds("check Brann str target=15") == {"pass": "13/20"}
    fight.do("next dice=8", "spell Mira Spark aim=auto", "cast Spark gob1,gob2")
    odds = fight.odds("invest Spark")
    assert (odds["mean"], len(odds["targets"])) == ("7/2", 2)
    assert "no odds" in refusal("odds", "Test", "next")


def test_odds_change_nothing(demo):
    before = demo.path.read_bytes()
    assert "to hit" in shell("odds", "Test", "attack @3")
    assert demo.path.read_bytes() == before


def test_odds_on_screen_can_be_charted_and_hidden(mill):
    odds = mill.fight.odds("attack gob1")
    hit, mean, down = (float(Fraction(odds[key])) for key in ("hit", "mean", "down"))
    row = f"{hit:.0%} {mean:.1f} {down:.0%}"
    assert row in mill.begin_attack().words
    assert "█" in mill.open_chart().screen
    assert "%" not in mill.back().toggle_odds().screen


def test_a_check_shows_its_chance_before_it_is_rolled(mill):
    assert "65% to pass" in mill.begin_check("Brann", "str").type_text(15).words


def test_slow_odds_are_filled_in_after_the_key():
    fight = Fight("two-selves", "add A pc physical=12d6 init=2", "add B physical=12d6 init=1", "start")
    app = Keys(fight).begin_attack()
    assert app.stack.odds.waiting
    assert "%" in app.screen
