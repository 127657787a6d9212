"""A phone's sheet is the character as they are now, whatever is on the GM's screen."""

import pytest

from scripts.phones import Phone
from tests.helpers import Fight, shell
from tests.web.sharing import SharingKeys, added, call, gauges, verbs
from tracker import games

MILL = ("party Wayfarers", "add Goblin", "start", "damage Torvald 7")


@pytest.fixture
def gm(share):
    return share(Fight("dreamscape", *MILL))


@pytest.fixture
def torvald(gm):
    return gm.seat("Torvald")


def everywhere(phone):
    """Torvald's HP on his sheet, in the order, and on a television."""
    with phone.listen("/events?tv") as stream:
        views = phone.snapshot["view"], stream.snapshot()["view"]
    rows = [who for view in views for who in view["combatants"] if who["name"] == "Torvald"]
    (figures,) = {gauges(phone)["HP"], *("{now}/{max}".format_map(who["tracks"]["hp"]) for who in rows)}
    assert len(rows) == 2
    return figures


def test_after_the_end_it_follows_the_library(gm, torvald):
    gm.command("end")
    assert everywhere(torvald) == "11/18" and call(torvald) == "The fight is over" and not verbs(torvald)
    shell("party", "Wayfarers", "rest", "--game", "dreamscape")
    assert everywhere(torvald) == "18/18"
    gm.back().open_home()
    assert everywhere(torvald) == "18/18" and call(torvald) == "Between fights"
    shell("party", "Wayfarers", "damage Torvald 1", "--game", "dreamscape")
    assert everywhere(torvald) == "17/18"


def test_a_wound_that_is_left_behind_is_gone(gm, torvald):
    gm.command("end").back().command("leave Torvald hp")
    assert everywhere(torvald) == "18/18"


def test_from_home_a_fight_under_way_still_counts_until_they_move_on(gm, torvald):
    gm.open_home()
    assert everywhere(torvald) == "11/18"
    shell("party", "Wayfarers", "damage Torvald 1", "--game", "dreamscape")
    assert everywhere(torvald) == "17/18"


def test_from_home_a_hidden_character_is_still_shown_to_their_own_player_alone(gm, torvald):
    tamsin, newcomer = gm.seat("Tamsin"), gm.table.phone()
    gm.command("hide Tamsin", "damage Tamsin 3").open_home()
    with torvald.listen("/events?tv") as stream:
        assert "Tamsin" not in str((stream.snapshot(), torvald.snapshot, newcomer.snapshot))
    assert newcomer.post("/seat", "Tamsin").status == 422
    assert gauges(tamsin)["HP"] == "12/15" and len(tamsin.snapshot["view"]["combatants"]) == 4


def test_in_a_fight_without_them_they_keep_their_sheet(gm, torvald):
    gm.command("end").back().open_home().new_fight("two-selves", "Other")
    assert call(torvald) == "Torvald is not in this fight" and gauges(torvald)["HP"] == "11/18"


def test_next_week_sharing_starts_from_home_and_seats_are_given_there():
    fight = Fight("dreamscape", *MILL, "end")
    shell("party", "Wayfarers", "heal Torvald 2", "--game", "dreamscape")
    gm = SharingKeys(fight)
    with gm.table:
        phone = Phone(gm.open_home().open_sharing().invite).enter()
        phone.post("/seat", "Torvald")
        assert "Torvald asks for a seat" in gm.words
        gm.take()
        assert everywhere(phone) == "13/18"
        assert "chosen in a fight" in gm.press("d").words


def test_things_the_purse_and_the_chronicle_can_be_read_without_their_secrets(gm, torvald):
    gm.command('give Torvald Poison alias="Red vial" 2', "purse Poison 1 from=Torvald", "purse coin 40")
    gm.command("tag Torvald cursed str=-3 secret lasting", "note Torvald TRAITOR", "memo AMBUSH", "end")
    gm.back().open_home()
    (chapter, *_) = chapters = torvald.post("/chronicle").json["chapters"]
    assert torvald.snapshot["party"] == {"name": "Wayfarers", "purse": ["Red vial", "coin ×40"]}
    assert chapter["heading"].endswith("Test") and "HP 18/18 → 11/18" in chapter["changes"]["Torvald"]
    assert "Red vial" in str(torvald.snapshot["sheet"])
    shown = str([torvald.snapshot, chapters])
    assert not [word for word in ("Poison", "cursed", "TRAITOR", "AMBUSH") if word in shown]
    assert torvald.post("/chronicle", skipping=len(chapters)).json == {}
    assert gm.table.phone().post("/chronicle").status == 404


def test_a_fight_that_is_being_prepared_shows_nothing_from_home(gm, torvald):
    gm.command("end").back().open_home()
    before = torvald.snapshot
    Fight("dreamscape", "party Wayfarers", "add Dragon", "damage Torvald 2", name="Lair")
    assert torvald.snapshot == before


def test_a_damaged_library_leaves_the_fights_copy(gm, torvald, home):
    gm.command("end").back()
    (home / "library" / "dreamscape.json").write_text("{", encoding="utf-8")
    assert gauges(torvald)["HP"] == "11/18"


@pytest.mark.parametrize("key", [*games.KEYS, "lantern"])
def test_in_every_game(share, key):
    game = games.load(key) if key in games.KEYS else None
    track = game.first_track if game else "hp"
    lines = f"add Ann pc {track}.max=9", "keep-party Us", "add Rat", "start", "damage Ann 2"
    gm = share(Fight(added(key), *lines))
    ann = gm.seat("Ann")
    gm.command("end").back().open_home()
    assert "7/9" in gauges(ann).values()
    shell("party", "Us", "heal Ann 1", "--game", key)
    assert "8/9" in gauges(ann).values() and ann.snapshot["party"]["name"] == "Us"
