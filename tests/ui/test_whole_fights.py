"""The installed app in a real terminal."""

import asyncio

import pytest

from scripts.terminal import Terminal
from tests.helpers import Fight, shell_json
from tests.keys import Keys, TerminalKeys, split_keys
from tracker.ui.app import Tracker


def test_three_rounds_of_dreamscape_with_a_quit_in_mid_attack(home):
    fight = Fight("dreamscape")
    with Terminal(home=home) as terminal:
        app = TerminalKeys(terminal).wait_for("Press + to add")
        app.add("Brann pc str=7 acu=4").command("weapon Brann Sword damage=7")
        app.add("Mira pc per=5 cog=7").command("spell Mira Fireball complexity=5 cost=12 damage=3d6")
        app.add("2 gob").set_dice("typed")
        app.start_fight().type_roll(18).type_roll(10).type_roll(4).type_roll(2)
        app.attack("Goblin 1").type_roll(13).answer("y").type_roll(5).type_roll(15).wait_for("evade works")
        app.next_turn().type_roll(4).cast("Fireball", at="Goblin 2").wait_for("9/12")
        app.next_turn().next_turn().next_turn()
        app.attack("Goblin 1").type_roll(13).wait_for("try to avoid it?")
        assert app.quit().wait_for_exit() == 0
    with Terminal(home=home) as terminal:
        app = TerminalKeys(terminal).wait_for("d20[13] + ACU 4 = 17").wait_for("Round 2")
        app.answer("y").type_roll(5).type_roll(14).wait_for("2/11")
        app.next_turn().type_roll(6)
        app.invest().type_roll(15).answer("n").type_roll("6+5+1").wait_for("Goblin 2 is down")
        app.next_turn().next_turn()
        app.attack("Goblin 1").type_roll(10).answer("n").wait_for("Goblin 1 is down")
        app.end_fight().wait_for("Ended after 3 rounds")
    goblins = fight.json["combatants"][2:]
    assert [(who["tracks"]["hp"]["now"], who["down"]) for who in goblins] == [(0, True), (0, True)]
    assert fight.now("Mira", "mp") == 5


def test_each_demo_plays_to_the_end(game, home):
    with Terminal("demo", game, "--seed", "3", home=home) as terminal:
        app = TerminalKeys(terminal).wait_for("Lesson 1")
        (name,) = [fight["name"] for fight in shell_json("list")]
        for _ in range(60):
            everyone = shell_json("show", name)["combatants"]
            if len({who["side"] for who in everyone if not (who["down"] or who.get("setbacks"))}) == 1:
                break
            # Enter takes the suggested target, and then the best defence.
            app.begin_attack().confirm().confirm().next_turn()
        app.wait_for("One side is left standing").end_fight().wait_for("Dealt")
        assert app.back().quit().wait_for_exit() == 0
    assert shell_json("show", name)["ended"]


TASKS = [
    (" ", 1, "Mira's turn"),
    ("c13⏎", 4, "into Fireball"),
    ("d47⏎", 4, "Goblin 2 takes 7"),
    ("a7y", 3, "evade"),
    ("+4 gob⏎", 7, "Goblin 7 joins"),
    ("t3pr 3⏎", 7, "prone   3 rounds"),
    ("h41⏎", 4, "regains 1"),
]


def twelve(name):
    fight = Fight.demo("dreamscape", name=name, seed=1)
    fight.do("add 5 Wolf init=0", "tag Mira,Ogre sure bonus=20", "spell Mira Fireball cost=17")
    assert len(fight.order) == 12
    return fight


def test_each_task_takes_its_count_of_keys_and_a_burst_gives_the_same_fight(home):
    slow, burst = twelve("Slow"), twelve("Burst")
    keys = []
    with Terminal("open", "Slow", home=home) as app:
        app.wait_for("saved")
        for task, count, logged in TASKS:
            pressed = [TerminalKeys.BYTES.get(key, key) for key in split_keys(task)]
            assert len(pressed) == count and logged not in slow.log
            app.type(*pressed)
            assert logged in slow.log
            keys += pressed
        extra = ["u", "d", "\x1b", " ", "t", "\x1b", "+", "\x1b", "f", "q"]
        app.type(*extra).wait_for_exit()
    assert "regains 1" not in slow.log
    with Terminal("open", "Burst", home=home) as app:
        app.wait_for("saved").type("".join(keys + extra)).wait_for_exit()
    assert (burst.state, burst.log) == (slow.state, slow.log)


def test_a_resize_in_mid_question_and_the_mouse(home):
    fight = Fight.demo("dreamscape")
    with Terminal(home=home) as terminal:
        app = TerminalKeys(terminal).wait_for("saved")
        app.command("tag all sure bonus=20").begin_attack().wait_for("Whom?")
        app.resize(130, 45).wait_for("Tamsin").click_on("Ogre").wait_for("Does Ogre try")
        app.resize(80, 24).answer("n").wait_for("Ogre takes")
    assert fight.now("Ogre") < 25


@pytest.mark.parametrize(("env", "absent"), [({"NO_COLOR": "1"}, b"38;"), ({"COLORTERM": ""}, b"38;2;")])
def test_fewer_colours(env, absent, home):
    Fight.demo("dreamscape")
    with Terminal(home=home, env=env) as app:
        assert absent not in app.wait_for("Brann's turn").output


def test_a_first_launch_reaches_an_attack_in_five_keys():
    assert "Brann" in Keys().press("⏎⏎a3y").stack.opened.last.lines[0].head


def test_textual_can_take_a_screenshot_of_the_canvas(mill):
    async def screenshot():
        async with (app := Tracker(mill.stack)).run_test() as pilot:
            await pilot.press("d", "3", "7", "enter")
            return app.export_screenshot()

    assert "4/11" in asyncio.run(screenshot())
