"""Checks with consequences, and weapons and spells that call for one."""

from fractions import Fraction

import pytest

from tests.helpers import Fight
from tests.table import Table
from tracker import games


@pytest.fixture
def party():
    people = [f"add {name} pc acu=4 hp.max=30" for name in ("Ann", "Bo", "Cy")]
    return Table("dreamscape", *people, "add Ogre init=99", "start")


def wounds(table):
    return [30 - table.now(name) for name in ("Ann", "Bo", "Cy")]


def in_order(table, **rolls):
    return [rolls[name] for name in table.order if name in rolls]


@pytest.mark.parametrize("words", ["14 damage=2d6 half", "14 2d6 half", "target=14 half damage=2d6"])
def test_those_who_fail_take_one_roll_and_the_tag_and_the_rest_half(party, words):
    party.do(f"check pcs acu {words} tag=prone rounds=1", answers=[*in_order(party, Ann=9, Bo=10, Cy=1), 9])
    assert wounds(party) == [9, 4, 9]
    assert [party.tags(name) for name in ("Ann", "Bo", "Cy")] == [["prone"], [], ["prone"]]


def test_without_half_a_pass_takes_nothing_and_no_damage_is_rolled(party):
    party.do("check pcs acu 14 2d6", answers=[20, 20, 20])
    assert wounds(party) == [0, 0, 0]


def test_the_downed_do_not_roll(party):
    party.do("damage Bo 99")
    assert "No roll for Bo" in party.do("check pcs acu 14 3", answers=[1, 1])
    assert "leaves nobody" in party.refuses("check Bo acu 14 3")


def test_it_meets_resistance_conditions_and_immunity(party):
    party.do("set Ann resist=fire", "set Bo immune=prone", "condition prone bonus=-2")
    party.do("check pcs acu 14 2d6 fire tag=prone", answers=[1, 1, 1, 9])
    assert wounds(party) == [4, 9, 9] and not party.tags("Bo") and party.who("Cy").tags[0].bonus == -2


def test_luck_and_a_fudge_change_who_suffers_and_keep_the_damage(party):
    party.do("set Ann luck=1", "check Ann acu 14 2d6 half dice=1,9", "reroll dice=20")
    assert wounds(party)[0] == 4
    party.do("undo")
    assert wounds(party)[0] == 9


def test_the_loser_of_an_opposed_check_suffers(party):
    party.do("check Ann str vs=Ogre damage=5", answers=[1, 20])
    party.do("check Bo str vs=Ogre damage=5", answers=[20, 1])
    assert wounds(party) == [5, 0, 0]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("damage=2d6", "nothing to beat"),
        ("14 half", "without damage="),
        ("14 damage=1 rounds=2", "without tag="),
        ("14 tag.skip", "without tag="),
        ("14 tag=prone track=mp", "without damage="),
        ("14 2d6 damage=3", "given twice"),
        ('14 damage="2d6 fier"', "did you mean fire"),
    ],
)
def test_what_could_do_nothing_is_refused(party, words, cause):
    assert cause in party.refuses(f"check pcs acu {words}")


def test_the_odds_give_the_chance_and_the_damage():
    odds = Fight("dreamscape", "add Ann pc acu=4").odds("check Ann acu 14 9 half")
    assert (odds["pass"], odds["damage"]) == ("11/20", {"4": "11/20", "9": "9/20"})


@pytest.mark.parametrize("game", (*games.BOOKS, "d20"))
def test_a_weapon_can_call_for_a_save_in_place_of_a_roll_to_hit(game):
    table = Table(game, "add A pc init=1", "add B pc init=2", "add Drake foe init=9", "start")
    stat, track = table.game.combat.check_stats[0], table.game.first_track
    damage = "damage" if game in ("dreamscape", "d20") else "save.damage"
    table.do(f"set pcs {track}.max=30", "set B resist=fire")
    table.do(f'weapon Drake Breath save={stat} save.target=9 {damage}="2d6 fire" save.half tag=burning')
    log = table.do("attack pcs with=Breath force", answers=["=8", "=11", 11])
    assert "B fails to save against Drake's Breath" in log and "A saves against" in log
    assert (table.now("A"), table.now("B"), table.tags("A"), table.tags("B")) == (25, 25, [], ["burning"])
    assert table.odds("attack A with=Breath defend.bonus=99").mean == Fraction(13, 4)


def test_a_spell_can_too_with_only_a_tag(party):
    party.do("spell Ogre Sleep cost=0 save=cog save.target=12 tag=asleep tag.skip")
    party.do("cast Sleep Ann,Bo", answers=[*in_order(party, Ann=1, Bo=20)])
    assert (party.tags("Ann"), party.tags("Bo")) == (["asleep"], [])
