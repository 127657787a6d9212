import pytest

from tests.helpers import Keys, library
from tests.library.spreadsheets import as_xlsx


@pytest.fixture
def preview(tmp_path):
    def opened(data, name="a.csv", game="dreamscape"):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return Keys().open_library(game).press("i").paste(tmp_path / name).confirm()

    return opened


def test_saying_which_column_has_the_names(game, preview):
    app = preview("Who,Vigour\nImp,3\n", game=game)
    assert "Who → unused" in app.words and "press c" in app.words
    assert "Nothing can be imported" in app.confirm().words
    app.press("c").choose("Who").choose("Name").press("c").choose("Vigour")
    assert "What does “Vigour” (3) hold?" in app.words
    app.enter("str")
    assert "Who → Name" in app.words and "Imp" not in library(game)
    assert "Imported 1" in app.confirm().words
    stats = library(game)["Imp"]["stats"]
    assert stats.get("str", stats.get("strength")) == 3


def test_a_bad_column_can_be_left_unused_and_a_meaning_moved(preview):
    app = preview(as_xlsx([["Name", "Level", "STR", "Might"], ["Imp", "high", 1, 8]]), "a.xlsx")
    assert "must be a whole number" in app.words
    app.press("c").choose("Foes: Level").choose("unused")
    app.press("c").choose("Foes: STR").choose("STR").press("c").choose("Foes: Might").choose("STR").confirm()
    assert library("dreamscape")["Imp"]["stats"]["str"] == 8


def test_the_encoding_is_named_and_can_be_changed(preview):
    app = preview("name,str\nSkřet,4\n".encode("cp1250"))
    assert "Read as Western European text (cp1252)" in app.words and app.highlighted == "Skøet"
    assert "Central European Skřet" in app.press("e").words
    app.back()
    assert "no encoding" in app.press("e").choose("Another").enter("klingon").words
    app.back().press("e").choose("Central European").confirm()
    assert "Skřet" in library("dreamscape") and "Skøet" not in library("dreamscape")


def test_saying_that_there_is_no_header_keeps_the_first_row_and_the_choices(preview):
    app = preview("Imp,Sword\nOrk,Club\n")
    assert "press h" in app.words
    app.press("c").choose("Imp").choose("Name").press("c").choose("Sword").enter("weapon")
    assert app.highlighted == "Ork" and "was taken for the header" in app.words
    assert "no header row" in app.press("h").words and "column B → Weapon" in app.words
    assert "Sword → Weapon" in app.press("h").words
    assert "Imported 2" in app.press("h").confirm().words
    assert library("dreamscape")["Imp"]["items"][0]["name"] == "Sword"


def test_renaming_and_leaving_out(preview):
    app = preview("name,vigour\nImp,3\nOrk,4\nAct Two,\n")
    assert "already has Ork" in app.rename_to("Ork").words
    app.back().rename_to("Pixie").rename_to("Sprite").go_to("Act Two").press("x")
    app.press("c").choose("vigour").choose("STR")
    assert "left out" in app.words and "Sprite" not in library("dreamscape")
    assert "Imported 2" in app.confirm().words
    cards = library("dreamscape")
    assert cards["Sprite"]["stats"]["str"] == 3 and not {"Imp", "Pixie", "Act Two"} & set(cards)


def test_a_party_follows_a_renamed_character(preview):
    app = preview('[[character]]\nname="Ann"\n[[party]]\nname="Us"\ncharacters=["Ann"]\n', "a.toml")
    app.rename_to("Anna").confirm()
    assert library("dreamscape")["Us"]["characters"] == ["Anna"]


def test_every_column_can_be_seen_and_cancelling_stores_nothing(preview):
    before = library("dreamscape")
    app = preview("name," + ",".join(f"Extra {n}" for n in range(15)) + "\nImp\n")
    assert "shows the rest" in app.words and "Extra 14 → unused" in app.press("n").words
    app.back().back()
    assert library("dreamscape") == before


def test_a_mended_file_is_read_again_with_the_columns_that_were_chosen(preview, tmp_path):
    app = preview("Name,Might,Rank\nImp,lots,1\n")
    app.press("c").choose("Rank").choose("Level").press("c").choose("Might").choose("STR")
    assert "press r to read it again" in app.words and "still cannot" in app.press("r").words
    (tmp_path / "a.csv").unlink()
    assert "cannot be read" in app.press("r").words
    (tmp_path / "a.csv").write_text("Name,Might\nImp,8\n")
    assert "Imported 1" in app.press("r").confirm().words
    assert library("dreamscape")["Imp"]["stats"]["str"] == 8
