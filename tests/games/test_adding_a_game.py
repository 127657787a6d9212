"""The game that docs/contributing/adding-a-game.md writes out, added as that page says."""

import re
import sys

import pytest

from tests.helpers import ROOT, Fight, Keys, library, shell_json
from tracker import games


@pytest.fixture
def brawl(tmp_path, monkeypatch):
    page = (ROOT / "docs" / "contributing" / "adding-a-game.md").read_text(encoding="utf-8")
    folder = tmp_path / "games" / "brawl"
    folder.mkdir(parents=True)
    (folder / "__init__.py").write_text(re.search(r"```python\n(.*?)```", page, re.S)[1], encoding="utf-8")
    (folder / "starter.toml").write_text('[[foe]]\nname = "Goblin"\nmight = 1\n')
    monkeypatch.setattr(games, "__path__", [*games.__path__, str(folder.parent)])
    monkeypatch.setattr(games, "__file__", str(folder.parent / "__init__.py"))
    monkeypatch.setattr(games, "KEYS", (*games.KEYS, "brawl"))
    yield Fight("brawl", "add Ann pc might=3 init=9", "weapon Ann Stool", "add 2 Goblin init=1", "start")
    del sys.modules["tracker.games.brawl"]


def test_it_plays_by_keys_with_odds_a_simulator_and_a_library(brawl):
    assert shell_json("odds", "Test", "attack gob1 defend=block")["hit"] == "7/12"
    app = Keys(brawl)
    assert "Might 3" in app.press("a2n").words and brawl.now("Goblin 1") == 2
    assert 0 < shell_json("simulate", "Test", "--runs", 200, "--cores", 1, "--seed", 1)["party_wins"] < 1
    brawl.do("check Ann might vs=gob2", "keep Ann", "end")
    assert library("brawl")["Ann"]["items"][0]["damage"] == 2
