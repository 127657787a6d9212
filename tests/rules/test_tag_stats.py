"""Tags that change stats."""

import pytest

from tests.table import Table


@pytest.fixture
def duel():
    lines = ["add Kell pc str=5 acu=4 init=9", "weapon Kell Axe damage=1d6+STR", "add Ogre str=20 init=1"]
    return Table("dreamscape", *lines, "start")


def test_derived_values_and_sums_follow_until_the_tag_ends(duel):
    assert "STR +2" in duel.do("tag Kell mighty 1 str=+2")
    assert duel.track("Kell").max == 18
    assert "d6[3] + STR 7 = 10" in duel.do("attack Ogre defend=none", answers=[15, 3])
    duel.do("next", "next")
    assert (duel.who("Kell").stats["str"], duel.track("Kell").max) == (5, 14)


@pytest.mark.parametrize(
    ("game", "stat"), [("dreamscape", "acu"), ("dreaming-awake", "dexterity"), ("two-selves", "unarmed")]
)
def test_the_odds_are_those_of_someone_with_that_stat(game, stat):
    tagged, born = (Table(game, f"add A pc {stat}={n} init=9", "add B init=1", "start") for n in (2, 5))
    assert tagged.odds("attack B") != born.odds("attack B")
    tagged.do(f"tag A keen {stat}=+3")
    assert tagged.odds("attack B") == born.odds("attack B")


def test_tags_add_up_stay_in_bounds_and_leave_no_trace(duel):
    before = duel.who("Kell").stats
    duel.do("tag Kell weak str=-9", "tag Kell lucky luck=+1 strength=+1")
    assert (duel.who("Kell").stats["str"], duel.who("Kell").stats["luck"]) == (0, 1)
    duel.do("untag Kell weak")
    assert duel.who("Kell").stats["str"] == 6
    duel.do("untag Kell lucky")
    assert duel.who("Kell").stats == before


def test_an_edit_under_a_tag_is_to_their_own_stat(duel):
    duel.do("tag Kell mighty str=+2")
    assert "STR 5 → 9" in duel.do("set Kell str=9") and duel.who("Kell").stats["str"] == 11
    duel.do("untag Kell mighty")
    assert duel.who("Kell").stats["str"] == 9


def test_the_end_of_a_tag_fells_nobody(duel):
    duel.do("tag Kell mighty str=+5", "damage Kell 20", "untag Kell mighty")
    assert (duel.now("Kell"), duel.who("Kell").down) == (1, False)


def test_renewing_keeps_the_change_and_new_figures_replace_it(duel):
    duel.do("tag Kell mighty 1 str=+2", "tag Kell mighty 3")
    assert duel.who("Kell").stats["str"] == 7
    duel.do("tag Kell mighty acu=+1")
    assert (duel.who("Kell").stats["str"], duel.who("Kell").stats["acu"]) == (5, 5)


def test_a_weapon_or_a_spell_applies_one(duel):
    duel.do("weapon Kell Axe tag=sapped tag.str=-4")
    duel.do("attack Ogre defend=none", answers=[15, 1])
    assert duel.who("Ogre").stats["str"] == 16


def test_the_dream_self_is_changed_too():
    table = Table("two-selves", "add Noor pc physical=6 dream.physical=9", "tag Noor giant physical=+3")
    assert (table.who("Noor").stats["physical"], table.who("Noor").stats["dream.physical"]) == (9, 12)
