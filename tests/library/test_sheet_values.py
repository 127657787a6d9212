"""Every value on a sheet goes through the timeline, whichever values there are."""

import pytest

from tests.helpers import Fight, shell
from tracker import games
from tracker.model.sheet import PLAIN_VALUES, Sheet
from tracker.rules.sheets.sheet import common_fields


def test_a_sheet_has_nothing_that_the_timeline_does_not_know():
    """Anything but a text or a number needs its own lines in `differences.py` and `applying.py`."""
    known = {"side", "stats", "traits", "items", "tracks", "tags", "shifted", "used_up"}
    assert set(Sheet.__struct_fields__) == known | set(PLAIN_VALUES)


@pytest.mark.parametrize("key", [key for key in PLAIN_VALUES if key != "name"])
def test_a_plain_value_is_carried_told_undone_and_exported(key, tmp_path):
    game = ("--game", "dreamscape")
    field = next(field for field in common_fields(games.load("dreamscape")) if field.key == key)
    value = field.choices[-1] if field.choices else "7"

    def exported():
        shell("library", "export", tmp_path / "all.toml", "--replace", *game)
        return (tmp_path / "all.toml").read_text(encoding="utf-8")

    before = exported()
    fight = Fight("dreamscape", "party Wayfarers", "start", f"set Torvald {key}={value}", "end")
    history = shell("library", "history", "Torvald", *game)
    assert field.label in history and f"→ {value}" in history
    assert exported().count(f"\n{key} = ") == before.count(f"\n{key} = ") + 1
    fight.do("undo")
    assert exported() == before
