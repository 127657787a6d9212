"""The end of a fight, and the party between fights."""

import pytest

from tests.helpers import Fight, Keys, Saved, library, shell, shell_json, split_keys
from tests.storage.test_faults import take_report
from tracker import games
from tracker.ui.campaign.party import PartyScreen

GAME = ("--game", "dreamscape")


def torvald():
    return library("dreamscape")["Torvald"]


def hp():
    return torvald()["tracks"]["hp"]["now"]


def things():
    return {item["name"]: item["count"] for item in torvald()["items"] if item["kind"] == "thing"}


@pytest.fixture
def ended():
    lines = ["party Wayfarers", "add 2 Goblin", "give gob* coin 6", "start", "damage Torvald 7"]
    fight = Fight("dreamscape", *lines, "weapon Torvald Flame damage=2d6", "damage foes 99")
    return Keys(fight).press("E")


def test_the_end_gives_the_figures_and_each_change_before_and_after(ended):
    for text in ("The party won against Goblin ×2", "Goblin ×2 0 22", "HP 18/18 → 11/18", "gains Flame"):
        assert text in ended.words
    assert "Elsbeth is unchanged" in ended.words


def test_a_line_is_left_behind_and_taken_along_with_one_key(ended):
    assert "left behind" not in ended.press(" ").words
    assert "HP 18/18 → 11/18 · left behind" in ended.press("<down> ").words and hp() == 18
    assert "Flame" in [item["name"] for item in torvald()["items"]]
    ended.press(" ")
    assert hp() == 11


def test_loot_levels_and_gifts_ask_who_and_enter_takes_the_one_under_the_cursor(ended):
    assert "Who takes it?" in ended.press("$").words
    assert "coin 0 → 12" in ended.pick("Torvald").choose("everything").words
    assert "Who goes up a level?" in ended.press("^").words
    assert "HP 18 → 20" in ended.confirm().words
    assert "Level 3 → 4" in ended.choose("str").choose("acu").words
    ended.press("g").confirm().enter("pot")
    assert (things(), torvald()["stats"]["level"]) == ({"coin": 12, "Potion": 1}, 4)


def test_a_level_takes_the_same_keys_after_a_fight_as_in_one(ended):
    ended.press("^234")
    assert (library("dreamscape")["Elsbeth"]["stats"]["per"], torvald()["stats"]["level"]) == (6, 3)
    assert "Where does" not in ended.press("^2").back().words and "Carried over" in ended.screen


@pytest.mark.parametrize("size", [(80, 24), (200, 50)])
def test_after_a_rest_no_wound_is_shown_and_a_level_revives_nobody(size):
    app = Keys(Fight("dreamscape", "party Wayfarers", "start", "damage Torvald 99"), size).end_fight()
    assert "HP is back to 18/18" in app.press("Z").words and "0/18" not in app.words
    assert "HP is back to 22/22" in app.press("^111").words and "back up" not in app.words
    assert "HP 18/18 → 0/18" in app.undo().undo().words
    assert "HP 18/18 → 0/22" in app.press("^111").words and "back up" not in app.words


@pytest.mark.parametrize("size", [(120, 40), (200, 50)])
def test_a_large_window_has_the_last_blows_and_the_sheets(ended, size):
    ended.size = size
    assert all(text in ended.words for text in ("Goblin 2 is down", "Torvald · level", "Elsbeth · level"))
    assert "Osric · level" in ended.press("<end>").words


def test_a_rest_heals_what_other_fights_did_too_and_undo_goes_back_in_order(ended):
    Fight("dreamscape", "add Torvald", "damage Torvald 3", "end", name="Other")
    assert "now has HP 8/18" in ended.back().press("Y").words
    assert "HP is back to 18/18" in ended.press("Z").words and hp() == 18
    ended.undo()
    assert (hp(), ended.fight.json["ended"]) == (8, True)
    assert "Order" in ended.undo().screen and hp() == 15


def test_a_rest_is_undone_without_what_another_window_did_since(ended):
    ended.press("Z")
    shell("party", "Wayfarers", "give Torvald Rope", *GAME)
    assert "Undid: rest" in ended.undo().words and (hp(), things()) == (11, {"Rope": 1})


