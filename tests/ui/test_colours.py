"""Terminals with few colours."""

import pytest
from rich.color import ColorSystem

from scripts.terminal import Terminal
from tests.helpers import Fight
from tracker.ui.kit.theme import PALETTES, Theme

ROLES = ("text", "dim", "faint", "accent", "party", "good", "warn", "bad", "mana")


@pytest.mark.parametrize("name", PALETTES)
@pytest.mark.parametrize("system", [ColorSystem.STANDARD, ColorSystem.EIGHT_BIT])
def test_the_roles_and_bands_differ(name, system):
    theme = Theme(name, {}, has_sixteen=system == ColorSystem.STANDARD)

    def look(key):
        style = theme[key]
        ink, paper = style.color.downgrade(system).number, style.bgcolor.downgrade(system).number
        assert ink != paper, key
        return ink, paper, style.reverse, style.underline

    assert len({look(role) for role in ROLES}) == len(ROLES)
    assert len({look(key) for key in ("text", "text/cursor", "text/turn")}) == 3
    assert all(look(f"{role}/{band}") for role in ROLES for band in ("cursor", "turn", "bar"))
    assert look("caret") != look("text") and look("caret/cursor") != look("text/cursor")


def test_a_terminal_with_sixteen_colours(home):
    Fight.demo("dreamscape")
    with Terminal(home=home, env={"TERM": "xterm", "COLORTERM": ""}) as app:
        app.wait_for("Brann's turn").type(" ").wait_for("Mira's turn")
        inks = {cell.fg for row in app.screen.buffer.values() for cell in row.values()}
        assert {"brightblue", "brightgreen", "brightmagenta", "white"} <= inks
        assert b"38;" not in app.output
