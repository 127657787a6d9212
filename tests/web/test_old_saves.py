"""Fights from before an action recorded its players' rolls can be shared and played on."""

import shutil

import pytest

from tests.helpers import ROOT, Saved
from tests.web.sharing import rolls

FROZEN = ROOT / "tests" / "frozen"
SAVES = sorted(FROZEN.glob("*/*/saves/*.json"))


@pytest.mark.parametrize("path", SAVES, ids=lambda path: str(path.relative_to(FROZEN)))
def test_each_player_has_their_sheet_and_the_players_log(share, home, path):
    shutil.copytree(path.parent.parent, home)
    fight = Saved(path.stem)
    gm = share(fight)
    for name in gm.table.phone().snapshot.get("characters", []):
        phone = gm.seat(name)
        assert phone.snapshot["sheet"]["lines"]
        assert "format-3" in path.parts or not rolls(phone)  # The earlier formats kept no player's own rolls.
        assert phone.snapshot["view"]["log"] == fight.players["log"]
        assert phone.post("/chronicle").status == 200
    assert gm.table.phone().snapshot["view"]["round"] == fight.players["round"]
