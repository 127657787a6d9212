"""Aiming by keys: who is listed first, who is marked, and what a label means."""

import pytest

from tests.helpers import Fight, Keys
from tracker.players.questions import own_question

PEOPLE = ("add Ann pc init=30", "add Bo pc init=20", "add Cur init=10", "add Dog init=5")


def felling(game, name):
    return f"out {name}" if game == "two-selves" else f"damage {name} 99"


@pytest.fixture
def app(game):
    return Keys(Fight(game, *PEOPLE, "start", felling(game, "Bo"), felling(game, "Cur")))


def test_standing_enemies_are_listed_first_and_the_rest_are_marked(app):
    assert "4 Dog 3 Cur (down) 2 Bo (friend, down)" in app.begin_attack().words


@pytest.mark.parametrize("name", ["Bo", "Cur"])
def test_a_friend_or_the_fallen_is_attacked_only_by_force(app, name):
    before = app.fight.log
    assert "press ! to do it anyway" in app.attack(name).confirm().words
    assert app.fight.log == before and app.stack.opened.question is None
    assert f": attack {name}" in app.force().screen or f"Ann attacks {name}" in app.screen


def test_the_order_marks_friends_when_odds_are_hidden(app):
    row = next(line for line in app.toggle_odds().begin_attack().screen.splitlines() if "◆ Bo" in line)
    assert "friend" in row


def test_the_cursor_starts_on_an_enemy_though_it_was_left_on_a_friend(app):
    screen = app.pick("Bo").begin_attack().confirm().screen
    assert ": attack Dog" in screen or "Ann attacks Dog" in screen


def test_a_harmful_spell_or_thing_is_guarded_too_but_healing_and_damage_are_not():
    gear = ("spell Ann Zap cost=0 damage=1", "give Ann Bomb damage=1", "give Ann Salve heal=1")
    app = Keys(Fight("dreamscape", *PEOPLE, *gear, "start"))
    assert "That is Bo (friend)" in app.press("c").choose("Zap").pick("Bo").words
    assert "That is Bo (friend)" in app.back().back().press("Q").choose("Bomb").pick("Bo").words
    app.back().back().damage("Bo", 3).press("Q").choose("Salve").pick("Bo")
    assert app.fight.now("Bo") == app.fight.now("Ann") - 2


def test_a_brawl_within_one_side_needs_no_force(game):
    app = Keys(Fight(game, "add Cur init=10", "add Dog init=5", "start")).attack("Dog")
    assert ": attack Dog" in app.screen or "Cur attacks Dog" in app.screen


@pytest.fixture
def second_hand():
    """Ann's first hand has felled Cur."""
    arms = ("weapon Ann Axe power=90", "weapon Ann Dirk", "wield Ann Axe,Dirk", "tag Ann sure bonus=30")
    fight = Fight("dreaming-awake", *PEOPLE, *arms, "set all defend=none", "start")
    return Keys(fight).attack("Cur")


def test_a_second_hand_is_offered_standing_enemies_first(second_hand):
    assert "4 Dog 2 Bo (friend) 3 Cur (down)" in second_hand.words
    assert "That is Cur (down)" in second_hand.pick("Cur").words
    assert "Dirk hits Dog" in second_hand.pick("Dog").fight.log


def test_a_phone_and_the_shell_are_asked_in_the_same_order(second_hand):
    opened = second_hand.stack.opened
    buttons = own_question(opened, opened.fight.current).put.buttons
    assert [(button.name, button.detail) for button in buttons] == [
        ("Dog", ""),
        ("Bo", "friend"),
        ("Cur", "down"),
        ("Nobody", ""),
    ]
    assert "Dog, Bo (friend) or Cur (down)" in second_hand.fight.refuses("next")


@pytest.fixture
def two_mooks_hit():
    ready = ("set Ann shiny=2", "set foes toughness=30", "tag Ann sure bonus=30", "set all defend=none")
    return Keys(Fight("dreaming-awake", *PEOPLE, *ready, "start", "attack foes"))


def fallen(app):
    return [name for name in app.fight.order if app.fight.now(name) == 0]


def test_a_menu_of_combatants_goes_by_their_labels(two_mooks_hit):
    assert "3 Cur" in two_mooks_hit.press("z").words
    assert fallen(two_mooks_hit.press("1")) == []
    assert fallen(two_mooks_hit.press("4")) == ["Dog"]


def test_all_the_mooks_are_finished_as_one_action(two_mooks_hit):
    assert fallen(two_mooks_hit.press("z").choose("all")) == ["Cur", "Dog"]
    assert fallen(two_mooks_hit.undo()) == []


def test_adjusting_and_the_logs_filter_go_by_label(game):
    app = Keys(Fight(game, *PEOPLE, "remove Ann", "start", "damage foes 1"))
    was = app.fight.now("Cur")
    app.press("A4").enter("+1")
    assert (app.fight.now("Cur"), app.fight.now("Dog")) == (was, was - 1)
    assert "3 Cur" in app.open_log().press("w").words
    assert app.press("3").stack.top.who.name == "Cur"
