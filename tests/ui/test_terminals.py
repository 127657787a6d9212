"""The app in a terminal that closes, stops reading, is taken away for a while, or is not one."""

import os
import signal
import time
from functools import partial
from pathlib import Path

import psutil
import pytest

from scripts.phones import Phone, invite_on_loopback
from scripts.terminal import DREAMTRACK, Terminal
from tests.helpers import Fight, Saved, block_saves, shell_json
from tests.keys import Keys
from tracker.storage import database
from tracker.storage.data_folder import DataFolder

pytestmark = pytest.mark.posix
LEAVES_FULL_SCREEN = b"\x1b[?1049l"


def until(is_so):
    """The time limit of the test is this one's too."""
    while not is_so():
        time.sleep(0.02)


def in_sh(line, home, **options):
    return Terminal("-c", line, program="/bin/sh", home=home, env={"APP": DREAMTRACK}, **options)


def is_stopped(process):
    return process.status() == psutil.STATUS_STOPPED


def stop_reading(terminal):
    """As Ctrl+S does: every write to the terminal waits. Returns what lets them go on."""
    import termios

    device = f"/proc/{terminal.child.pid}/fd/0"

    def flow(action):
        descriptor = os.open(device, os.O_RDWR | os.O_NOCTTY)
        termios.tcflow(descriptor, action)
        os.close(descriptor)

    flow(termios.TCOOFF)
    return lambda: flow(termios.TCOON)


# Ending


@pytest.mark.parametrize("ignored", [(), ("SIGHUP", "SIGINT", "SIGTERM")])
@pytest.mark.parametrize(("command", "shown"), [("open", "saved"), ("watch", "Brann")])
def test_it_ends_with_its_terminal(home, tmp_path, ignored, command, shown):
    Fight.demo("dreamscape")
    ignoring = [getattr(signal, name) for name in ignored]
    with in_sh(f'exec "$APP" {command} Test 2>log', home, ignoring=ignoring, cwd=tmp_path) as app:
        assert app.wait_for(shown).hang_up() in (1, 128 + signal.SIGHUP)
    assert (tmp_path / "log").read_text() == ""


def test_share_ends_with_its_terminal_though_no_signal_reaches_it(home):
    Fight.demo("dreamscape")
    line = '"$APP" share Test --address 127.0.0.1 --port 0; exit $?'
    with in_sh(line, home, ignoring=[signal.SIGHUP], size=(120, 60)) as console:
        assert console.wait_for("Ctrl+C").hang_up() == 0


@pytest.mark.parametrize("ending", ["hang-up", "unheard hang-up", "SIGTERM", "SIGINT"])
def test_what_could_not_be_saved_is_kept_beside_the_save(home, ending):
    path = Fight.demo("dreamscape").path
    with Terminal(home=home, ignoring=[signal.SIGHUP] if "unheard" in ending else []) as app:
        app.wait_for("saved")
        block_saves(path)
        app.type("d37\r").wait_for("NOT SAVED")
        if ending.startswith("SIG"):
            app.child.kill(getattr(signal, ending))
            assert app.wait_for_exit() == 128 + getattr(signal, ending)
            assert app.text and b"The fight is saved as" in app.output.partition(LEAVES_FULL_SCREEN)[2]
        else:
            app.hang_up()
    assert (Saved("Test").now("Goblin 1"), Saved("Test (unsaved)").now("Goblin 1")) == (11, 4)
    assert DataFolder().last().name == "Test (unsaved).json"


def test_share_says_what_is_not_saved_and_keeps_it(home):
    path = Fight.demo("dreamscape").path
    block_saves(path)
    with Terminal("share", "Test", "--address", "127.0.0.1", "--port", "0", home=home) as console:
        console.wait_for("Ctrl+C").type("damage gob1 7\r").wait_for("NOT SAVED").type("\x03").wait_for_exit()
    assert Saved("Test (unsaved)").now("Goblin 1") == 4


@pytest.fixture
def full(monkeypatch, tmp_path):
    """The folders that have no room. The GM's home is a folder of the test's own."""
    folders = []

    def unless_full(write, path, *arguments, **options):
        if any(path.is_relative_to(folder) for folder in folders):
            raise OSError(28, "No space left on device")
        write(path, *arguments, **options)

    for name in ("write_atomically", "extend"):
        monkeypatch.setattr(database, name, partial(unless_full, getattr(database, name)))
    monkeypatch.setattr(Path, "home", lambda: tmp_path / "gm")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "temporary"))
    return folders


def test_with_the_data_folder_full_it_goes_to_the_home_folder(mill, home, tmp_path, full):
    full.append(home)
    mill.damage("Goblin 1", 7).stack.cut_short()
    assert DataFolder().last() == tmp_path / "gm" / "Test (unsaved).json"
    assert Saved(str(DataFolder().last())).now("Goblin 1") == 4


def test_with_room_again_it_goes_to_its_own_file(mill, home, full):
    full.append(home)
    mill.damage("Goblin 1", 7)
    full.clear()
    mill.stack.cut_short()
    assert mill.fight.now("Goblin 1") == 4 and len(shell_json("list")) == 1


