import pytest

from tests.table import Table
from tracker.games.dreaming_awake.display import gear, quick_values
from tracker.model.sheet import Track
from tracker.play.prospects import of_question


@pytest.fixture
def duel():
    return Table(
        "dreaming-awake",
        "add Sierra pc dexterity=6 strength=4",
        "weapon Sierra Sword power=4 life=1 item=1",
        "add Harkel agility=4 toughness=7",
        "armour Harkel Plate power=7 weight=4 item=3",
        "add Thug toughness=9",
        "weapon Thug Club power=2 weight=2 life=1",
        "start",
        answers=[6, 1, 1],
    )


def quick(table, name):
    """The totals on their sheet, for each thing that they carry."""
    who = table.who(name)
    return {item.name: quick_values(table.fight, who, item) for item in gear(who)}


@pytest.mark.parametrize(
    ("stats", "check", "answers", "result"),
    [
        ("dexterity=5", "dexterity life=2 item=2 target=6", [2], ("passes", "= 11")),
        ("ego=7", "ego target=12", [1], ("fails", "= 8")),
        ("strength=5", "strength vs=B", [6, 3], ("draws", "11 v 11")),
        ("intelligence=5", "int life=1 item=2 target=10", [5], ("passes", "= 13")),
        ("faith=6", "faith life=3 item=3", [1], ("rolls 13",)),
        ("ego=7", "ego target=8", [1], ("passes",)),
    ],
)
def test_checks(stats, check, answers, result):
    table = Table("dreaming-awake", f"add A {stats}", "add B strength=8")
    said = table.do(f"check A {check}", answers=answers)
    assert all(part in said for part in result)


def test_tracks(duel):
    duel.do("set Sierra ego=8")
    assert duel.who("Sierra").tracks == {"physical": Track(max=5), "mental": Track(max=80)}
    duel.do("damage Sierra 80 mental")
    assert duel.who("Sierra").down


def test_sierra_hits_harkel_and_does_no_harm(duel):
    said = duel.do("attack Harkel", answers=[4, 6, 3, 1])
    assert "12 v 9" in said and "glancing" not in said and "13 v 18, no harm" in said
    assert duel.now("Harkel") == 7


@pytest.mark.parametrize(
    ("line", "answers", "said"),
    [
        ("attack Harkel", [1, 6, "roll", "roll"], "glancing"),
        ("attack Harkel", [2, 6, "roll", "roll"], "glancing"),
        ("attack Harkel bonus=-1", [1, 6], "dodges"),
    ],
)
def test_a_margin_of_0_or_1_is_glancing(duel, line, answers, said):
    assert said in duel.do(line, answers=answers)


@pytest.mark.parametrize(("rule", "left"), [("half", 6), ("margin", 4), ("one", 8)])
def test_wounds(duel, rule, left):
    duel.do(f"rule wounds {rule}", "attack Thug", answers=[6, "parry", 1, 5, 1])
    assert duel.now("Thug") == left


def test_a_musket_leaves_out_strength_and_a_bow_does_not(duel):
    duel.do("weapon Sierra Musket power=15 item=1 mechanical", "weapon Sierra Bow power=3 ranged")
    assert "damage d6[2] + item 1 + Power 15 = 18" in duel.do("attack Harkel with=musket", answers=[6, 2, 1])
    assert quick(duel, "Sierra")["Bow"]["damage"] == 7


def test_shots_go_against_a_target_number_unless_the_defender_is_shiny(duel):
    duel.do("weapon Sierra Sword ranged", "rule standing-still flat")
    assert "9 v 10" in duel.do("attack Thug", answers=[1])
    assert "9 v 8" in duel.do("attack Thug target=8", answers=[1, 1, 6])
    assert "no Shiny" in duel.refuses("attack Thug defend=dodge")
    for change in ("rule ranged-defence anyone", "set Thug shiny=1"):
        duel.do(change, "attack Thug", answers=[1])
        assert duel.question.options == ["parry", "dodge", "none"]
        duel.do("undo 2")


@pytest.mark.parametrize(("skills", "dual", "bonus"), [(1, 3, 2), (2, 3, 3), (2, None, 0)])
def test_dual_weapons_cap_hit_alone(duel, skills, dual, bonus):
    duel.do(*(f"weapon Sierra {name} power=4 life={skills} item={skills}" for name in ("Sword", "Dirk")))
    duel.do("wield Sierra Sword,Dirk")
    if dual:
        duel.do(f'skill Sierra "Dual Weapons" {dual} life')
    assert quick(duel, "Sierra")["Dirk"] == {
        "hit": 6 + bonus,
        "parry": 5 + 2 * skills,
        "damage": 8 + 2 * skills,
    }
    said = duel.do("attack Harkel both", answers=[6, 1, 1, 6, 6, 1, 1, 6])
    assert "Sword hits" in said and "Dirk hits" in said


