"""The menu on Enter, and an evening run with only the arrows, Enter, Esc, Space and `u`."""

import random
from pathlib import Path

import pytest

from tests.helpers import Fight
from tests.keys import Keys
from tracker import games
from tracker.rules.combat.aiming import is_one_side_left
from tracker.ui.fight.action_menu import ActionMenu

MOST_TURNS = 300
EXAMPLE = Path(__file__).parents[2] / "examples" / "d20.md"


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


def test_a_check_after_an_attack_does_not_give_the_turn_back(mill):
    mill.command("attack gob1 defend=none dice=15,1", "check Brann str 10")
    assert offered(mill.confirm())[0] == "next"
    assert offered(mill.confirm().confirm())[0] == "attack"


def test_a_spell_that_is_half_paid_for_comes_first(mill):
    mill.next_turn().command("cast Fireball gob1 invest=1")
    assert offered(mill.confirm())[0] == "next"
    mill.back().command("remove gob2,gob3,Ogre,Tamsin", "next", "next", "next")
    assert mill.stack.opened.fight.current.name == "Mira"
    assert offered(mill.confirm())[0] == "invest"


def test_left_and_right_move_among_suggestions(mill):
    by_menu(mill.pick("Ogre"), "tag").press("<down><right>").confirm()
    assert mill.stack.opened.last.command == "tag Ogre stunned"


def test_left_and_right_choose_a_weapon_or_else_a_target(mill):
    assert "←→ Sword [fist]" in by_menu(mill, "attack").press("<right>").words
    start = mill.back().begin_damage().stack.top.prompt.cursor
    assert mill.press("<right>").stack.top.prompt.cursor != start


def with_a_party_of_our_own(*names):
    app = Keys().confirm().choose("Make a party").enter("Owls")
    for name in names:
        by_menu(app, "add").enter(name)
    return app


def at_the_end(*lines):
    app = by_menu(with_a_party_of_our_own("Ada", "Bo"), "fights").confirm()
    return app.start_fight().command(*lines, "kill foes", "end")


def players(app):
    return sorted(who.name for who in app.stack.opened.fight.roster if who.side == "pc")


def test_a_party_that_is_being_made_is_offered_its_sheets_and_more_members():
    app = with_a_party_of_our_own("Ada")
    assert "Ada has plain stats" in app.words
    assert offered(app.confirm())[:3] == ["edit", "add", "fights"]


@pytest.mark.parametrize("names", [["Ada", "Bo"], ["Ada", "Torvald"]])
def test_a_starter_fight_is_fought_by_our_own_party(names):
    app = by_menu(with_a_party_of_our_own(*names), "fights").confirm()
    assert app.stack.opened.name == "Goblin Raid" and players(app) == names
    app.start_fight().command("kill foes", "end")
    by_menu(app, "next fight").confirm()
    assert app.stack.opened.name == "Toll Bridge" and players(app) == names


def test_a_prepared_fight_is_listed_once_after_its_save_is_renamed():
    app = by_menu(with_a_party_of_our_own("Ada"), "fights").confirm().open_home().rename_to("Tuesday")
    app.press("P").choose("Owls")
    names = [fight.name for fight in app.stack.top.fights]
    assert "Tuesday" in names and "Goblin Raid" not in names


@pytest.mark.parametrize(("wound", "first"), [(1, "next fight"), (99, "rest")])
def test_the_end_offers_a_rest_first_only_if_someone_is_down(wound, first):
    assert offered(at_the_end(f"damage Ada {wound}").confirm())[0] == first


def test_the_end_shares_out_xp_once_and_leads_to_the_party():
    app = accept_every_default(by_menu(at_the_end(), "xp"))
    assert [who.stats["xp"] for who in app.stack.opened.fight.roster if who.side == "pc"] == [60, 60]
    assert "xp" not in offered(app.confirm())
    assert "Owls · DreamScape Between fights" in by_menu(app.back(), "party").words


def test_the_end_names_its_menu_and_can_be_reached_again():
    app = at_the_end()
    assert "⏎ menu" in app.footer and "n next fight" in app.footer
    assert "Carried over" not in app.back().words
    assert "Carried over" in app.confirm().confirm().words


def test_the_demo_leads_to_making_a_party():
    app = Keys().confirm().confirm().command("end")
    by_menu(app, "next fight").confirm().confirm()
    assert "Nobody is in this party" in app.words


def test_home_can_always_begin_something_new(mill):
    mill.open_home().go_to("Something new").confirm().confirm().confirm().confirm()
    assert mill.stack.opened.name == "Fight"


def test_a_first_run_leads_to_a_prepared_fight_of_the_chosen_game():
    app = Keys().press("<down>" * games.KEYS.index("d20")).confirm()
    app.choose("Play a prepared fight").confirm()
    assert app.stack.opened.game.key == "d20" and players(app)


def test_an_import_leads_on_to_a_fight():
    app = Keys().press("<down>" * games.KEYS.index("d20")).confirm().choose("Import")
    app.paste(EXAMPLE).confirm().confirm().back().confirm().confirm()
    assert "Cellar Aunt joins" in by_menu(app, "add").enter("Cellar A").words


@pytest.mark.parametrize(("party", "pool"), [("Wayfarers", "luck 1"), ("Lamplighters", "slot1 4/4")])
def test_the_partys_screen_shows_a_pool_once(party, pool):
    app = Keys(size=(120, 40)).confirm().back()
    app.stack.open_party(games.load("d20" if party == "Lamplighters" else "dreamscape"), party)
    assert pool in app.words.lower() and app.words.count("Pools") == 1


def test_every_part_of_help_has_the_same_columns(mill):
    lines = mill.open_help().type_text("hp").screen.splitlines()
    starts = {line.index(text) for line in lines for text in ("Give back", "As in hp.max") if text in line}
    assert len(starts) == 1 and "Give back" in mill.screen and "As in hp.max" in mill.screen


def test_someone_in_a_setback_is_offered_to_pass_before_they_attack():
    app = Keys().press("<down>" * games.KEYS.index("two-selves")).confirm().confirm()
    app.command(f"damage {app.stack.opened.fight.current.name} 99")
    choices = offered(app.confirm())
    assert choices.index("next") < choices.index("attack")


def test_a_setback_calls_for_a_rest_too():
    app = Keys().press("<down>" * games.KEYS.index("two-selves")).confirm()
    app.choose("Play a prepared fight").confirm().start_fight().command("damage Noor 99", "end")
    assert offered(app.confirm())[0] == "rest"


def test_the_end_offers_a_party_to_those_who_have_none():
    app = Keys(Fight("dreamscape", "add Kell pc", "add Imp", "start")).end_fight()
    by_menu(app, "join").enter("Owls")
    assert "party" in offered(app.confirm()) and "Go to the screen of Owls" in app.words
