import re
from datetime import date

import pytest

from tests.helpers import Fight, Keys, refusal, shell

GAME = ("--game", "dreamscape")


def chronicle(*options, party="Wayfarers"):
    return shell("chronicle", party, *GAME, *options)


def won(name, *lines):
    return Fight(
        "dreamscape", "party Wayfarers", "add 2 Goblin", "start", *lines, "damage foes 99", "end", name=name
    )


def test_it_tells_each_fight_in_order_with_what_came_between():
    first = won("Mill", "damage Torvald 7")
    shell("party", "Wayfarers", "rest", "level Torvald str acu", *GAME)
    Fight("dreamscape", "party Wayfarers", "add Ogre", "start", "damage pcs 99", "end", name="Bridge")
    first.do("give Torvald 30 coin")
    assert chronicle().replace(str(date.today()), "DAY").splitlines()[:11] == [
        "Wayfarers · DreamScape · 2 fights",
        "",
        "DAY · Mill",
        "  The party won against Goblin ×2, after 1 round.",
        "  Torvald: HP 18/18 → 11/18; coin 0 → 30",
        "",
        "DAY · Between fights",
        "  Torvald: HP full again; STR 7 → 8; ACU 4 → 5; Level 3 → 4",
        "",
        "DAY · Bridge",
        "  The party lost against Ogre, after 1 round.",
    ]


def test_a_rest_and_then_a_level_at_the_end_do_not_contradict_each_other():
    fight = Fight("dreamscape", "party Wayfarers", "add Rat", "start", "damage Torvald 3")
    Keys(fight).end_fight().press("Z").command("level Torvald str str")
    told = chronicle()
    assert "Torvald: HP 18/18 → 15/18" in told and told.endswith(
        "Torvald: HP full again; STR 7 → 9; Level 3 → 4\n"
    )


def test_it_starts_when_the_party_does_and_a_character_when_they_join():
    shell("party", "Wayfarers", "give Torvald Rope", "purse 9 coin", "rule four-thirds up", *GAME)
    won("Mill")
    Keys().open_library("dreamscape").new_entry("character", "Hild").set_field("STR", 8)
    shell("party", "Wayfarers", "add Hild", "give Hild,Torvald Lamp", *GAME)
    won("Bridge", "damage Hild 1")
    shell("party", "Wayfarers", "remove Hild", *GAME)
    Fight("dreamscape", "add Hild", "give Hild Crown", "end", name="Alone")
    assert re.findall(r"(?m)^  \w+: .*", chronicle()) == [
        "  Torvald: Rope 0 → 1",
        "  Wayfarers: four-thirds down → up; purse: coin 0 → 9",
        "  Torvald: Lamp 0 → 1",
        "  Hild: joins the party; Lamp 0 → 1",
        "  Hild: HP 19/19 → 18/19",
        "  Hild: leaves the party",
    ]


def test_what_was_undone_left_behind_or_never_ended_is_not_in_it():
    won("Undone").do("undo")
    won("Mill", "weapon Torvald Flame").do("leave Torvald Flame")
    shell("party", "Wayfarers", "give Torvald Crown", "undo", *GAME)
    Fight("dreamscape", "add Kell pc str=3", "start", "end", name="Strangers")
    assert not re.search("Undone|Flame|Crown|Strangers", chronicle()) and "Mill" in chronicle()


def test_secrets_change_nothing_in_it(tmp_path, monkeypatch):
    told = []
    for secrets in (
        [],
        ["add Lurker hidden init=0", "note Torvald SECRET", "memo SECRET", "set all defend=best"],
    ):
        monkeypatch.setenv("DREAMTRACK_HOME", str(tmp_path / str(len(told))))
        Fight("dreamscape", "party Wayfarers", "add Goblin", "start", *secrets, "damage Goblin 99", "end")
        shell("party", "Wayfarers", *(["note Elsbeth SECRET"] if secrets else ["roll 1"]), *GAME)
        told.append(chronicle() + chronicle("--markdown"))
    assert told[0] == told[1]


def test_a_fight_stays_in_it_when_it_is_renamed_or_deleted():
    won("Mill")
    app = Keys().rename_to("The Old Mill")
    assert "The Old Mill" in chronicle()
    app.delete()
    assert "Mill" in chronicle()


def test_markdown_keeps_text_as_text():
    Fight(
        "dreamscape",
        'add "*A* <b>" pc',
        'keep-party "# Us"',
        "start",
        'give @1 "[x](y)"',
        "end",
        name="_Mill_",
    )
    text = chronicle("--markdown", party="# Us")
    assert text.startswith("# \\# Us") and "\\_Mill\\_" in text
    assert "**\\*A\\* \\<b\\>**" in text and "\\[x\\](y)" in text


def test_an_unknown_party_is_named():
    assert "did you mean Wayfarers" in refusal("chronicle", "Wayfarrers", *GAME)


@pytest.mark.parametrize("command", ["chronicle", "party"])
def test_the_game_is_needed_only_when_several_have_the_party(command):
    assert shell(command, "lantern") == shell(command, "Lantern Company", "--game", "dreaming-awake")
    assert "did you mean Wayfarers" in refusal(command, "Wayfarrers")
    Fight("two-selves", "add Ann pc", "keep-party Wayfarers Too")
    assert shell(command, "Wayfarers") == shell(command, "Wayfarers", *GAME)
    Fight("two-selves", "add Bo pc", "keep-party wayfarers", name="Other")
    assert "add --game dreamscape or two-selves" in refusal(command, "Wayfarers")


def test_help_says_where_the_recap_is():
    assert re.search("(?m)^  log .*--markdown a recap", shell("--help"))


def test_a_rest_after_a_defeat_does_not_change_how_it_came_out():
    Keys(Fight("dreamscape", "party Wayfarers", "add Ogre", "start", "damage pcs 99")).end_fight().press("Z")
    assert "The party lost against Ogre" in chronicle() and "party lost" in shell("log", "Test", "--markdown")
