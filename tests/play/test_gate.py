"""Two people at the controls of one fight."""

import pytest

from tests.helpers import Fight, Keys, shell
from tracker.model.action import GM
from tracker.model.errors import Stale
from tracker.play.open_fight import OpenFight
from tracker.play.seen import Seen
from tracker.storage.data_folder import DataFolder


def test_a_window_that_shows_one_question_cannot_answer_the_next(mill):
    mill.command("attack gob1,gob2 dice=15,15")
    other = Keys(mill.fight)
    assert "Does Goblin 1" in other.words
    mill.press("n")
    assert "not taken" in other.press("y").words and "Does Goblin 2" in other.words
    assert mill.fight.json["question"]["who"] == "Goblin 2"
    other.press("n")
    assert mill.fight.json["question"] is None


def test_stepping_back_from_a_question_that_is_gone(mill):
    mill.command("attack gob1 dice=15").fight.do("none", "attack gob2 dice=15")
    assert "not taken" in mill.press("<escape>").words
    assert mill.fight.json["question"]["who"] == "Goblin 2"


def test_an_answer_to_a_question_that_was_cancelled(mill):
    mill.command("attack gob1 dice=15").fight.do("cancel")
    assert "answered or cancelled elsewhere" in mill.press("n").words


@pytest.mark.parametrize(
    ("elsewhere", "keys", "says"),
    [
        ("next", " ", "turn has moved on"),
        ("next", "a3", "turn has moved on"),
        ("next", "H", "turn has moved on"),
        ("damage gob2 1", "u", "Another action has been made"),
        ("damage gob2 1", "A1⏎", "Another action has been made"),
        ("damage gob2 1", ".", "Another action has been made"),
    ],
)
def test_what_leans_on_a_moment_that_has_passed_is_refused(mill, elsewhere, keys, says):
    mill.command("damage gob1 1").fight.do(elsewhere)
    before = mill.fight.log
    assert says in mill.press(keys).words
    assert mill.fight.log == before


def test_an_attack_begun_in_one_turn_is_not_finished_in_the_next(mill):
    mill.press("a").fight.do("next")
    mill.stack.catch_up()
    assert "turn has moved on" in mill.press("3").words and "Whom?" not in mill.words


@pytest.mark.parametrize("line", ["damage gob1 2", "attack gob1 by=Brann defend=none dice=19,1"])
def test_what_names_its_people_still_stands(mill, line):
    mill.fight.do("next")
    assert mill.command(line).fight.now("Goblin 1") < 11


def test_a_script_cannot_answer_a_question_that_it_did_not_see():
    fight = Fight.demo("dreamscape")
    fight.do("attack gob1,gob2 dice=15,15")
    script = OpenFight(DataFolder(), fight.path)
    fight.do("none")
    with pytest.raises(Stale):
        script.submit("evade", GM, Seen(script.seen().question))


def test_the_log_names_any_author_but_the_gm():
    fight = Fight.demo("dreamscape")
    opened = OpenFight(DataFolder(), fight.path)
    opened.submit("attack gob1 dice=15", "Ann", opened.seen())
    fight.do("none")
    assert fight.log.count("(from ") == 1 and "(from Ann)" in fight.log


def test_a_recorded_action_comes_in_by_the_same_gate():
    fight = Fight.demo("dreamscape")
    fight.do("attack gob1 defend=none dice=15,1")
    opened = OpenFight(DataFolder(), fight.path)
    action = opened.last.action
    fight.do("undo", "next")
    opened.submit(action, GM, opened.seen())
    assert (fight.now("Goblin 1"), fight.turn) == (3, (1, "Mira"))


def test_subscribers_hear_of_each_change_once_it_is_on_disk():
    fight = Fight.demo("dreamscape")
    opened, heard = OpenFight(DataFolder(), fight.path), []

    def listener(outcome):
        heard.append((outcome and outcome.lines[0].head, fight.now("Ogre")))

    opened.subscribe(listener)
    opened.submit("damage Ogre 1", GM, opened.seen())
    fight.do("damage Ogre 2")
    opened.catch_up()
    opened.catch_up()
    opened.unsubscribe(listener)
    opened.submit("damage Ogre 3", GM, opened.seen())
    assert heard == [("Ogre takes 1", 24), (None, 22)]


def test_an_action_is_one_write_made_through_tinydbs_tables(mill, monkeypatch):
    before = mill.fight.path.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr("tinydb.table.Table.insert", lambda *_: None)
        assert Keys(mill.fight).command("damage all 1").fight.path.read_bytes() == before
    assert mill.command("damage all 1").fight.path.read_bytes().removeprefix(before[:-1]).count(b"\n") == 1


def test_a_note_is_left_out_of_the_recap():
    Fight("dreamscape", "add Noteworthy", "start", "set Noteworthy str=9", "set Noteworthy note=SECRET acu=5")
    whole = shell("log", "Test", "--markdown", "--gm")
    assert "STR 3 → 9" in whole and "ACU 3 → 5" in whole
    assert "SECRET" not in shell("log", "Test", "--markdown")