def test_a_shield_ignores_its_weight_and_cannot_attack(duel):
    duel.do("weapon Sierra Buckler weight=3 item=2 shield", "wield Sierra Sword,Buckler")
    values = quick(duel, "Sierra")
    assert (values["Buckler"], values["Sword"]["hit"]) == ({"parry": 7}, 8)
    assert "shield" in duel.refuses("attack Thug with=Buckler")


def test_quick_values_follow_a_named_skill(duel):
    duel.do("skill Sierra Swordfighting 2 life", "weapon Sierra Sword life=swordf")
    assert quick(duel, "Sierra")["Sword"]["hit"] == 9
    duel.do("skill Sierra Swordfighting -1")
    assert quick(duel, "Sierra")["Sword"]["hit"] == 6
    assert "did you mean Swordfighting" in duel.refuses("weapon Sierra Sword life=Swrdfighting")


def test_magic(duel):
    assert "item with Shiny" in duel.refuses("attack Thug magic")
    duel.do("weapon Sierra Sword shiny=1", "set Sierra ego=9", "rule mind-wounds plain")
    said = duel.do("attack Thug magic defend=dodge track=mental", answers=[6, 1, 6, 1])
    assert all(name in said for name in ("Intelligence", "Perception", "Ego", "Faith"))
    assert duel.now("Thug", "mental") == 42
    said = duel.do("attack Thug magic defend=dodge dodge=agility soak=toughness", answers=[6, 1, 1, 1])
    assert "Agility" in said and "Toughness" in said


def test_only_a_mook_hit_by_someone_shiny_can_be_finished(duel):
    hit = [6, 1, 1, 6]
    duel.do("attack Harkel", answers=hit)
    duel.refuses("finish")
    duel.do("set Sierra shiny=1", "attack Harkel", answers=hit)
    duel.do("finish")
    assert duel.who("Harkel").down
    duel.do("undo 2", "set Harkel named=yes", "attack Harkel", answers=hit)
    duel.refuses("finish")


def test_a_mundane_item_that_parries_a_shiny_one_can_break(duel):
    duel.do("weapon Sierra Sword shiny=2", "attack Thug", answers=[1, "parry", 6])
    duel.do("break")
    assert "broken" in duel.refuses("attack Sierra by=Thug with=Club")
    assert "nothing in hand" in duel.refuses("attack Thug defend=parry")


def test_the_shiny_gap_is_shown(duel):
    duel.do("set Sierra shiny=3", "set Harkel shiny=1")
    assert "Shiny gap +2" in duel.do("attack Harkel", answers=[1, 6, "roll", "roll"])


def test_wilful_shiny(duel):
    duel.do("set Sierra shiny=3", "rule mind-wounds plain")
    assert "wills it so" in duel.do("shiny Sierra 5 shift=-2")
    duel.do("shiny Sierra 10", "worked")
    assert (duel.now("Sierra", "mental"), duel.who("Sierra").stats["shiny"]) == (43, 3)
    duel.do("adjust =20")
    assert duel.now("Sierra", "mental") == 30


def test_the_die_and_initiative_rules(duel):
    assert "d10[9]" in duel.do("rule die d10", "check Sierra ego", answers=[9])
    manual = Table(
        "dreaming-awake", "rule initiative manual", "add A", "add B agility=9", "add C init=1", "start"
    )
    assert (manual.order, manual.who("B").initiative) == (["C", "A", "B"], None)


def test_an_attack_names_skills_for_either_side(duel):
    duel.do("skill Sierra Feinting 3 life", "skill Harkel Tumbling 2 life", "skill Harkel Grit 4 life")
    line = "attack Harkel life=feint item=0 defend.life=tumb defend.item=1 soak.life=Grit"
    said = duel.do(line, answers=[4, 6, 3, 1])
    assert "Dexterity 6 + Feinting 3 = 13" in said and "Strength 4 + Feinting 3 + Power 4" in said
    assert "Agility 4 + Tumbling 2 + item 1 − Weight 4" in said
    assert "Toughness 7 + Grit 4 + item 3 + Power 7" in said
    assert "no Life Skill called “Flying”" in duel.refuses("attack Harkel life=Flying")


def test_a_sheet_names_its_unarmed_and_unarmoured_skills():
    table = Table("dreaming-awake", "add Ash unarmed=Boxing unarmored=Tumbling", "skill Ash Boxing 2")
    table.do("skill Ash Tumbling 3")
    assert quick(table, "Ash") == {
        "fist": {"hit": 7, "parry": 7, "damage": 7},
        "no armour": {"dodge": 8, "soak": 8},
    }
    table.do("armour Ash Coat power=1", "armour Ash Mail power=2 life=1")
    assert (quick(table, "Ash")["Coat"]["soak"], quick(table, "Ash")["Mail"]["soak"]) == (9, 8)


