"""A phone offers what the rules allow. Anything more is a request to the GM, trusted or not."""

import pytest

from tests.helpers import Fight
from tests.web.sharing import call, fate, verbs


def buttons(phone):
    return {action["name"]: action["detail"] for action in phone.snapshot["actions"]}


def test_several_targets_for_a_sword_need_leave(gm):
    brann, before = gm.seat("Brann", is_trusted=True), gm.fight.state
    assert brann.act("attack").json["step"]["several"]["Sword"] == "asks the GM"
    brann.act("attack", ["Goblin 1", "Ogre"])
    assert "attack Goblin 1 and Ogre with Sword (2 targets, with no area attack)" in gm.words
    assert gm.fight.state == before and fate(brann)[0] == "waiting"


@pytest.mark.parametrize(
    ("game", "figures", "state"),
    [
        ("dreamscape", "save=acu damage=1", "taken"),
        ("d20", "save=dex dc=10 damage=1 targets=3", "taken"),
        ("d20", "save=dex dc=10 damage=1", "waiting"),
    ],
)
def test_an_area_attack_needs_none(share, game, figures, state):
    gm = share(Fight(game, "add Ann pc init=9", f"weapon Ann Bomb {figures}", "add 2 Rat init=1", "start"))
    ann = gm.seat("Ann", is_trusted=True)
    ann.act("attack", {"names": ["Rat 1", "Rat 2"], "way": "Bomb"})
    assert fate(ann)[0] == state


def test_each_hand_has_one_target_and_is_named(share):
    gm = share(Fight.demo("dreaming-awake")).command("wield Wren Sabre,Dirk")
    wren, first = gm.seat("Wren"), {"names": ["Thug 2"], "way": "both hands"}
    step = wren.act("attack").json["step"]
    assert step["notes"]["both hands"] == "Sabre and Dirk" and "both hands" not in step["several"]
    assert wren.act("attack", first).json["step"]["question"] == "And Dirk at whom?"
    assert wren.act("attack", first | {"names": ["Thug 1", "Thug 2", "Captain"]}).status == 422
    wren.act("attack", first, "Thug 1")
    assert "Wren asks to attack Thug 2 with Sabre and Thug 1 with Dirk" in gm.words


def test_each_attack_of_a_routine_goes_where_it_was_aimed(share):
    lines = "weapon Ann Axe", "weapon Ann Kick", 'set Ann routine="2 Axe, Kick"', "add 2 Rat hp=99 init=1"
    gm = share(Fight("d20", "add Ann pc init=9", *lines, "start", "dice players"))
    ann, aimed = gm.seat("Ann", is_trusted=True), []
    ann.act("attack", "Rat 2", "Rat 1", "Rat 2")
    while question := ann.snapshot.get("question"):
        aimed.append(question["about"].removeprefix("You attack "))
        ann.answer(1)
    assert aimed == ["Rat 2 with Axe", "Rat 1 with Axe", "Rat 2 with Kick"]


def test_a_second_action_is_a_request_until_the_first_is_undone(gm):
    brann = gm.command("set foes defend=none").seat("Brann", is_trusted=True)
    brann.act("attack", "Ogre")
    assert buttons(brann)["Attack"] == "asks the GM"
    brann.act("attack", "Ogre")
    assert "(a second action this turn)" in gm.words
    gm.decline().undo()
    assert buttons(brann)["Attack"] == ""


def test_what_breaks_a_limit_is_put_to_the_player_and_then_to_the_gm(gm):
    mira = gm.command("spell Mira Doom complexity=9 cost=9", "next dice=8").seat("Mira", is_trusted=True)
    step = mira.act("cast", "Doom", 1).json["step"]
    assert "complexity is 0 of 7" in step["question"] and "asks to" not in gm.words
    mira.act("cast", "Doom", 1, "Ask the GM anyway")
    assert "cast Doom with 1 mana (Mira's complexity is 0 of 7" in gm.words
    assert "Mira starts Doom" in gm.take().fight.log


