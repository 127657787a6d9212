"""What macOS and others leave among our files is never taken for one of them."""

import zipfile

import pytest

from tests.helpers import Fight, Keys, Saved, attempt, library, refusal, shell, shell_json
from tracker.storage.data_folder import DataFolder

APPLE_DOUBLE = b"\x00\x05\x16\x07\x00\x02\x00\x00Mac OS X        "


def strew(home):
    for path in list(home.rglob("*")):
        path.with_name(f"._{path.name}").write_bytes(APPLE_DOUBLE)
        for name in (".DS_Store", "Thumbs.db", "desktop.ini") if path.is_dir() else ():
            (path / name).write_bytes(APPLE_DOUBLE)


def is_clean(names):
    return not any(junk in str(name) for name in names for junk in ("._", ".DS_", "Thumbs", "desktop"))


@pytest.fixture
def junked(home):
    Fight("dreamscape", name="Gone")
    DataFolder().delete(Saved("Gone").path)
    fight = Fight("dreamscape", "add Imp str=1", "keep Imp", name="Mill")
    strew(home)
    return fight


def test_it_is_not_listed_or_resumed(junked):
    assert [fight["name"] for fight in shell_json("list")] == ["Mill"] and not attempt("list").err
    assert DataFolder().last() == junked.path and "._" not in Keys().screen


def test_it_is_not_restored_from_the_trash(junked):
    assert shell("restore") == "Restored Gone.\n"
    assert "No fight has been deleted" in refusal("restore")


def test_a_sync_tools_half_made_copy_is_not_followed(junked):
    app = Keys(junked)
    junked.path.rename(junked.path.with_name(".syncthing.Mill.json"))
    app.stack.catch_up()
    assert "gone from its folder" in app.words


def test_it_is_not_backed_up(junked, tmp_path):
    assert "1 fight and 1 library" in shell("backup", tmp_path / "all.zip")
    with zipfile.ZipFile(tmp_path / "all.zip") as archive:
        assert is_clean(archive.namelist())


@pytest.mark.parametrize("source", ["packed", "added by the Finder"])
def test_it_is_not_unpacked(junked, tmp_path, monkeypatch, source):
    backup, other = tmp_path / "all.zip", tmp_path / "other"
    with monkeypatch.context() as earlier_release:
        if source == "packed":
            earlier_release.setattr("tracker.library.backup.archive.has_junk", lambda _: False)
        shell("backup", backup)
    if source != "packed":
        with zipfile.ZipFile(backup, "a") as archive:
            archive.writestr("__MACOSX/saves/._Mill.json", APPLE_DOUBLE)
    monkeypatch.setenv("DREAMTRACK_HOME", str(other))
    shell("unpack", backup)
    assert is_clean(other.rglob("*")) and Saved("Mill").order == ["Imp"] and "Imp" in library("dreamscape")
