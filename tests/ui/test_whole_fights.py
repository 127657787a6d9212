"""The installed app in a real terminal."""

import asyncio

import pytest

from scripts.terminal import Terminal
from tests.helpers import Fight, Keys, shell_json, split_keys
from tracker.ui.app import Tracker

RAW = {"enter": "\r", "space": " ", "escape": "\x1b"}


def test_three_rounds_of_dreamscape_with_a_quit_in_mid_attack(home):
    fight = Fight("dreamscape")
    with Terminal(home=home) as app:
        app.wait_for("Press + to add")
        app.type("+Brann pc str=7 acu=4\r", ":weapon Brann Sword damage=7\r", "+Mira pc per=5 cog=7\r")
        app.type(":spell Mira Fireball complexity=5 cost=12 damage=3d6\r", "+2 gob\r", "=2 18\r10\r4\r2\r")
        app.type("a313\ry5\r15\r").wait_for("evade works")
        app.type(" 4\rc14\r").wait_for("9/12")
        app.type("   a313\r").wait_for("try to avoid it?")
        assert app.type("q").wait_for_exit() == 0
    with Terminal(home=home) as app:
        app.wait_for("d20[13] + ACU 4 = 17").wait_for("Round 2")
        app.type("y5\r14\r").wait_for("2/11")
        app.type(" 6\ri\r15\rn6+5+1\r").wait_for("Goblin 2 is down")
        app.type("  a310\rn").wait_for("Goblin 1 is down")
        app.type("E").wait_for("Ended after 3 rounds")
    assert [(who["tracks"]["hp"]["now"], who["down"]) for who in fight.json["combatants"][2:]] == [
        (0, True)
    ] * 2
    assert fight.now("Mira", "mp") == 5


def test_each_demo_plays_to_the_end(game, home):
    with Terminal("demo", game, "--seed", "3", home=home) as app:
        app.wait_for("Press a to have")
        (name,) = [fight["name"] for fight in shell_json("list")]
        for _ in range(60):
            everyone = shell_json("show", name)["combatants"]
            if len({who["side"] for who in everyone if not (who["down"] or who.get("setbacks"))}) == 1:
                break
            app.type("a\r\r ")
        app.wait_for("One side is left standing").type("E").wait_for("Dealt")
        assert app.type("\x1b", "q").wait_for_exit() == 0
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
    fight.do("add 5 Wolf init=0", "tag Mira sure bonus=20", "spell Mira Fireball cost=17")
    assert len(fight.order) == 12
    return fight


def test_each_task_takes_its_count_of_keys_and_a_burst_gives_the_same_fight(home):
    slow, burst = twelve("Slow"), twelve("Burst")
    keys = []
    with Terminal("open", "Slow", home=home) as app:
        app.wait_for("saved")
        for task, count, logged in TASKS:
            pressed = [RAW.get(key, key) for key in split_keys(task)]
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
    with Terminal(home=home) as app:
        app.wait_for("saved").type(":tag Brann sure bonus=20\r", "a").wait_for("Whom?")
        app.resize(130, 45)
        app.settle()
        rows = app.wait_for("Tamsin").text.splitlines()
        y = next(n for n, row in enumerate(rows, 1) if "Ogre" in row)
        app.type(f"\x1b[<0;15;{y}M\x1b[<0;15;{y}m").wait_for("Does Ogre try")
        app.resize(80, 24)
        app.settle()
        app.type("n").wait_for("Ogre takes")
    assert fight.now("Ogre") < 25


@pytest.mark.parametrize(("env", "absent"), [({"NO_COLOR": "1"}, b"38;"), ({"COLORTERM": ""}, b"38;2;")])
def test_fewer_colours(env, absent, home):
    Fight.demo("dreamscape")
    with Terminal(home=home, env=env) as app:
        assert absent not in app.wait_for("Brann's turn").output


def test_a_first_launch_reaches_an_attack_in_four_keys():
    assert "Brann" in Keys().press("⏎a3y").stack.opened.last.lines[0].head


def test_textual_can_take_a_screenshot_of_the_canvas(mill):
    async def screenshot():
        async with (app := Tracker(mill.stack)).run_test() as pilot:
            await pilot.press("d", "3", "7", "enter")
            return app.export_screenshot()

    assert "4/11" in asyncio.run(screenshot())
