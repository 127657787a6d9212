"""Faults of Windows, provoked on any system."""

import json
import os
import subprocess
import sys
from types import SimpleNamespace

import click.core
import pytest

from tests.helpers import Fight, Saved, refusal, shell, shell_json

DEVICES = ["CON", "conin$", "CONOUT$", "COM¹", "lpt³", "COM1", "nul.txt", "CONIN$ .x"]


def piped(*arguments, stdin=""):
    """With the code page that Windows gives a pipe."""
    return subprocess.run(
        [sys.executable, "-m", "tracker", *arguments],
        input=stdin.encode(),
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )


def test_pipes_are_utf_8_both_ways():
    Fight("dreamscape")
    assert "Zoë 竜 joins" in piped("do", "Test", stdin='add "Zoë 竜" str=1\r\n').stdout.decode()
    assert json.loads(piped("show", "Test", "--json").stdout)["combatants"][0]["name"] == "Zoë 竜"
    assert "“王”" in piped("show", "王").stderr.decode()


def test_a_pattern_is_not_matched_against_files(tmp_path, monkeypatch):
    Fight("dreamscape", "add 2 Goblin", "damage gob2 3")
    (tmp_path / "goblins.csv").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    assert "Goblin 2 takes 3" in shell("log", "Test", "--who", "gob*")


@pytest.mark.parametrize("name", DEVICES)
def test_the_name_of_a_device_is_escaped(name):
    assert Fight("dreamscape", name=name).path.name.startswith("%")
    assert [fight["name"] for fight in shell_json("list")] == [name]


@pytest.mark.parametrize("name", ["Conan", "COM10", "CONIN", "The CON"])
def test_a_name_that_only_resembles_one_is_not(name):
    assert Fight("dreamscape", name=name).path.name == f"{name}.json"


@pytest.mark.posix
@pytest.mark.parametrize("name", ["CONIN$", "COM¹"])
def test_a_save_from_before_they_were_escaped_is_found(name):
    path = Fight("dreamscape", "add Goblin").path
    old = path.rename(path.with_name(f"{name}.json"))
    path.with_suffix(".d").rename(old.with_suffix(".d"))
    Saved(name).do("damage Goblin 3")
    assert (Saved(name).path, Saved(name).now("Goblin")) == (old, 8)
    assert "already a fight" in refusal("new", name, "--game", "dreamscape")
