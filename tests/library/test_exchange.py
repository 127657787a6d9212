import csv
import io

import pytest

from tests.helpers import ROOT, Fight, Keys, library, refusal, shell
from tests.library.spreadsheets import as_csv, as_ods, as_xlsx

ROWS = [
    ["Name", "STR", "ACU", "Side", "Weapon", "Armour"],
    ["Zoë", 7, 4, "pc", "Sword", "Mail"],
    ["Gruñón, the Élder", 5, 2, "foe", "Whip 1d4+2", ""],
    ["Kobold", 2, 4, "", "Sling", "2"],
]


CLEAN = as_csv(ROWS)
FORMS = {
    "semicolons.csv": as_csv(ROWS, ";").encode(),
    "tabs.tsv": as_csv(ROWS, "\t").encode(),
    "bom-crlf.csv": as_csv(ROWS, newline="\r\n").encode("utf-8-sig"),
    "old-mac.csv": as_csv(ROWS, newline="\r").encode(),
    "utf-16.txt": as_csv(ROWS, "\t").encode("utf-16"),
    "windows.csv": as_csv(ROWS, ";").encode("cp1252"),
    "full-names.csv": CLEAN.replace("Name,STR,ACU", " MONSTER ,Strength,accuracy")
    .replace("Armour", "armor")
    .encode(),
    "reordered.csv": as_csv([row[::-1] for row in ROWS]).encode(),
    "title.csv": ("sep=,\nMy foes, 2nd draft\n\n" + CLEAN).encode(),
    "gaps.csv": CLEAN.replace("\n", "\n\n,,,,,\n").encode(),
    "decimals.csv": CLEAN.replace(",7,", ",7.0,").encode(),
    "exponent.csv": CLEAN.replace(",7,", ",7.00E+00,").encode(),
    "full-width.csv": CLEAN.replace(",7,", ",７,").replace(",pc,", ",ｐｃ,").encode(),
    "fenced.csv": f"```csv\n{CLEAN}```\n".encode(),
    "coloured.csv": CLEAN.replace("Kobold", "\x1b[32mKobold\x1b[0m").encode(),
    "extra.csv": as_csv([[*row, "Bounty" if row is ROWS[0] else "3 gp"] for row in ROWS]).encode(),
    "headings.csv": as_csv(
        [*ROWS[:2], ["Villains", "", "", "", "", ""], ROWS[0], *ROWS[2:], ["Total", 14, 10, "", "", ""]]
    ).encode(),
    "book.xlsx": as_xlsx([["Foes"], [], *ROWS]),
    "book.ods": as_ods(ROWS),
}


def test_a_clean_file(bring):
    assert "Imported 3 entries" in shell(*bring("foes.csv", CLEAN))
    cards = library("dreamscape")
    assert (cards["Zoë"]["kind"], cards["Zoë"]["stats"]["str"], cards["Zoë"]["items"][0]["damage"]) == (
        "character",
        7,
        "1d6+STR",
    )
    assert cards["Gruñón, the Élder"]["items"] == [{"kind": "weapon", "name": "Whip", "damage": "1d4+2"}]
    assert cards["Kobold"]["items"][1]["offset"] == 2


@pytest.mark.parametrize("name", FORMS)
def test_files_as_people_save_them_give_the_same_library(name, bring, tmp_path, monkeypatch):
    said = shell(*bring(name, FORMS[name]))
    assert ("Unused columns: Bounty" in said) == (name == "extra.csv")
    found = library("dreamscape")
    monkeypatch.setenv("DREAMTRACK_HOME", str(tmp_path / "clean"))
    shell(*bring("clean.csv", CLEAN))
    assert found == library("dreamscape")


TYPED = '[[foe]]\nname = "D’Arc"\nstr = 7\nnote = "“Run”, he says # twice"\n'


@pytest.mark.parametrize(
    "text",
    [
        TYPED.replace("\n", "\r"),
        f"```toml\n{TYPED}```\n",
        TYPED.replace(" = ", "\u00a0=\u00a0"),
        TYPED.replace('"D’Arc"', "“D’Arc”"),
        TYPED.replace('"D’Arc"', "‘D’Arc’ # Don't ask"),
    ],
    ids=["old Mac", "fenced", "hard spaces", "curly quotes", "single curly quotes"],
)
def test_toml_as_editors_leave_it(text, bring, tmp_path):
    shell(*bring("a.toml", text))
    assert library("dreamscape")["D’Arc"]["stats"]["str"] == 7
    shell("library", "export", tmp_path / "out.toml", "--game", "dreamscape")
    assert 'note = "“Run”, he says # twice"' in (tmp_path / "out.toml").read_text("utf-8")


def test_a_track_column_is_its_maximum_and_unknown_gear_is_named(bring):
    said = shell(*bring("foes.csv", "Name,HP,Weapon,Damage\nTroll,40,Fists,2d6\nImp,9,Fork,\n"))
    cards = library("dreamscape")
    assert (cards["Troll"]["tracks"]["hp"]["max"], cards["Troll"]["items"][0]["damage"]) == (40, "2d6")
    assert "Fork (damage 1d6)" in said