def test_with_no_room_anywhere_it_says_so(tmp_path, full):
    app = Keys(Fight.demo("dreamscape"))
    full.append(tmp_path)
    app.damage("Goblin 1", 7).stack.cut_short()
    assert "could not be saved anywhere: no space left" in app.stack.farewell


# Streams that are not the terminal


@pytest.mark.parametrize("redirection", ["2>log", "2>&-"])
def test_it_shows_wherever_errors_go(home, tmp_path, redirection):
    Fight.demo("dreamscape")
    with in_sh(f'exec "$APP" {redirection}', home, cwd=tmp_path) as app:
        assert app.wait_for("saved").type("d37\r").wait_for("4/11").type("q").wait_for_exit() == 0


@pytest.mark.parametrize("redirection", ["</dev/null", ">log", "| cat", "<&-", ">&-"])
def test_without_a_terminal_it_says_why_it_cannot_show(home, tmp_path, redirection):
    with in_sh(f'"$APP" {redirection}', home, cwd=tmp_path) as app:
        app.wait_for("needs a terminal").wait_for_exit()


def test_a_byte_that_is_not_utf_8_is_dropped(home):
    Fight.demo("dreamscape")
    with Terminal(home=home) as app:
        os.write(app.wait_for("saved").child.child_fd, b"\xff")
        app.settle()
        while "4/11" not in app.text:  # A key that is read along with the byte goes with it.
            assert app.type("d37\r").child.isalive()


# Pausing


@pytest.mark.parametrize("pause", ["SIGTSTP", "SIGSTOP"])
def test_it_repaints_after_a_pause_and_leaves_the_terminal_as_it_was(home, pause):
    Fight.demo("dreamscape")
    with in_sh('"$APP"; echo; echo ended; read line', home) as app:
        # By then Textual has made its own first repaint, which would hide a missing one.
        app.wait_for("saved").type("d71\r").wait_for("24/25")
        (process,) = psutil.Process(app.child.pid).children()
        process.send_signal(getattr(signal, pause))
        while not is_stopped(process):
            app.read(0.02)
        app.settle()
        assert app.text and (LEAVES_FULL_SCREEN in app.output) == app.child.getecho() == (pause == "SIGTSTP")
        app.screen.reset()
        process.send_signal(signal.SIGCONT)
        app.wait_for("Brann's turn").wait_for("Ogre").type("d37\r").wait_for("4/11")
        assert app.type("q").wait_for("ended").child.getecho()


@pytest.mark.parametrize("then", ["fg", "kill %1"])
def test_as_a_shells_job_it_waits_in_the_background(home, then):
    Fight.demo("dreamscape")
    with Terminal("--norc", "-i", program="bash", home=home, env={"HISTFILE": "/dev/null"}) as shell:
        shell.type(f"{DREAMTRACK}\r").wait_for("saved")
        (process,) = psutil.Process(shell.child.pid).children()
        process.send_signal(signal.SIGTSTP)
        shell.wait_for("Stopped").screen.reset()
        shell.type("bg; echo sent $((1+1))\r").wait_for("sent 2")
        until(lambda: is_stopped(process))
        assert "Brann" not in shell.text
        shell.type(f"{then}\r")
        if then == "fg":
            shell.wait_for("Brann's turn").type("q")
        while process.is_running():
            shell.read(0.02)


# A terminal that stops reading


def wait_for_turn(phone, name):
    with phone.listen() as stream:
        while stream.snapshot()["view"]["turn"] != name:
            pass


def test_saves_and_phones_go_on_and_the_screen_catches_up(home):
    fight, invite = Fight.demo("dreamscape"), invite_on_loopback(home)
    with Terminal(home=home, size=(200, 60)) as app:
        app.wait_for("saved").type("O").wait_for("Scan it").type("\x1b").wait_for("Brann's turn")
        phone = Phone(invite).enter()
        read_again = stop_reading(app)
        for number in range(1, 41):  # More frames than Textual's own queue holds.
            app.send(f":tag Ogre mark{number}\r")
            until(lambda number=number: f"mark{number}".encode() in fight.path.read_bytes())
        fight.do("next")
        wait_for_turn(phone, "Mira")
        assert "Mira's turn" not in app.text
        read_again()
        app.wait_for("Mira's turn")


def test_shares_phones_go_on_too(home):
    Fight.demo("dreamscape")
    invite = invite_on_loopback(home)
    with Terminal("share", "Test", "--address", "127.0.0.1", home=home) as console:
        read_again = stop_reading(console.wait_for("Ctrl+C"))
        console.send("next\r")
        wait_for_turn(Phone(invite).enter(), "Mira")
        read_again()
        console.wait_for("Mira")


def test_it_can_still_be_told_to_end(home):
    Fight.demo("dreamscape")
    with Terminal(home=home) as app:
        stop_reading(app.wait_for("saved"))
        app.child.kill(signal.SIGTERM)
        assert app.wait_for_exit() == 128 + signal.SIGTERM
