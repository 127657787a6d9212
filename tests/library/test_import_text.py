import subprocess
import sys

import pytest

from tests.helpers import ROOT, Fight, attempt, library, refusal, shell, shell_json

ENGLISH = (ROOT / "examples" / "dreamscape.csv").read_text(encoding="utf-8").replace("Zoë", "Zoe")


@pytest.mark.parametrize(
    ("name", "encoding", "setting"),
    [
        ("Hélène Ñandú", "cp1252", "en_GB.UTF-8"),
        ("Zoë", "cp1252", "C"),
        ("Großer Bär", "cp1252", "de_DE.UTF-8"),
        ("D’Arc", "cp1252", "fr_FR@euro"),
        ("Zoë", "cp1252", "ja_JP.UTF-8"),
        ("Zoë Lüré-Teçvübô", "utf-8", "C"),
        ("Zoë 饯玖皇厂 👩‍🔬", "utf-8", "zh_CN.UTF-8"),
        ("Zoë", "utf-16-le", "C"),
        ("Гоблин", "utf-16", "C"),
        ("Гоблин 竜", "utf-16-be", "C"),
        ("Баба Яга", "cp1251", "ru_RU.UTF-8"),
        ("Skřet", "cp1250", "cs_CZ.UTF-8"),
        ("Μέδουσα", "cp1253", "el_GR.UTF-8"),
        ("ゴブリンの王", "cp932", "ja_JP.UTF-8"),
        ("竜", "cp932", "ja_JP.UTF-8"),
        ("고블린", "cp949", "ko_KR.UTF-8"),
        ("哥布林", "big5", "zh_TW.UTF-8"),
        ("哥布林", "gb18030", "zh_CN.UTF-8"),
    ],
)
@pytest.mark.parametrize("text", ["name,str\n{},4\n", ENGLISH + "{},foe,4\n"], ids=["alone", "among English"])
def test_unicode_and_the_regions_code_page_are_read(name, encoding, setting, text, bring, region):
    region(setting)
    assert f"“{name}”" in shell(*bring("foes.csv", text.format(name).encode(encoding)))
    assert name in library("dreamscape")


def test_windows_gives_its_own_code_page(bring, region):
    region("", "cp1250")
    assert shell_json(*bring("a.csv", "name\nŁucznik\n".encode("cp1250")))["encoding"] == "cp1250"


@pytest.mark.parametrize(
    ("name", "encoding"), [("Skřet", "cp1250"), ("Гоблин", "cp1251"), ("Björn", "mac-roman")]
)
def test_a_file_from_another_region_is_shown_as_read_and_can_be_read_again(name, encoding, bring):
    before, arguments = library("dreamscape"), bring("a.csv", f"name,str\n{name},4\n".encode(encoding))
    garbled = name.encode(encoding).decode("cp1252")
    said = shell(*arguments)
    assert f"Western European text (cp1252), which gives “{garbled}”" in said and "--encoding" in said
    shell("library", "undo", "--game", "dreamscape")
    shell(*arguments, "--encoding", encoding)
    assert library("dreamscape").keys() - before.keys() == {name}


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_toml_and_scripts_are_read_as_spreadsheets_are(encoding, bring):
    shell(*bring("a.toml", '[[foe]]\r\nname = "Hélène Ñandú"\r\n'.encode(encoding)))
    assert "Hélène Ñandú" in library("dreamscape")
    fight, script = Fight("dreamscape"), "# Nothing to see.\r\n" * 1000 + "add Zoë str=1\r\nadd René str=1"
    result = attempt("do", "Test", stdin=script.encode(encoding))
    assert sorted(fight.order) == ["René", "Zoë"]
    assert ("Western European" in result.err) == (encoding == "cp1252")


def test_a_scripts_encoding_can_be_named():
    fight, script = Fight("dreamscape"), "add Skřet str=1\n".encode("cp1250")
    assert "no encoding" in refusal("do", "Test", "--encoding", "klingon", stdin=script)
    shell("do", "Test", "--encoding", "cp1250", stdin=script)
    assert fight.order == ["Skřet"]


def test_a_line_from_a_pipe_is_run_before_the_next_is_written():
    Fight("dreamscape")
    arguments = [sys.executable, "-m", "tracker", "do", "Test"]
    with subprocess.Popen(arguments, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for name in ("Imp", "Zoë"):
            process.stdin.write(f"add {name} str=1\n".encode())
            process.stdin.flush()
            assert f"{name} joins" in process.stdout.readline().decode()


@pytest.mark.parametrize(
    ("encoding", "says"), [("utf-8", "not utf-8 text"), ("klingon", "no encoding"), ("hex", "no encoding")]
)
def test_a_wrong_encoding_is_refused(encoding, says, bring):
    assert says in refusal(*bring("a.csv", "name,str\nZoë,4\n".encode("cp1252"), "--encoding", encoding))


@pytest.mark.parametrize(
    "rest",
    ['"Ork,4\nElf,5\n', 'Ork,"4', 'Ork,4,"big\nElf,5,"small"\n', '"Ork,4\n' + "Elf,5\n" * 30_000],
    ids=["middle", "end", "closed by the next", "long"],
)
def test_a_quote_that_is_never_closed(rest, bring):
    assert "Line 3 opens a quote" in refusal(*bring("a.csv", "name,str,notes\nImp,3\n" + rest))
    assert "Imp" not in library("dreamscape")


def test_quotes_that_are_closed(bring):
    said = shell(*bring("a.csv", 'str,name\n"3" ,"Old\nImp"\n4,Ork 6" tall\n'))
    assert {"Old Imp", 'Ork 6" tall'} <= set(library("dreamscape"))
    assert "quotes join" not in said


@pytest.mark.parametrize("rows", ['Imp,3,"\nOrk,4,"\n', 'Imp,",sly\nOrk,",big\n'])
def test_ditto_marks_never_swallow_a_row(rows, bring):
    assert "Line 2 has a ditto mark" in refusal(*bring("a.csv", "name,str,notes\n" + rows))


def test_a_note_whose_lines_look_like_rows_is_named(bring):
    assert "join into one row: 2 to 3" in shell(*bring("a.csv", 'name,notes\nImp,"Sly\nOrk, his friend"\n'))


@pytest.mark.parametrize(
    "name", ["\u200b", "\u200d \u2060", "\u3164", "\ufe0f", "\u2800", "\u00ad"], ids=ascii
)
def test_an_invisible_name_is_refused(name, bring):
    assert "give the combatant a name" in refusal(*bring("a.csv", f"name,str\n{name},3\n"))
    assert "invisible" in refusal(*bring("a.toml", f'[[foe]]\nname="{name}"\n'))
    assert "invisible" in Fight("dreamscape").refuses(f'add "{name}"')


def test_joiners_stay_and_stray_marks_go(bring):
    shell(*bring("a.csv", "name,str\n👩\u200d🔬,3\nImp\u200b,\u200b4\n"))
    cards = library("dreamscape")
    assert (cards["👩\u200d🔬"]["stats"]["str"], cards["Imp"]["stats"]["str"]) == (3, 4)


def test_a_lone_hard_space_is_not_shown_as_an_example_of_the_encoding(bring):
    assert "Read as utf-8 text.\n" in shell(*bring("a.csv", "Name,STR\nImp,\u00a0\nOrk,3\n"))
