"""At 80×24: what stays in sight, what folds, and what is said only once."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.helpers import Fight, Keys
from tracker.model.log import LogLine
from tracker.ui.fight.heights import Wants, shared
from tracker.ui.kit.draw import line_width
from tracker.ui.panels.outcomes import Needs, Outcomes

STATS = {"dreamscape": "per", "dreaming-awake": "agility", "two-selves": "wits", "d20": "wis"}
BREATH = "attack pcs,gob1 by=Drake with=Breath force dice=13,16,3,9,16"


def panel(app, title):
    """The rows inside the box whose title starts so."""
    lines = app.screen.splitlines()
    top = next(number for number, line in enumerate(lines) if f"╭─ {title}" in line)
    left = lines[top].index(f"╭─ {title}")
    right = lines[top].index("╮", left)
    bottom = next(number for number in range(top, len(lines)) if lines[number][left] == "╰")
    return [line[left + 2 : right].rstrip() for line in lines[top + 1 : bottom]]


def text_of(app, title):
    return " ".join(" ".join(panel(app, title)).split())


def assert_outcomes_are_in_sight(app):
    heads = [line.head for line in app.stack.opened.last.lines]
    assert len(heads) > 3 and [head for head in heads if head not in text_of(app, "Log")] == []
    assert all(panel(app, "Order"))


def test_both_hands_outcomes_stay_and_tab_opens_their_sums():
    app = Keys(Fight.demo("dreaming-awake")).command("wield Wren Sabre,Dirk")
    app.command("attack Captain both answers=parry,parry dice=6,4,1,3,6,1,6,5")
    assert_outcomes_are_in_sight(app)
    assert "Wren's Sabre hits Captain … 17 v 12" in app.words and "tab opens the sums" in app.screen
    assert "Wren's Sabre hits Captain hit d6[6] + Dexterity 8" in app.open_log().words


def test_a_breath_on_four_shows_every_save_and_every_wound():
    app = Keys(Fight.demo("d20")).command(BREATH)
    assert_outcomes_are_in_sight(app)
    assert len({row.index("damage") for row in panel(app, "Log") if " takes " in row}) == 1


def test_a_check_by_a_party_of_six(demo, game):
    app = Keys(demo).command("add 3 Squire pc init=0", f"check pcs {STATS[game]} target=10")
    assert_outcomes_are_in_sight(app)


def test_tags_that_end_together_take_one_row_and_leave_their_cause_in_sight():
    app = Keys(Fight.demo("d20")).command("cast Hearten pcs by=Tobin force")
    app.command("attack Tobin by=Drake dice=19,8,1,19,4,19,4")
    assert_outcomes_are_in_sight(app)
    assert [line.count("heartened ends") for line in app.screen.splitlines() if "ends" in line] == [3]


def test_the_top_of_the_log_is_never_the_tail_of_a_line():
    app = Keys(Fight.demo("dreaming-awake")).command("attack Captain defend=parry dice=6,4,1,3")
    for number in range(6):
        assert not panel(app.command(f"note Wren {number}"), "Log")[0].startswith(" ")


def test_an_action_taller_than_the_full_log_scrolls_to_its_end():
    app = Keys(Fight("d20", "add 70 Rat")).command("damage all 1")
    assert "more lines · tab shows all" in app.screen
    assert "Rat 70 takes" not in app.open_log().screen and "more of this action" in app.screen
    assert "Rat 70 takes" in app.press("<down>" * 60).screen
    assert "Rat 1 takes" in app.press("<up>" * 54).screen and "Correct action 2" in app.screen


words = st.text("ab ·=", min_size=1, max_size=90).map(lambda text: f"x{text}x")
log_lines = st.builds(LogLine, words, st.just("") | words, st.sampled_from(["", "bad", "turn", "reminder"]))


@settings(max_examples=60)
@given(st.lists(log_lines, min_size=1, max_size=12).map(tuple), st.integers(20, 100), st.integers(1, 20))
def test_an_action_fits_its_room_and_loses_nothing_in_the_room_that_it_asks_for(lines, width, room):
    outcomes = Outcomes(lines, width)
    fitted = outcomes.within(room)
    assert 0 < len(fitted.rows) <= room and max(map(line_width, fitted.rows)) <= width
    assert not (fitted.left_out and room >= outcomes.needs.packed)
    assert fitted.has_folds == (room < outcomes.needs.whole)


rows = st.integers(0, 40)


@settings(max_examples=100)
@given(
    st.builds(Wants, rows, rows, rows, rows, st.builds(Needs, rows, rows, rows), rows, st.booleans()), rows
)
def test_the_panels_fill_the_height_and_none_is_all_border(wants, height):
    heights = shared(wants, height + 3)
    assert sum(heights) == height + 3 and not {1, 2} & set(heights)


def test_a_caster_in_a_crowd_leaves_the_whole_party_in_the_order(mill):
    spells = [f"spell Mira Charm{letter} complexity=1 cost=1" for letter in "abcd"]
    order = text_of(mill.command("add 8 Rat init=18", *spells).next_turn(), "Order")
    assert all(name in order for name in ("Brann", "Mira", "Tamsin", "Rat 1")) and "Fireball" in mill.screen
    assert "Ogre" not in order and "Ogre" in text_of(mill.pick("Ogre"), "Order")


def test_a_casters_columns_stay_in_line_beside_a_long_name(mill):
    mill.command('spell Mira "Unending Tempest" complexity=9 cost=120 damage=9d6+12 tag=drenched').next_turn()
    assert len({re.search(r"L\d+ cx", row).start() for row in panel(mill, "Mira   ") if " cx" in row}) == 1


def test_the_sheet_leaves_tracks_and_plain_tags_to_the_order(demo):
    app = Keys(demo, (100, 30)).command("tag @1 wet 2")
    name = app.stack.opened.fight.current.name
    assert "━" not in text_of(app, name) and "wet" not in text_of(app, name)
    assert "━" in app.view_sheet().screen and "wet 2 rounds" in app.words
    assert "+2 to rolls" in text_of(app.back().command("tag @1 keen bonus=2"), name)


def test_the_sheet_has_whatever_the_order_has_no_room_for():
    app = Keys(Fight.demo("two-selves")).begin_attack()
    assert "Grace" not in text_of(app, "Order") and "Grace" in text_of(app, "Shade 1")
    assert "Health" not in text_of(app, "Shade 1")
    app.back().command("tag Noor unaccountably-melancholy")
    assert "until removed" in text_of(app, "Noor")


@pytest.mark.parametrize("size", [(80, 24), (50, 30)])
def test_the_whole_sheet_shows_both_selves_and_what_they_share_once(size):
    app = Keys(Fight.demo("two-selves"), size).command("damage Noor 3").view_sheet()
    assert all(text in app.words for text in ("Waking Self", "Dream Self · now", "10/10", "8/11", "2d6+2"))
    assert app.words.count("Axe") == 1
    assert "Self" not in app.back().pick("Hound").view_sheet().words


def test_the_odds_of_a_save_are_of_failing_it():
    app = Keys(Fight.demo("d20")).command(*["next"] * 5).begin_attack()
    assert "Hit Avg" in app.words and "Fail Avg" in app.press("<tab>" * 3).words
    assert "60% to fail the save" in app.open_chart().words


@pytest.fixture
def ended():
    return Keys(
        Fight("d20", "add Ann pc hp=9", "add Rat", "start", "damage Ann 9", "damage Rat 9")
    ).end_fight()


def test_the_end_says_who_is_dying_and_heals_them_there(ended):
    assert "Ann 0 9 dying" in ended.words and "h heal" in ended.footer
    assert "add" not in ended.press("h").confirm().words
    assert "HP 9/9 → 4/9" in ended.enter(4).words and "dying" not in ended.words


def test_a_typed_command_and_its_question_stay_on_the_end_screen(ended):
    assert "Carried over" in ended.open_command_line().screen
    ended.back().command("dice typed", "heal Ann 1d8")
    assert "Carried over" in ended.screen and "roll for me" in ended.footer
    assert "HP 9/9 → 5/9" in ended.type_roll(5).words


def test_the_party_has_no_initiative_and_lists_a_fight_once_though_its_name_was_taken():
    Fight("d20", name="Sortie")
    Fight("dreamscape", "party Wayfarers", "add Goblin", "keep-encounter Sortie")
    app = Keys().press("P").choose("Wayfarers")
    assert "Init" not in app.screen and text_of(app, "Fights").count("Sortie") == 1
    app.open_log().search("Sortie").confirm().open_home().press("P").choose("Wayfarers")
    assert "Sortie 2" in app.words and text_of(app, "Fights").count("Sortie") == 1


def test_editing_a_sheet_is_one_line_of_the_log(mill):
    mill.edit_sheet("Brann").set_field("STR", 9).set_field("ACU", 5).back()
    assert "Brann is edited STR 7 → 9" in mill.words and "ACU 4 → 5" in mill.words
    assert mill.words.count("is edited") == 1
    assert mill.command("set Mira str=1").words.count("is edited") == 2
    assert "ACU 4 → 5" not in mill.undo().undo().words and "STR 7 → 9" in mill.words


def test_the_full_log_jumps_to_either_end_of_a_long_fight(mill):
    mill.command(*["note Brann quiet"] * 40).open_log()
    assert "Brann joins" in mill.press("<home>").words
    assert "Brann joins" not in mill.press("<end>").words
