"""What a GM types or presses in a hurry does what they meant."""

import pytest

from tests.helpers import Fight, Keys
from tests.table import Table
from tracker.ui.kit import clock


def test_a_track_given_to_a_newcomer_is_their_maximum():
    table = Table("dreamscape", "add Troll hp=30", "add Ogre hp=50", "add Rat hp=2", "add Hurt hp=2 hp.max=8")
    assert [table.gauge(name) for name in table.order] == [(30, 30), (50, 50), (2, 2), (2, 8)]
    assert table.who("Ogre").items and not table.who("Troll").items
    assert "a new creature" in table.do("add Goblin str=9")


def test_setting_a_track_past_its_maximum_says_so():
    assert "stops at its maximum of 11; hp.max=30" in Table("dreamscape", "add Goblin").do("set Goblin hp=30")


@pytest.mark.parametrize("lowering", ["hp.max=3", "str=0"])
def test_lowering_a_maximum_leaves_at_least_1(lowering):
    table = Table("dreamscape", "add Bob", "damage Bob 6", f"set Bob {lowering}")
    assert (table.gauge("Bob"), table.who("Bob").down) == ((1, 3), False)


def test_a_tag_from_two_casters_counts_once_and_lasts_while_either_does():
    table = Table(
        "dreamscape", "add 2 Mage pc", "add Bob pc", "spell mage* Bless sustained tag=blessed tag.str=+2"
    )
    table.do("start", "cast Bless Bob by=mage1 invest=1 force", "cast Bless Bob by=mage2 invest=1 force")
    assert table.who("Bob").stats["str"] == 5
    table.do("drop Bless by=mage2")
    assert table.who("Bob").stats["str"] == 5
    table.do("drop Bless by=mage1")
    assert (table.who("Bob").stats["str"], table.who("Bob").tags) == (3, ())


@pytest.mark.parametrize(("bite", "losses"), [(5, [5, 2]), (1, [2, 2])])
def test_two_poisons_each_run_their_course_and_the_stronger_counts(bite, losses):
    table = Table("dreamscape", "add Asp init=2", "add Bob init=1 hp=99", "tag Bob poisoned damage=2")
    table.do(f"weapon Asp Fang damage=0 tag=poisoned rounds=1 tag.damage={bite}", "start")
    table.do("attack Bob with=Fang bonus=30 defend=none")
    for loss in losses:
        before = table.now("Bob")
        table.do("next", "next")
        assert before - table.now("Bob") == loss
    table.do("tag Bob poisoned 1", "next", "next")
    assert table.who("Bob").tags == ()


def test_a_lasting_tag_beneath_a_stronger_one_outlives_the_fight():
    lines = ["add Asp init=2", "weapon Asp Fang damage=0 tag=cursed tag.bonus=-5", "start"]
    fight = Fight("dreamscape", "add Bob pc init=1", *lines, "tag Bob cursed bonus=-1 lasting")
    fight.do("attack Bob with=Fang bonus=30 defend=none", "end")
    assert "cursed" in Fight("dreamscape", "add Bob", "start", name="Next").do("check Bob str")


def test_a_kind_of_damage_goes_in_the_log_but_a_mistyped_track_is_refused():
    table = Table("dreamscape", "add Bob")
    assert "Bob takes 7   damage 7 fire" in table.do("damage Bob 7 fire")
    assert all("track" in table.refuses(f"damage Bob 7 {word}") for word in ("hpp", "ph"))
    assert "track" in Table("two-selves", "add Bob").refuses("damage Bob 7 helth")


def test_names_of_several_words():
    table = Table("two-selves", "add Dream Eater", "add dream eater", "add Brother Odo", "damage Odo 1")
    assert (
        table.order == ["Dream Eater", "Dream Eater 2", "Brother Odo"]
        and table.track("Brother Odo").lost == 1
    )


def test_a_player_rolls_their_own_healing():
    table = Table(
        "dreamscape", "add Kell pc init=2", "add Imp init=1", "start", "dice players", "heal Kell 2d4+2"
    )
    assert table.question.prompt.startswith("Kell's healing")
    table.do("4", "next", "heal Imp 2d4")
    assert table.question is None


def test_typing_in_a_menu_never_picks_something_else():
    fight = Fight("dreamscape", "add Mage pc", "spell Mage Gale", "spell Mage Spark", "start")
    app = Keys(fight).press("cGrease⏎")
    assert "cast Grease Its figures?" in app.words and "starts" not in fight.log
    assert "There is no “Luckk”" in app.press("<escape><escape>=Luckk⏎").words


def test_slash_finds_a_field_from_a_text_field():
    fight = Fight("dreamscape", "add Mage pc")
    assert Keys(fight).press("e1<home>/note⏎").highlighted == "Note" and fight.order == ["Mage"]


def test_the_app_asks_nothing_pointless_and_a_script_is_asked_as_ever():
    fight = Fight("dreamscape", "add A init=2", "add B init=1 hp=99", "start", "dice typed")
    app = Keys(fight).command("attack B bonus=-50")
    assert "A misses B" in app.words and fight.json["question"] is None
    app.command("attack B bonus=50").type_text("10").confirm()
    assert "too sure a hit to avoid" in fight.log and fight.json["question"] is None
    assert "try to avoid it" in fight.do("attack B bonus=50", "10")


def test_the_wheel_scrolls_and_leaves_the_target_alone():
    fight = Fight("dreamscape", "add A pc init=9", "add 30 Imp init=1 defend=best", "start")
    app = Keys(fight).press("a")
    assert "Imp 20" not in app.screen
    for _ in range(12):
        app.stack.top.on_scroll("down", "who:1")
    assert "Imp 20" in app.screen
    app.confirm()
    assert 'attack "Imp 1"' in fight.log


def test_the_turn_clock(home, monkeypatch):
    fight, now = Fight("dreamscape", "add Kell pc init=2", "add Imp init=1", "start"), [0]
    assert "0:00" not in Keys(fight).screen
    (home / "settings.toml").write_text("clock = true")
    monkeypatch.setattr(clock, "monotonic", lambda: now[0])
    app, saved = Keys(fight), fight.path.read_bytes()
    assert "0:00" in app.screen
    now[0] = 70
    assert app.stack.has_news() and "1:10" in app.screen and fight.path.read_bytes() == saved
    app.next_turn().next_turn()
    now[0] = 100
    assert "Average turn: Kell 0:50" in app.next_turn().open_summary().words


def test_two_lasting_tags_of_one_name_both_outlive_the_fight():
    fang = "weapon Asp Fang damage=0 tag=poison rounds=1 tag.damage=3 tag.lasting"
    fight = Fight(
        "dreamscape", "add Bob pc init=1", "add Asp init=2", fang, "tag Bob poison damage=1 lasting"
    )
    fight.do("start", "attack Bob with=Fang bonus=30 defend=none", "end")
    assert Fight("dreamscape", "add Bob", "start", "next", name="Next").now("Bob") == 9 - 3 - 1