def test_acting_in_a_setback_is_warned_of(share):
    gm = share(Fight("two-selves", "add Ann pc init=9", "add Rat init=1", "start", "damage Ann 99"))
    ann = gm.seat("Ann")
    step = ann.act("attack", "Rat").json["step"]
    assert step["question"] == "Ann risks a permanent consequence, for acting in a Setback."
    assert ann.act("attack", "Rat", "Go ahead").json["fate"]["state"] == "waiting"


def test_ammunition_and_uses_are_counted(gm):
    gm.command("weapon Brann Bow ammo=Arrow", "give Brann Arrow 7", "weapon Brann Horn uses=2")
    notes = gm.seat("Brann").act("attack").json["step"]["notes"]
    assert notes == {"Bow": "7 Arrow left", "Horn": "2 of 2 left this fight"}


@pytest.fixture
def mira(gm):
    return gm.command("modifier Mira Hot cost=+1", "set foes defend=none", "next dice=8").seat("Mira")


def test_a_whole_turn_is_one_sentence_and_one_key(gm, mira):
    mira.act("cast", "Fireball", "Ogre", 2)
    assert set(verbs(mira)) == {"cast", "mod", "invest", "drop"}
    mira.act("mod", "Hot")
    assert mira.act("invest").json["step"]["budgets"][0]["text"] == "11 left"
    mira.act("invest", 3)
    sentence = "cast Fireball at Ogre with 2 mana, then mod Fireball with Hot, then invest 3 mana in Fireball"
    assert f"Mira asks to {sentence}" in gm.words and "1 asking" in gm.words
    gm.take()
    assert [each["state"] for each in mira.snapshot["fates"][-3:]] == ["taken"] * 3
    assert "5/13" in mira.snapshot["sheet"]["courses"][0]["figures"]


def test_the_rest_of_a_turn_needs_no_second_key_but_the_next_turn_does(gm, mira):
    mira.act("cast", "Fireball", "Ogre", 2)
    gm.take()
    assert mira.act("invest", 1).json["fate"]["state"] == "taken"
    gm.command(*["next"] * 7)
    assert mira.act("invest", 1).json["fate"]["state"] == "waiting"


def test_no_to_a_turn_is_no_to_all_of_it(gm, mira):
    mira.act("cast", "Fireball", "Ogre", 2)
    mira.act("mod", "Hot")
    gm.decline()
    assert [each["state"] for each in mira.snapshot["fates"][-2:]] == ["declined"] * 2


def test_a_part_that_goes_beyond_the_rules_does_not_slip_in_with_the_rest(gm, mira):
    mira.act("cast", "Fireball", "Ogre", 2)
    mira.act("cast", "Spark", ["Ogre", "Goblin 1"], 0)
    assert "Spark" not in gm.words.partition("asks to")[2]
    assert "asks to cast Spark" in gm.take().words
    assert "cast Spark" not in gm.fight.log


def test_when_the_last_foe_falls_it_says_so_though_a_hidden_one_stands(share):
    gm = share(Fight("dreamscape", "add Ann pc init=9", "add Bo pc init=8", "add Rat init=1", "start"))
    ann = gm.command("add Lurker hidden init=0").seat("Ann")
    assert call(ann) == "Your turn" and "attack" in verbs(ann)
    gm.command("damage Rat 99")
    assert call(ann) == "The foes are beaten" and "attack" not in verbs(ann) and "next" in verbs(ann)


def test_someone_who_is_down_can_only_end_their_turn(gm):
    assert verbs(gm.command("damage Brann 99").seat("Brann")) == ["next"]


def test_a_caster_in_a_game_from_a_file_can_drop_what_they_sustain(share):
    gm = share(Fight.demo("d20"))
    tobin, garrick = gm.seat("Tobin"), gm.seat("Garrick")
    assert "drop" not in verbs(tobin)
    gm.command("cast Hearten Garrick by=Tobin")
    assert "drop" in verbs(tobin) and "drop" not in verbs(garrick)
    assert garrick.act("drop").status == 422
    tobin.act("drop")
    assert "Tobin asks to stop sustaining" in gm.screen and gm.fight.tags("Garrick") == ["heartened"]
    gm.take()
    assert not gm.fight.tags("Garrick") and "drop" not in verbs(tobin)
    assert tobin.snapshot["report"]["lines"] == ["Tobin stops sustaining"]
