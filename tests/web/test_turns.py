"""What players do from their phones, and the GM's last word on it."""

import pytest

from tests.helpers import Fight
from tests.web.sharing import fate, prompt, rolls, verbs


def test_an_action_waits_for_one_key_and_the_log_says_whose_it_was(gm):
    gm.command("set Ogre defend=none", "dice players")
    brann = gm.seat("Brann")
    brann.act("attack", "Ogre")
    assert "Brann asks to attack Ogre" in gm.words and brann.snapshot["waiting"] == "Attack Ogre with Sword"
    gm.take()
    assert prompt(brann) == "Roll for accuracy"
    brann.answer(15)
    brann.answer(4)
    assert gm.fight.now("Ogre") == 25 - (4 + 7 - 2)
    assert "(from Brann)" in gm.fight.log
    brann.act("next")
    assert prompt(gm.seat("Mira")) == "Roll for allowance"


@pytest.mark.parametrize(
    ("taps", "words"),
    [
        (("attack", {"names": ["Ogre"], "way": "fist"}), "attack Ogre with fist"),
        (("cast", "Spark", "Goblin 2", None), "cast Spark at Goblin 2 with all available mana"),
        (("invest", 3), "invest 3 mana in Fireball"),
        (("mod", "Hot"), "mod Fireball with Hot"),
        (("drop", "Fireball"), "drop Fireball"),
        (("use", "Salve {0}", "Brann"), "use Salve {0} on Brann"),
        (("check", "per"), "make a check of per"),
    ],
)
def test_a_request_is_put_in_plain_words(gm, taps, words):
    gm.command("modifier Mira Hot cost=+1", 'give Mira "Salve {0}" heal=3', "next dice=8")
    mira = gm.command("cast Fireball Ogre invest=1", *["next"] * 6, "next dice=8").seat("Mira")
    assert mira.act(*taps).json["fate"]["state"] == "waiting"
    assert f"Mira asks to {words} y take" in gm.words
    assert mira.snapshot["waiting"] == words[0].upper() + words[1:]


def test_a_request_names_a_foe_as_each_side_knows_them(share):
    gm = share(Fight.demo("dreaming-awake")).command('set Captain alias="Hooded Man"')
    wren = gm.seat("Wren")
    assert wren.act("attack").json["step"]["friends"] == ["Corvin", "Isolde"]
    wren.act("attack", "Hooded Man")
    assert (
        "Wren asks to attack Captain" in gm.words
        and wren.snapshot["waiting"] == "Attack Hooded Man with Sabre"
    )


def test_a_hidden_character_plays_on_from_their_own_phone_alone(gm):
    brann, mira = gm.seat("Brann"), gm.seat("Mira", is_trusted=True)
    gm.command("set Ogre defend=none", "hide Mira", "dice players")
    assert brann.snapshot["view"]["next"] == "Goblin 1" and mira.snapshot["view"]["next"] == "Mira"
    assert gm.table.phone().snapshot["characters"] == ["Brann", "Tamsin"]
    gm.next_turn()
    mira.answer(8)
    assert mira.snapshot["view"]["turn"] == "Mira" and mira.snapshot["is_hidden"]
    mira.act("cast", "Spark", "Ogre", None)
    mira.answer(19)
    mira.answer(6)
    assert gm.fight.now("Ogre") < 25 and rolls(mira) == ["accuracy d20[19] + ACU 4 = 23", "damage d6[6] = 6"]
    assert "Mira's Spark hits Ogre" in mira.snapshot["report"]["lines"]
    assert brann.snapshot["view"]["turn"] == "Brann" and "Mira" not in str(brann.snapshot)
    mira.act("next")
    assert brann.snapshot["view"]["turn"] == "Goblin 1"


@pytest.mark.parametrize("line", ["hide Ogre", "remove Ogre"])
def test_a_spell_goes_on_when_its_target_is_lost_to_view(gm, line):
    mira = gm.command("next dice=8", "cast Fireball Ogre invest=1", line).seat("Mira")
    assert "Ogre" not in str(mira.snapshot) + str(mira.act("invest").json)
    assert mira.act("invest", 2, "Goblin 1").status == 200
    assert "invest 2 mana in Fireball at Goblin 1" in gm.words


def test_a_sheet_is_worked_out_once_for_each_change(gm, monkeypatch):
    made = []
    monkeypatch.setattr("tracker.players.knowledge.public_sheet", lambda _, own: made.append(own.name))
    phones = [gm.seat("Brann"), gm.seat("Mira")]
    made.clear()
    for _ in range(2):
        gm.command("damage Ogre 1")
        assert all(phone.snapshot["seat"] == "seated" for phone in phones * 2)
    assert sorted(made) == ["Brann", "Brann", "Mira", "Mira"]


