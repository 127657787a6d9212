"""Files that a sync tool, another window or the GM has changed behind the app's back."""

import os
import shutil
import stat
import subprocess

import pytest

from scripts.terminal import DREAMTRACK
from tests.helpers import Fight, Keys, Saved, attempt, library, refusal, shell, shell_json
from tracker.storage import disk

GAME = ("--game", "dreamscape")


def names():
    return sorted(each["name"] for each in shell_json("list"))


@pytest.fixture
def wall():
    return Fight("dreamscape", "add Wall hp.max=900", *["roll 1"] * 80, name="Mill")


@pytest.fixture
def rolled_back(wall):
    old = wall.path.read_bytes()
    wall.do(*["damage Wall 1"] * 5)
    wall.path.write_bytes(old)
    return wall


def elsewhere(path, tmp_path, *lines):
    """What the file would hold after another laptop had played on from it."""
    other = tmp_path / "other laptop"
    shutil.rmtree(other, ignore_errors=True)
    shutil.copytree(path.parent.parent, other)
    subprocess.run([DREAMTRACK, "--home", other, *lines], check=True, capture_output=True)
    return (other / path.parent.name / path.name).read_bytes()


def test_an_older_copy_is_noticed_and_nothing_is_written_until_the_gm_chooses(rolled_back):
    assert "An older copy has been put in the place of Mill" in rolled_back.refuses("damage Wall 1")
    assert "older copy" in attempt("show", "Mill").err
    listed = shell("recover", "Mill")
    assert "1  As last saved here: save 87" in listed and "2  The file as it is now: save 82" in listed
    shell("recover", "Mill", "--use", 1)
    assert (rolled_back.now("Wall"), names()) == (895, ["Mill"])


def test_the_version_passed_over_is_a_fight_and_recovery_never_goes_back_to_it(rolled_back):
    assert "Mill (other version)" in shell("recover", "Mill", "--use", 2)
    other = Saved("Mill (other version)")
    assert (other.now("Wall"), other.log.count("Rolled 1")) == (895, 80)
    rolled_back.do("damage Wall 100")
    rolled_back.path.write_text("{")
    shell("recover", "Mill")
    assert rolled_back.now("Wall") == 800
    rolled_back.do(*["roll 1"] * 110)
    assert len(list(rolled_back.path.with_suffix(".d").glob("aside-*/backup-*"))) == 2


@pytest.mark.parametrize("polled", [True, False])
def test_an_open_window_keeps_its_play_even_if_the_backups_go_back_too(wall, home, tmp_path, polled):
    shutil.copytree(home, tmp_path / "yesterday")
    app = Keys(wall).command("damage Wall 5")
    shutil.copytree(tmp_path / "yesterday", home, dirs_exist_ok=True)
    if polled:
        app.stack.catch_up()
    else:
        app.command("damage Wall 1")
    assert "An older copy" in app.words and "damage Wall 5" in app.words
    assert "As last saved here" in shell("recover", "Mill")
    assert "895/900" in app.choose("As last saved here").screen
    assert app.command("damage Wall 1").fight.now("Wall") == 894


def test_a_newer_copy_from_another_laptop_is_simply_followed(wall, tmp_path):
    app = Keys(wall)
    wall.path.write_bytes(elsewhere(wall.path, tmp_path, "do", "Mill", "damage Wall 3"))
    assert app.command("damage Wall 1").fight.now("Wall") == 896


@pytest.mark.parametrize(
    "copy",
    [
        "Mill (Ann's conflicted copy 2027-01-01)",
        "Mill.sync-conflict-20270101-1200-ABC",
        "Mill-LAPTOP",
        "Mill 2",
    ],
)
def test_a_conflicted_copy_is_known_whatever_it_is_called(wall, tmp_path, copy):
    theirs = elsewhere(wall.path, tmp_path, "do", "Mill", "damage Wall 30")
    wall.do("damage Wall 1")
    wall.path.with_name(f"{copy}.json").write_bytes(theirs)
    assert "changed in two places" in wall.refuses("next") and "stray copy" in shell("list")
    app = Keys().confirm()
    assert "The second copy" in app.words
    app.choose("The second copy")
    assert (wall.now("Wall"), Saved("Mill (other version)").now("Wall")) == (870, 899)
    assert names() == ["Mill", "Mill (other version)"]


