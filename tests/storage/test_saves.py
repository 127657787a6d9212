import json
import shutil
import subprocess
import sys

import pytest
from tinydb import TinyDB

from scripts.terminal import DREAMTRACK
from tests.helpers import ROOT, Fight, Keys, attempt, refusal, shell, shell_json
from tracker.storage.data_folder import DataFolder


def files(folder):
    return {
        path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in folder.rglob("*")
    }


@pytest.fixture
def long_fight():
    fight = Fight.demo("dreamscape")
    fight.do(*["damage gob1 1", "heal gob1 1"] * 150)
    return fight


def test_stock_tinydb_opens_every_file(long_fight, home):
    long_fight.do("keep Ogre")
    with TinyDB(long_fight.path, access_mode="r", encoding="utf-8") as db:
        assert db.table("about").get(doc_id=1)["format"] == 3
        assert "Brann" in [who["sheet"]["name"] for who in db.table("combatants")]
    for path in home.rglob("*.json"):
        with TinyDB(path, access_mode="r", encoding="utf-8") as db:
            assert sum(len(db.table(name).all()) for name in db.tables()) > 1


def test_what_a_save_rewrites_is_bounded(long_fight):
    sizes = []
    for line in ("undo 280", "redo 280", "roll 1"):
        long_fight.do(line)
        sizes.append(long_fight.path.stat().st_size)
    assert max(sizes) < 50_000
    assert long_fight.log.count("takes 1") == 150


def test_the_main_file_alone_is_enough(long_fight, tmp_path):
    alone = shutil.copy(long_fight.path, tmp_path / "Carried.json")
    assert shell_json("show", alone)["combatants"] == long_fight.json["combatants"]
    shutil.rmtree(long_fight.path.with_suffix(".d"))
    assert "undo and the log are shorter" in Keys(long_fight).words
    long_fight.do("next", "undo 999")
    assert "not beside this save" in attempt("do", "Test", "undo").err
    long_fight.do("redo 999")
    assert long_fight.turn == (1, "Mira")


def test_a_fight_opened_by_path_is_the_one_resumed(tmp_path):
    carried = shutil.copy(Fight.demo("dreamscape").path, tmp_path / "Carried.json")
    shell("do", carried, "next")
    assert DataFolder().last() == carried


def test_opening_never_writes(demo, home):
    demo.do("attack @3 bonus=20")
    before = files(home)
    for command in (["show", "Test"], ["log", "Test"], ["list"], ["library", "list", "--game", demo.game]):
        shell(*command)
    Keys(demo).press("?<escape>q")
    assert files(home) == before


def edited(change):
    def edit(data):
        tables = json.loads(data)
        change(tables)
        return json.dumps(tables).encode()

    return edit


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (lambda data: data[: len(data) // 2], "truncated"),
        (lambda _: b"", "it is empty"),
        (lambda _: b"[" * 100_000, "Expected `object`"),
        (lambda _: b'{"_default": {}}', "not a dreamtrack file"),
        (edited(lambda t: t["combatants"]["1"]["sheet"]["stats"].update(str="seven")), "Expected `int`"),
        (edited(lambda t: t["combatants"]["1"]["sheet"]["stats"].pop("acu")), "Brann has no acu"),
        (
            edited(lambda t: t["combatants"]["1"]["sheet"]["items"][0]["traits"].update(damage="lots")),
            "not a number or dice",
        ),
        (edited(lambda t: t["combatants"].pop("2")), "order does not match"),
        (edited(lambda t: t["fight"]["1"]["scene"].update(rund=3)), "unknown field `rund`"),
    ],
)
def test_a_damaged_save_is_named_kept_and_recovered(spoil, fault):
    fight, other = Fight.demo("dreamscape"), Fight("two-selves", name="Other")
    good = fight.state
    fight.path.write_bytes(spoiled := spoil(fight.path.read_bytes()))
    message = fight.refuses("next")
    assert "Test.json" in message and fault in message and "dreamtrack recover Test" in message
    assert {each["name"] for each in shell_json("list")} == {"Test", "Other"} and other.json
    assert "old" in shell("recover", "Test")
    assert fight.state == good
    assert [path.read_bytes() for path in fight.path.with_suffix(".d").glob("damaged-*")] == [spoiled]


def test_recovery_passes_over_bad_backups_and_backups_rotate(long_fight):
    backups = sorted(long_fight.path.with_suffix(".d").glob("backup-*"))
    assert len(backups) == 6
    for path in (long_fight.path, *backups[:2]):
        path.write_text("{")
    assert "save 301" in shell("recover", "Test")
    long_fight.do("undo 999")
    assert long_fight.order == []


def test_recovery_of_a_new_fight_a_missing_file_and_a_sound_one():
    fight = Fight("dreamscape")
    assert "is sound" in shell("recover", "Test")
    fight.path.unlink()
    shell("recover", "Test")
    assert fight.order == []


def test_the_app_offers_recovery(demo):
    demo.path.write_text("oops")
    app = Keys().press("⏎")
    assert "Restore the newest good backup" in app.screen
    assert "Restored the backup" in app.press("1").words


