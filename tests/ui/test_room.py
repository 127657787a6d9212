"""What the fight screen gives its room to, and what the mouse and the editing keys do."""

import pytest

from tests.helpers import Fight, Keys, Saved, shell_json
from tests.keys import under, wheel


def row(app, name):
    return next(line[:47] for line in app.screen.splitlines() if f" {name} " in line[:47])


def test_setting_up_is_one_line_once_the_fight_has_begun():
    app = Keys(Fight("dreamscape", "add Ann pc", "add Rat", "weapon Rat Cudgel"), (200, 50))
    assert "Ann joins" in app.screen
    assert "Ann joins" not in app.start_fight().screen and "Set up in 3 actions" in app.screen
    assert "Ann joins" in app.open_log().screen


def test_the_fallen_make_way_for_the_living_and_can_still_be_picked():
    app = Keys(Fight("dreamscape", "add 20 Rat init=9", "add Ann pc init=10", "add Ogre init=1", "start"))
    app.command("damage rat* 99", "tag Ann ready")
    assert "20 fallen: 1 2 3" in app.screen and "Ogre" in row(app, "Ogre") and "Rat 7   " not in app.screen
    assert "19 fallen" in app.pick("Rat 7").screen and "down" in row(app, "Rat 7")


def test_tags_are_shown_whole_and_the_rest_are_counted(mill):
    mill.command("tag Ogre frightened 3")
    assert "frightened 3" in row(mill, "Ogre")
    mill.command("tag gob1 prone 2", "tag gob1 burning", "tag gob1 slowed")
    assert "prone 2 …" in row(mill, "Goblin 1")
    mill.command("untag gob1 prone", "untag gob1 burning", "untag gob1 slowed")
    assert "hot, 1 more" in row(mill.command("tag gob1 hot", "tag gob1 frightened"), "Goblin 1")


def test_a_change_is_marked_on_its_track_and_not_among_the_tags(mill):
    line = row(mill.command("tag Ogre prone", "damage Ogre 4"), "Ogre")
    assert line.index("−4") < line.index("21/25") < line.index("prone")


def test_the_header_and_the_order_show_whose_allowance_is_asked_for(mill):
    mill.command("dice players").next_turn()
    assert "allowance" in mill.words and "Round 1 · Mira's turn" in mill.screen.splitlines()[0]
    assert "▶ 2" in mill.screen and "▶ 1" not in mill.screen


def test_a_hit_is_not_given_a_chance_to_land(mill):
    mill.command("dice players", "attack gob1 defend=none")
    assert "75% to land" in mill.words
    assert "to land" not in mill.type_roll(15).words and "average 10.5" in mill.words


def test_the_wheel_scrolls_what_is_under_it_even_while_typing(mill):
    mill.command(*(f"tag Brann mark{number}" for number in range(20))).open_command_line().type_text("he")
    assert "Brann: mark3 " not in mill.screen
    assert "Brann: mark3 " in wheel(mill, "up", "Brann: mark19", 14).screen and "↓ 14 more" in mill.screen
    assert "STR 7" not in wheel(mill, "down", "STR 7", 3).screen
    assert "heal" in mill.screen and "Brann: mark19" in mill.back().screen


def test_a_footer_key_can_be_clicked(mill):
    mill.stack.top.click(under(mill, "space next"))
    assert mill.fight.turn == (1, "Mira")


@pytest.mark.parametrize(
    "keys",
    [
        "ag Ogre pron<ctrl+a>t<ctrl+e>e",
        "tag Ogre prone 12<ctrl+b><ctrl+b><ctrl+k>",
        "tagg Ogre prone<ctrl+a><ctrl+f><ctrl+f><ctrl+d>",
    ],
)
def test_the_usual_editing_keys(mill, keys):
    assert mill.open_command_line().press(keys).confirm().fight.tags("Ogre") == ["prone"]


def test_the_log_is_copied_an_action_at_a_time_or_as_it_is_searched(mill):
    copied = []
    mill.stack.copy = copied.append
    mill.command("damage Ogre 4", "damage gob1 2", "damage Ogre 1").open_log().press("y")
    mill.search("ogre takes").press("Y")
    last = "Ogre takes 1   damage 1 · HP 21 → 20"
    assert copied == [last, f"Ogre takes 4   damage 4 · HP 25 → 21\n{last}"]


def test_the_demo_waits_for_each_real_key():
    app = Keys().confirm().confirm()
    app.fight = Saved(shell_json("list")[0]["name"])
    assert "Lesson 1 of 5" in app.damage("Ogre", 1).words
    app.command("attack gob1 defend=none dice=15,1")
    assert "Lesson 2 of 5" in app.words
    assert "Lesson 3 of 5. Press c" in app.next_turn().words
    assert "Lesson 4 of 5" in app.cast("Fireball", "Ogre", 1).words
    app.open_log().up().up().press("t").pick("Goblin 2").confirm()
    assert "Lesson 5 of 5" in app.words and app.fight.now("Goblin 2") == 3
    assert "Lesson 4 of 5" in app.undo().words
    assert "Lesson" not in app.end_fight().back().words


def test_a_check_with_no_target_is_not_given_a_chance_to_pass():
    app = Keys(Fight.demo("two-selves")).command("check Noor wits")
    assert "spend Dreamstuff" in app.words and "pass" not in app.words


def test_the_initiative_column_stays_away_once_it_has_made_room(mill):
    assert "Init" in mill.screen and "Init" not in mill.command("tag Ogre frightened 3").screen
    assert "Init" not in mill.press("a").screen and "Init" not in mill.back().undo().screen


def test_an_attacks_title_has_whole_names_where_they_fit():
    lines = 'add "Brannoc Ironhand" pc init=9', 'add "Goblin Skirmisher" init=1', "start", "dice typed"
    app = Keys(Fight("dreamscape", *lines)).command("attack gob")
    assert "Brannoc Ironhand attacks Goblin Skirmisher · fist ── hit? › evade › damage" in app.screen
    app.size = 76, 24
    assert "Brannoc Ironhand attacks Goblin Skirmisher ── hit?" in app.screen
    app.size = 66, 24
    assert "Brannoc Iron… attacks Goblin Skirm… ── hit? › evade › damage" in app.screen


def test_a_big_spellbook_leaves_the_order_whole_and_the_log_its_outcomes(mill):
    mill.command(
        *(f"spell Mira Charm{letter} complexity=1 cost=1" for letter in "abcdefghijklmn")
    ).next_turn()
    assert all(row(mill, name) for name in ("Brann", "Mira", "Goblin 1", "Goblin 3", "Tamsin", "Ogre"))
    assert "more · v shows all" in mill.screen and "Mira can invest" in mill.screen


def test_averages_that_would_look_alike_get_another_decimal(mill):
    mill.command("attack gob1 dice=13")
    assert "average 10.49 · down 64% ★" in mill.words and "average 10.50 · down 50% safer" in mill.words
    assert "average 11.4 · down 70%" in mill.undo().command("attack gob1 dice=15").words
