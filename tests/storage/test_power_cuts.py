"""What reaches the drive on macOS, and in what order, with its full flush imitated."""

import errno
import os
import stat

import pytest

from tracker.storage import disk

fcntl = pytest.importorskip("fcntl")
F_FULLFSYNC = 51


@pytest.fixture
def steps(monkeypatch):
    taken, replace = [], os.replace

    def note(how, descriptor):
        taken.append(f"{how} {'folder' if stat.S_ISDIR(os.fstat(descriptor).st_mode) else 'file'}")

    monkeypatch.setattr(fcntl, "F_FULLFSYNC", F_FULLFSYNC, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", lambda descriptor, command: note(command, descriptor))
    monkeypatch.setattr(os, "fsync", lambda descriptor: note("fsync", descriptor))
    monkeypatch.setattr(os, "replace", lambda *paths: (taken.append("rename"), replace(*paths)))
    return taken


def failing(number):
    def fail(*_):
        raise OSError(number, os.strerror(number))

    return fail


def test_a_keys_save_is_wholly_on_the_drive_after_one_flush(mill, steps):
    mill.damage("Goblin 1", 1)
    assert steps == [f"{F_FULLFSYNC} file"]


def test_a_whole_file_is_on_the_drive_before_it_takes_the_old_ones_name(mill, steps):
    mill.damage("Goblin 1", 1).quit()
    assert steps[1:] == [f"{F_FULLFSYNC} file", "rename", f"{F_FULLFSYNC} folder"]


def test_a_drive_without_it_gets_fsync(steps, monkeypatch, tmp_path):
    monkeypatch.setattr(fcntl, "fcntl", failing(errno.ENOTSUP))
    disk.write_atomically(tmp_path / "file", b"new", tmp_path / "scratch")
    assert steps == ["fsync file", "rename", "fsync folder"]


def test_a_flush_that_fails_is_not_called_a_save(mill, steps, monkeypatch):
    monkeypatch.setattr(fcntl, "fcntl", failing(errno.EIO))
    assert "NOT SAVED" in mill.damage("Goblin 1", 1).screen and "rename" not in steps
