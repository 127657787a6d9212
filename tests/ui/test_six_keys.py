"""The menu on Enter, and an evening run with only the arrows, Enter, Esc, Space and `u`."""

import random

import pytest

from tests.helpers import Fight
from tests.keys import Keys
from tracker import games
from tracker.rules.combat.aiming import is_one_side_left
from tracker.ui.fight.action_menu import ActionMenu

MOST_TURNS = 300


def offered(app):
    return [choice.name for choice in app.stack.top.prompt.choices]


def by_menu(app, name):
    app.confirm()
    return app.press("<down>" * offered(app).index(name)).confirm()


def accept_every_default(app):
    for _ in range(40):
        if not app.stack.top.active_prompt():
            return app
        app.confirm()
    raise AssertionError(app.screen)


def fight_it_out(app):
    for _ in range(MOST_TURNS):
        if is_one_side_left(app.stack.opened.fight):
            return app
        can_attack = "attack" in offered(app.confirm())
        app.back()
        if can_attack:
            accept_every_default(by_menu(app, "attack"))
        accept_every_default(app.next_turn())
    raise AssertionError(app.screen)


@pytest.mark.parametrize("key", [*games.BOOKS, "d20"])
def test_an_evening_from_the_first_launch(key, monkeypatch):
    monkeypatch.setattr("os.urandom", random.Random(1).randbytes)
    app = Keys().press("<down>" * games.KEYS.index(key)).confirm()
    accept_every_default(app.press("<down><down><down>"))
    for name in ("party", "encounter", "start"):
        accept_every_default(by_menu(app, name))
    fight_it_out(app)
    assert offered(app.confirm())[0] == "end"
    first = app.confirm().stack.opened
    assert first.fight.scene.ended
    accept_every_default(by_menu(app, "rest"))
    by_menu(app, "next fight").confirm()
    assert app.stack.opened.state.id != first.state.id and not app.stack.opened.fight.scene.ended


def test_it_shows_each_key_beside_what_it_does(mill):
    assert "Brann a attack Attack one target or several space next Pass the turn" in mill.confirm().words


def test_it_follows_the_turn(mill):
    assert offered(mill.confirm())[0] == "attack"
    mill.back().command("attack gob1 defend=none dice=15,1")
    assert offered(mill.confirm())[0] == "next"
    assert "cast" in offered(mill.confirm().confirm())[:3]


def test_it_follows_whoever_the_cursor_is_on(mill):
    mill.command("damage Mira 99", "kill Ogre")
    assert offered(mill.pick("Mira").confirm())[0] == "heal"
    assert offered(mill.back().pick("Ogre").confirm())[0] == "revive"
    assert "revive" not in offered(mill.back().pick("Tamsin").confirm())


def test_it_does_not_ask_again_whom_it_is_for(mill):
    by_menu(mill.pick("Ogre"), "damage").enter(5)
    assert mill.fight.now("Ogre") == 20


def test_an_attack_from_a_foes_menu_is_aimed_at_that_foe(mill):
    accept_every_default(by_menu(mill.pick("Ogre"), "attack"))
    assert "Brann" in (head := mill.stack.opened.last.lines[0].head) and "Ogre" in head


def test_a_stray_enter_changes_nothing_that_follows(mill):
    assert mill.confirm().damage("Ogre", 5).fight.now("Ogre") == 20
    assert mill.confirm().undo().fight.now("Ogre") == 25


def test_it_closes_when_another_window_moves_the_fight_on(mill):
    mill.confirm().down().fight.do("next")
    mill.stack.catch_up()
    assert "Mira's turn" in mill.screen and "Pass the turn" not in mill.screen


def test_every_choice_does_something(demo):
    """Each opens a question or a screen, acts, or says why not."""
    app = Keys(demo)
    for name in offered(app.confirm()):
        app = Keys(demo)
        screen, depth = app.stack.top, app.stack.opened.state.past.depth
        by_menu(app, name)
        has_acted = app.stack.opened is None or app.stack.opened.state.past.depth != depth
        prompt = screen.active_prompt()
        assert not isinstance(prompt, ActionMenu)
        assert prompt or has_acted or app.stack.top is not screen or screen.message, name
        if has_acted:
            app.undo()


def test_an_empty_fight_offers_to_add_people(game):
    assert "add" in offered(Keys(Fight(game)).confirm())[:3]
