import io
import shutil
import zipfile

import pytest
from PIL import Image

from tests.helpers import ROOT, Fight, Keys, library, refusal, shell
from tests.library.spreadsheets import as_ods, as_xlsx

ROWS = [["Name", "STR"], ["Imp", 3]]


def zipped(*names):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name in names:
            archive.writestr(name, "Name,STR\nImp,3\n")
    return data.getvalue()


def picture(format):
    data = io.BytesIO()
    Image.new("RGB", (9, 9)).save(data, format)
    return data.getvalue()


STRANGERS = [
    ("a.json", b'[\n {"name": "Imp", "str": 3}\n]', "JSON"),
    ("a.csv", '{"name": "Zoë"}'.encode("utf-16"), "JSON"),
    ("a.pdf", picture("PDF"), "a PDF"),
    ("a.png", picture("PNG"), "an image"),
    ("a.xlsx", picture("JPEG"), "an image"),
    ("a.docx", zipped("[Content_Types].xml", "word/document.xml"), "a Word document"),
    ("a.rtf", rb"{\rtf1\ansi Name,STR}", "a rich text (RTF) document"),
    ("a.yaml", b"foes:\n  - name: Imp\n    str: 3\n", "YAML"),
    ("a.md", b"# Foes\n\n| Name | STR |\n|---|--:|\n| Imp | 3 |\n", "Markdown"),
    ("a.xls", b"<html><table><tr><td>Name", "a web page"),
]


@pytest.mark.parametrize(("name", "data", "kind"), STRANGERS, ids=[each[0] for each in STRANGERS])
def test_every_command_says_what_a_strange_file_is(name, data, kind, bring, tmp_path):
    Fight("dreamscape")
    assert f"is {kind}, not a file to import" in refusal(*bring(name, data))
    assert f"is {kind}, not a backup" in refusal("unpack", tmp_path / name)
    assert f"is {kind}, not a script" in refusal("do", "Test", stdin=data)
    for command in ("open", "show", "watch", "recover"):
        assert f"is {kind}, not a fight's save" in refusal(command, tmp_path / name)
    assert not list(tmp_path.glob("*.d"))


def test_our_own_files_are_sent_to_their_commands(tmp_path, home):
    save = Fight("dreamscape", "add Imp str=1", "keep Imp").path
    shell("backup", tmp_path / "all.zip")
    (tmp_path / "a.xlsx").write_bytes(as_xlsx(ROWS))
    (own_library,) = home.glob("librar*/dreamscape.json")
    uses = {
        save: "open",
        tmp_path / "all.zip": "unpack",
        own_library: "library export",
        tmp_path / "a.xlsx": "library import",
        ROOT / "examples" / "dreamscape.csv": "library import",
        ROOT / "examples" / "dreamscape.toml": "library import",
    }
    for path, use in uses.items():
        assert f"`dreamtrack {use}`" in refusal("do", "Test", stdin=path.read_bytes())
        for command, options in (("open", ()), ("unpack", ()), ("library import", ("--game", "dreamscape"))):
            if command != use:
                assert f"`dreamtrack {use}`" in refusal(*command.split(), path, *options)


def test_a_zip_is_to_be_unzipped(bring):
    assert "a zip file, not a file to import; unzip it" in refusal(*bring("a.zip", zipped("foes.csv")))


def test_a_save_that_was_cut_short_is_still_called_damaged(tmp_path):
    (tmp_path / "cut.json").write_bytes(Fight.demo("dreamscape").path.read_bytes()[:500])
    assert "damaged" in refusal("show", tmp_path / "cut.json")


@pytest.mark.parametrize("format", [1, 2, 3])
def test_an_older_save_is_still_a_save(format, tmp_path):
    saves = ROOT / "tests" / "frozen" / f"format-{format}" / "home" / "saves"
    for save in shutil.copytree(saves, tmp_path / "elsewhere").glob("*.json"):
        for backup in save.with_suffix(".d").glob("backup*"):
            backup.unlink()
        shell("show", save)


def test_the_app_says_so_too(tmp_path):
    (tmp_path / "a.json").write_text('{"name": "Imp"}')
    app = Keys().open_library("dreamscape").press("i").paste(tmp_path / "a.json").confirm()
    assert "It is JSON" in app.words


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv", as_xlsx(ROWS)),
        ("a", as_ods(ROWS)),
        ("a.xls", "Name\tSTR\nImp\t3\n"),
        ("a.toml.txt", '# Mine\n[[foe]]\nname = "Imp"\nstr = 3\n'),
        ("a.csv", "[Act One]\nName,STR\nImp,3\n"),
        ("a.csv", "BM's list\nName,STR\nImp,3\n"),
        ("a.csv", 'Name,STR,Notes\nImp,3,"Tactics:\n- first: run"\n'),
    ],
    ids=range(7),
)
def test_what_is_in_a_file_counts_for_more_than_its_name(name, data, bring):
    shell(*bring(name, data))
    assert library("dreamscape")["Imp"]["stats"]["str"] == 3
