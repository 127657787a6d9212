"""A party's conditions hold in all of its fights."""

import pytest

from tests.helpers import Saved, refusal, shell
from tests.library.test_across_fights import Campaign
from tracker import games


@pytest.fixture(params=games.BOOKS)
def us(request):
    return Campaign(request.param, "shell")


def listed(name):
    return Saved(name).do("condition").splitlines()


def test_they_reach_the_party_at_the_end_and_prepared_fights_keep_their_own_on_top(us):
    us.fight("Prepared", "condition dazed skip", "tag Imp prone")
    us.fight("A", "start", "condition prone bonus=-2", "end")
    assert listed("Prepared") == ["dazed: loses turns", "prone: -2 to rolls"]
    assert "-2 to rolls" in us.fight("B", "tag Imp prone")
    assert "prone (-2 to rolls)" in us.party_screen().words
    assert "prone" not in us.chronicle()
    us.do("A", "undo")
    assert listed("Prepared") == ["dazed: loses turns"]


def test_they_are_changed_and_removed_between_fights(us):
    us.between("condition prone bonus=-2", "condition dazed skip", "condition prone bonus=-4")
    us.between("condition dazed remove")
    us.fight("A")
    assert listed("A") == ["prone: -4 to rolls"]


def test_two_laptops_combine_them(us, on, carry):
    on("a")
    us.between("condition prone bonus=-2")
    on("b")
    us.between("condition dazed skip")
    carry("a", "b")
    assert us.between("condition").splitlines() == ["dazed: loses turns", "prone: -2 to rolls"]


def test_they_survive_export(us, on, tmp_path):
    us.between("condition cursed bonus=-1 defenceless lasting")
    shell("library", "export", tmp_path / "out.toml", "--game", us.game)
    on("other")
    shell("library", "import", tmp_path / "out.toml", "--game", us.game, "--replace")
    assert us.between("condition").strip() == "cursed: -1 to rolls, no defence, lasting"


def test_a_file_cannot_give_one_a_length(bring):
    text = '[[party]]\nname = "Us"\nconditions = [{ name = "prone", bonus = -2, rounds = 2 }]\n'
    assert "takes no rounds" in refusal(*bring("a.toml", text))
