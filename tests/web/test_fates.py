"""Every tap is taken, waiting, declined or overtaken, and acts once."""

import pytest

from scripts.phones import Phone
from tests.helpers import Fight
from tests.web.sharing import call, fate, news, prompt, sharing, verbs


def test_a_tap_that_arrives_again_acts_once_and_is_told_the_same(gm):
    brann = gm.command("set Ogre defend=none").seat("Brann", is_trusted=True)
    body = {"moment": brann.snapshot["moment"], "answers": [{"names": ["Ogre"]}], "tap": "one"}
    first, again = (brann.post("/act", "attack", **body).json for _ in range(2))
    assert first == again and first["fate"]["state"] == "taken"
    assert brann.post("/act", "attack", **body | {"tap": "two"}).json["fate"]["state"] == "overtaken"
    assert gm.fight.log.count("attack Ogre") == 1


def test_an_answer_just_after_the_gms_is_told_so(gm):
    brann = gm.seat("Brann")
    gm.command("dice players", "attack Ogre defend=none")
    moment = brann.snapshot["moment"]
    gm.type_roll(15)
    brann.post("/answer", "3", moment=moment, label="Roll for accuracy: 3")
    gm.type_roll(1)
    assert fate(brann) == ("overtaken", "That question had been answered already, or taken back.")
    assert brann.snapshot["fates"][-1]["label"] == "Roll for accuracy: 3"


@pytest.mark.parametrize("line", ["next", "end", "delay", "flee Brann"])
def test_the_gm_is_warned_once_before_a_request_is_dropped(gm, line):
    brann, before = gm.seat("Brann"), gm.fight.state
    brann.act("attack", "Ogre")
    assert "Brann's request still waits" in gm.command(line).words
    assert gm.fight.state == before and fate(brann) == ("waiting", "")
    gm.confirm()
    assert fate(brann) == ("overtaken", "The fight moved on before the GM took it.")


def test_the_key_for_next_is_warned_too_but_nothing_that_keeps_the_turn(gm):
    gm.seat("Brann").act("attack", "Ogre")
    assert "still waits" not in gm.command("damage Ogre 1").words
    assert gm.next_turn().fight.turn == (1, "Brann") and gm.next_turn().fight.turn == (1, "Mira")


def test_an_ended_turn_is_not_said_to_wait(gm):
    brann = gm.command("dice players").seat("Brann")
    brann.act("next")
    assert gm.stack.opened.question and fate(brann) == ("taken", "")
    assert call(brann) == "Your turn is over" and "waiting" not in brann.snapshot
    gm.back()
    assert call(brann) == "Your turn" and news(brann) == ["The GM took that back."]


def test_an_ended_turn_reads_the_same_whatever_holds_it_up(share):
    lines = "add Ann pc init=9", "add Lurker hidden init=5", "add Rat init=1", "start"
    gm = share(Fight("dreamscape", *lines))
    ann, shown = gm.seat("Ann"), []
    for hold_up in (gm.next_turn, gm.open_command_line):
        hold_up()
        ann.act("next")
        shown.append(ann.snapshot | {"moment": "", "fates": fate(ann)})
        if not shown[1:]:
            gm.undo()
            assert "next" in verbs(ann)
    assert shown[0] == shown[1]


def test_initiative_waits_for_the_others_and_may_be_overtaken(share):
    gm = share(Fight("dreamscape", "add Ann pc", "add Bo pc", "add Cy pc", "dice players"))
    bo, cy = gm.seat("Bo"), gm.seat("Cy")
    gm.start_fight()
    bo.answer(7)
    assert fate(bo) == ("waiting", "") and call(bo) == "Waiting for the others"
    assert bo.withdraw().status == 409
    gm.type_roll(1)
    assert bo.snapshot["fates"][-1]["state"] == "taken" and prompt(cy) == "Roll for initiative"
    gm.back().back().back()
    gm.start_fight()
    cy.answer(7)
    gm.back()
    assert fate(cy)[0] == "overtaken"


def test_leaving_the_fight_overtakes_what_waits(gm):
    brann = gm.seat("Brann")
    brann.act("attack", "Ogre")
    gm.open_home()
    assert fate(brann) == ("overtaken", "The GM has left that fight.")


def test_a_tap_from_before_a_restart_is_not_taken_and_says_why():
    fight = Fight.demo("dreamscape")
    with sharing(fight) as gm:
        before = gm.seat("Brann", is_trusted=True)
        moment = before.snapshot["moment"]
    with sharing(fight) as gm:
        phone = Phone(gm.invite)
        phone.cookies = before.cookies
        assert "restarted" in phone.post("/act", "next", moment=moment).json["fate"]["why"]


def test_a_bad_roll_is_declined_and_each_die_may_be_given(gm):
    brann = gm.seat("Brann")
    gm.command("dice players", "weapon Brann Maul damage=4d6", "attack Ogre with=Maul defend=none dice=15")
    brann.answer(99)
    assert fate(brann) == ("declined", "4d6 cannot show 99; give 4 to 24.")
    brann.answer("3+4+5+6")
    assert fate(brann) == ("taken", "") and gm.fight.now("Ogre") == 25 - (18 - 2)


def test_a_late_copy_of_a_tap_that_led_to_another_step_does_nothing(share):
    gm = share(Fight.demo("dreaming-awake")).command("wield Wren Sabre,Dirk")
    wren, answers = gm.seat("Wren"), [{"names": ["Captain"], "way": "both hands"}]
    body = {"moment": wren.snapshot["moment"], "answers": answers, "tap": "one"}
    step = wren.post("/act", "attack", **body).json["step"]
    gm.command("remove Thug*")
    assert wren.post("/act", "attack", **body).json == {"step": step} and "asks to" not in gm.words
