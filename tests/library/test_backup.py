"""Taking the whole data folder to another laptop, and back."""

import json
import subprocess
import zipfile

import pytest

from scripts.terminal import DREAMTRACK
from tests.helpers import Fight, Keys, Saved, attempt, library, refusal, shell, shell_json

GAME = ("--game", "dreamscape")


@pytest.fixture
def mill(on):
    on("old")
    lines = ["party Wayfarers", "start", *["roll 1"] * 90, "damage Torvald 7", "end"]
    return Fight("dreamscape", *lines, name="Mill")


def everything():
    fights = [each["name"] for each in shell_json("list")]
    return [(name, Saved(name).state, Saved(name).log) for name in fights], library("dreamscape")


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def hp(name="Torvald"):
    return library("dreamscape")[name]["tracks"]["hp"]["now"]


def test_everything_arrives_whole_and_unpacking_twice_changes_nothing(mill, carry, on):
    Fight("two-selves", name="Gone")
    Keys().delete()
    (on("old") / "settings.toml").write_text('theme = "light"')
    before = everything(), shell("chronicle", "Wayfarers", *GAME)
    assert "Mill" in carry("old", "new")
    assert (everything(), shell("chronicle", "Wayfarers", *GAME)) == before
    assert (on("new") / "settings.toml").read_text() == 'theme = "light"'
    unpacked = files(on("new"))
    assert "here already" in carry("old", "new") and files(on("new")) == unpacked
    shell("restore", "Gone")
    mill.do("undo")
    assert hp() == 18


def test_a_later_backup_brings_things_up_to_date_and_an_older_one_changes_nothing(mill, carry, on):
    carry("old", "new")
    mill.do("damage Torvald 2")
    newer = everything()
    assert "This laptop is newer" in carry("old", "new") and everything() == newer
    assert "up to date" in carry("new", "old") and everything() == newer


def test_of_a_fight_that_has_changed_on_both_both_are_kept_and_the_later_counts(mill, carry, on):
    carry("old", "new")
    mill.do("damage Torvald 1")
    on("old")
    mill.do("damage Torvald 2", "damage Elsbeth 2", "add Imp str=1", "keep Imp")
    said = carry("old", "new")
    assert "Mill (from backup)" in said and "changed last counts" in said
    assert (mill.now("Torvald"), Saved("Mill (from backup)").now("Torvald")) == (10, 9)
    assert (hp(), hp("Elsbeth"), hp("Imp")) == (9, mill.now("Elsbeth") - 2, 5)
    after = everything()
    assert "Added" not in carry("old", "new") and everything() == after
    shell("library", "undo", *GAME)
    assert "Imp" not in library("dreamscape") and hp() == 10
    carry("new", "old")
    assert (hp("Imp"), hp()) == (5, 9)


def test_a_foe_that_has_changed_on_both_is_kept_twice(carry, on):
    for laptop, strength in (("old", 1), ("new", 2)):
        on(laptop)
        Fight("dreamscape", "add Ogre", f"set Ogre str={strength}", "keep Ogre", name=laptop)
    assert "the other is now Ogre (from backup)" in carry("old", "new")
    here = library("dreamscape")
    assert [here[name]["stats"]["str"] for name in ("Ogre", "Ogre (from backup)")] == [2, 1]
    carry("new", "old")
    assert library("dreamscape") == here


def test_two_characters_who_only_share_a_name_are_both_kept(carry, on):
    for laptop, strength in (("old", 1), ("new", 5)):
        on(laptop)
        Fight("dreamscape", f"add Kell pc str={strength}", "start", "damage Kell 2", "end", name=laptop)
    assert "Kell is now called Kell 2." in carry("old", "new")
    assert (hp("Kell 2"), hp("Kell")) == (11, 3)
    Saved("new").do("damage Kell 3")
    assert (hp("Kell 2"), hp("Kell")) == (8, 3)


def test_two_laptops_that_never_met_keep_their_own(mill, carry, on):
    (on("new")).mkdir()
    (on("new") / "settings.toml").write_text("odds = false")
    (on("old") / "settings.toml").write_text("odds = true")
    on("new")
    Fight("dreamscape", "add Kell pc str=5", "end", name="Mill")
    carry("old", "new")
    assert (Saved("Mill").order, hp("Kell"), hp()) == (["Kell"], 13, 11)
    assert (on("new") / "settings.toml").read_text() == "odds = false"
    Saved("Mill (from backup)").do("undo")
    assert hp() == 18


def test_a_renamed_fight_is_not_brought_back_under_its_old_name(mill, carry):
    carry("old", "new")
    Keys().rename_to("Old Mill")
    carry("old", "new")
    assert [each["name"] for each in shell_json("list")] == ["Old Mill"]


def rewritten(change):
    def spoil(path):
        with zipfile.ZipFile(path) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
        change(members)
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)

    return spoil


def from_the_future(members):
    members["dreamtrack-backup.json"] = json.dumps(
        json.loads(members["dreamtrack-backup.json"]) | {"format": 99}
    )