def test_a_version_that_arrives_while_the_gm_is_choosing_is_not_passed_over(wall, tmp_path):
    second, third = (elsewhere(wall.path, tmp_path, "do", "Mill", f"damage Wall {n}") for n in (20, 30))
    wall.do("damage Wall 1")
    wall.path.with_name("Mill 2.json").write_bytes(second)
    app = Keys(wall)
    wall.path.with_name("Mill 3.json").write_bytes(third)
    assert "changed again" in app.choose("The second copy").words
    assert wall.now("Wall") == 899 and shell("recover", "Mill").count("The second copy") == 2


def test_a_second_window_follows_the_choice_without_being_asked(wall):
    old = wall.path.read_bytes()
    other = Keys(wall).command("damage Wall 5")
    wall.path.write_bytes(old)
    shell("recover", "Mill", "--use", 2)
    assert other.command("damage Wall 1").fight.now("Wall") == 899


def test_a_copy_made_by_hand_can_be_played_as_a_fight_of_its_own(wall):
    shutil.copy(wall.path, wall.path.with_name("Mill 2.json"))
    wall.do("damage Wall 1")
    Saved("Mill 2").do("damage Wall 2")
    wall.do("damage Wall 1")
    Keys().go_to("Mill").delete()
    assert (Saved("Mill 2").now("Wall"), Saved("Mill 2").log.count("Rolled 1")) == (898, 80)


def test_another_fight_put_in_its_place(wall):
    other = Fight("two-selves", "add Zed", *["roll 2"] * 80, name="Other")
    os.replace(other.path, wall.path)
    assert "A different fight" in wall.refuses("roll 1")
    shell("recover", "Mill", "--use", 2)
    assert (wall.order, wall.log.count("Rolled 2"), Saved("Mill (other version)").order) == (
        ["Zed"],
        80,
        ["Wall"],
    )


def test_a_fight_deleted_and_made_again_in_another_game_is_not_ours():
    app = Keys(Fight("dreamscape", "add Imp str=1"))
    Keys().delete()
    Fight("two-selves", "add Zed")
    assert "deleted in another window" in app.command("keep Imp").words
    assert "Imp" not in library("dreamscape") and Saved("Test").order == ["Zed"]
    assert "Test 2" in app.choose("Bring it back").command("keep Imp").screen.splitlines()[0]
    assert "Imp" in library("dreamscape")


@pytest.mark.parametrize("how", ["in the app", "by hand"])
def test_an_open_fight_follows_its_new_name(wall, how, home):
    app = Keys(wall)
    if how == "in the app":
        Keys().rename_to("Forge")
    else:
        wall.path.rename(wall.path.with_name("Forge.json"))
    assert "Forge" in app.command("damage Wall 1").screen.splitlines()[0]
    assert (
        sorted(path.name for path in (home / "saves").iterdir()),
        Saved("Forge").log.count("Rolled 1"),
    ) == (["Forge.d", "Forge.json"], 80)


def test_a_save_that_is_removed_by_hand_is_noticed_open_or_not(wall):
    app = Keys(wall)
    (path := wall.path).unlink()
    assert "Mill.json is missing" in refusal("show", "Mill") and "recover Mill" in attempt("list").err
    assert "Restore the newest good backup" in Keys().confirm().screen
    assert "is gone from its folder" in app.command("damage Wall 1").words and not path.exists()
    assert app.choose("Save it again").command("damage Wall 1").fight.now("Wall") == 899


@pytest.mark.parametrize("then", ["rename back", "rename", "make another"])
def test_history_follows_a_save_that_is_renamed_by_hand(wall, then):
    log = wall.log
    wall.path.rename(wall.path.with_name("Forge.json"))
    assert Saved("Forge").log == log and attempt("list").err == ""
    name = {"rename back": "Mill", "rename": "Anvil", "make another": "Forge"}[then]
    if then == "make another":
        Fight("dreamscape", name="Mill")
    else:
        Keys().rename_to(name)
    assert Saved(name).log == log and "No fight has been deleted" in refusal("restore")


def test_a_deleted_library_is_not_taken_for_an_empty_one(home):
    fight = Fight("dreamscape", "add Imp str=1", "keep Imp")
    (home / "library" / "dreamscape.json").unlink()
    backups = {path: path.read_bytes() for path in home.glob("library/*/backup-*")}
    for name in ("Elf", "Orc2"):
        assert "is missing; `dreamtrack library recover" in fight.refuses(f"keep Imp as={name}")
    assert backups == {path: path.read_bytes() for path in backups}
    assert "Restored" in Keys().open_library("dreamscape").choose("Restore the newest good backup").words
    assert "Imp" in library("dreamscape")