def test_a_save_damaged_while_open_is_not_overwritten(mill):
    mill.fight.path.write_text("my own edits")
    assert "NOT SAVED: Test.json is damaged" in mill.press(" uU").screen
    assert mill.fight.path.read_text() == "my own edits"
    shell("recover", "Test")
    assert "NOT SAVED" not in mill.press(" ").screen
    assert mill.fight.turn == (1, "Goblin 1")


def test_a_newer_format_is_refused_and_left_alone(demo):
    demo.path.write_bytes(edited(lambda t: t["about"]["1"].update(format=4))(demo.path.read_bytes()))
    before = demo.path.read_bytes()
    assert "newer dreamtrack" in demo.refuses("next")
    assert "newer dreamtrack" in refusal("recover", "Test")
    assert demo.path.read_bytes() == before


def test_a_save_over_the_limit_is_refused(demo):
    with demo.path.open("ab") as file:
        file.truncate(50_000_001)
    assert "50 MB" in refusal("show", "Test")


def test_a_question_that_no_longer_fits_is_cancelled(mill):
    mill.fight.do("attack gob1 dice=12")
    change = edited(lambda t: t["combatants"]["1"]["sheet"]["items"][0].update(stats={"hit": 30}))
    mill.fight.path.write_bytes(change(mill.fight.path.read_bytes()))
    assert "no longer fits" in Keys(mill.fight).words


@pytest.mark.parametrize(("line", "word"), [("strike 1 force", "number"), ("attack gob1 dice=12", "who")])
def test_a_question_whose_action_has_lost_a_word_is_cancelled(mill, line, word):
    mill.command(line).stack.quit()
    change = edited(lambda t: t["fight"]["1"]["pending"]["action"]["meaning"]["values"].pop(word))
    mill.fight.path.write_bytes(change(mill.fight.path.read_bytes()))
    assert "no longer fits" in Keys(mill.fight).words


def test_control_characters_put_in_by_hand_never_come_out(mill):
    change = edited(lambda t: t["combatants"]["1"]["sheet"].update(name="Br\x1b[2Jann\x9b"))
    mill.fight.path.write_bytes(change(mill.fight.path.read_bytes()))
    assert "Br[2Jann" in Keys(mill.fight).screen
    assert "\x1b" not in shell("list") + shell("show", "Test")


@pytest.mark.parametrize("name", ["../x", "a/b", "CON", "..", "nul.txt", "100%", "a\\b", "竜 [/]", "x.json"])
def test_any_name_stays_inside_the_saves_folder(name, home):
    fight = Fight("dreamscape", "add A", name=name)
    assert fight.path.parent == home / "saves" and fight.path.stem.upper() not in ("CON", "NUL.TXT")
    assert [each["name"] for each in shell_json("list")] == [name] == [fight.json["name"]]


def test_rename_copy_delete_and_restore_take_the_history_along(long_fight):
    log = long_fight.log
    app = Keys().press("r<ctrl+u>Mill⏎cTwin⏎")
    assert shell("log", "Mill") == shell("log", "Twin") == log
    assert "already a fight" in app.press("r<ctrl+u>mill⏎").screen
    app.press("<escape>x")
    assert [each["name"] for each in shell_json("list")] == ["Mill"]
    app.press("u")
    assert shell("log", "Twin") == log
    app.press("x")
    shell("restore", "twin")
    assert shell("log", "Twin") == log


def test_two_windows_take_turns(mill):
    other = Keys(mill.fight)
    mill.press("d31⏎")
    other.press("d32⏎")
    mill.fight.do("damage @3 3")
    mill.press("d34⏎")
    assert mill.fight.now("Goblin 1") == 1
    other.stack.catch_up()
    assert " 1/11" in other.screen


def test_writers_in_parallel_lose_nothing():
    fight = Fight("dreamscape", "add A hp.max=1000")
    writers = [
        subprocess.Popen([DREAMTRACK, "do", "Test", *["damage A 1"] * 60], stdout=subprocess.DEVNULL)
        for _ in range(4)
    ]
    assert [writer.wait() for writer in writers] == [0] * 4
    assert fight.now("A") == 760


def test_readers_are_not_blocked_and_a_dead_writer_leaves_no_lock(demo):
    hold = "import sys, pathlib; from tracker.storage.fight_file import FightFile\n"
    hold += "with FightFile(pathlib.Path(sys.argv[1])).locked(): print(flush=True); input()"
    with subprocess.Popen(
        [sys.executable, "-c", hold, demo.path], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as holder:
        holder.stdout.readline()
        assert demo.turn[0] == 1
        holder.kill()
    assert "turn" in demo.do("next")


def test_the_samples_are_in_mid_fight(game):
    sample = shell_json("show", ROOT / "saves" / f"{game}.json")
    assert sample["game"] == game and sample["round"] and not sample["ended"]
    assert game == "d20" or sample["question"]["kind"] == "choice"  # A d20 defender is asked nothing.
