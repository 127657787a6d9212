"""A key adds its change to the end of the save. The file is written afresh now and then, and on leaving."""

import json
import os
import shutil
import sys
import time
from pathlib import Path

import pytest
from tinydb import TinyDB

from tests.helpers import Fight, Keys, refusal, shell, shell_json


def bytes_written():
    return int(Path("/proc/self/io").read_text().split("wchar:")[1].split()[0])


def changes_in(fight):
    return [name for name in json.loads(fight.path.read_bytes()) if name.startswith("change-")]


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux counts a program's writes.")
def test_a_key_writes_little_more_in_a_fight_of_five_hundred():
    def cost(count):
        app = Keys(Fight("dreamscape", f"add {count} Goblin", "start", name=f"Of {count}"))
        app.command("damage @1 1").command("damage @1 1")
        before = bytes_written()
        app.command("damage @2 1")
        return bytes_written() - before, app.fight.path.stat().st_size

    (small, _), (large, whole) = cost(5), cost(500)
    assert small < large < 12_000 < whole / 10


def test_with_changes_it_is_still_a_whole_save_that_tinydb_opens(mill, tmp_path):
    mill.damage("Ogre", 4).command("remove gob1").command("add Wolf").undo()
    assert len(changes_in(mill.fight)) == 4
    alone = shutil.copy(mill.fight.path, tmp_path / "Carried.json")
    with TinyDB(alone, access_mode="r", encoding="utf-8") as db:
        assert all(db.table(name).all() for name in db.tables())
    now = {who["name"]: who["tracks"]["hp"]["now"] for who in shell_json("show", alone)["combatants"]}
    assert now["Ogre"] == 21 and not {"Goblin 1", "Wolf"} & now.keys()
    assert shell_json("list")[0]["combatants"] == list(now)


@pytest.mark.parametrize("leaving", ["q", "o"])
def test_leaving_the_fight_makes_the_changes_in_its_tables(mill, leaving):
    state = mill.damage("Ogre", 4).fight.state
    mill.press(leaving)
    assert not changes_in(mill.fight) and mill.fight.state == state
    assert "as it is" in shell("recover", "Test")


def test_do_leaves_no_changes_even_when_a_line_fails(mill):
    refusal("do", "Test", "damage Ogre 4", "nonsense")
    assert not changes_in(mill.fight) and mill.fight.now("Ogre") == 21


def test_a_long_evening_does_not_grow_the_file(mill):
    sizes = [mill.next_turn().fight.path.stat().st_size for _ in range(300)]
    assert max(sizes) < 120_000 and mill.fight.log.count("'s turn") == 301


def test_a_power_cut_in_the_middle_of_a_change_leaves_the_save_before_it(mill, tmp_path):
    before = mill.damage("Ogre", 4).fight.path.read_bytes()
    after, cut = mill.damage("Ogre", 1).fight.path.read_bytes(), tmp_path / "Cut.json"
    torn = [after[:length] for length in range(len(before) - 1, len(after) - 2, 97)]
    hole = after[: len(before)] + b"\0" * 300 + after[len(before) + 300 :]
    for content in (*torn, after[: len(before) + 9].ljust(len(after), b"\0"), hole):
        cut.write_bytes(content)
        assert "21/25" in shell("show", cut)
    shell("do", cut, "damage Ogre 2")
    assert json.loads(cut.read_bytes()) and "19/25" in shell("show", cut)


def test_a_file_that_has_lost_a_change_which_was_shown_is_not_played_on(mill):
    path = mill.damage("Ogre", 4).damage("Ogre", 1).fight.path
    path.write_bytes(path.read_bytes()[:-40])
    assert "An older copy" in refusal("do", "Test", "next")
    shell("recover", "Test", "--use", "1")
    assert mill.fight.now("Ogre") == 20


def test_a_change_that_cannot_be_flushed_is_taken_out_again(mill, monkeypatch):
    def fail(_):
        raise OSError(5, "Input/output error")

    before = mill.damage("Ogre", 4).fight.path.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fail)
        assert "NOT SAVED" in mill.damage("Ogre", 1).screen
    assert mill.fight.path.read_bytes() == before
    assert mill.damage("Ogre", 1).fight.now("Ogre") == 19


@pytest.mark.parametrize("style", [{"indent": 2}, {"sort_keys": True}])
def test_a_save_with_changes_may_be_written_again_by_another_program(mill, style):
    for _ in range(12):
        mill.damage("Ogre", 1)
    path = mill.fight.path
    path.write_text(json.dumps(json.loads(path.read_bytes()), **style), encoding="utf-8")
    assert mill.damage("Ogre", 1).fight.now("Ogre") == 12


def test_a_backup_that_was_lost_meanwhile_is_written_whole(mill):
    folder = mill.damage("Ogre", 1).damage("Ogre", 1).fight.path.with_suffix(".d")
    for slot in (0, 1):
        (folder / f"backup-{slot}.json").write_bytes(b"{}")
    mill.damage("Ogre", 1).fight.path.write_bytes(b"")
    shell("recover", "Test")
    assert mill.fight.now("Ogre") == 22


def test_two_windows_take_turns_while_one_tidies(mill):
    other = Keys(mill.fight)
    mill.damage("Ogre", 1)
    other.command("damage Ogre 2").quit()
    mill.command("damage Ogre 4").quit()
    assert mill.fight.now("Ogre") == 18 and not changes_in(mill.fight)


def test_tidying_makes_nothing_look_newer_to_a_sync_tool(mill):
    files = [mill.damage("Ogre", 1).fight.path, *mill.fight.path.with_suffix(".d").glob("backup-*")]
    times = [path.stat().st_mtime_ns for path in files]
    time.sleep(0.02)  # Longer than the file system's tick.
    mill.quit()
    assert not changes_in(mill.fight) and [path.stat().st_mtime_ns for path in files] == times


def test_a_file_that_is_put_in_its_place_during_a_save_is_not_overwritten(mill, tmp_path, monkeypatch):
    fork = shutil.copy(mill.fight.path, tmp_path / "Fork.json")
    shell("do", fork, "damage Ogre 10")
    theirs, fsync = fork.read_bytes(), os.fsync
    with monkeypatch.context() as patch:
        patch.setattr(
            os, "fsync", lambda file: (fsync(file), fork.exists() and fork.replace(mill.fight.path))
        )
        mill.damage("Ogre", 1).quit()
    assert mill.fight.path.read_bytes() == theirs and "two places" in refusal("do", "Test", "next")


def test_a_hard_link_keeps_what_it_had(mill, tmp_path):
    os.link(mill.damage("Ogre", 1).fight.path, tmp_path / "Snapshot.json")
    assert mill.damage("Ogre", 4).fight.now("Ogre") == 20
    assert "24/25" in shell("show", tmp_path / "Snapshot.json")


def test_history_is_sealed_though_nothing_can_be_added_to_the_file(mill, monkeypatch):
    def denied(*_, **__):
        raise PermissionError

    monkeypatch.setattr("tracker.storage.database.extend", denied)
    for _ in range(150):
        mill.next_turn()
    assert list(mill.fight.path.with_suffix(".d").glob("history-*"))


def test_another_windows_tidying_leaves_a_half_typed_roll_alone(mill):
    mill.command("dice typed").press("a3")
    other = Keys(mill.fight).press("1")
    mill.stack.quit()
    other.stack.catch_up()
    assert "Another window" not in other.words and "d20[15]" in other.enter(5).words
