"""Writing a game from the home screen."""

import sys

from scripts.terminal import Terminal
from tests.helpers import Keys, shell


def with_editor(*changes):
    """Each time that the editor is opened, it makes the next change."""
    app, to_come = Keys(), list(changes)
    app.stack.edit_file = lambda path: path.write_text(path.read_text().replace(*to_come.pop(0)))
    return app


def test_from_an_example_to_a_fight():
    app = with_editor(("might = 2", "might = 5")).press("g4").enter("Salt & Iron")
    assert "Salt & Iron is ready" in app.words and "Might 5" in app.words
    assert "Salt & Iron" in app.press("<escape>n6⏎").screen.splitlines()[0]


def test_a_mistake_is_shown_and_the_draft_is_kept():
    app = with_editor(("2*might", "2*migth"), ("2*migth", "3*might")).press("g4").enter("Salt")
    assert "did you mean might?" in app.words and "salt" not in shell("game", "list")
    assert "your draft" in app.press("3g").words
    assert "HP 12/12" in app.press("1").words
    assert "change it" in app.press("<escape>g").words


def test_the_real_editor_gets_the_terminal_and_gives_it_back(home, tmp_path, monkeypatch):
    editor = tmp_path / "editor.py"
    editor.write_text(
        "import pathlib, sys\nfile = pathlib.Path(sys.argv[1])\n"
        "file.write_text(file.read_text().replace('might = 2', 'might = ' + input('How mighty? ')))"
    )
    monkeypatch.setenv("VISUAL", f"{sys.executable} {editor}")
    with Terminal(home=home) as app:
        app.wait_for("A game of your own")
        app.send("g4Salt\r")
        app.wait_for("How mighty?")
        app.send("7\r")
        app.wait_for("Might 7")
        app.send("xn")
        app.wait_for("Which game?")