def test_a_declined_or_withdrawn_action_does_nothing(gm):
    brann, before = gm.seat("Brann"), gm.fight.state
    brann.act("attack", "Ogre")
    gm.decline()
    assert fate(brann) == ("declined", "The GM said no.")
    brann.act("attack", "Ogre")
    brann.withdraw()
    assert "No phone is waiting" in gm.take().words and gm.fight.state == before


def test_a_trusted_seat_needs_no_key_and_undo_takes_its_action_back(gm):
    gm.command("set Ogre defend=none", "set Brann acu=20")
    gm.seat("Brann", is_trusted=True).act("attack", "Ogre")
    assert gm.fight.now("Ogre") < 25
    assert gm.undo().fight.now("Ogre") == 25


def test_a_caster_casts_mods_and_invests(gm):
    gm.command("modifier Mira Hot cost=+1 damage=+1", "set foes defend=none", "next dice=8")
    mira = gm.seat("Mira", is_trusted=True)
    assert [button["name"] for button in mira.act("cast").json["step"]["buttons"]] == [
        "Fireball",
        "Ward",
        "Spark",
    ]
    mira.act("cast", "Fireball", "Ogre", 5)
    sheet = mira.snapshot["sheet"]
    assert [(each["label"], each["text"]) for each in sheet["budgets"]] == [
        ("Allowance", "8 left"),
        ("Complexity", "5/7"),
    ]
    mira.act("mod", "Hot")
    assert "5/13" in mira.snapshot["sheet"]["courses"][0]["figures"]
    mira.act("invest", None)
    assert gm.fight.now("Mira", "mp") == 17 - 13 and "Fireball" in gm.fight.log


def test_a_summons_is_cast_and_paid_for_though_the_phone_knows_no_library(gm):
    gm.command("set Ogre name=Grub", "keep Grub")
    gm.command("spell Mira Call complexity=1 cost=4 summons=Grub", "next dice=8")
    mira, before = gm.seat("Mira", is_trusted=True), len(gm.fight.order)
    assert mira.act("cast", "Call", 1).status == mira.act("invest", None).status == 200
    assert len(gm.fight.order) == before + 1


def test_a_thing_is_used_and_a_check_is_made(gm):
    gm.command("give Brann Salve heal=3", "damage Tamsin 5")
    brann = gm.seat("Brann", is_trusted=True)
    brann.act("use", "Salve", "Tamsin")
    assert gm.fight.now("Tamsin") == 13 and "use" not in verbs(brann)
    brann.act("check", "str")
    assert "STR 7" in rolls(brann)[0]


def test_everyone_is_asked_for_initiative_at_once_and_answers_in_any_order(share):
    gm = share(Fight("dreamscape", "add Ann pc", "add Bo pc", "add Cy pc", "add Rat init=12", "dice players"))
    ann, bo, cy = map(gm.seat, ("Ann", "Bo", "Cy"))
    gm.start_fight()
    assert [prompt(each) for each in (ann, bo, cy)] == ["Roll for initiative"] * 3
    cy.answer(20)
    bo.answer(1)
    assert prompt(cy) is None and gm.fight.turn[0] == 0
    ann.answer(15)
    assert gm.fight.order == ["Cy", "Ann", "Rat", "Bo"]


def test_a_player_chooses_their_own_defence_and_nobody_elses(gm):
    brann, mira = gm.seat("Brann"), gm.seat("Mira")
    gm.command("attack Brann by=Ogre dice=19")
    assert prompt(brann) == "Ogre attacks you with Club" and prompt(mira) is None
    assert mira.answer("none").status == 409
    assert brann.answer("cancel").status == brann.answer("best").status == 422
    brann.answer("none")
    assert gm.fight.now("Brann") < 18


@pytest.mark.parametrize("typed", ["21", "0", "=99", "cancel", "undo", "5 force", "", "-1", "1" * 50])
def test_a_roll_is_only_what_the_dice_can_show(gm, typed):
    brann = gm.seat("Brann")
    gm.command("dice players", "attack Ogre")
    assert brann.answer(typed).status == 422 and prompt(brann) == "Roll for accuracy"


def test_luck_is_offered_to_its_owner(gm):
    brann, mira = gm.seat("Brann"), gm.seat("Mira")
    gm.command("dice players", "attack Ogre defend=none").type_roll(1)
    brann.play("/offer", "Use luck: roll accuracy again (1 left)")
    assert "offers" not in mira.snapshot and prompt(brann) == "Roll for accuracy"
    brann.answer(19)
    brann.answer(6)
    assert gm.fight.now("Ogre") == 14 and "offers" not in brann.snapshot


def test_dreamstuff_is_spent_from_the_phone(share):
    gm = share(Fight.demo("two-selves"))
    noor = gm.seat("Noor")
    gm.command("attack Hound by=Noor defend=best")
    for left in (2, 1):
        assert noor.snapshot["offers"] == [f"Spend Dreamstuff for +2 ({left} left)"]
        noor.play("/offer", *noor.snapshot["offers"])
    assert gm.fight.who("Noor")["stats"]["dreamstuff"] == 0 and "offers" not in noor.snapshot