def test_the_next_prepared_fight_is_a_key_and_a_number_away(ended):
    shell("new", "Second", *GAME, "--encounter", "Toll Bridge")
    assert "Second" in ended.press("n1").screen.splitlines()[0] and "11/18" in ended.screen


def test_an_encounter_with_no_party_is_fought_by_those_who_are_here(ended):
    Fight("dreamscape", "add Wolf", "keep-encounter Den", name="Setup")
    ended.press("n").choose("Den")
    assert sorted(Saved("Den").order) == ["Elsbeth", "Osric", "Tamsin", "Torvald", "Wolf"]


def test_the_end_can_be_seen_again_and_other_keys_still_work(ended):
    assert "Carried over" in ended.back().press("Y").screen
    assert "Played · 1" in ended.press("o").screen


def test_a_new_characters_set_up_is_not_read_out_as_gains():
    fight = Fight("dreamscape", "add Kell pc str=5", "weapon Kell Axe", "start", "damage Kell 2")
    words = Keys(fight).press("E").words
    assert "joins the library" in words and "HP 13/13 → 11/13" in words and "Axe" not in words


@pytest.mark.parametrize("size", [(80, 24), (200, 50)])
def test_a_note_is_not_on_the_screen_that_is_read_aloud(size):
    ended = Keys(Fight("dreamscape", "add Torvald", "note Torvald SECRET"), size).end_fight()
    assert "Note has changed" in ended.words and "SECRET" not in ended.screen
    assert "left behind" in ended.press("<down> ").words and "SECRET" not in ended.screen


def test_a_level_takes_at_most_six_keys_and_shows_what_it_makes_of_them(mill):
    assert "MP 17 → 19 · allowance d8+5 → d8+6" in mill.press("^2").words
    assert "MP 19 → 20" in mill.press("3").words and "complexity 7 → 8" in mill.words
    mill.press("4")
    assert len(split_keys("^234")) <= 6 and mill.fight.who("Mira")["stats"]["level"] == 3


@pytest.fixture
def party(ended):
    return ended.press("oP").choose("Wayfarers")


def test_the_party_is_shown_as_it_is_now_with_its_fights(party):
    assert all(text in party.words for text in ("Between fights", "11/18", "Goblin Raid prepared"))
    assert "Test" in party.press("<tab>").words


@pytest.mark.parametrize(
    ("keys", "changed"),
    [
        ("Z", lambda: hp() == 18),
        ("h12⏎", lambda: hp() == 13),
        ("^111", lambda: torvald()["stats"]["str"] == 9),
        ("g130 coin⏎", lambda: things() == {"coin": 30}),
        ("e1<down><down>5⏎<escape>", lambda: torvald()["stats"]["str"] == 5),
        ("t1cursed str=-1⏎", lambda: torvald()["stats"]["str"] == 6),
        ("+Kell str=5⏎", lambda: "Kell" in library("dreamscape")["Wayfarers"]["characters"]),
        ("-1", lambda: "Torvald" not in library("dreamscape")["Wayfarers"]["characters"]),
    ],
)
def test_what_is_done_there_makes_no_fight_and_can_be_undone(party, keys, changed):
    before = library("dreamscape")
    party.press(keys)
    assert changed() and len(shell_json("list")) == 1
    party.undo()
    assert library("dreamscape") == before
    party.redo()
    assert changed()


@pytest.mark.parametrize("line", ["damage Torvald 2", "roll 1d6"])
def test_a_bug_in_drawing_the_party_takes_back_that_action_and_no_other(party, home, monkeypatch, line):
    before, body = library("dreamscape"), PartyScreen.body
    monkeypatch.setattr(
        PartyScreen, "body", lambda screen, *size: 1 / 0 if screen.party.last else body(screen, *size)
    )
    assert "hit a bug" in party.command(line).words
    assert take_report(home) and library("dreamscape") == before


def test_a_check_there_can_use_luck(party):
    party.command("check Torvald str 20 dice=1")
    assert "fails" in party.words and "(luck 1)" in party.words
    assert "passes" in party.command("reroll dice=20").words and torvald()["stats"]["luck"] == 0


def test_a_potion_between_fights(party):
    party.command("give Elsbeth Tonic heal=3").press("Q211")
    assert hp() == 14


@pytest.mark.parametrize("key", "a EW")
def test_what_needs_a_fight_says_so(party, key):
    assert "needs a fight" in party.press(key).words


