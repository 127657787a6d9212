"""Which weapon an attack uses when none is chosen."""

import pytest
from msgspec.structs import replace

from tests.helpers import ROOT, Fight, Keys
from tracker.model.action import Pending
from tracker.storage.fight_file import FightFile


def duel(game, *lines):
    people = (
        "add Ann pc init=30",
        "add Cur init=10 defend=best",
        "tag Ann sure bonus=30",
        "tag Cur hard offset=99",
    )
    return Keys(Fight(game, *people, *lines, "start"))


def last_weapon(app):
    return app.stack.opened.fight.current.traits["used"]


def test_a_weapon_with_no_ammunition_gives_way(game):
    app = duel(game, "give Ann Arrows 1", "weapon Ann Bow ammo=Arrows", "weapon Ann Club").attack("Cur")
    assert last_weapon(app) == "Bow"
    assert "(no ammo)" in app.begin_attack().screen
    assert last_weapon(app.pick("Cur")) == "Club"


def test_an_empty_crossbow_gives_way_until_it_is_reloaded():
    app = duel("dreamscape", "weapon Ann Crossbow reload=1", "weapon Ann Club").attack("Cur")
    assert "Crossbow (unloaded)" in app.begin_attack().screen
    assert last_weapon(app.pick("Cur")) == "Club"
    assert "Crossbow hits" in app.press("R").attack("Cur").fight.log.split("reloads")[1]


def test_with_nothing_but_an_empty_crossbow_reloading_is_offered():
    app = duel("dreamscape", "weapon Ann Crossbow reload=1").attack("Cur").begin_attack()
    assert "[Crossbow (unloaded)]" in app.screen and "R reload" in app.footer
    assert "Ann reloads Crossbow" in app.press("R").fight.log


@pytest.fixture
def broken():
    return duel("dreaming-awake", "weapon Ann Sabre", "weapon Ann Dirk", "weapon Ann Sabre broken")


def test_a_carried_weapon_takes_over_from_a_broken_one(broken):
    assert "Ann draws Dirk" in broken.attack("Cur").fight.log


def test_an_attack_that_recorded_no_weapon_is_run_again_with_the_one_it_had(broken):
    opened = broken.attack("Cur").stack.opened
    old = FightFile(ROOT / "tests/frozen/format-1/campaign/saves/Amending.json").load().past.last.action
    as_migrated = replace(opened.last.action, meaning=old.meaning, flags=old.flags)
    run = opened.engine.run(opened.state, Pending(as_migrated), again=True)
    assert run.fight.current.traits["used"] == "fist"
