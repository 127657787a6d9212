"""Magic, and the other books' lesser rules, by keys."""

import pytest

from tests.games.test_spells import SET_UP
from tests.helpers import Fight, Keys


@pytest.fixture
def fight():
    return Fight("dreamscape", *SET_UP, "weapon Mira Staff damage=4")


def row(app, start):
    return next(
        " ".join(line.strip("│ ▸").split())
        for line in app.screen.splitlines()
        if line.strip("│ ▸").startswith(start)
    )


def test_the_panel_says_how_every_spell_stands(fight):
    fight.do(
        "spell Mira Comet complexity=2 cost=17 damage=8 aim=auto",
        "spell Mira Nova cost=41",
        'spell Mira Maze complexity=8 level=3 effect="Walls shift."',
    )
    app = Keys(fight)
    assert "Allowance ━━━━·· 9 left Complexity ······ 0/7" in app.words
    assert row(app, "Spark") == "Spark L1 cx1 2 MP ignites now avg 3.5 1d6 damage"
    assert row(app, "Comet") == "Comet L1 cx2 17 MP 2–3 turns (75% in 2) avg 3.6 8 damage"
    assert row(app, "Nova") == "Nova L1 cx1 41 MP cannot afford"
    assert row(app, "Maze") == "Maze L3 cx8 1 MP does not fit Walls shift."
    assert "against Goblin 1 · Staff 2.8" in app.words
    assert row(app.cast("Comet", "Goblin 2", 4), "Comet").startswith("Comet L1 cx2 4/17 MP")
    assert "avg" not in app.toggle_odds().screen and "2–3 turns" in app.screen


def test_long_figures_leave_every_spell_its_text(fight):
    fight.do(
        "set Mira faith=9",
        "spell Mira Smite cost=12 faith=4 damage=2d6",
        'spell Mira Comet cost=17 damage=8 effect="A ball of ice and fire falls from the sky"',
        'spell Mira "Wall of Whirling Blades" cost=17 faith=2 damage=1d4 effect="Nobody can pass"',
        "spell Mira Mend cost=4 heal=1d6+2",
        'spell Mira Lantern effect="A steady light follows the caster."',
    )
    app = Keys(fight)
    texts = {
        "Fireball": "3d6+2 damage",
        "Ward": "warded (offset",
        "Spark": "1d6 damage",
        "Smite": "2d6 damage",
        "Comet": "8 damage · A ball of",
        "Wall": "1d4 damage · Nobody",
        "Mend": "heals 1d6+2",
        "Lantern": "A steady light follows",
    }
    assert [name for name, text in texts.items() if text not in row(app, name)] == []


def test_the_panel_follows_the_target(fight):
    fight.do("armour gob2 Hide offset=2")
    app = Keys(fight).press("c3").down()
    assert "avg 1.7" in row(app, "Spark") and "against Goblin 2" in app.words


def test_enter_sinks_no_mana_into_what_cannot_be_finished(fight):
    fight.do("set Mira mp=10")
    app = Keys(fight).press("c12")
    assert "Fireball needs 12 and cannot be finished: Mira is 2 MP short" in app.words
    app.confirm().press("i⏎")
    assert fight.now("Mira", "mp") == 10
    app.press("i3⏎")
    assert fight.now("Mira", "mp") == 7


def test_the_mana_question_says_what_an_amount_would_bring(fight):
    app = Keys(fight).press("c12")
    assert "Fireball needs 12." in app.words and "by next turn 100%" in app.words
    assert "by next turn 38%, within 3 turns 100%" in app.type_text(1).words


def test_an_unknown_name_is_improvised_and_then_learned(fight):
    app = Keys(fight).press("cFire").down().confirm().enter("complexity=2 cost=4 damage=3 aim=auto")
    app.pick("Goblin 2").confirm()
    assert fight.now("Goblin 2") == 40 and "w learn Fire" in app.words
    app.press("w")
    assert fight.who("Mira")["items"][-1]["name"] == "Fire"


def test_a_named_mod_takes_three_keys_at_most(fight):
    fight.do("modifier Mira Hot cost=+2", "cast Fireball gob1", "cast Ward")
    Keys(fight).press("m11")
    assert fight.who("Mira")["spells"][0]["cost"] == 14


def test_a_second_copy_and_paying_for_both(fight):
    app = (
        Keys(fight).cast("Spark", "Goblin 1", 0).press("c").choose("Another Spark").pick("Goblin 2").enter(0)
    )
    app.press("i").choose("all").confirm()
    assert fight.log.count("ignites") == 2


def test_a_plea_asks_for_no_mana(fight):
    fight.do("set Mira faith=4", "spell Mira Plea cost=0 faith=4 damage=5 aim=auto")
    Keys(fight).press("c42")
    assert fight.now("Goblin 1") == 38


@pytest.mark.parametrize(("key", "left"), [("⏎", 40), ("-", 43)])
def test_a_rule_that_asks_for_a_target_is_answered_in_the_order(fight, key, left):
    fight.do("cast Spark gob1 invest=1 damage=3", "damage gob1 99")
    app = Keys(fight).press("mcost=1⏎")
    assert "Goblin 1 is down. Whom is Spark for?" in app.words
    app.press(key)
    assert (fight.now("Goblin 2"), fight.json["question"]) == (left, None)


def test_the_end_of_a_fight_offers_to_improve_a_well_used_spell():
    fight = Fight("dreamscape", "party Wayfarers", "add Ogre", "start", "spell Elsbeth Spark castings=5")
    app = Keys(fight).end_fight()
    assert "Spark has been cast 5 times. V improve" in app.words
    assert "damage 1d6 → 2d6" in app.press("V⏎1").words
    assert "has been cast" not in app.confirm().words
    assert next(item for item in fight.who("Elsbeth")["items"] if item["name"] == "Spark")["level"] == 2


def test_drain_and_disrupt_are_in_help(fight):
    words = Keys(fight).open_help().type_text("magic").words
    assert "b drain" in words and "z disrupt" in words


@pytest.mark.parametrize(
    ("game", "keys", "said"),
    [
        ("dreaming-awake", "12<down>⏎", "Dual Weapons 3"),
        ("dreaming-awake", "12 fen<tab>sw⏎", "Fencing 2 + Sword 2"),
        ("two-selves", "12<down><down>⏎", "Melee 3"),
        ("two-selves", "vs=Hound dod⏎", "Dodge 2"),
    ],
)
def test_a_check_offers_their_skills_best_first(game, keys, said):
    fight = Fight.demo(game)
    Keys(fight).begin_check("@1", "strength").press(keys)
    assert said in fight.log.splitlines()[-1]


def test_the_other_selfs_wounds_show_in_either_world():
    fight = Fight("two-selves", "add Kit pc", "damage Kit 2", "world dream", "damage Kit 1 grace")
    app = Keys(fight)
    assert "Awake Health 4/6" in app.words
    assert "In dreams Grace 5/6" in app.press("w").words
    assert fight.who("Kit")["other_self"]["grace"] == {"now": 5, "max": 6}


def test_the_form_previews_the_self_being_edited():
    app = Keys(Fight("two-selves", "add Kit pc dream.physical=3d6")).edit_sheet("Kit")
    assert "Kit · Waking Self" in app.words
    assert "Kit · Dream Self" in app.go_to("Dream Physical").words and "9/9" in app.words


def test_the_track_under_attack_keeps_its_column():
    app = Keys(Fight.demo("two-selves")).begin_attack()
    assert "Grace" not in row(app, "Init").partition("Hit")[0]
    assert "Grace" in row(app.next_weapon().next_weapon().next_weapon(), "Init").partition("Hit")[0]