@pytest.mark.parametrize("verb", ["attack", "next", "damage", "undo", "set", "end", "attack Ogre"])
def test_a_phone_does_nothing_but_what_it_is_offered(gm, verb):
    mira, before = gm.seat("Mira", is_trusted=True), gm.fight.state
    assert mira.act(verb, "Ogre").status == 422 and gm.fight.state == before


def test_a_trusted_check_out_of_turn_waits_and_shows_on_any_screen(gm):
    gm.open_library().seat("Mira", is_trusted=True).act("check", "str")
    assert "1 asking" in gm.screen and "check Mira" not in gm.fight.log


def test_each_hand_takes_its_target_in_the_order_chosen(share):
    gm = share(Fight.demo("dreaming-awake")).command("wield Wren Sabre,Dirk", "dice players")
    wren = gm.seat("Wren", is_trusted=True)
    wren.act("attack", {"names": ["Thug 2", "Thug 1"], "way": "both hands"})
    assert wren.snapshot["question"]["about"] == "You attack Thug 2 with Sabre"


def test_two_skills_of_a_kind_are_refused(share):
    wren = share(Fight.demo("dreaming-awake")).seat("Wren")
    assert "Only one of a kind" in wren.act("check", "agility", ["Fencing", "Dual Weapons"]).json["error"]
    assert wren.act("check", "agility", ["Fencing", "Sword"]).status == 200


def test_the_first_answer_wins(gm):
    brann = gm.seat("Brann")
    gm.command("dice players", "attack Ogre defend=none")
    moment = brann.snapshot["moment"]
    gm.type_roll(15)
    assert brann.post("/answer", "3", moment=moment).status == 409
    assert prompt(brann) == "Roll for damage"


# The GM's keys keep their meaning


def test_a_phones_answer_does_not_turn_the_gms_half_typed_roll_into_the_next(gm):
    brann = gm.seat("Brann")
    gm.command("dice players", "attack Ogre defend=none").type_text(1)
    brann.answer(15)
    assert "Brann answered first" in gm.type_text(4).words
    gm.confirm()
    assert prompt(brann) == "Roll for damage"


def test_keys_just_after_a_phones_answer_are_not_taken_for_the_next_question(gm, monkeypatch):
    monkeypatch.setattr("tracker.ui.fight.key_guard.JUST_BEFORE", 60)
    monkeypatch.setattr("tracker.ui.fight.key_guard.SAME_BURST", 60)
    brann = gm.seat("Brann")
    gm.command("dice players", "attack Ogre defend=none")
    brann.answer(15)
    assert "got in just before that key" in gm.press("14⏎").words
    assert prompt(brann) == "Roll for damage"


@pytest.mark.parametrize(
    ("grace", "keys"), [(60, "d34⏎"), (60, ":heal Ogre 2⏎"), (0, "d34⏎"), (60, "y"), (60, "⏎")]
)
def test_keys_meant_for_a_command_do_not_answer_a_question_that_a_phone_opened(gm, monkeypatch, grace, keys):
    brann = gm.command("dice players").seat("Brann", is_trusted=True)
    monkeypatch.setattr("tracker.ui.fight.key_guard.JUST_BEFORE", grace)
    monkeypatch.setattr("tracker.ui.fight.key_guard.SAME_BURST", 60)
    brann.act("attack", "Ogre")
    assert "got in just before that key" in gm.press(keys).words
    assert brann.snapshot["question"]["about"] == "You attack Ogre with Sword"
    assert prompt(brann) == "Roll for accuracy"


def test_the_turn_is_not_passed_twice_when_both_end_it(gm, monkeypatch):
    monkeypatch.setattr("tracker.ui.fight.key_guard.JUST_BEFORE", 60)
    gm.seat("Brann").act("next")
    assert gm.next_turn().fight.turn == (1, "Mira")


def test_a_key_meant_for_a_withdrawn_request_does_not_take_the_next(gm, monkeypatch):
    brann, mira, before = gm.seat("Brann"), gm.seat("Mira"), gm.fight.state
    monkeypatch.setattr("tracker.web.requests.GRACE", 60)
    brann.act("attack", "Ogre")
    mira.act("check", "str")
    brann.withdraw()
    assert "withdrawn" in gm.take().words and gm.fight.state == before


def test_a_trusted_turn_waits_while_the_gm_is_typing(gm):
    brann = gm.seat("Brann", is_trusted=True)
    gm.open_command_line().type_text("tag Ogre")
    brann.act("next")
    assert gm.fight.turn == (1, "Brann") and "tag Ogre" in gm.words
    gm.enter(" prone")
    assert gm.fight.tags("Ogre") == ["prone"] and gm.fight.turn == (1, "Mira")
