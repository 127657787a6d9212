"""A bonus, an edge, other figures or a trap, from inside the action that they change."""

import re

import pytest

from tests.helpers import Fight, Keys, split_keys
from tracker.analysis.forecast import percent


def last_line(app):
    return (
        app.stack.opened.last.action.line
        if not app.stack.opened.question
        else app.stack.opened.state.pending.action.line
    )


def shown_to_hit(app, name):
    return re.search(rf"{name} .*?(\S+%) +[\d.]+ ", app.screen.split("╭─ Log")[0].split("\n", 2)[2])[1]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("+2", "bonus=2"),
        ("-4", "bonus=-4"),
        ("++", "advantage"),
        ("--", "disadvantage"),
        ("]3", "defend.bonus=3"),
        ("[3", "defend.bonus=-3"),
        ("]]", "defend.advantage"),
        ("[[", "defend.disadvantage"),
        ("+9+3", "bonus=12"),
        ("+d2]d1", "damage.bonus=2 soak.bonus=1"),
    ],
)
def test_two_keys_change_an_attack_and_the_odds_follow(demo, keys, words):
    app = Keys(demo)
    foe = next(who for who in app.stack.opened.fight.roster if who.side == "foe")
    app.press("a" + keys)
    hit = demo.odds(f"attack @{foe.label} {words}")["hit"].split("/")
    assert shown_to_hit(app, foe.name) == percent(int(hit[0]) / int(hit[-1]))
    assert last_line(app.press(foe.label)).endswith(words)


@pytest.mark.parametrize("keys", ["+2-2", "++--", "+<escape>", "+<backspace>"])
def test_a_tweak_can_be_taken_back(mill, keys):
    assert last_line(mill.press(f"a{keys}3")) == 'attack "Goblin 1"'


def test_a_key_that_cannot_follow_a_sign_is_refused_and_attacks_nobody(mill):
    assert "After +, press a digit" in mill.press("a+x").words and mill.stack.top.prompt


def test_the_next_attack_starts_plain(mill):
    assert last_line(mill.press("a+23<escape><escape>a3")) == 'attack "Goblin 1"'


def test_stepping_back_from_the_defence_keeps_the_die_for_a_defenders_bonus(mill):
    die = re.search(r"d20\[\d+\]", mill.press("a3").screen)[0]
    assert die in mill.press("<escape>]23").screen and last_line(mill).endswith("defend.bonus=2")


def test_a_check_takes_them_after_its_number(mill):
    assert "55% to pass" in mill.press("k1214").screen
    assert "65% to pass" in mill.press("+2").screen and "88% to pass" in mill.press("++").screen
    assert last_line(mill.confirm()) == "check Brann acu 14 bonus=2 advantage"


def test_two_selves_takes_another_quality_and_skill_in_three_keys():
    app = Keys(Fight.demo("two-selves")).press("a=543")
    assert last_line(app) == 'attack "Shade 1" quality=wits skill=dodge'
    assert "attack (Wits) 2d6" in app.words and "Dodge 2" in app.words


def test_leaving_those_menus_goes_back_to_the_targets_unchanged():
    assert last_line(Keys(Fight.demo("two-selves")).press("a=5<escape>3")) == 'attack "Shade 1"'


@pytest.mark.parametrize("keys", ["k*⏎214 2d6<⏎", "k/pcs⏎214 2d6<⏎", "k*⏎214 2d6 half⏎"])
def test_the_party_saves_against_a_trap_in_sixteen_keys(mill, keys):
    assert len(split_keys(keys)) <= 16
    assert last_line(mill.press(keys)) == "check Brann,Mira,Tamsin acu 14 2d6 half"
    assert mill.fight.log.count(" takes ") == 3


def test_a_kind_of_damage_is_not_completed_to_a_skill():
    app = Keys(Fight("two-selves", "add Abel", "start")).press("k⏎19 2d6 fire⏎")
    assert last_line(app) == "check Abel strength 9 2d6 fire"
