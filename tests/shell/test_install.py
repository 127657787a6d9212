import os
import subprocess
import sys

import pytest

from scripts.phones import Phone, invite_on_loopback
from scripts.terminal import DREAMTRACK, Terminal
from tests.helpers import ROOT, Fight, shell, shell_json
from tracker import __version__, games


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def test_the_wheel_runs_outside_the_checkout(tmp_path, home):
    run(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, ROOT)
    run(sys.executable, "-m", "venv", tmp_path / "clean")
    run(tmp_path / "clean/bin/pip", "install", *tmp_path.glob("*.whl"))
    program = str(tmp_path / "clean/bin/dreamtrack")
    for game in games.KEYS:
        run(program, "new", game, "--game", game, cwd=tmp_path)
        assert "Goblin joins" in run(program, "do", game, "add Goblin", cwd=tmp_path)
        with Terminal("demo", game, home=home, program=program, cwd=tmp_path) as app:
            assert app.wait_for("Round 1").type("q").wait_for_exit() == 0
    invite = invite_on_loopback(home)
    with Terminal("share", game, home=home, program=program, cwd=tmp_path) as console:
        assert console.wait_for("Ctrl+C").text.count("█▀▀▀▀▀█") >= 3
        for file in (ROOT / "tracker/web/page").iterdir():
            assert Phone(invite).request("GET", f"/{file.name}").body == file.read_bytes()


def test_version_and_help():
    assert run(sys.executable, "-m", "tracker", "--version") == f"dreamtrack {__version__}\n"
    assert "dreamtrack new Mill" in shell("--help")
    assert all(f"\n  {name} " in shell("--help") for name in ("do", "demo", "library", "share", "design"))


def test_home_can_be_given_before_or_after_the_command(tmp_path):
    shell("--home", tmp_path / "there", "new", "A", "--game", "dreamscape")
    assert [fight["name"] for fight in shell_json("list", "--home", tmp_path / "there")] == ["A"]


def test_completion_knows_the_fights():
    Fight("dreamscape", name="Mill")
    asking = {"_DREAMTRACK_COMPLETE": "bash_complete", "COMP_WORDS": "dreamtrack open mi", "COMP_CWORD": "2"}
    assert run(DREAMTRACK, env=os.environ | asking) == "plain,Mill\n"


def test_the_shell_does_not_import_textual():
    Fight.demo("dreamscape")
    for command in (
        ["do", "Test", "next"],
        ["show", "Test"],
        ["list"],
        ["log", "Test"],
        ["odds", "Test", "attack @3"],
    ):
        traced = subprocess.run(
            [sys.executable, "-X", "importtime", "-m", "tracker", *command], capture_output=True, text=True
        )
        assert traced.returncode == 0 and "tracker.shell" in traced.stderr and "textual" not in traced.stderr


@pytest.mark.posix
def test_a_closed_pipe_is_not_an_error():
    Fight("dreamscape", "add 500 Goblin")
    piped = subprocess.run(
        f"{DREAMTRACK} show Test --json | head -1", shell=True, capture_output=True, text=True
    )
    assert (piped.stdout, piped.stderr) == ("{\n", "")
