import pytest

from tests.helpers import ROOT, Fight, library, refusal, shell

ENGLISH = (ROOT / "examples" / "dreamscape.csv").read_text(encoding="utf-8").replace("Zoë", "Zoe")


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Zoë", "cp1252"),
        ("Zoë Lüré-Teçvübô", "utf-8"),
        ("Zoë 饯玖皇厂 👩‍🔬", "utf-8"),
        ("Zoë", "utf-16-le"),
        ("René", "cp1252"),
        ("Großer Bär", "cp1252"),
        ("D’Arc", "cp1252"),
        ("Баба Яга", "cp1251"),
        ("Гоблин", "cp1251"),
        ("Гоблин", "utf-16"),
        ("Гоблин 竜", "utf-16-be"),
        ("Gruñón", "cp1252"),
        ("ゴブリンの王", "cp932"),
    ],
)
@pytest.mark.parametrize("text", ["name,str\n{},4\n", ENGLISH + "{},foe,4\n"], ids=["alone", "among English"])
def test_code_pages(name, encoding, text, bring):
    shell(*bring("foes.csv", text.format(name).encode(encoding)))
    assert name in library("dreamscape")


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Skřet", "cp1250"),
        ("Łucznik", "cp1250"),
        ("Μέδουσα", "cp1253"),
        ("Björn", "mac-roman"),
        ("고블린", "cp949"),
    ],
)
def test_a_doubtful_encoding_is_not_stored_until_it_is_named(name, encoding, bring):
    before, arguments = library("dreamscape"), bring("a.csv", f"name,str\n{name},4\n".encode(encoding))
    said = refusal(*arguments)
    assert "encoding is in doubt" in said and name in said and "--encoding" in said
    assert library("dreamscape") == before
    shell(*arguments, "--encoding", encoding)
    assert name in library("dreamscape")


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


def test_ditto_marks_that_swallow_a_row_are_named(bring):
    assert "join into one row: 2 to 3" in shell(*bring("a.csv", 'name,str,notes\nImp,3,"\nOrk,4,"\n'))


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