def test_a_library_that_is_rolled_back(home):
    fight = Fight("dreamscape", "add Imp str=1", "keep Imp")
    old = (path := home / "library" / "dreamscape.json").read_bytes()
    fight.do("keep Imp as=Elf")
    path.write_bytes(old)
    assert "An older copy has been put in the place of the DreamScape library" in fight.refuses("add Goblin")
    shell("library", "recover", *GAME, "--use", 2)
    assert "Elf" not in library("dreamscape") and "Set aside earlier" in shell("library", "recover", *GAME)
    shell("library", "recover", *GAME, "--use", 1)
    assert "Elf" in library("dreamscape")


def test_a_library_changed_on_two_laptops_is_combined(home, tmp_path):
    shell("party", "Wayfarers", "give Osric coin", *GAME)
    path = home / "library" / "dreamscape.json"
    theirs = elsewhere(path, tmp_path, "party", "Wayfarers", "damage Torvald 7", *GAME)
    shell("party", "Wayfarers", "damage Elsbeth 2", *GAME)
    path.with_name("dreamscape (conflicted copy).json").write_bytes(theirs)
    assert "The two are combined" in Keys().open_library("dreamscape").choose("Combine them").words
    entries = library("dreamscape")
    assert [entries[name]["tracks"]["hp"]["now"] for name in ("Torvald", "Elsbeth")] == [11, 8]


@pytest.mark.posix
def test_a_link_and_a_private_mode_stay(wall, tmp_path):
    path, real = wall.path, tmp_path / "synced.json"
    path.rename(real)
    path.symlink_to(real)
    real.chmod(0o600)
    wall.do("damage Wall 1")
    assert path.is_symlink() and b"takes 1" in real.read_bytes()
    assert [stat.S_IMODE(each.stat().st_mode) for each in (real, path.with_suffix(".d"))] == [0o600, 0o700]


@pytest.mark.parametrize("spoil", [os.remove, lambda path: path.write_text("")])
def test_a_gap_in_the_history_is_named_and_not_rewound_into(wall, spoil):
    (segment,) = wall.path.with_suffix(".d").glob("history-*")
    spoil(segment)
    first_line = wall.log.splitlines()[0]
    assert first_line.startswith("Actions 1 to ") and segment.name in first_line
    refused = attempt("do", "Mill", "rewind 3")
    assert refused.code == 1 and segment.name in refused.err
    assert segment.name in attempt("log", "Mill", "--markdown").err
    assert "are missing" in Keys(wall).press("<tab><home>").words
    assert segment.name in wall.do("undo 999")


@pytest.mark.posix
def test_do_says_how_far_it_got_when_nobody_is_reading(wall):
    script = "damage Wall 1\n" * 3000
    piped = subprocess.run(
        f"{DREAMTRACK} do Mill | head -1", shell=True, input=script, capture_output=True, text=True
    )
    assert (
        piped.stderr
        == f"Stopped after line {wall.log.count('takes ')}, because nothing is reading the output.\n"
    )


@pytest.mark.parametrize(
    ("line", "count", "says"),
    [("tag all t{} damage=100d1000", 10, "5,000 tags"), ("weapon all W{}", 20, "10,000 items")],
)
def test_the_tags_and_items_of_a_whole_fight_have_a_limit(line, count, says, home):
    fight = Fight("dreamscape", "add 500 Imp", "start", *map(line.format, range(count)))
    assert says in fight.refuses(line.format("x"))
    fight.do("next")
    assert sum(path.stat().st_size for path in home.rglob("*.json")) < 30_000_000


def denying(monkeypatch, name, times):
    """As Windows does while another program has the file open."""
    real, left = getattr(os, name), [times]

    def denied(*arguments):
        left[0] -= 1
        if left[0] >= 0:
            raise PermissionError(13, "Access is denied")
        return real(*arguments)

    monkeypatch.setattr(os, name, denied)


def test_a_save_that_is_denied_for_a_moment_is_tried_again(mill, monkeypatch):
    denying(monkeypatch, "replace", 4)
    assert "NOT SAVED" not in mill.press("d37⏎").screen and mill.fight.now("Goblin 1") == 4


@pytest.mark.parametrize(("times", "expected"), [(4, ["Forge"]), (10**9, ["Mill"])])
def test_renaming_a_fight_that_is_being_read_leaves_one_fight(wall, monkeypatch, times, expected):
    monkeypatch.setattr(disk, "PATIENCE", 0.5)
    denying(monkeypatch, "rename", times)
    Keys().rename_to("Forge")
    assert names() == expected and Saved(expected[0]).log.count("Rolled 1") == 80