@pytest.mark.parametrize(
    ("name", "data", "says"),
    [
        ("a.csv", "Title\nname,str\nImp,3\nOrk,strong\n", "Row 4: column “str”, value “strong”"),
        ("a.csv", "name,str\nImp,3.5\n", "whole number"),
        ("a.csv", "name,str\nImp,3\n,4\n", "Row 3: column “name” is empty"),
        ("a.csv", "name,str\nImp,3\nimp,4\n", "twice"),
        ("a.csv", "name,str,strength\nImp,3,4\n", "mean the same thing"),
        ("a.csv", "name,str\nImp, the Bold,3\n", "more cells than the header"),
        ("a.csv", "who,str\nImp,3\n", "must be called Name"),
        ("a.csv", "", "It is empty"),
        ("a.csv", "name\n" + "Imp\n" * 10_001, "10,000"),
        ("a.csv", "x" * 10_000_001, "10 MB"),
        ("a.xlsx", "not a workbook", "not a workbook that can be read"),
        ("a.toml", "[[foe]\n", "not valid TOML"),
        ("a.toml", '[[foe]]\nname="Imp"\nstrr=3\n', "foe 1: Imp: There is no key “strr”; did you mean str?"),
        ("a.toml", 'game="two-selves"\n', "It is for “two-selves”"),
    ],
    ids=lambda value: value[:25],
)
def test_an_import_is_all_or_nothing(name, data, says, bring):
    before = library("dreamscape")
    assert says in refusal(*bring(name, data))
    assert library("dreamscape") == before


def test_the_gms_entries_are_never_silently_overwritten(bring):
    shell(*bring("a.csv", "name,str\nGoblin,9\n"))
    shell(*bring("a.csv", "name,str\nGoblin,9\n"))
    changed = "name,str\nGoblin,1\nImp,2\n"
    assert "--replace" in refusal(*bring("b.csv", changed))
    assert "Imp" not in library("dreamscape")
    for option, strength in (("--keep", 9), ("--replace", 1)):
        shell(*bring("b.csv", changed, option))
        assert library("dreamscape")["Goblin"]["stats"]["str"] == strength


@pytest.mark.parametrize("ending", ["toml", "csv"])
def test_what_is_exported_comes_back(game, ending, tmp_path, monkeypatch):
    for example in ("csv", "toml"):
        shell("library", "import", ROOT / "examples" / f"{game}.{example}", "--game", game)
    fight = Fight.demo(game)
    fight.do('add "=SUM(A1)" note="+1 sword"', 'add "\'@x"', 'weapon "=SUM(A1)" "-a; ""b"""', "keep all")
    if ending == "toml":
        fight.do("damage pcs 1", "hide @3", "add Roof event init=3", "keep-encounter Mine", "keep-party Ours")
    first, second = tmp_path / f"first.{ending}", tmp_path / f"second.{ending}"
    shell("library", "export", first, "--game", game)
    before = library(game)
    monkeypatch.setenv("DREAMTRACK_HOME", str(tmp_path / "elsewhere"))
    shell("library", "import", first, "--game", game)
    shell("library", "export", second, "--game", game)
    assert first.read_bytes() == second.read_bytes()
    kinds = ("foe", "character") if ending == "csv" else None
    assert all(
        card == library(game)[name] for name, card in before.items() if not kinds or card["kind"] in kinds
    )
    if ending == "csv":
        cells = [
            cell for row in csv.reader(io.StringIO(first.read_text(encoding="utf-8-sig"))) for cell in row
        ]
        assert "'=SUM(A1)" in cells and not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]


def test_a_csv_export_says_what_it_leaves_out(tmp_path):
    assert "wounds" not in shell("library", "export", tmp_path / "a.csv", "--game", "dreamscape")
    Fight("dreamscape", "add Torvald", "damage Torvald 6", "end")
    assert "wounds and tags" in shell("library", "export", tmp_path / "b.csv", "--game", "dreamscape")


def test_a_spreadsheet_heals_nobody(bring, tmp_path):
    curse = '[{name="cursed", str=-2, lasting=true}]'
    hurt = '[[character]]\nname="Ann"\nstr=7\nacu=4\nwounds={hp=6}\ntags=' + curse
    shell(*bring("a.toml", hurt))
    before = library("dreamscape")["Ann"]
    shell("library", "export", tmp_path / "out.csv", "--game", "dreamscape")
    exported = (tmp_path / "out.csv").read_text("utf-8-sig")
    shell(*bring("same.csv", exported))
    assert library("dreamscape")["Ann"] == before
    shell(*bring("edited.csv", exported.replace("Ann,pc,7,4", "Ann,pc,7,5"), "--replace"))
    after = library("dreamscape")["Ann"]
    assert after["stats"] == before["stats"] | {"acu": 5}
    assert Fight("dreamscape", "add Ann").tags("Ann") == ["cursed"]
    assert after["tracks"]["hp"] == {"now": 9, "max": 15}


def test_a_starter_that_is_replaced_is_named(bring):
    assert "In place of starter entries: Goblin." in shell(*bring("a.csv", "name,str\nGoblin,9\nImp,1\n"))


def test_export_does_not_overwrite_another_file(tmp_path):
    (mine := tmp_path / "foes.csv").write_text("my own")
    assert "already exists" in refusal("library", "export", mine, "--game", "dreamscape")
    assert mine.read_text() == "my own"


def test_import_in_the_app_has_a_preview(tmp_path):
    (tmp_path / "foes.csv").write_bytes(FORMS["extra.csv"])
    app = Keys().press("L1i")
    app.stack.paste(str(tmp_path / "foes.csv"))
    assert "Kobold" in app.press("⏎").screen and "Unused columns: Bounty" in app.screen
    assert "Kobold" not in library("dreamscape")
    assert "Imported 3" in app.press("⏎").screen
    assert "Kobold" in library("dreamscape")
