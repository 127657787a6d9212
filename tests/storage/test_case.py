"""File systems that ignore case, as those of Windows and macOS do, imitated on one that does not."""

import contextlib
import io
import os
import sys
from pathlib import Path, PurePath

import pytest

from tests.helpers import Fight, Keys, Saved

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The imitation needs case to matter below.")


@pytest.fixture(autouse=True, params=["macOS", "Windows", "a FAT stick on Linux"])
def case_is_ignored(request, monkeypatch, home):
    listdir, rename = os.listdir, os.rename

    def on_disk(path):
        if isinstance(path, int) or not os.fsdecode(path).startswith(f"{home}/"):
            return path
        parent, name = os.path.split(path)
        parent = on_disk(parent)
        with contextlib.suppress(OSError, StopIteration):
            name = next(each for each in listdir(parent) if each.lower() == name.lower())
        return os.path.join(parent, name)

    def ignoring_case(real):
        return lambda path, *rest, **options: real(on_disk(path), *rest, **options)

    def move(source, target):
        source, there = on_disk(source), on_disk(target)
        rename(source, there)
        if source != there or "FAT" not in request.param:
            rename(there, os.path.join(os.path.dirname(there), os.path.basename(target)))

    for name in ("stat", "lstat", "open", "mkdir", "rmdir", "unlink", "chmod", "listdir", "scandir"):
        monkeypatch.setattr(os, name, ignoring_case(getattr(os, name)))
    monkeypatch.setattr(io, "FileIO", ignoring_case(io.FileIO))
    monkeypatch.setattr(os, "rename", move)
    monkeypatch.setattr(os, "replace", move)
    if request.param == "Windows":
        monkeypatch.setattr(PurePath, "__eq__", lambda one, other: str(one).lower() == str(other).lower())


def files(home):
    return sorted(os.listdir(Path(home, "saves")))


def test_a_fight_is_renamed_to_other_capitals(home):
    Fight("dreamscape", "add Goblin", name="mill")
    assert "Mill" in Keys().press("r<ctrl+e><ctrl+u>").enter("Mill").screen
    assert files(home) == ["Mill.d", "Mill.json"] and (home / "saves/Mill.d/backup-0.json").exists()


def test_playing_it_by_other_capitals_does_not_rename_it(home):
    Fight("dreamscape", "add Goblin", name="Mill")
    Saved("mill").do("damage Goblin 3")
    assert files(home) == ["Mill.d", "Mill.json"] and Saved("Mill").now("Goblin") == 8


def test_a_window_that_has_it_open_follows(home):
    window = Keys(Fight("dreamscape", "add Goblin", name="mill"))
    Keys().press("r<ctrl+e><ctrl+u>").enter("Mill")
    window.stack.catch_up()
    window.damage("Goblin", 3)
    assert files(home) == ["Mill.d", "Mill.json"] and Saved("Mill").now("Goblin") == 8
