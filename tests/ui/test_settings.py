"""The GM's settings file."""

from pathlib import Path

import pytest

from tests.helpers import Fight
from tests.keys import Keys
from tracker.ui.kit.settings import Settings, load, save_theme


def test_settings_change_keys(home):
    fight = Fight.demo("dreamscape")
    (home / "settings.toml").write_text('theme = "light"\n[keys]\ndamage = "j"\n')
    app = Keys(fight)
    assert "j damage" in app.screen and app.press("j").pick("Goblin 1").enter(7).fight.now("Goblin 1") == 4


def test_a_chosen_key_is_taken_from_the_command_that_had_it(home):
    fight = Fight.demo("dreamscape")
    (home / "settings.toml").write_text('[keys]\ndamage = "g"\n')
    app = Keys(fight)
    assert "not used" not in app.words and app.press("g").pick("Goblin 1").enter(7).fight.now("Goblin 1") == 4
    assert "Brann gets" in app.command("give Brann Rope").words


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ('theme = "blue"', "theme: “blue” will not do"),
        ('them = "dark"', "did you mean theme?"),
        ('[keys]\natack = "j"', "keys.atack"),
        ('[keys]\nattack = "j"\ndamage = "j"', "keys.damage: j is also the key for attack"),
        ("[keys]\nattack = 3", "keys.attack"),
        ('[colours]\nbad = "red"', "colours.bad"),
        ("theme = ", "line 1"),
        ("theme = 3", "give dark, light or mono, or another"),
        ('odds = "no"', "odds: “no” will not do; give true or false"),
        ('dice = "mine"', "give auto, typed or players"),
        ('keys = "j"', "keys: “j” will not do; under [keys]"),
        ('[keys]\nattack = "j\\n"', "keys.attack"),
        ('[colours]\nacent = "#000000"', "did you mean accent?"),
        ("[theme]\nname = 1", "give dark, light or mono"),
        ("backup_folder = 3", "backup_folder: “3” will not do"),
        ("backup_folder = 'fights'", "whole path"),
        ('backup_folder = "~\\new"', "single quotes"),
        ('backup_folder = "~/a\\new"', "single quotes"),
    ],
)
def test_a_mistake_in_the_settings_is_named(text, says, home):
    fight = Fight.demo("dreamscape")
    (home / "settings.toml").write_text(text + "\n")
    assert says in Keys(fight).words


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_named_as_the_cause(encoding, tmp_path):
    (tmp_path / "settings.toml").write_bytes("backup_folder = '~/Zoë'".encode(encoding))
    assert load(tmp_path) == (Settings(), "settings.toml is not used. Save it as UTF-8.")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_file_saved_by_notepad(encoding, tmp_path):
    text = "theme = 'Light'\r\nbackup_folder = '~/Zoë'\r\n[keys]\r\nattack = 'é'\r\n"
    (tmp_path / "settings.toml").write_bytes(text.encode(encoding))
    assert load(tmp_path) == (Settings("light", keys={"attack": "é"}, backup_folder=Path.home() / "Zoë"), "")
    save_theme(tmp_path, "mono")
    assert load(tmp_path) == (Settings("mono", keys={"attack": "é"}, backup_folder=Path.home() / "Zoë"), "")


def test_an_empty_backup_folder_is_none(tmp_path):
    (tmp_path / "settings.toml").write_text("backup_folder = ''")
    assert load(tmp_path) == (Settings(), "")