@pytest.mark.parametrize(
    ("spoil", "says"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-200]), "damaged"),
        (
            lambda path: path.write_bytes(path.read_bytes()[:300] + b"oops" + path.read_bytes()[304:]),
            "damaged",
        ),
        (lambda path: path.write_text("a shopping list"), "not a zip file"),
        (lambda path: path.unlink(), "no such file"),
        (lambda path: path.write_bytes(path.read_bytes().replace(b"saves/", b"\0aves/")), "outside the data"),
        (rewritten(lambda members: members.update({"saves/Mill.json": b"{}"})), "not as it was written"),
        (rewritten(lambda members: members.pop("library/dreamscape.json")), "added or taken out"),
        (rewritten(lambda members: members.pop("dreamtrack-backup.json")), "not a backup"),
        (rewritten(lambda members: members.update({"saves/big.json": bytes(50_000_001)})), "over the limit"),
        (rewritten(from_the_future), "newer dreamtrack"),
        *(
            (rewritten(lambda members, name=name: members.update({name: b"x"})), "outside the data folder")
            for name in ("../out.txt", "/out.txt", "saves/../../out.txt", "..\\out.txt", "C:out.txt")
        ),
    ],
)
def test_a_damaged_or_oversized_backup_is_refused_whole(mill, on, tmp_path, spoil, says):
    shell("backup", tmp_path / "all.zip")
    spoil(tmp_path / "all.zip")
    on("new")
    before = files(tmp_path)
    assert says in refusal("unpack", tmp_path / "all.zip")
    assert files(tmp_path) == before


def test_a_backup_overwrites_nothing_unasked_and_never_holds_itself(mill, on):
    path = on("old") / "all.zip"
    shell("backup", path)
    assert "--replace" in refusal("backup", path) and ".zip" in refusal("backup", on("old") / "notes.txt")
    shell("backup", path, "--replace")
    assert "all.zip" not in zipfile.ZipFile(path).namelist()


def test_a_damaged_save_travels_with_its_backups(mill, carry):
    good = mill.state
    mill.path.write_text("{")
    carry("old", "new")
    shell("recover", "Mill")
    assert mill.state == good


def test_a_backup_during_play_is_whole(on, tmp_path):
    playing = on("old")
    Fight("dreamscape", "add Wall pc hp.max=9000", "start", "end", name="Mill")
    lines = ["damage Wall 1"] * 400
    with subprocess.Popen(
        [DREAMTRACK, "--home", playing, "do", "Mill", *lines], stdout=subprocess.PIPE
    ) as writer:
        for number in range(5):
            writer.stdout.readline()
            on("old")
            shell("backup", tmp_path / f"{number}.zip")
        writer.stdout.read()
    for number in range(5):
        on(f"new{number}")
        shell("unpack", tmp_path / f"{number}.zip")
        fight = Saved("Mill")
        assert fight.log.count("takes 1") == 9000 - fight.now("Wall")
        fight.do("damage Wall 1")
        assert hp("Wall") == fight.now("Wall")


def test_both_are_on_the_home_screen(mill, on, tmp_path):
    assert (
        "Wrote 1 fight and 1 library"
        in Keys().press("B").choose("Back up").enter(str(tmp_path / "a.zip")).words
    )
    on("new")
    assert "Mill DreamScape ended" in Keys().press("B").choose("Unpack").enter(str(tmp_path / "a.zip")).words


def test_a_rolling_copy_is_kept_at_each_end(on, tmp_path):
    safe = tmp_path / "safe"
    safe.mkdir()
    (safe / "dreamtrack-mine.zip").write_text("my own")
    Fight("dreamscape", name="Empty")
    (tmp_path / "home" / "settings.toml").write_text(f"backup_folder = '{safe}'")
    for number in range(6):
        Fight("dreamscape", "add Torvald", "damage Torvald 1", "end", name=f"Fight {number}")
    app = Keys(Fight("dreamscape", "add Torvald", "damage Torvald 1", name="By keys")).press("Eg1")
    app.enter("coin").back().stack.backup.finish()
    copies = sorted(safe.iterdir(), key=lambda path: path.stat().st_mtime_ns)
    assert (len(copies), copies[0].read_text()) == (6, "my own")
    on("new")
    shell("unpack", copies[-1])
    assert (hp(), library("dreamscape")["Torvald"]["items"][-1]["name"]) == (11, "coin")


def test_a_rolling_copy_that_fails_is_reported_and_the_fight_still_ends(home, tmp_path):
    fight = Fight("dreamscape", "add Torvald")
    (tmp_path / "file").write_text("")
    (home / "settings.toml").write_text(f"backup_folder = '{tmp_path}/file/safe'")
    result = attempt("do", "Test", "end")
    assert result.code == 0 and "No backup was made" in result.err
    fight.do("undo")
    assert Keys(fight).press("E").wait_for("No backup was made").fight.json["ended"]


@pytest.mark.parametrize("gift", ["give Torvald coin", "roll 1"])
def test_a_rest_is_newer_though_the_sheet_is_as_it_once_was(on, carry, gift):
    on("old")
    shell("party", "Wayfarers", gift, "damage Torvald 7", *GAME)
    carry("old", "new")
    shell("party", "Wayfarers", "give Osric coin", *GAME)
    on("old")
    shell("party", "Wayfarers", "rest", *GAME)
    carry("old", "new")
    assert hp() == 18


def test_a_fight_from_the_other_laptop_is_in_the_chronicle_whichever_sheet_stays(on, carry):
    on("new")
    shell("party", "Wayfarers", "give Torvald coin", *GAME)
    on("old")
    Fight("dreamscape", "add Torvald", "start", "damage Torvald 7", "end", name="Mill")
    carry("old", "new")
    assert "Mill" in shell("chronicle", "Wayfarers", *GAME)


def test_a_fight_from_another_laptop_is_in_the_chronicle_once(on, tmp_path):
    on("B")
    shell("new", "Raid", *GAME, "--encounter", "Goblin Raid")
    Saved("Raid").do("start", "damage Torvald 5", "end")
    shell("backup", tmp_path / "b.zip")
    on("A")
    shell("party", "Wayfarers", "give Elsbeth coin 1", *GAME)
    shell("unpack", tmp_path / "b.zip")
    told = shell("chronicle", "Wayfarers", *GAME)
    assert (told.count("HP 18/18 → 13/18"), told.count("coin 0 → 1")) == (1, 1)