def test_a_fight_is_opened_from_the_party(party):
    party.press("<tab>").search("toll").confirm()
    assert Saved("Toll Bridge").now("Torvald") == 11


def test_the_party_follows_another_window(party):
    shell("library", "rest", "Wayfarers", *GAME)
    party.stack.catch_up()
    assert "11/18" not in party.screen


def test_the_chronicle_is_on_the_partys_screen(party):
    assert "The party won against Goblin ×2" in party.press("Y").words


@pytest.mark.parametrize("size", [(80, 24), (120, 40), (200, 50), (50, 16)])
def test_both_screens_fit_with_long_names_and_many_characters(game, size):
    long = "Ser Aldous the Unreasonably Well-Named of the Seventh 竜 Marsh"
    lines = [
        f'add 30 "{long}" pc',
        "add 20 Goblin",
        "start",
        f'give pcs "{long}" 3',
        "damage all 1",
        "keep-party Us",
    ]
    app = Keys(Fight(game, *lines, name=long), size).press("E")
    for keys in (
        "<end>",
        "g",
        "⏎",
        "<escape><escape>^",
        "⏎",
        "<escape><escape>n",
        "<escape><escape>oP1",
        "g1",
        "<escape><escape><tab>",
        "<escape>Y",
    ):
        assert app.press(keys).screen
    assert "chronicle" in app.screen


def test_help_comes_back_to_the_end_screen_and_takes_a_slash():
    app = Keys(Fight("dreamscape", "add Torvald", "start")).end_fight().open_help()
    assert "Refill the party's tracks" in app.type_text("/rest").words
    assert "Carried over" in app.back().back().screen


def test_the_next_fight_after_a_demo_is_chosen_at_home():
    assert "Prepared" in Keys().confirm().end_fight().press("n").screen


def test_the_next_fight_is_not_the_one_just_played_and_the_fallen_are_pointed_out():
    app = (
        Keys().prepared_fight("Goblin Raid").start_fight().command("damage Torvald 99").end_fight().press("n")
    )
    assert "Goblin Raid" not in [pick.name for pick in app.stack.top.prompt.picks]
    assert "still down. Press Z" in app.confirm().words
    assert "still down" not in app.command("rest").words


def test_the_next_fight_can_be_a_new_one_with_the_same_characters_and_dice():
    fight = Fight("dreamscape", "add Hilda pc str=5", "add Odo pc str=3", "add Rat", "start", "dice players")
    app = Keys(fight).end_fight().press("n").choose("A new fight").enter("Cellar")
    assert Saved("Cellar").order == ["Hilda", "Odo"] and "players dice" in app.screen


def test_esc_goes_back_from_what_is_looted_to_who_takes_it_and_from_the_log_to_the_end(ended):
    assert "Who takes it?" in ended.press("$").pick("Torvald").back().words
    assert "coin 0 → 12" in ended.pick("Elsbeth").choose("everything").words
    assert things() == {} and "Carried over" not in ended.press("<tab>").words
    assert "Carried over" in ended.back().words


def test_a_rest_shows_for_someone_who_came_in_wounded():
    Fight("dreamscape", "add Torvald", "start", "damage Torvald 5", "end", name="First")
    app = Keys(Fight("dreamscape", "add Torvald", "start")).end_fight()
    assert "Torvald is unchanged" in app.words and "HP 13/18 → 18/18" in app.press("Z").words


def test_correcting_an_old_fight_does_not_move_it_in_the_partys_list():
    lines = "party Wayfarers", "start", "damage Torvald 1", "end"
    first = Fight("dreamscape", *lines, name="First")
    Fight("dreamscape", *lines, name="Second")
    first.do("give Torvald coin 1")
    app = Keys()
    app.stack.open_party(games.load("dreamscape"), "Wayfarers")
    assert [each.name for each in app.stack.top.fights][-2:] == ["Second", "First"]


def test_a_consequence_is_suggested_after_a_setback_and_one_from_before_still_shows():
    fight = Fight("two-selves", "add Ann pc", "start", "damage Ann 99", name="First")
    app = Keys(fight).end_fight()
    assert "C consequence" in app.words
    assert "Consequences: a limp" in app.press("C").confirm().enter("a limp").words
    assert "Ann 0 0 0 Setback" in Keys(Fight("two-selves", "add Ann", "start")).end_fight().words
