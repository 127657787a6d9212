"""Real processes, killed, hung up on, and starved of disk."""

import os
import re
import signal
import subprocess
import time
from random import Random

import pytest

from scripts.terminal import DREAMTRACK, Terminal
from tests.helpers import Fight, block_saves, library, refusal, shell, shell_json
from tracker.rules.combat import attack
from tracker.ui.fight import layout

KILLS = int(os.environ.get("KILLS", "15"))
FULL = 1000
"""A limit on file size, in bytes, that makes every save fail as a full disk would. It binds root too."""


def painted_hp(terminal):
    terminal.settle(0.02)
    return int(re.search(r"(\d{6})/900000", terminal.text)[1])


def test_killed_at_a_random_moment_it_keeps_every_painted_action(home):
    fight, random = Fight("dreamscape", "add Wall hp.max=900000", "start"), Random(1)
    for _ in range(KILLS):
        before = fight.now("Wall")
        with Terminal(home=home) as app:
            app.wait_for("/900000")
            deadline = time.monotonic() + random.uniform(0.005, 0.08)
            while time.monotonic() < deadline:
                app.send("d11\r")
                app.read(0.001)
            app.child.kill(signal.SIGKILL)
            app.child.wait()
            assert fight.now("Wall") <= painted_hp(app) <= before
    assert fight.now("Wall") < 900_000 - KILLS
    strays = [
        path.name
        for path in home.rglob("*")
        if path.is_file() and not re.match("Test.json|history-|descent-|backup-|lock", path.name)
    ]
    assert strays in ([], ["writing"])


def test_killed_while_writing_the_library(home):
    fight, random = Fight("dreamscape", "add Imp str=1"), Random(1)
    for round in range(max(5, KILLS // 10)):
        lines = [f"keep Imp as=Imp{round}x{n}" for n in range(300)]
        with subprocess.Popen([DREAMTRACK, "do", "Test", *lines], stdout=subprocess.PIPE) as writer:
            said = writer.stdout.readline()
            time.sleep(random.uniform(0, 0.03))
            writer.kill()
            said += writer.stdout.read()
        assert set(re.findall(r"as (\w+)\n", said.decode())) <= library("dreamscape").keys()
    assert fight.order == ["Imp"]


@pytest.mark.parametrize("ending", ["hang up", "ctrl+c"])
def test_the_terminal_closing_or_ctrl_c(ending, home):
    fight = Fight.demo("dreamscape")
    with Terminal(home=home) as app:
        app.wait_for("saved").type("d37\r").wait_for("4/11")
        if ending == "ctrl+c":
            assert app.type("\x03").wait_for_exit() == 0
            assert app.text and b"\x1b[?1049l" in app.output
        else:
            assert app.hang_up()
    assert fight.now("Goblin 1") == 4


def limit_files(pid, size=None):
    import resource

    resource.prlimit(pid, resource.RLIMIT_FSIZE, (size or resource.RLIM_INFINITY, resource.RLIM_INFINITY))


def test_a_full_disk_is_shown_and_saving_resumes(home):
    fight = Fight.demo("dreamscape")
    with Terminal(home=home) as app:
        app.wait_for("saved")
        limit_files(app.child.pid, FULL)
        app.type("d33\r", "d34\r").wait_for("NOT SAVED").wait_for("4/11")
        assert fight.now("Goblin 1") == 11
        limit_files(app.child.pid)
        app.wait_for("· saved")
    assert fight.now("Goblin 1") == 4


@pytest.mark.posix
def test_do_exits_1_on_a_full_disk():
    fight = Fight.demo("dreamscape")
    before = fight.path.read_bytes()
    done = subprocess.run(
        [DREAMTRACK, "do", "Test", "next"], capture_output=True, preexec_fn=lambda: limit_files(0, FULL)
    )
    assert (done.returncode, done.stdout, fight.path.read_bytes()) == (1, b"", before)
    assert b"not saved" in done.stderr


def test_quitting_unsaved_offers_another_place(mill, tmp_path):
    block_saves(mill.fight.path)
    assert "Save it somewhere else" in mill.press("d37⏎q").screen
    assert not mill.stack.finished
    mill.press("1").stack.paste(str(tmp_path))
    assert mill.press("⏎").stack.finished
    assert "takes 7" in shell("log", tmp_path / "Test.json")
    assert shell_json("show", "Test")["combatants"][2]["tracks"]["hp"]["now"] == 11


def take_report(home):
    """A bug that is met twice as the clock's second changes leaves two files."""
    reports = sorted(home.glob("reports/*"))
    assert reports
    text = "".join(report.read_text() for report in reports)
    for report in reports:
        report.unlink()
    return text


def test_a_bug_in_a_rule_leaves_the_fight_as_it_was(mill, home, monkeypatch):
    before = mill.fight.state
    monkeypatch.setattr(attack, "harm", lambda *_: 1 / 0)
    assert "hit a bug" in mill.command("attack gob1 defend=none dice=19").words
    assert "ZeroDivisionError" in take_report(home)
    assert str(home / "reports") in refusal("do", "Test", "attack gob1 defend=none dice=19")
    assert take_report(home) and mill.fight.state == before
    assert "Mira's turn" in mill.press(" ").screen


def test_a_bug_in_a_panel_takes_the_action_back(mill, home, monkeypatch):
    before, body = mill.fight.state, layout.body
    monkeypatch.setattr(
        layout,
        "body",
        lambda screen, *size: body(screen, *size) if screen.opened.fight.scene.turn == 1 else 1 / 0,
    )
    assert "hit a bug" in mill.press(" ").words
    assert take_report(home) and mill.fight.state == before
