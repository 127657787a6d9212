import datetime

import pytest

from tests.helpers import library, refusal, shell
from tests.library.spreadsheets import Merged, as_csv, as_ods, as_xlsx, edited

MAKERS = {"csv": as_csv, "xlsx": as_xlsx, "ods": as_ods}
any_file = pytest.mark.parametrize("ending", MAKERS)
workbooks = pytest.mark.parametrize("ending", ["xlsx", "ods"])


@pytest.fixture
def table(bring, ending):
    return lambda *rows, **sheets: bring(f"a.{ending}", MAKERS[ending](rows, **sheets))


def card(name):
    return library("dreamscape")[name]


@any_file
@pytest.mark.parametrize(("title", "error"), [("STR", "#REF!"), ("HP", "#DIV/0!"), ("Weapon", "#N/A")])
def test_an_error_is_refused_with_its_cell(title, error, table):
    said = refusal(*table(["Name", title], ["Imp", 3], ["Ork", error]))
    assert f"cell B3, under “{title}”, holds the error “{error}”" in said


@any_file
def test_an_error_is_no_name_and_does_not_matter_where_unused(table):
    assert "cell A3" in refusal(*table(["Name", "STR"], ["Imp", 3], ["#REF!", ""]))
    assert "Imported 1" in shell(*table(["Name", "STR", "Loot"], ["Imp", 3, "#REF!"], ["Total", "#REF!", ""]))


@workbooks
@pytest.mark.parametrize(("row", "cell"), [(["Ork", "=1+2"], "B3"), (["=A1", "=B1"], "A3")])
def test_a_formula_with_no_value_is_refused(row, cell, table):
    said = refusal(*table(["Name", "STR"], ["Imp", 3], row))
    assert f"cell {cell}" in said and "formula with no value" in said


def test_the_value_that_a_formula_was_saved_with(bring):
    book = as_xlsx([["Name", "HP"], ["Ork", "=1.1*50"]])
    empty = b"<v />"
    shell(*bring("a.xlsx", edited(book, empty, b"<v>55.000000000000007</v>")))
    assert card("Ork")["tracks"]["hp"]["max"] == 55
    assert "formula with no value" in refusal(*bring("b.xlsx", edited(book, empty, b"<v>0</v>")))
    blank = edited(edited(book, empty, b"<v></v>"), b'<c r="B2"', b'<c r="B2" t="str"')
    assert "Imported 1" in shell(*bring("c.xlsx", blank, "--replace"))


@any_file
def test_noise_in_a_number_is_dropped_but_a_fraction_is_not(table):
    shell(*table(["Name", "HP", "STR"], ["Ork", 1.1 * 50, 0.1 + 0.7 + 2.2 - 1e-15]))
    assert (card("Ork")["tracks"]["hp"]["max"], card("Ork")["stats"]["str"]) == (55, 3)
    assert "whole number" in refusal(*table(["Name", "HP"], ["Imp", 55.0001]))


@any_file
def test_a_cell_with_no_value_is_named(table):
    said = shell(*table(["Name", "STR", "HP", "Weapon"], ["Imp", "n/a", "-", "none"], ["Ork", 4, 9, "N/A"]))
    assert "left at the default: B2 (“n/a”), C2 (“-”) and D3 (“N/A”)." in said
    assert not card("Imp")["items"] and not card("Ork")["items"]


def test_a_cell_that_became_a_date_is_refused(bring):
    book = as_xlsx([["Name", "Weapon"], ["Imp", datetime.date(2024, 1, 6)]])
    assert "cell B2, under “Weapon”, has become the date" in refusal(*bring("a.xlsx", book))


@workbooks
def test_each_row_and_column_of_a_merged_cell_takes_its_value(table):
    said = shell(
        *table(
            [Merged("My foes", columns=4), None, None, None],
            [Merged("Name", rows=2), Merged("Side", rows=2), Merged("Stats", columns=2), None],
            [None, None, "STR", "ACU"],
            [Merged("Act One", columns=4), None, None, None],
            ["Ann", Merged("pc", rows=4), Merged(7, columns=2), None],
            ["Bo", None, 2, 3],
            ["", None, "", ""],
            ["Cy", None, 4, 5],
        )
    )
    assert "Imported 3" in said and "4 (“Act One”)" in said
    assert [card(name)["kind"] for name in ("Ann", "Bo", "Cy")] == ["character"] * 3
    assert (card("Ann")["stats"]["str"], card("Ann")["stats"]["acu"]) == (7, 7)


@workbooks
def test_a_hidden_sheet_is_skipped_and_named(table):
    said = shell(*table(["Name", "STR"], ["Imp", 3], hidden=[["Name", "STR"], ["Imp", 9], ["Ork", 1]]))
    assert "Imported 1 entry" in said and "Hidden sheets, which were skipped: Old." in said
    assert card("Imp")["stats"]["str"] == 3


@any_file
def test_a_row_with_only_a_name_is_a_combatant_unless_it_is_a_heading(table):
    header = ["Name", "STR"]
    rows = [["Villains", ""], ["Imp", 3], ["Rat", ""], ["Act Two", ""], header, ["Cellar:", ""], ["Ork", 4]]
    said = shell(*table(header, *rows))
    assert "Imported 3" in said and card("Rat")["kind"] == "foe"
    assert "given default figures: 4 (“Rat”)." in said
    assert "2 (“Villains”), 5 (“Act Two”), 6 (“Name”) and 7 (“Cellar:”)" in said


FAR_ROW = (
    b'<table:table-row table:number-rows-repeated="1000000"><table:table-cell office:value-type="float"'
    b' office:value="1" table:number-columns-repeated="90"/></table:table-row></table:table>'
)


@pytest.mark.parametrize(
    ("ending", "old", "new"),
    [
        ("xlsx", b"</sheetData>", b'<row r="1000000"><c r="CL1000000"><v>1</v></c></row></sheetData>'),
        ("ods", b"</table:table>", FAR_ROW),
    ],
    ids=["xlsx", "ods"],
)
def test_a_cell_far_away_is_refused_before_loading(ending, old, new, bring, monkeypatch):
    monkeypatch.setattr("tracker.library.exchange.spreadsheets.workbook.CalamineWorkbook", None)
    book = edited(MAKERS[ending]([["Name"], ["Imp"]]), old, new)
    assert "too large" in refusal(*bring(f"far.{ending}", book))


def test_the_empty_rows_that_pad_an_ods_do_not_count(bring):
    padding = FAR_ROW.replace(b'office:value-type="float" office:value="1"', b"")
    assert "Imported 1" in shell(
        *bring("a.ods", edited(as_ods([["Name"], ["Imp"]]), b"</table:table>", padding))
    )


@workbooks
def test_a_damaged_workbook_is_refused(ending, bring):
    book = MAKERS[ending]([["Name"], ["Imp"]])
    for damaged in (book[:-40], edited(book, b"Imp", b"<Imp")):
        assert "not a workbook that can be read" in refusal(*bring(f"a.{ending}", damaged))
