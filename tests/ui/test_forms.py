"""Editing a sheet in the form."""

import pytest

from tests.helpers import Fight, Keys


def test_forms_add_and_edit_in_mid_fight(mill):
    mill.add("Imp").choose("Foe").press("e").set_field("STR", 6)
    mill.next_section().next_section().next_section().confirm().enter("Fork")
    mill.type_value("2d4+STR").go_to("Ranged").next_choice().back()
    imp = mill.fight.who("Imp")
    assert (imp["stats"]["str"], imp["items"]) == (
        6,
        [{"kind": "weapon", "name": "Fork", "damage": "2d4+STR", "ranged": 1}],
    )
    assert mill.up().discard_item().fight.who("Imp")["items"] == []


def test_a_bad_value_in_a_form_is_refused_and_stays_to_be_fixed(mill):
    assert "whole number" in mill.edit_sheet("Brann").set_field("STR", "x").screen
    assert mill.backspace().type_value(8).fight.who("Brann")["stats"]["str"] == 8


def test_escape_keeps_what_was_typed_in_a_form_and_changing_side_keeps_wounds(mill):
    mill.damage("Goblin 1", 4).edit_sheet("Goblin 1")
    mill.go_to("Side").next_choice().next_choice()
    mill.go_to("STR").type_text(9).back()
    goblin = mill.fight.who("Goblin 1")
    assert (goblin["side"], goblin["tracks"]["hp"], "Order" in mill.screen) == (
        "ally",
        {"now": 17, "max": 21},
        True,
    )


@pytest.mark.parametrize("polled", [True, False])
def test_a_form_closes_when_another_window_takes_its_subject(mill, polled):
    mill.command("add Imp").edit_sheet("Imp")
    mill.fight.do("undo")
    if polled:
        mill.stack.catch_up()
    else:
        mill.set_field("STR", 9)
    assert "Another window took them" in mill.screen


def test_a_label_after_e_is_not_a_new_name_for_whoever_was_just_added():
    app = Keys(Fight("dreamscape", "add Torvald")).command("add Rat").press("e1")
    assert "Torvald" in app.screen.splitlines()[0]
    assert app.back().fight.order == ["Torvald", "Rat"]
    assert app.press("2et2⏎").back().fight.order == ["Torvald", "Ratt2"]