@pytest.fixture
def two_hands(duel):
    duel.do("weapon Sierra Dirk power=4", "wield Sierra Sword,Dirk", "set foes defend=dodge")
    return duel


FELLING = [6, 1, 6, 1]


def test_with_two_targets_each_hand_takes_one_in_the_order_named(two_hands):
    said = two_hands.do("attack Thug,Harkel both", answers=FELLING * 2)
    assert "Sword hits Thug" in said and "Dirk hits Harkel" in said and said.count("hits") == 2
    said = two_hands.do("attack Harkel,Thug both", answers=FELLING * 2)
    assert "Sword hits Harkel" in said and "Dirk hits Thug" in said


@pytest.mark.parametrize(
    ("answers", "struck"), [(["Harkel", *FELLING], 1), (["@2", *FELLING], 1), (["nobody"], 0)]
)
def test_the_second_hand_is_aimed_anew_if_the_first_fells_its_target(two_hands, answers, struck):
    said = two_hands.do("set Thug physical=1", "attack Thug both", answers=[*FELLING, *answers])
    assert (said.count("Dirk hits Harkel"), said.count("Dirk hits Thug")) == (struck, 0)


def test_the_second_hand_rests_if_nobody_is_left(two_hands):
    said = two_hands.do("remove Harkel", "set Thug physical=1", "attack Thug both", answers=FELLING)
    assert "Dirk" not in said and two_hands.question is None


def test_the_second_hands_odds_allow_for_the_first(two_hands):
    two_hands.do("set Thug toughness=5 defend=ask", "attack Thug both", answers=[6, "dodge", 1, 3, 1, 6])
    question, action = two_hands.question, two_hands.state.pending.action
    assert question.attempt.target.tracks["physical"].now == 1
    forecast = of_question(two_hands.fight, question, action)["dodge"]
    assert forecast.empties == pytest.approx(5 / 6)  # It always lands, and d6 + 8 need only beat d6 + 5.


def test_a_glancing_hit_stands_out_and_offers_an_adjustment(duel):
    duel.do("attack Thug", answers=[1, "dodge", 3, 6, 1])
    played = duel.state.past.last
    assert (played.lines[0].tone, played.offers[0].text) == ("reminder", "adjust the glancing hit's damage")
    duel.do("adjust =1")
    assert duel.now("Thug") == 8


@pytest.mark.parametrize(
    ("lines", "target"),
    [
        ([], 6),
        (["set Thug agility=12"], 10),
        (["tag Thug slow bonus=-2"], 4),
        (["rule standing-still flat"], 10),
    ],
)
def test_standing_still_is_never_better_than_dodging(duel, lines, target):
    assert f"14 v {target}" in duel.do(*lines, "attack Thug defend=none", answers=[6, 1, 6])


@pytest.mark.parametrize("kind", ["ranged", "mechanical", "magic"])
def test_a_bow_or_a_wand_parries_without_its_skills(duel, kind):
    duel.do(f"weapon Sierra Sword {kind}")
    assert quick(duel, "Sierra")["Sword"]["parry"] == 5
    duel.do("rule wand-parry skilled")
    assert quick(duel, "Sierra")["Sword"]["parry"] == 7


def test_wounds_to_the_mind_count_tenfold(duel):
    duel.do("tag Thug calm offset=1")
    said = duel.do("attack Thug track=mental defend=dodge", answers=[6, 1, 6, 1])
    assert "margin 6 → 3 − calm 1 = 2 · ×10 = 20" in said and duel.now("Thug", "mental") == 30
    duel.do("set Sierra shiny=3", "shiny Sierra 5", "worked")
    assert duel.now("Sierra", "mental") == 30


def test_a_skill_that_their_gear_calls_for_is_an_item_skill():
    table = Table("dreaming-awake", "add Ash", "weapon Ash Sword", "skill Ash Fencing 3", "skill Ash Sword 2")
    assert [skill.traits["type"] for skill in table.who("Ash").owned("skill")] == ["life", "item"]
    assert quick(table, "Ash")["Sword"]["hit"] == 10
    assert "no Life Skill" in table.refuses("check Ash dex life=Sword")


def test_two_skills_of_one_section_do_not_stack():
    table = Table("dreaming-awake", "add Ash", "skill Ash Fencing 3", "skill Ash Sword 2", "weapon Ash Sword")
    assert quick(table, "Ash")["Sword"]["hit"] == 8
    table.do("rule skills both")
    assert quick(table, "Ash")["Sword"]["hit"] == 10


def test_an_overreach_is_not_damage_taken():
    table = Table("dreaming-awake", "add Kit pc shiny=1")
    table.do("shiny Kit 3", answers=["worked"])
    assert (table.track("Kit", "mental").lost, table.who("Kit").taken) == (20, 0)
