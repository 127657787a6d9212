import pytest

from tests.helpers import Fight, library, refusal, shell, shell_json
from tests.library.spreadsheets import as_xlsx


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Monster\nAnn\n", "foe"),
        ("Monsters\nName\nAnn\n", "foe"),
        ("Players\nAnn\n", "character"),
        ("Party Member Name;Class\nAnn;Thief\n", "character"),
        ("Players,Side\nAnn,ally\n", "foe"),
        ("Player,Character\nSam,Ann\n", "foe"),
        ("Player Name,Hero\nSam,Ann\n", "character"),
    ],
)
def test_titles_for_the_name(text, kind, game, bring):
    assert "Imported 1 entry" in shell(*bring("a.csv", text, game=game))
    assert library(game)["Ann"]["kind"] == kind


def test_monster_and_dex(game, bring):
    said = shell(*bring("a.csv", "Monster,Dex\nImp,3\n", game=game))
    if game == "dreamscape":
        assert "Imp" in library(game) and "Unused columns: Dex." in said
    else:
        assert library(game)["Imp"]["stats"]["dex" if game == "d20" else "dexterity"] == 3


@pytest.mark.parametrize("title", ["HP", "Hit Points", "Health", "Max Hit Points", "hit_points (max)"])
def test_titles_for_the_first_track(title, game, bring):
    shell(*bring("a.csv", f"Name,{title}\nImp,41\n", game=game))
    assert next(iter(library(game)["Imp"]["tracks"].values()))["max"] == 41


def test_the_proper_title_wins_and_a_present_value_is_no_maximum(bring):
    said = shell(*bring("a.csv", "Name,Health,HP (current),HP\nImp,poor,3,41\n"))
    assert "Unused columns: Health and HP (current)." in said
    assert library("dreamscape")["Imp"]["tracks"]["hp"]["max"] == 41


def test_saying_what_columns_hold(bring):
    arguments = bring("a.csv", "My list\nWho;Vigour;STR;Level;Bite\nImp;7;1;high;2d6\n")
    assert "--column" in refusal(*arguments)
    for choice in ("who=name", "Vigour=str", "Level=unused", "column E=weapon damage"):
        arguments += ("--column", choice)
    words = " ".join(shell(*arguments, "--preview").split())
    assert "Who -> Name Vigour -> STR STR -> unused Level -> unused Bite -> Weapon damage" in words
    assert "Imp" not in library("dreamscape")
    assert shell_json(*arguments)["columns"][1] == {"sheet": "", "title": "Vigour", "read_as": "STR"}
    imp = library("dreamscape")["Imp"]
    assert (imp["stats"]["str"], imp["items"][0]["damage"]) == (7, "2d6")


def test_a_file_with_no_header_loses_no_row(bring):
    arguments = bring("a.csv", "Imp,3,foe\nOrk,4,foe\n")
    assert "no header row" in refusal(*arguments)
    assert "Imported 2" in shell(*arguments, "--column", "column A=name", "--column", "column B=str")
    assert library("dreamscape")["Imp"]["stats"]["str"] == 3


@pytest.mark.parametrize(
    "data",
    [
        "Monster\nOrk\n",
        "Monster,Sword\nOrk,Club\n",
        "Monster;3\nOrk;4\n",
        "1\tMonster\n2\tOrk\n",
        "Monster,foe\nOrk,ally\n",
    ],
)
def test_saying_that_there_is_no_header(data, bring):
    assert "Imported 2" in shell(*bring("a.csv", data, "--no-header"))
    assert {"Monster", "Ork"} <= set(library("dreamscape"))


@pytest.mark.parametrize("text", ["Imp,foe\nOrk,pc\n", "Imp;3\nOrk;4\n", "Hero,1d6,Armour\nOrk,2d6,Mail\n"])
def test_a_first_row_with_figures_is_not_taken_for_a_header(text, bring):
    assert "no header row" in refusal(*bring("a.csv", text))
    assert "Imported 2" in shell(*bring("a.csv", text, "--column", "column A=name"))
    assert "Ork" in library("dreamscape")


def test_a_header_that_might_be_someone_is_named(bring):
    assert "--no-header" in refusal(*bring("a.csv", "Imp\nOrk\n"))
    said = shell(*bring("a.csv", "Imp\nOrk\n", "--column", "column A=name"))
    assert "Row 1 (“Imp”) was taken for the header" in said
    assert "header" not in shell(*bring("a.csv", "Monster,STR\nElf,3\n"))


def test_saying_that_a_row_with_a_number_is_the_header(bring):
    said = shell(*bring("a.csv", "Who,2024\nImp,3\n", "--header", "--column", "column A=name"))
    assert "Imported 1" in said and "Who" not in library("dreamscape")


def test_a_choice_for_one_sheet(bring):
    book = as_xlsx([["Name", "Might"], ["Imp", 7]], more=[["Name", "Might"], ["Ork", 8]])
    said = shell(*bring("a.xlsx", book, "--column", "More: Might=str"))
    assert "Sheet Foes: Unused columns: Might." in said
    assert library("dreamscape")["Ork"]["stats"]["str"] == 8


@pytest.mark.parametrize(
    ("choice", "says"),
    [("Vigor=str", "did you mean Vigour?"), ("Vigour=strr", "did you mean STR?"), ("Vigour", "Who=name")],
)
def test_a_mistaken_choice_is_refused(choice, says, bring):
    assert says in refusal(*bring("a.csv", "Name,Vigour\nImp,7\n", "--column", choice))


@pytest.mark.parametrize(
    "text",
    [
        "Name,Notes\nImp,Sly\n",
        "Name,GM notes\nImp,Sly\n",
        "Name,Notes,Private note\nImp,3 gp,Sly\n",
        "Name,Side,Notes\nImp,foe,Sly\n,,add more later\n",
    ],
)
def test_notes_are_the_private_note(text, game, bring, tmp_path):
    assert "Imported 1 entry" in shell(*bring("a.csv", text, game=game))
    shell("library", "export", tmp_path / "out.toml", "--game", game)
    assert 'note = "Sly"' in (tmp_path / "out.toml").read_text("utf-8")


@pytest.mark.parametrize(
    ("title", "thug", "boss"),
    [("Mook", "yes", "no"), ("Mook?", "x", ""), ("Mook", "1", "-"), ("Named", "", "yes")],
)
def test_a_column_says_who_is_a_mook(title, thug, boss, bring):
    shell(*bring("a.csv", f"Name,{title}\nImp,{thug}\nBoss,{boss}\n", game="dreaming-awake"))
    fight = Fight("dreaming-awake", "add Imp", "add Boss")
    assert (fight.who("Imp")["mook"], fight.who("Boss")["mook"]) == (True, False)


def test_what_makes_a_mook_is_said_when_it_is_unclear(bring):
    def brought(text):
        return bring("a.csv", text, game="dreaming-awake")

    assert "not a mook, even without Shiny" in shell(*brought("Name,Rank\nImp,boss\n"))
    assert "B2, under “Mook”, its value must be yes or no" in refusal(*brought("Name,Mook\nImp,boss\n"))
    assert "mean the same thing" in refusal(*brought("Name,Mook,Named\nImp,yes,yes\n"))


def test_a_bad_attribute_is_told_that_dice_will_do(bring):
    assert "like 2d6+1, or pips" in refusal(*bring("a.csv", "Name,Physical\nImp,lots\n", game="two-selves"))
